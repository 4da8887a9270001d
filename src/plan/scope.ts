import { didYouMean, misuse } from '../diagnostic.ts';
import { Bits } from '../order/bits.ts';
import type { Graph } from '../order/graph.ts';
import { storiesIn } from '../read/phases.ts';
import type { Task, TaskList } from '../read/task-list.ts';
import { some } from '../wording.ts';
import { ranksOf, storiesOf } from './stories.ts';

const FORMS = 'Give ids, ranges such as T004-T010, US2, "phase 3", mvp or all, with commas between.';
const RANGE = /^(.+?)\s*(?:[-–—]|\.{2,3}|\sto\s)\s*(?:phase|US|story)?\s*([\d.]+)$/i;

/** The positions of the tasks that `--only` names; undefined for all. */
export function namedBy(only: string, list: TaskList): number[] | undefined {
  const parts = only
    .split(/[,;+&]|\sand\s/i)
    .map((part) => part.trim())
    .filter(Boolean);
  if (parts.length === 0) throw misuse('--only names nothing.', FORMS);
  let kind = '';
  const named = parts.map((given) => {
    // In "phase 1, 2" the number goes on with the word before it.
    const part = /^\d/.test(given) ? `${kind}${given}` : given;
    kind = /^\D*/.exec(part)![0];
    return partOf(part, list);
  });
  return parts.some((part) => /^all$/i.test(part)) ? undefined : [...new Set(named.flat())];
}

/** The pending tasks among `named`, with the pending tasks that they wait for. */
export function withNeeds({ tasks, order }: Graph, named: number[]): number[] {
  const scope = new Bits(tasks.length);
  for (const task of named) if (!tasks[task]!.done) scope.add(task).addAll(order.ancestors[task]!);
  return scope.members().filter((task) => !tasks[task]!.done);
}

function partOf(part: string, list: TaskList): number[] {
  const { tasks, index } = list;
  if (/^all$/i.test(part)) return [];
  if (/^mvp$/i.test(part)) return mvpOf(tasks);

  const [, first = part, last] = RANGE.exec(part) ?? [];
  const phase = /^phases?[\s-]*(\S+)$/i.exec(first)?.[1];
  if (phase) return among(phasesOf(tasks), 'phase', `phase ${phase}`, last && `phase ${last}`);
  const story = /^(?:US|(?:user )?stor(?:y|ies))[\s-]*\w+$/i.test(first) && storiesIn(first)[0];
  if (story) return among(storiesOf(tasks), 'story', story, last && `US${last}`);

  // Ids may also be set apart by spaces.
  const found = (index.expand(part).tasks.length > 0 ? [part] : part.split(/\s+/)).map((word) => index.expand(word));
  const unknown = found.flatMap((one) => one.unknown);
  if (unknown.some((word) => !/^T\S*\d/i.test(word))) throw misuse(`--only does not understand "${part}".`, FORMS);
  if (unknown[0])
    throw misuse(`--only: there is no task ${unknown[0]}.`, `${didYouMean(unknown[0], index.ids)}Check the id.`);
  return found.flatMap((one) => one.tasks);
}

/** The tasks of one of the `known` parts, or of all from one to another. */
function among(known: Map<string, number[]>, kind: string, first: string, last: string | undefined): number[] {
  const names = [...known.keys()];
  const ends = [first, last ?? first].map((name) => {
    const at = names.findIndex((other) => other.toLowerCase() === name.toLowerCase());
    if (at >= 0) return at;
    const fix = names.length > 0 ? `The list has ${some(names, 30)}.` : `The list names no ${kind}. ${FORMS}`;
    throw misuse(`--only: there is no ${name}.`, fix);
  });
  return [...known.values()].slice(Math.min(...ends), Math.max(...ends) + 1).flat();
}

/** Phases go by their numbers, and "phase 3" includes 3.1. Where none has a number, they are counted. */
function phasesOf(tasks: Task[]): Map<string, number[]> {
  const all = [...new Set(tasks.map((task) => task.phase))];
  const counted = all.every(({ number }) => number === undefined);
  const phases = new Map<string, number[]>();
  tasks.forEach(({ phase }, at) => {
    const number = counted ? String(all.indexOf(phase) + 1) : phase.number;
    for (const name of number ? new Set([number.replace(/(?<=^\d+)\D.*/, ''), number]) : [])
      if (!phases.get(`phase ${name}`)?.push(at)) phases.set(`phase ${name}`, [at]);
  });
  return phases;
}

/** The phases that are marked MVP, or else the most urgent story, with the shared phases above. */
function mvpOf(tasks: Task[]): number[] {
  const marked = [...tasks.keys()].filter((at) =>
    /(?<!(?:post|non|after|beyond)[- ](?:the )?)\bMVP\b/i.test(tasks[at]!.phase.title),
  );
  const ranks = ranksOf(tasks);
  const [story] = [...storiesOf(tasks).values()].sort((a, b) => ranks[a[0]!]! - ranks[b[0]!]!);
  const core = marked.length > 0 ? marked : story;
  if (!core)
    throw misuse(
      '--only: the list has no user story and no phase marked MVP.',
      `Name its phases instead: ${some([...phasesOf(tasks).keys()], 30)}.`,
    );
  const shared = [...tasks.keys()].filter((at) => {
    const { phase, story: own } = tasks[at]!;
    return at < core[0]! && own === null && !phase.closing;
  });
  return [...shared, ...core];
}
