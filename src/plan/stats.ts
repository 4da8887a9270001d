import type { AgentSettings, Settings } from '../settings/schema.ts';
import { rounded, sum } from '../solve/numbers.ts';
import type { Layout } from './layout.ts';
import type { PlannedTask, Round, Schedule } from './schedule.ts';
import { budgetOf } from './team.ts';

export function agentsOf(team: AgentSettings[], rounds: Round[], tasks: PlannedTask[]): Schedule['agents'] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const lanes = rounds.flatMap((round) => round.lanes);
  return team.map((agent) => {
    const { id, provider, model, speed_factor, price_per_1k_tokens } = agent;
    const own = lanes.filter((lane) => lane.agent_id === id);
    const work = own.flatMap((lane) => lane.tasks.map((task) => byId.get(task)!));
    const tokens = sum(work.map((task) => task.tokens));
    return {
      id,
      provider: provider ?? null,
      model: model ?? null,
      speed_factor,
      max_tasks: agent.kappa ?? null,
      max_tokens: agent.context_budget === undefined ? null : budgetOf(agent),
      skills: agent.skills,
      launches: own.length,
      load: sum(work.map((task) => task.effort)),
      tokens,
      cost: rounded((tokens / 1000) * price_per_1k_tokens, 6),
    };
  });
}

/** The figures that follow from the layout and the agents' loads. */
export function statsOf(settings: Settings, layout: Layout, agents: Schedule['agents']) {
  const { time, lowerBound, objective, sequential, declined } = layout;
  const [value, bound] = objective ? [objective.value, objective.lowerBound] : [time, lowerBound];
  return {
    sequential_duration: sequential,
    barrier_makespan: time,
    lower_bound: lowerBound,
    round_overhead: settings.round_overhead,
    ...(settings.handovers && { handover_cost: settings.handover_cost }),
    speedup: time > 0 ? rounded(sequential / time, 3) : 1,
    expected_speedup: layout.expected,
    ...(declined !== undefined && { declined_speedup: declined }),
    // Rounded up, so that only a proof gives 0.
    gap: value === bound ? 0 : Math.max(1, Math.ceil((value / Math.max(bound, 1) - 1) * 10_000)) / 10_000,
    launches: layout.rounds.flat().length,
    total_effort: sum(agents.map((agent) => agent.load)),
    estimated_cost: settings.agents.some((agent) => agent.price_per_1k_tokens > 0)
      ? rounded(sum(agents.map((agent) => agent.cost)), 6)
      : null,
    seconds_per_unit: settings.seconds_per_unit ?? null,
    ...(objective && { objective_value: objective.value, objective_bound: objective.lowerBound }),
  };
}
