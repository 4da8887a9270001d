# Settings for the schedule extension. Every key is optional, and the first values shown are the defaults.
# Later sources win: this file, .specify/schedule/schedule-config.yml, local-config.yml beside this file,
# SPECKIT_SCHEDULE_* variables, flags.

# Most subagents in one round. Without it, a plan with interfaces takes 6, or as many as your coding agent allows.
# workers: 3

# What launching a round costs, in time units. An ordinary task is 35.
# round_overhead: 100

# What it costs a subagent to report and get its next tasks, when subagents hand work to each other.
# Without it, the agent commands take 60.
# handover_cost: 10

# End a round after each story, to look or commit there. Each round costs new launches.
# checkpoints: false

# cautious keeps list order wherever no review says better. loose drops it, and misses real dependencies.
# interfaces lets all write at once. Without it, the agent commands take that once schedule.interfaces.md exists.
# ordering: cautious

# Have the orchestrator commit after each round that passes its tests.
# commit_per_round: false

# Seconds for one check.
# check_timeout: 900

# The rest are examples.

# Subagents stay and hand work to each other. The agent commands plan so unless this is false; a bare `plan` only if true.
# handovers: false

# Most tasks for one subagent in one round; 0 is no cap. Without it, the agent commands take 80, or 0 with interfaces.
# max_tasks_per_worker: 24

# The project's checks, which the script runs. test_command is the first. The agent adds those that it finds.
# test_command: npm test
# checks:
#   - npm run lint
#   - { run: pytest -q, in: api }

# Seconds for the search. Without it, a fixed number of steps.
# solver:
#   time_limit: 30

# Different agents instead of identical subagents.
# agents:
#   - { id: strong, model: opus, skills: ["*"], price_per_1k_tokens: 0.025 }
#   - { id: quick, model: haiku, skills: [docs, test], speed_factor: 1.5, price_per_1k_tokens: 0.005 }
# skill_rules:
#   - { pattern: tests/, skill: test }
#   - { pattern: docs/, skill: docs }
# default_skill: backend
