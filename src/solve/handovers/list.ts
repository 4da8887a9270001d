import { type Draft, emptyDraft, ROUND, STEP } from '../drafts/draft.ts';
import type { Model } from '../drafts/model.ts';
import { Timeline } from '../drafts/timeline.ts';

/**
 * List scheduling, longest chain first. The lane that is free first takes a step, which grows until it is `longest`
 * long or would keep another lane waiting. Between them, `agents` must be able to take every task.
 */
export function listDraft(model: Model, agents: readonly number[], longest: number): Draft {
  const { size, gates, workers, least, chainAfter } = model;
  const draft = emptyDraft(size);
  const timeline = new Timeline(model);
  const missing = gates.map((gate) => gate.before.length);
  const byUrgency = (a: number, b: number) => least[b]! + chainAfter[b]! - least[a]! - chainAfter[a]! || a - b;
  /** Tasks whose predecessors all have their place. */
  const pool = gates.flatMap((gate) => (gate.before.length === 0 ? gate.after : [])).sort(byUrgency);
  const clock = workers.map(() => 0);
  let placed = 0;

  const canStart = (task: number, agent: number, time: number) =>
    workers[agent]!.durations[task]! < Infinity &&
    timeline.hasRoom(task, agent) &&
    timeline.readyAt(task, agent) <= time;

  function place(task: number, agent: number): void {
    timeline.add(task, agent);
    draft.order[placed++] = task;
    draft.agent[task] = agent;
    pool.splice(pool.indexOf(task), 1);
    const freed = model.opens[task]!.flatMap((gate) => (--missing[gate]! === 0 ? gates[gate]!.after : []));
    for (const task of freed) {
      const later = pool.findIndex((other) => byUrgency(task, other) < 0);
      pool.splice(later < 0 ? pool.length : later, 0, task);
    }
  }

  /** The next task for a step that began at `start`, after each lane that is free by now has had one set aside. */
  function nextTask(agent: number, start: number): number | undefined {
    const now = timeline.free[agent]!;
    const setAside = new Set<number>();
    let starved = false;
    for (const other of agents) {
      if (other === agent || clock[other]! >= now) continue;
      const task = pool.find((task) => !setAside.has(task) && canStart(task, other, clock[other]!));
      if (task !== undefined) setAside.add(task);
      else starved ||= timeline.hasRoom(pool[0] ?? 0, other);
    }
    const isMine = (task: number) => !setAside.has(task) && canStart(task, agent, start);
    const next = pool.find(isMine);
    const hasRival = () => pool.some((task) => task !== next && !setAside.has(task));
    return (starved || now - start >= longest) && hasRival() ? undefined : next;
  }

  while (placed < size) {
    const free = agents.toSorted((a, b) => clock[a]! - clock[b]! || timeline.free[b]! - timeline.free[a]!);
    const now = clock[free[0]!]!;
    const idle = free.filter((agent) => clock[agent] === now);
    const agent = idle.find((agent) => pool.some((task) => canStart(task, agent, now)));
    if (agent !== undefined) {
      let task = pool.find((task) => canStart(task, agent, now));
      for (; task !== undefined; task = nextTask(agent, now)) place(task, agent);
      draft.ends[draft.order[placed - 1]!] = STEP;
      timeline.endStep(agent);
      clock[agent] = Math.max(now, timeline.free[agent]!);
    } else if (idle.length < free.length) {
      for (const agent of idle) clock[agent] = clock[free[idle.length]!]!;
    } else {
      draft.ends[draft.order[placed - 1]!] = ROUND;
      timeline.endRound();
    }
  }
  return draft;
}
