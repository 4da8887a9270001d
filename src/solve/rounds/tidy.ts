import type { Budget } from '../budget.ts';
import { isBetter, sum } from '../numbers.ts';
import type { Lane } from '../problem.ts';
import { byRank } from '../ranks.ts';
import { withFirstAgents } from '../workforce.ts';
import { connectedGroups } from './bounds.ts';
import type { Model } from './model.ts';
import { Packer } from './packing.ts';
import { laneLength, type Plan, planTime, scoreRounds } from './score.ts';

const STEPS_PER_PACKING = 20_000;

/** Packs each round afresh and fuses neighbouring rounds, wherever that scores better. */
export function repack(model: Model, plan: Plan, steps: number, budget: Budget): Plan {
  if (model.goal.heaviest > 0) return plan;
  const packer = new Packer(model, budget);
  const end = budget.spent + steps;
  const asOneRound = (rounds: Plan) => {
    if (budget.spent >= end) return undefined;
    const tasks = rounds.flat().flatMap((lane) => lane.tasks);
    const limit = planTime(model, rounds) - model.overhead;
    budget.count(20 * tasks.length);
    const lanes = budget.attempt(STEPS_PER_PACKING, () => packer.pack(connectedGroups(model, tasks), limit, true)[0]);
    return lanes && isBetter(scoreRounds(model, [lanes]), scoreRounds(model, rounds)) ? lanes : undefined;
  };
  const result: Plan = [];
  for (const round of plan) {
    let lanes = asOneRound([round]) ?? round;
    while (result.length > 0) {
      const fused = asOneRound([result.at(-1)!, lanes]);
      if (!fused) break;
      result.pop();
      lanes = fused;
    }
    result.push(lanes);
  }
  return result;
}

/** The plan as it is shown: lanes evened out, tasks in order, and of like workers the first ones. No score gets worse. */
export function present(model: Model, plan: Plan): Plan {
  const order = byRank(model.source);
  return plan.map((round) => {
    const lanes = model.goal.heaviest > 0 ? round : evenOut(model, round);
    return withFirstAgents(
      model,
      lanes.map(({ agent, tasks }) => ({ agent, tasks: tasks.toSorted(order) })),
    );
  });
}

/** Moves or swaps groups between the lanes of like workers while that brings two lanes closer in length. */
function evenOut(model: Model, round: Lane[]): Lane[] {
  if (round.length < 2) return round;
  const lanes = round.map((lane) => ({
    agent: lane.agent,
    length: laneLength(model, lane),
    groups: connectedGroups(model, lane.tasks).map((tasks) => ({
      tasks,
      length: laneLength(model, { agent: lane.agent, tasks }),
    })),
  }));
  type Open = (typeof lanes)[number];
  const tasksOf = (groups: Open['groups']) => groups.flatMap((group) => group.tasks);
  const oneOfEachLength = ({ groups }: Open) => [...new Map(groups.map((group) => [group.length, group])).values()];

  function exchange(long: Open, short: Open): boolean {
    const worker = model.workers[long.agent]!;
    if (long.length - short.length <= model.laneGrain || worker !== model.workers[short.agent]) return false;
    const fits = (tasks: number[]) =>
      tasks.length <= worker.maxTasks && sum(tasks.map((task) => model.tokens[task]!)) <= worker.maxTokens;
    const returns = [undefined, ...oneOfEachLength(short)];
    for (const given of oneOfEachLength(long)) {
      for (const taken of returns) {
        const shift = given.length - (taken?.length ?? 0);
        if (shift <= 0 || shift >= long.length - short.length) continue;
        const longGroups = [...long.groups.filter((group) => group !== given), ...(taken ? [taken] : [])];
        const shortGroups = [...short.groups.filter((group) => group !== taken), given];
        if (model.capped && !(fits(tasksOf(longGroups)) && fits(tasksOf(shortGroups)))) continue;
        Object.assign(long, { groups: longGroups, length: long.length - shift });
        Object.assign(short, { groups: shortGroups, length: short.length + shift });
        return true;
      }
    }
    return false;
  }

  for (let changed = true; changed; ) {
    changed = false;
    for (const long of lanes) for (const short of lanes) if (exchange(long, short)) changed = true;
  }
  return lanes.map(({ agent, groups }) => ({ agent, tasks: tasksOf(groups) }));
}
