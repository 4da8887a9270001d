import type { AgentSettings, Settings } from '../settings/schema.ts';
import type { Solution } from '../solve/problem.ts';
import { unitsFor } from './effort.ts';
import type { PlannedTask, Round, Schedule } from './schedule.ts';

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const rounded = (value: number, digits: number) => Number(value.toFixed(digits));

export function agentsOf(team: AgentSettings[], rounds: Round[], tasks: PlannedTask[]): Schedule['agents'] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const lanes = rounds.flatMap((round) => round.lanes);
  return team.map(({ id, provider, model, speed_factor, price_per_1k_tokens }) => {
    const own = lanes.filter((lane) => lane.agent_id === id);
    const work = own.flatMap((lane) => lane.tasks.map((task) => byId.get(task)!));
    const tokens = sum(work.map((task) => task.tokens));
    return {
      id,
      provider: provider ?? null,
      model: model ?? null,
      speed_factor,
      launches: own.length,
      load: sum(work.map((task) => task.effort)),
      tokens,
      cost: rounded((tokens / 1000) * price_per_1k_tokens, 6),
    };
  });
}

interface Parts extends Pick<Schedule, 'rounds' | 'tasks' | 'agents'> {
  settings: Settings;
  solution: Solution;
  criticalEffort: number;
  oneMoreWorker: number | null;
}

export function statsOf({
  settings,
  solution,
  rounds,
  tasks,
  agents,
  criticalEffort,
  oneMoreWorker,
}: Parts): Schedule['stats'] {
  const overhead = settings.round_overhead;
  const pending = tasks.filter((task) => !task.done);
  const time = sum(rounds.map((round) => round.duration + overhead));
  // One agent alone is taken to be of speed 1.
  const sequential =
    pending.length > 0 ? sum(pending.map((task) => unitsFor(task.tokens, settings.token_unit))) + overhead : 0;
  // A round in flight is fixed, so it adds the same to the plan and to its bound.
  const lowerBound = solution.lowerBound + time - solution.time;
  const { objective } = solution;
  const [value, bound] = objective ? [objective.value, objective.lowerBound] : [time, lowerBound];
  return {
    sequential_duration: sequential,
    barrier_makespan: time,
    lower_bound: lowerBound,
    round_overhead: overhead,
    speedup: time > 0 ? rounded(sequential / time, 3) : 1,
    // Rounded up, so that only a proof gives 0.
    gap: value === bound ? 0 : Math.max(1, Math.ceil((value / Math.max(bound, 1) - 1) * 10_000)) / 10_000,
    launches: sum(rounds.map((round) => round.lanes.length)),
    total_effort: sum(pending.map((task) => task.effort)),
    critical_path_effort: criticalEffort,
    one_more_worker_makespan: oneMoreWorker,
    estimated_cost: settings.agents.some((agent) => agent.price_per_1k_tokens > 0)
      ? rounded(sum(agents.map((agent) => agent.cost)), 6)
      : null,
    seconds_per_unit: settings.seconds_per_unit ?? null,
    ...(objective && { objective_value: objective.value, objective_bound: objective.lowerBound }),
  };
}
