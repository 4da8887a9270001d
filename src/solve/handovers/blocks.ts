import { type Draft, emptyDraft, NOTHING, STEP } from '../drafts/draft.ts';
import { buildModel, type Model } from '../drafts/model.ts';
import { mapDurations } from '../workforce.ts';

/**
 * The tasks between two hinges, which are tasks that every other task precedes or follows. Nothing runs beside a hinge,
 * so blocks are solved apart. In a block's model a joint, a task of no length, stands for the hinge on either side.
 */
export interface Block {
  start: number;
  end: number;
  /** 1 where a joint comes first, else 0. */
  head: number;
  tail: number;
  /** For time alone, with no caps and no round overhead. Blocks of the same shape share one. */
  model: Model;
}

export function blocksOf(model: Model): Block[] {
  const shapes = new Map<string, Model>();
  const blocks: Block[] = [];
  let start = 0;
  for (const end of [...hingesOf(model), model.size]) {
    if (end > start) {
      const [head, tail] = [Number(start > 0), Number(end < model.size)];
      const tasks = Array.from({ length: head + end - start + tail }, (_, at) => start - head + at);
      const own = pieceOf(model, tasks, head, tail);
      const shape = shapeOf(own);
      if (!shapes.has(shape)) shapes.set(shape, own);
      blocks.push({ start, end, head, tail, model: shapes.get(shape)! });
    }
    start = end + 1;
  }
  return blocks;
}

/** A task is a hinge if each earlier task has a successor no later than it, and each later one a predecessor no earlier. */
function hingesOf({ size, gates, gateOf, opens }: Model): number[] {
  const latest = gates.map(({ before }) => before.reduce((a, b) => Math.max(a, b), -1));
  const back: number[] = new Array(size).fill(size);
  for (let task = size - 1; task > 0; task--) back[task - 1] = Math.min(back[task]!, latest[gateOf[task]!]!);
  const hinges: number[] = [];
  for (let task = 0, reach = 0; task < size; task++) {
    if (reach <= task && back[task]! >= task) hinges.push(task);
    const nearest = opens[task]!.reduce((least, gate) => Math.min(least, gates[gate]!.after[0]!), size);
    reach = Math.max(reach, nearest);
  }
  return hinges;
}

/** Some tasks, in ascending order, as a model for time alone. With `head` the first is a joint, with `tail` the last. */
export function pieceOf({ source, gates, gateOf }: Model, tasks: number[], head: number, tail: number): Model {
  const numbers = new Map(tasks.map((task, number) => [task, number]));
  const lists = new Map<number, number[]>();
  const predecessors = tasks.map((task) => {
    const gate = gateOf[task]!;
    if (!lists.has(gate))
      lists.set(
        gate,
        gates[gate]!.before.flatMap((other) => numbers.get(other) ?? []),
      );
    return lists.get(gate)!;
  });
  const agents = mapDurations(source.agents, (durations) =>
    tasks.map((task, at) => (at < head || at >= tasks.length - tail ? 0 : (durations[task] as number | null))),
  );
  return buildModel({
    predecessors,
    tokens: tasks.map(() => 0),
    agents: agents.map((agent) => ({ ...agent, maxTasks: Infinity, maxTokens: Infinity })),
    roundOverhead: 0,
    objective: { kind: 'lexicographic' },
    handovers: { cost: source.handovers!.cost, areas: [] },
  });
}

/** Equal for pieces that have the same plans. */
export function shapeOf({ gates, workers }: Model): string {
  return JSON.stringify([gates, workers.map((worker, index) => worker.kind === index && worker.durations)]);
}

/** The span of all tasks, given each block's. The step that holds a hinge is paid for once, not by both neighbours. */
export function totalSpan(model: Model, blocks: Block[], spanOf: (block: Block) => number): number {
  let span = model.least.reduce((total, least) => total + least, model.stepCost);
  for (const block of blocks) {
    span += spanOf(block) - model.stepCost;
    for (let task = block.start; task < block.end; task++) span -= model.least[task]!;
  }
  return span;
}

/** Strings the blocks' drafts together, without regard to caps. Like agents swap lanes so that a hinge's step goes on. */
export function joinDrafts(model: Model, blocks: Block[], draftOf: (block: Block) => Draft): Draft {
  const { workers, least } = model;
  const whole = emptyDraft(model.size);
  const isAble = (agent: number, task: number) => workers[agent]!.durations[task]! < Infinity;
  const fastest = (task: number) => workers.findIndex(({ durations }) => durations[task] === least[task]);
  let [placed, current] = [0, 0];
  const place = (task: number, agent: number, ends: number) => {
    whole.order[placed++] = task;
    whole.agent[task] = isAble(agent, task) ? agent : fastest(task);
    whole.ends[task] = ends;
  };
  const placeHinges = (end: number) => {
    while (placed < end) {
      if (workers[current]!.durations[placed]! > least[placed]! + model.stepCost) current = fastest(placed);
      place(placed, current, NOTHING);
    }
  };
  for (const block of blocks) {
    const { start, end, head } = block;
    const { order, agent, ends } = draftOf(block);
    placeHinges(start);
    const joint = agent[0]!;
    const swaps = head && (model.uniform || workers[joint] === workers[current]);
    const [one, other] = swaps ? [joint, current] : [0, 0];
    for (const own of order) {
      const task = own + start - head;
      const lane = agent[own] === one ? other : agent[own] === other ? one : agent[own]!;
      if (task >= end) current = lane;
      else if (task >= start) place(task, lane, ends[own]!);
      else if (ends[own] === STEP) whole.ends[task] = STEP;
    }
  }
  placeHinges(model.size);
  return whole;
}
