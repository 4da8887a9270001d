# Runs the active feature's rounds unattended, with no hooks:
#   specify workflow run ./schedule-workflow.yml
# Set test_command in the settings, and `next` runs it between rounds. Any exit code but 0 stops the workflow:
# see what `status` says, decide, and run it again.
schema_version: "1.0"
workflow:
  id: schedule-rounds
  name: Parallel rounds
  version: "1.0.0"
  description: Plans tasks.md and runs it round by round.

inputs:
  integration:
    type: string
    default: auto

steps:
  - id: plan
    type: shell
    run: node .specify/extensions/schedule/dist/schedule.mjs replan --format json
    output_format: json

  - id: rounds
    type: do-while
    condition: "{{ steps.next.output.data.status != 'done' }}"
    max_iterations: 200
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
            max_concurrency: 3
            step:
              id: lane
              type: prompt
              integration: "{{ inputs.integration }}"
              prompt: "Read {{ item.brief_path }} and do exactly what it says."
              timeout: 3600

      - id: collect
        type: shell
        run: node .specify/extensions/schedule/dist/schedule.mjs collect --format json
        output_format: json
