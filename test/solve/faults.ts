import type { Schedule } from '../../src/plan/schedule.ts';
import { checkFigures, checkSchedule } from '../../src/plan/schedule-check.ts';
import { sum } from '../../src/solve/numbers.ts';
import type { Problem, Solution } from '../../src/solve/problem.ts';

/** What the product's check of a plan finds in a solution. Tasks are named T0, T1, … and agents A0, A1, … */
export function planFaults({ predecessors, tokens, agents, handovers, roundOverhead }: Problem, solution: Solution) {
  const named = new Map([...new Set(predecessors)].map((needs) => [needs, needs.map((need) => `T${need}`)]));
  const idsOf = (tasks: number[]) => tasks.map((task) => `T${task}`);
  const efforts = tokens.map(() => 0);
  for (const { agent, tasks } of solution.rounds.flat())
    for (const task of tasks) efforts[task] = [agents[agent]?.durations[task]].find(Number.isFinite) ?? 0;
  // A task's skill is the list of the agents that can take it.
  const skills = tokens.map((_, task) => agents.map(({ durations }) => durations[task]! < Infinity).join());
  const plan = {
    format: handovers ? 2 : 1,
    tasks: predecessors.map((needs, task) => ({
      id: `T${task}`,
      done: false,
      effort: efforts[task],
      tokens: tokens[task],
      skill: skills[task],
      waits_for: [{ tasks: named.get(needs) }],
    })),
    agents: agents.map(({ durations, maxTasks, maxTokens }, agent) => ({
      id: `A${agent}`,
      max_tasks: maxTasks,
      max_tokens: maxTokens,
      skills: [...new Set(skills.filter((_, task) => durations[task]! < Infinity))],
    })),
    rounds: solution.rounds.map((lanes, at) => ({
      round: at + 1,
      duration: Math.max(
        ...lanes.map(({ tasks, steps }) => steps?.at(-1)?.end ?? sum(tasks.map((task) => efforts[task]!))),
      ),
      lanes: lanes.map(({ agent, tasks, steps }) => ({
        agent_id: `A${agent}`,
        tasks: idsOf(tasks),
        steps: steps?.map((step) => ({ ...step, tasks: idsOf(step.tasks) })),
      })),
    })),
    stats: {
      round_overhead: roundOverhead,
      handover_cost: handovers?.cost,
      barrier_makespan: solution.time,
      lower_bound: solution.lowerBound,
      objective_value: solution.objective?.value,
      objective_bound: solution.objective?.lowerBound,
    },
  } as unknown as Schedule;
  return [...checkSchedule(plan), ...checkFigures(plan, false)];
}
