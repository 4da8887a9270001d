# Implements the active feature unattended, with one headless agent for each subagent, and no hooks:
#   specify workflow run ./schedule-workflow.yml
#
# A headless agent may not write or run commands until you allow it. Set the variable for yours first:
#   SPECKIT_INTEGRATION_CLAUDE_EXTRA_ARGS="--permission-mode acceptEdits --allowedTools Bash"
#   SPECKIT_INTEGRATION_CODEX_EXTRA_ARGS="--sandbox workspace-write"
#   SPECKIT_INTEGRATION_GEMINI_EXTRA_ARGS="--approval-mode yolo --skip-trust"
#   SPECKIT_INTEGRATION_OPENCODE_EXTRA_ARGS="--auto"
# Spec Kit itself allows Copilot and Cursor everything.
#
# Set test_command in the settings, and the tests run after each round. The workflow stops where a person must decide:
# see what `status` says, decide, and run it again.
schema_version: "1.0"
workflow:
  id: schedule-rounds
  name: Parallel rounds
  version: "2.2.0"
  description: Plans tasks.md and runs it with parallel agents that hand work over.

inputs:
  integration:
    type: string
    default: auto

steps:
  # Spec Kit shows only the id of a step that fails, so the id says what is missing.
  - id: permission
    type: switch
    expression: "{{ inputs.integration }}"
    cases:
      claude:
        - id: needs-SPECKIT_INTEGRATION_CLAUDE_EXTRA_ARGS
          type: shell
          run: node -e "process.exit(process.env.SPECKIT_INTEGRATION_CLAUDE_EXTRA_ARGS?0:1)"
      codex:
        - id: needs-SPECKIT_INTEGRATION_CODEX_EXTRA_ARGS
          type: shell
          run: node -e "process.exit(process.env.SPECKIT_INTEGRATION_CODEX_EXTRA_ARGS?0:1)"
      gemini:
        - id: needs-SPECKIT_INTEGRATION_GEMINI_EXTRA_ARGS
          type: shell
          run: node -e "process.exit(process.env.SPECKIT_INTEGRATION_GEMINI_EXTRA_ARGS?0:1)"
      opencode:
        - id: needs-SPECKIT_INTEGRATION_OPENCODE_EXTRA_ARGS
          type: shell
          run: node -e "process.exit(process.env.SPECKIT_INTEGRATION_OPENCODE_EXTRA_ARGS?0:1)"

  - id: plan
    type: shell
    run: node .specify/extensions/schedule/dist/schedule.mjs replan --agent-defaults --format json
    output_format: json

  - id: rounds
    type: do-while
    condition: "{{ steps.next.output.data.status != 'done' }}"
    max_iterations: 1000
    steps:
      - id: attempts
        type: do-while
        # Spec Kit parses JSON only on exit code 0, so the answer of `collect` is searched as text.
        condition: &fruitless >-
          {{ steps.next.output.data.status == 'round' and '"ticked":[]' in steps.collect.output.stdout }}
        max_iterations: 3
        steps:
          - id: next
            type: shell
            run: node .specify/extensions/schedule/dist/schedule.mjs next --format json
            output_format: json
            timeout: 3600

          - id: launch
            type: if
            condition: "{{ steps.next.output.data.status == 'round' }}"
            then:
              - id: lanes
                type: fan-out
                items: "{{ steps.next.output.data.lanes }}"
                # All at once, since they wait for each other. The plan has at most `workers`, whose limit is 64.
                max_concurrency: 64
                step:
                  id: lane
                  type: prompt
                  integration: "{{ inputs.integration }}"
                  model: "{{ item.model }}"
                  prompt: "Run this command and do exactly what it prints: {{ item.brief_command }}"
                  timeout: 7200
                  continue_on_error: true

              - id: collect
                type: shell
                run: node .specify/extensions/schedule/dist/schedule.mjs collect --format json
                continue_on_error: true

              # Every agent has ended, so one that is silent has crashed. Its tasks go back, unless a person must look.
              - id: crashed
                type: if
                condition: >-
                  {{ '"silent":[]' not in steps.collect.output.stdout and '"questions":[]' in steps.collect.output.stdout }}
                then:
                  - id: release
                    type: shell
                    run: node .specify/extensions/schedule/dist/schedule.mjs release --format json
            else:
              # A round that this run did not launch may still have agents at work, so it is never released.
              - id: collect-earlier-round
                type: shell
                run: node .specify/extensions/schedule/dist/schedule.mjs collect --format json

      - id: stuck
        type: if
        condition: *fruitless
        then:
          - id: three-launches-finished-no-task
            type: shell
            run: exit 1
