schema_version: "1.0"

extension:
  id: schedule
  name: Schedule
  version: "2.2.0"
  description: Shares tasks.md among parallel subagents, runs your checks, and drives them until every box is ticked.
  license: GPL-3.0-only
  category: process
  effect: read-write

requires:
  speckit_version: ">=1.0.0"
  tools:
    - name: node
      version: ">=20"
      required: true

provides:
  commands:
    - name: speckit.schedule.run
      file: commands/run.md
      description: Agree the interfaces and plan the tasks for parallel subagents.
    # These two are commands rather than aliases, because Copilot drops aliases.
    - name: speckit.schedule.plan
      file: commands/run.md
      description: The same as speckit.schedule.run.
    - name: speckit.schedule.solve
      file: commands/run.md
      description: The same as speckit.schedule.run.
    - name: speckit.schedule.implement
      file: commands/implement.md
      description: Build the feature with parallel subagents.
    - name: speckit.schedule.status
      file: commands/status.md
      description: Check the installation and show progress.
    - name: speckit.schedule.after-tasks
      file: hooks/after-tasks.md
      description: Plan a new task list.
    - name: speckit.schedule.after-converge
      file: hooks/after-converge.md
      description: Re-plan if converge appended tasks.
  config:
    - name: schedule-config.yml
      template: templates/schedule-config.yml
      description: Workers, ordering, tests and agents. Every setting is optional.
      required: false

hooks:
  after_tasks:
    command: speckit.schedule.after-tasks
    optional: true
    prompt: Plan these tasks into parallel subagent rounds?
    description: Agrees the interfaces and writes schedule.md.
  after_converge:
    command: speckit.schedule.after-converge
    optional: true
    prompt: Re-plan the parallel rounds if tasks were appended?
    description: Keeps what is ticked or in flight and plans the rest.

tags: [scheduling, parallel, subagents]
