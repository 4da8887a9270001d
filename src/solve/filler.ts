import type { Budget } from './budget.ts';
import type { Model } from './model.ts';
import { type Usage, unused } from './stages.ts';

/** Which agent gets a task, of those that have room for it. */
export type Preference = 'soonest' | 'cheapest' | 'lightest';

type Terms = { before?: Usage[]; preference?: Preference; team?: number[] };

/** Tasks of one stage that edges connect. They must be in one lane. */
interface Group {
  /** How long each agent takes for them. */
  lengths: number[];
  tasks: number;
  tokens: number;
  agent: number;
  /** The group that it has become part of. */
  into?: Group;
}

/** In a very long list, a stage looks only so far past its last task. Otherwise each would read the whole list. */
const SIGHT = 300;

/**
 * Fills one stage with every task that still fits a lane of at most `limit`. `left` are the unfinished tasks, the most
 * urgent first and each after its needs. Only the agents in `team` get any. The stage is `cramped` if the limit kept a
 * task from some lane, so that a higher one may give another stage.
 */
export function fill(
  model: Model,
  budget: Budget,
  left: number[],
  limit: number,
  { before = unused(model), preference = 'soonest', team = [...before.keys()] }: Terms,
) {
  const { agents, predecessors } = model;
  const usage = before.map((own) => ({ ...own }));
  /** The tasks that were looked at, with null for those that must wait for a later stage. */
  const groupOf = new Map<number, Group | null>();
  let cramped = false;

  const lengthOf = (agent: number) => usage[agent]!.load - before[agent]!.load;
  const count = ({ agent, lengths, tasks, tokens }: Group, sign: number) => {
    usage[agent]!.load += sign * lengths[agent]!;
    usage[agent]!.tasks += sign * tasks;
    usage[agent]!.tokens += sign * tokens;
  };

  /** The best agent with room for a group, or -1. */
  function agentFor({ lengths, tasks, tokens }: Group): number {
    let best = { agent: -1, price: Infinity, end: Infinity };
    for (const agent of team) {
      const { maxTasks, maxTokens, pricePerToken } = agents[agent]!;
      if (usage[agent]!.tasks + tasks > maxTasks || usage[agent]!.tokens + tokens > maxTokens) continue;
      const length = lengthOf(agent) + lengths[agent]!;
      cramped ||= length > limit && length < Infinity;
      if (length > limit) continue;
      const end = preference === 'lightest' ? length + before[agent]!.load : length;
      const price = preference === 'cheapest' ? pricePerToken : 0;
      if (price < best.price || (price === best.price && end < best.end)) best = { agent, price, end };
    }
    return best.agent;
  }

  /** Joins a task with the groups of its needs, if a lane has room for the whole. */
  function take(task: number, parts: Group[]): Group | null {
    const lengths = agents.map(({ durations }) => durations[task]!);
    const group: Group = { lengths, tasks: 1, tokens: model.tokens[task]!, agent: -1, into: undefined };
    for (const part of parts) {
      for (let agent = 0; agent < lengths.length; agent++) lengths[agent]! += part.lengths[agent]!;
      group.tasks += part.tasks;
      group.tokens += part.tokens;
      count(part, -1);
    }
    group.agent = agentFor(group);
    for (const kept of group.agent < 0 ? parts : [group]) count(kept, 1);
    if (group.agent < 0) return null;
    for (const part of parts) part.into = group;
    return group;
  }

  /** The groups that hold some of these tasks; null if one of the tasks must wait. */
  function groupsOf(needs: readonly number[]): Group[] | null {
    if (needs.some((need) => groupOf.get(need) === null)) return null;
    return [...new Set(needs.filter((need) => groupOf.has(need)).map((need) => rootOf(groupOf.get(need)!)))];
  }

  const [taken, waiting]: [number[], number[]] = [[], []];
  let needs: readonly number[] | undefined;
  let parts: Group[] | null = null;
  for (let place = 0, end = SIGHT; place < Math.min(end, left.length); place++) {
    const task = left[place]!;
    // Thousands of tasks in a row may share one long list of needs.
    if (needs !== predecessors[task]) parts = groupsOf(predecessors[task]!);
    needs = predecessors[task];
    const group: Group | null = parts && take(task, parts);
    groupOf.set(task, group);
    (group ? taken : waiting).push(task);
    if (!group) continue;
    if (parts!.length > 0) parts = [group];
    end = place + SIGHT;
  }
  budget.count(200 + 10 * groupOf.size + taken.length * (30 + 2 * agents.length));
  const lanes = agents.map((): number[] => []);
  for (const task of taken) lanes[rootOf(groupOf.get(task)!).agent]!.push(task);
  return { lanes, taken, waiting, length: Math.max(...team.map(lengthOf)), cramped };
}

function rootOf(group: Group): Group {
  let root = group;
  // Halves the path on the way, so that a long chain is not walked again and again.
  for (; root.into; root = root.into) root.into = root.into.into ?? root.into;
  return root;
}
