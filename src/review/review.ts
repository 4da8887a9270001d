import { cached } from '../collections.ts';
import { type Diagnostic, didYouMean, Refusal } from '../diagnostic.ts';
import type { Corrections } from '../order/corrections.ts';
import { hasText, sha256 } from '../read/hashes.ts';
import type { TaskList } from '../read/task-list.ts';
import { checkedYaml, parseYaml } from '../yaml-file.ts';
import { type StoredEntry, storedSchema } from './entry.ts';
import { REVIEW_FILE } from './file-name.ts';

export interface Review extends Corrections {
  /** Of what the file says, layout and comments aside. */
  sha256: string | null;
  /** The file of the walk-through, if one is asked for. */
  walkthrough?: string;
  warnings: Diagnostic[];
}

export const noReview = (file = REVIEW_FILE): Review => ({
  file,
  entries: new Map(),
  dismissed: [],
  unseen: [],
  sha256: null,
  warnings: [],
});

/** One command asks for the entries, the checks and the hash, and YAML is slow to parse. The result must not be changed. */
export const parseReview = (text: string, file: string) => parserOf(file)(text);
const parserOf = cached((file: string) => cached((text: string) => parse(text, file)));

function parse(text: string, file: string) {
  const yaml = parseYaml(text, file);
  const { tasks, dismiss = [], checks = [], walkthrough } = checkedYaml(storedSchema, yaml);
  const stored = Object.entries(tasks);
  const sorted = stored.toSorted(([a], [b]) => (a < b ? -1 : 1));
  // Commands do not shape a plan, so a change to them does not outdate one.
  const shaping = [...sorted, ...dismiss, ...(walkthrough ? [walkthrough.file] : [])];
  const hash = stored.length > 0 ? sha256(JSON.stringify(shaping)) : null;
  return { lineOf: yaml.lineOf, stored, dismiss, checks, walkthrough, sha256: hash };
}

/** What a person wrote in an entry. */
export const peoplesPart = (entry: StoredEntry): StoredEntry =>
  entry.stamp === undefined ? entry : Object.fromEntries((entry.kept ?? []).map((key) => [key, entry[key]]));

/** The pending tasks that no answer with interfaces covers, or not for their present text. */
export const unanswered = ({ tasks }: TaskList, { entries }: Review) =>
  tasks.flatMap((task, at) => (task.done || entries.get(at)?.after ? [] : [at]));

/** Reads schedule.deps.yml against the task list. With `peopleOnly`, what `review --accept` stored is left out. */
export function readReview(text: string, file: string, { tasks, index }: TaskList, peopleOnly = false): Review {
  const { lineOf, stored, dismiss, sha256, walkthrough } = parseReview(text, file);
  const review = { ...noReview(file), sha256, walkthrough: walkthrough?.file, dismissed: peopleOnly ? [] : dismiss };
  const positions = (ids: string[]) => ids.flatMap((other) => index.expand(other).tasks);
  const unknownIn = ({ needs = [], after = [], with: mates = [] }: StoredEntry) =>
    [...needs, ...after, ...mates].flatMap((other) => index.expand(other).unknown);
  const errors: Diagnostic[] = [];
  const outdated: { id: string; line: number }[] = [];
  const mentioned = new Set<number>();
  for (const [id, whole] of stored) {
    const line = lineOf(['tasks', id]);
    const unknown = (name: string, message: string) => {
      const fix = `${didYouMean(name, index.ids)}Correct the id or remove it.`;
      errors.push({ code: 'unknown-dependency', file, line, message, fix });
    };
    const task = index.find(id);
    if (task === undefined) {
      if (whole.stamp === undefined) unknown(id, `${id} is not a task.`);
      continue;
    }
    // An answer with interfaces ignores imports, so a cautious plan must treat such a task as one that no review has seen.
    if (whole.needs || !whole.after) mentioned.add(task);
    // What a ticked task needed does not change when it is reworded.
    const fits = tasks[task]!.done
      ? whole.stamp !== undefined
      : hasText(tasks[task]!, whole.stamp) && unknownIn(whole).length === 0;
    const stamped = fits && !peopleOnly;
    if (whole.stamp !== undefined && !fits && !peopleOnly) outdated.push({ id, line });
    const entry = stamped ? whole : peoplesPart(whole);
    for (const need of stamped ? [] : unknownIn(entry)) unknown(need, `${id} needs ${need}, which is not a task.`);
    review.entries.set(task, {
      ...entry,
      needs: entry.needs && positions(entry.needs),
      // What a person says that a task needs holds under every ordering.
      after: entry.after && positions([...entry.after, ...(peoplesPart(whole).needs ?? [])]),
      with: entry.with && positions(entry.with),
      not_needs: positions(entry.not_needs ?? []),
      stamped,
      line,
    });
  }
  if (errors.length > 0) throw new Refusal(errors);
  review.unseen = tasks.flatMap((task, at) => (task.done || mentioned.has(at) ? [] : [at]));
  if (outdated[0]) {
    const ids = outdated.map(({ id }) => id).join(', ');
    const message = `The review of ${ids} is set aside: the task's text has changed, or a task that it needs is gone.`;
    const fix = 'Review again; only those are asked about.';
    review.warnings.push({ code: 'stale-review', file, line: outdated[0].line, message, fix });
  }
  return review;
}
