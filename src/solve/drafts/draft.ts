/** What ends after a task: nothing unless it must, its step, or its whole round. */
export const [NOTHING, STEP, ROUND] = [0, 1, 2];

/** A plan as the search changes it. Any topological order with able agents is a valid plan, and any plan is one of these. */
export interface Draft {
  order: Int32Array;
  /** By task. */
  agent: Int32Array;
  ends: Int32Array;
}

export function emptyDraft(size: number): Draft {
  return { order: new Int32Array(size), agent: new Int32Array(size), ends: new Int32Array(size) };
}

export function copyDraft(from: Draft, to = emptyDraft(from.order.length)): Draft {
  to.order.set(from.order);
  to.agent.set(from.agent);
  to.ends.set(from.ends);
  return to;
}

/** A draft of the mirrored model as one of ours. Each of its steps must be in one piece, with its end marked. */
export function mirrorDraft({ order, agent, ends }: Draft): Draft {
  const last = order.length - 1;
  const draft = { order: order.map((task) => last - task).reverse(), agent: agent.toReversed(), ends: ends.slice() };
  order.forEach((task, at) => {
    draft.ends[last - task] = at > 0 ? ends[order[at - 1]!]! : STEP;
  });
  return draft;
}
