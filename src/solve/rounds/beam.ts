import { sum } from '../numbers.ts';
import type { Random } from '../random.ts';
import { type Filler, lanesOf, type Placement } from './filler.ts';
import type { Plan } from './score.ts';

/** The start of a plan: the rounds of `before`, then the first `cut` placements of a draft. */
interface Opening {
  before: Opening | undefined;
  draft: Placement[];
  cut: number;
  time: number;
  /** The time so far and the outlook for the rest. */
  promise: number;
  /** Stands for the set of finished tasks. A collision only loses a candidate. */
  fingerprint: number;
}

/** The steps of the narrowest beam. */
export function leastBeamSteps(size: number): number {
  return 10 * size * (size + 10);
}

/**
 * Beam search in about this many steps, or in the least that it needs. For each number of
 * finished tasks it keeps the most promising openings, and extends each by every cut of several drafts.
 */
export function beamPlan(filler: Filler, steps: number, random: Random): Plan {
  const { size, predecessors, successors, work, overhead } = filler.model;
  const effort = steps / leastBeamSteps(size);
  // More drafts pay better than more openings.
  const width = Math.max(1, Math.floor(Math.sqrt(effort / 6)));
  const drafts = Math.max(1, Math.round(effort / width));
  const marks = work.map(() => Math.floor(random() * 2 ** 30));
  const beams = Array.from({ length: size + 1 }, (): Opening[] => []);
  beams[0]!.push({ before: undefined, draft: [], cut: 0, time: 0, promise: 0, fingerprint: 0 });
  const allWaiting = Int32Array.from(predecessors, (list) => list.length);
  const allWork = sum(work);
  const waiting = new Int32Array(size);
  const done = new Uint8Array(size);

  function keep(beam: Opening[], opening: Opening): void {
    const same = beam.findIndex((other) => other.fingerprint === opening.fingerprint);
    if (same >= 0 && beam[same]!.promise <= opening.promise) return;
    let place = same >= 0 ? same : Math.min(beam.length, width - 1);
    for (; place > 0 && beam[place - 1]!.promise > opening.promise; place--) beam[place] = beam[place - 1]!;
    beam[place] = opening;
  }

  function extend(before: Opening, count: number): void {
    waiting.set(allWaiting);
    done.fill(0);
    let workLeft = allWork;
    let spent = size;
    for (let opening: Opening | undefined = before; opening; opening = opening.before) {
      for (let index = 0; index < opening.cut; index++) {
        const { task } = opening.draft[index]!;
        done[task] = 1;
        workLeft -= work[task]!;
        for (const next of successors[task]!) waiting[next]!--;
        spent += 1 + (successors[task]!.length >> 1);
      }
    }
    const ready: number[] = [];
    for (let task = 0; task < size; task++) if (!done[task] && waiting[task] === 0) ready.push(task);
    const firstOpen = filler.firstOpen(done, 0);

    for (let attempt = 0; attempt < (filler.budget.timedOut ? 1 : drafts); attempt++) {
      filler.blur(12 * random() * random(), random);
      ready.sort((a, b) => filler.urgency[a]! - filler.urgency[b]!);
      const draft = filler.draft(ready, waiting);
      let { fingerprint } = before;
      let place = firstOpen;
      let remaining = workLeft;
      for (let cut = 1; cut <= draft.length; cut++) {
        const { task, end } = draft[cut - 1]!;
        done[task] = 1;
        fingerprint ^= marks[task]!;
        remaining -= work[task]!;
        place = filler.firstOpen(done, place);
        if (cut < draft.length && draft[cut]!.end === end) continue;
        const time = before.time + end + overhead;
        const promise = time + filler.outlook(remaining, place);
        const beam = beams[count + cut]!;
        if (beam.length === width && beam[width - 1]!.promise <= promise) continue;
        keep(beam, { before, draft, cut, time, promise, fingerprint });
      }
      for (const { task } of draft) done[task] = 0;
      spent += 30 + size + 4 * (ready.length + draft.length);
    }
    filler.budget.count(spent);
  }

  for (let count = 0; count < size; count++) for (const opening of beams[count]!) extend(opening, count);
  const plan: Plan = [];
  for (let opening = beams[size]![0]!; opening.before; opening = opening.before) {
    plan.push(lanesOf(opening.draft.slice(0, opening.cut)));
  }
  return plan.reverse();
}
