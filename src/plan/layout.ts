import { sum } from '../solve/numbers.ts';
import type { Problem, Solution } from '../solve/problem.ts';
import { expectedSpeedup } from './forecast.ts';
import { durationOf, type PlacedLane, tasksOf, timeOf } from './lanes.ts';
import { partsOf } from './parts.ts';
import { WORTHWHILE } from './schedule.ts';
import { canDo } from './team.ts';
import { problemOf, type Workload } from './workload.ts';

/** `share` is the fraction of all the tasks that the problem has. */
export type Solver = (problem: Problem, share: number) => Promise<Solution>;

/** The rounds of a plan, the one in flight first. */
export interface Layout extends Omit<Solution, 'rounds'> {
  rounds: PlacedLane[][];
  /** The time that one agent of speed 1 takes alone. */
  sequential: number;
  /** The speed-up when estimates are off. */
  expected: number;
  /** If one agent was chosen over the team: the speed-up that the team was expected to give. */
  declined?: number;
}

/** Solves the parts. With hand-overs, a team that gains too little gives way to its best agent, with that agent's bound. */
export async function layOut(workload: Workload, solver: Solver): Promise<Layout> {
  const { settings, team, estimates, open, flight } = workload;
  const together = await solveParts(workload, solver);
  const [best] = team
    .filter((agent) => open.every((task) => canDo(agent, estimates[task]!)))
    .sort((a, b) => b.speed_factor - a.speed_factor || (b.kappa ?? 1e9) - (a.kappa ?? 1e9));
  // The other objectives ask for something besides time, which one agent may not give.
  const free = settings.handovers && settings.solver.objective === 'lexicographic';
  const shared = together.rounds.some((lanes) => lanes.length > 1 && lanes !== flight.lanes);
  if (!free || !shared || !best || together.expected >= WORTHWHILE * best.speed_factor) return together;

  const alone = await solveParts({ ...workload, team: [best] }, solver);
  // Small caps or many pauses cost one agent extra launches. The team is then compared with that slower plan.
  const slowed = alone.expected * WORTHWHILE < best.speed_factor;
  if (slowed && together.expected >= alone.expected * WORTHWHILE) return together;
  return {
    ...alone,
    declined: together.expected,
    log: [
      ...together.log,
      `That plan is expected to give ${together.expected}×, so ${best.id} works alone:`,
      ...alone.log,
    ],
    warnings: [...together.warnings, ...alone.warnings],
  };
}

async function solveParts(workload: Workload, solver: Solver): Promise<Layout> {
  const { settings, team, open, flight } = workload;
  const parts = partsOf(workload);
  const solutions: Solution[] = [];
  for (const part of parts) solutions.push(await solver(problemOf(workload, part), part.length / open.length));

  const solved = solutions.flatMap(({ rounds }, at) => {
    const placed = (tasks: number[]) => tasks.map((task) => parts[at]![task]!);
    return rounds.map((lanes) =>
      lanes.map(({ agent, tasks, steps }) => ({
        agent: team[agent]!,
        tasks: placed(tasks),
        steps: steps?.map((step) => ({ ...step, tasks: placed(step.tasks) })),
      })),
    );
  });
  const running = flight.lanes.length > 0 ? [flight.lanes] : [];
  const rounds = [...running, ...solved];
  // A round in flight is fixed, so it adds the same to the plan and to its bound.
  const fixed = sum(running.map((lanes) => durationOf(workload, lanes) + settings.round_overhead));
  return {
    rounds,
    time: fixed + sum(solutions.map((solution) => solution.time)),
    lowerBound: fixed + sum(solutions.map((solution) => solution.lowerBound)),
    objective: totalOf(solutions.flatMap((solution) => solution.objective ?? [])),
    sequential: rounds.length > 0 ? settings.round_overhead + timeOf(workload, tasksOf(rounds.flat())) : 0,
    expected: expectedSpeedup(workload, rounds),
    log: solutions.flatMap(({ log }, at) => (parts.length > 1 ? [`Part ${at + 1} of ${parts.length}:`, ...log] : log)),
    warnings: solutions.flatMap((solution) => solution.warnings),
  };
}

const totalOf = (parts: NonNullable<Solution['objective']>[]) =>
  parts[0] && { value: sum(parts.map((part) => part.value)), lowerBound: sum(parts.map((part) => part.lowerBound)) };
