# Three different agents for the team-notes example. The speeds and prices are made up.
#   node dist/schedule.mjs plan examples/team-notes/tasks.md --config examples/portfolio/schedule-config.yml
agents:
  - { id: architect, provider: anthropic, model: opus, skills: ["*"], price_per_1k_tokens: 0.025 }
  - { id: builder, provider: anthropic, model: sonnet, skills: [backend, frontend, test], price_per_1k_tokens: 0.015 }
  - id: scribe
    provider: anthropic
    model: haiku
    skills: [test, docs, frontend]
    kappa: 3
    context_budget: 16
    speed_factor: 1.4
    price_per_1k_tokens: 0.005

skill_rules:
  - { pattern: src/db/, skill: database }
  - { pattern: web/, skill: frontend }
  - { pattern: tests/, skill: test }
  - { pattern: docs/, skill: docs }
default_skill: backend

solver:
  objective: cost_aware
