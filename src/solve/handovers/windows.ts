import type { Model } from '../drafts/model.ts';
import { sum } from '../numbers.ts';
import type { Reach } from './reach.ts';

/** The tasks that lie at least some time from each end of the plan, and so must share the lanes in between. */
export interface Window {
  tasks: number[];
  /** Ascending. The k-th lane to begin on these tasks does so no sooner than `starts[k]`, its step's cost paid. */
  starts: number[];
  /** The same, counted back from the end of the plan. */
  stops: number[];
  /** By the number of lanes that take part, less one: a bound on the span. */
  spans: number[];
  /** The least of those. */
  bound: number;
}

/** Beyond this many, only a sample of the earliest times is tried. */
const MAX_STARTS = 30;
/** So many windows, of those that a first count finds the tightest, get a closer look. */
const CLOSE_LOOKS = 12;

/** Some windows, the one with the highest bound first. All tasks together are always among them. */
export function tightestWindows(model: Model, heads: Reach, tails: Reach): Window[] {
  const { least, work, capacity, stepCost } = model;
  const before = heads.through.map((through, task) => through - least[task]!);
  const after = tails.through.map((through, task) => through - least[task]! - stepCost);
  const order = [...least.keys()].sort((a, b) => after[b]! - after[a]!);
  const starts = [...new Set(before)].sort((a, b) => a - b);
  const rough: { start: number; stop: number; bound: number }[] = [];
  for (let at = 0; at < starts.length; at += at < MAX_STARTS ? 1 : Math.ceil(at / 8)) {
    const start = starts[at]!;
    const own: typeof rough = [];
    let total = 0;
    for (const task of order) {
      if (before[task]! < start) continue;
      total += work[task]!;
      if (own.at(-1)?.stop === after[task]) own.pop();
      own.push({ start, stop: after[task]!, bound: start + total / capacity + after[task]! });
    }
    rough.push(...own.sort((a, b) => b.bound - a.bound).slice(0, CLOSE_LOOKS / 3));
  }
  const tightest = rough.sort((a, b) => b.bound - a.bound).slice(0, CLOSE_LOOKS);
  const windows = [{ start: 0, stop: 0 }, ...tightest].map(({ start, stop }) => {
    const tasks = [...least.keys()].filter((task) => before[task]! >= start && after[task]! >= stop);
    return windowOf(model, tasks, heads, tails);
  });
  const distinct = new Map(windows.map((window) => [window.tasks.join(), window]));
  return [...distinct.values()].sort((a, b) => b.bound - a.bound);
}

/** If a task is its lane's first in the window, then its predecessors in the window are in other lanes; likewise the last. */
function windowOf(model: Model, tasks: number[], heads: Reach, tails: Reach): Window {
  const { least, work, stepCost, gates, gateOf, opens, workers } = model;
  const isWhole = tasks.length === model.size;
  const opened = gates.map(() => 0);
  const awaited = gates.map(() => 0);
  for (const task of tasks) {
    for (const gate of opens[task]!) opened[gate] = Math.max(opened[gate]!, heads.through[task]!);
    awaited[gateOf[task]!] = Math.max(awaited[gateOf[task]!]!, tails.through[task]!);
  }
  const firstOnes = (offsets: number[]) => offsets.sort((a, b) => a - b).slice(0, workers.length);
  const starts = firstOnes(
    tasks.map((task) =>
      Math.max(
        heads.through[task]! - least[task]!,
        stepCost + (isWhole ? heads.outermost[task]! : opened[gateOf[task]!]!),
      ),
    ),
  );
  const stops = firstOnes(
    tasks.map((task) =>
      Math.max(
        tails.through[task]! - least[task]! - stepCost,
        ...(isWhole ? [tails.outermost[task]!] : opens[task]!.map((gate) => awaited[gate]!)),
      ),
    ),
  );
  // All lanes lose the first offsets. Beyond those, unlike lanes are taken to lose time at the slowest one's rate.
  const speeds = workers.map((worker) => worker.speed).sort((a, b) => b - a);
  const margin = starts[0]! + stops[0]!;
  let [total, capacity] = [sum(tasks.map((task) => work[task]!)), 0];
  const spans = starts.map((start, lane) => {
    total += speeds.at(-1)! * (start + stops[lane]! - margin);
    capacity += speeds[lane]!;
    return margin + total / capacity;
  });
  return { tasks, starts, stops, spans, bound: Math.min(...spans) };
}
