import { sum } from '../numbers.ts';
import { type Filler, lanesOf, type Placement } from './filler.ts';
import type { Plan } from './score.ts';

/**
 * Builds a plan round by round in near-linear time, cutting each draft where it buys the most progress per time unit.
 */
export function greedyPlan(filler: Filler): Plan {
  const { size, predecessors, successors, work, overhead } = filler.model;
  const waiting = Int32Array.from(predecessors, (list) => list.length);
  const ready = [...waiting.keys()].filter((task) => waiting[task] === 0);
  ready.sort((a, b) => filler.urgency[a]! - filler.urgency[b]!);
  const done = new Uint8Array(size);
  let firstOpen = 0;
  let workLeft = sum(work);

  function bestCut(draft: Placement[]): number {
    firstOpen = filler.firstOpen(done, firstOpen);
    const before = filler.outlook(workLeft, firstOpen);
    let [place, remaining, bestRate, cut] = [firstOpen, workLeft, -1, 0];
    draft.forEach(({ task, end }, index) => {
      done[task] = 1;
      remaining -= work[task]!;
      place = filler.firstOpen(done, place);
      if (draft[index + 1]?.end === end) return;
      // Stopping short of the draft's end leaves stragglers, which may cost a round of their own.
      const spared = index === draft.length - 1 ? overhead : 0;
      const rate = (before - filler.outlook(remaining, place) + spared) / (end + overhead || 1);
      if (rate >= bestRate - 1e-9) [bestRate, cut] = [rate, index + 1];
    });
    for (const { task } of draft.slice(cut)) done[task] = 0;
    return cut;
  }

  const plan: Plan = [];
  while (ready.length > 0) {
    const draft = filler.draft(ready, waiting);
    const round = draft.slice(0, bestCut(draft));
    for (const { task } of round) {
      workLeft -= work[task]!;
      ready.splice(ready.lastIndexOf(task), 1);
      for (const next of successors[task]!) if (--waiting[next]! === 0) filler.insert(ready, next);
    }
    plan.push(lanesOf(round));
  }
  filler.budget.count(200 + 50 * size);
  return plan;
}
