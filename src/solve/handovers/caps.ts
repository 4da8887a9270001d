import { type Draft, emptyDraft, ROUND, STEP } from '../drafts/draft.ts';
import type { Model } from '../drafts/model.ts';
import { Timeline } from '../drafts/timeline.ts';

/** A draft for like agents that ignores caps, fitted to them in a few ways. One of these has the fewest lanes it can. */
export function dealtDrafts(model: Model, draft: Draft): Draft[] {
  const timeline = new Timeline({ ...model, capped: false }).play(draft);
  const steps = timeline.stepsInTime(draft.order);
  const busyUntil: number[] = [];
  for (const [first] of steps) {
    const step = timeline.stepOf[first!]!;
    const lane = busyUntil.findIndex((end) => end <= timeline.start[step]!);
    busyUntil[lane < 0 ? busyUntil.length : lane] = timeline.end[step]!;
  }
  const { workers, size } = model;
  const needed = Math.min(workers.length, Math.max(busyUntil.length, Math.ceil(size / workers[0]!.maxTasks)));
  if (!model.capped) return [dealSteps(model, steps, needed, false)];
  return [...new Set([needed, workers.length])].flatMap((lanes) =>
    [false, true].map((eager) => dealSteps(model, steps, lanes, eager)),
  );
}

/**
 * Deals steps to the first `lanes` of like agents. Any lane that is free can take a
 * step at no loss, so the one with the most room does. With `eager`, a step that fits no free lane ends the round.
 */
function dealSteps(model: Model, steps: number[][], lanes: number, eager: boolean): Draft {
  const { maxTasks, maxTokens } = model.workers[0]!;
  const draft = emptyDraft(model.size);
  const timeline = new Timeline(model);
  const agents = Array.from({ length: lanes }, (_, agent) => agent);
  let placed = 0;
  const fullness = (agent: number) =>
    Math.max(timeline.tasksHeld[agent]! / maxTasks, timeline.tokensHeld[agent]! / (maxTokens || 1));
  /** By gate: when the last of its tasks so far ends. */
  const opened = model.gates.map(() => 0);

  for (const step of steps) {
    for (let left = step; left.length > 0; ) {
      const ready = Math.max(...left.map((task) => opened[model.gateOf[task]!]!));
      const startOn = (agent: number) => Math.max(ready, timeline.free[agent]!);
      const able = agents.filter((agent) => timeline.hasRoom(left[0]!, agent));
      const [agent] = able.sort((a, b) => startOn(a) - startOn(b) || fullness(a) - fullness(b));
      const soonest = Math.min(...agents.map(startOn));
      if (agent === undefined || (eager && startOn(agent) > soonest)) {
        draft.ends[draft.order[placed - 1]!] = ROUND;
        timeline.endRound();
        continue;
      }
      let count = 0;
      for (; count < left.length && timeline.hasRoom(left[count]!, agent); count++) {
        timeline.add(left[count]!, agent);
        draft.order[placed++] = left[count]!;
        draft.agent[left[count]!] = agent;
      }
      draft.ends[left[count - 1]!] = STEP;
      timeline.endStep(agent);
      for (const task of left.slice(0, count)) {
        for (const gate of model.opens[task]!) opened[gate] = Math.max(opened[gate]!, timeline.free[agent]!);
      }
      left = left.slice(count);
    }
  }
  return draft;
}
