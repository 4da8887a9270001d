import { type Diagnostic, didYouMean, Refusal } from '../diagnostic.ts';
import { sha256, type TaskList } from '../read/task-list.ts';
import { checkedYaml, parseYaml } from '../yaml-file.ts';
import { type StoredEntry, storedSchema } from './entry.ts';

export const REVIEW_FILE = 'schedule.deps.yml';

/** An entry that is in force. Tasks are positions in the task list. */
export interface ReviewEntry {
  needs: number[] | undefined;
  /** Tasks that no safeguard may add. */
  notNeeds: number[];
  writes: string[] | undefined;
  effort: number | undefined;
  wholeTree: boolean | undefined;
  manual: boolean | undefined;
  checkOnly: boolean | undefined;
  /** It came from `review --accept` rather than from a person. */
  stamped: boolean;
  line: number;
}

export interface Review {
  file: string;
  entries: Map<number, ReviewEntry>;
  /** Pending tasks that the file does not mention. */
  unseen: number[];
  /** Of what the file says, layout and comments aside. */
  sha256: string | null;
  warnings: Diagnostic[];
}

export const noReview = (file = REVIEW_FILE): Review => ({
  file,
  entries: new Map(),
  unseen: [],
  sha256: null,
  warnings: [],
});

export function parseReview(text: string, file: string) {
  const yaml = parseYaml(text, file);
  const stored = Object.entries(checkedYaml(storedSchema, yaml).tasks);
  const sorted = stored.toSorted(([a], [b]) => (a < b ? -1 : 1));
  return { yaml, stored, sha256: stored.length > 0 ? sha256(JSON.stringify(sorted)) : null };
}

/** What a person wrote in an entry. */
export const peoplesPart = (entry: StoredEntry): StoredEntry =>
  entry.stamp === undefined ? entry : Object.fromEntries((entry.kept ?? []).map((key) => [key, entry[key]]));

/** Reads schedule.deps.yml against the task list. With `peopleOnly`, what `review --accept` stored is left out. */
export function readReview(text: string, file: string, { tasks, index }: TaskList, peopleOnly = false): Review {
  const { yaml, stored, sha256 } = parseReview(text, file);
  const review = { ...noReview(file), sha256 };
  const errors: Diagnostic[] = [];
  const outdated: { id: string; line: number }[] = [];
  const mentioned = new Set<number>();
  for (const [id, whole] of stored) {
    const line = yaml.lineOf(['tasks', id]);
    const unknown = (name: string, message: string) =>
      errors.push({
        code: 'unknown-dependency',
        file,
        line,
        message,
        fix: `${didYouMean(name, index.ids)}Correct the id or remove it.`,
      });
    const task = index.find(id);
    if (task === undefined) {
      if (whole.stamp === undefined) unknown(id, `${id} is not a task.`);
      continue;
    }
    mentioned.add(task);
    const fits =
      whole.stamp === tasks[task]!.hash && (whole.needs ?? []).every((need) => index.find(need) !== undefined);
    const stamped = fits && !peopleOnly;
    if (whole.stamp !== undefined && !fits && !peopleOnly && !tasks[task]!.done) outdated.push({ id, line });
    const entry = stamped ? whole : peoplesPart(whole);
    for (const need of entry.needs ?? [])
      if (index.find(need) === undefined) unknown(need, `${id} needs ${need}, which is not a task.`);
    const positions = (ids: string[]) => ids.flatMap((other) => index.find(other) ?? []);
    review.entries.set(task, {
      needs: entry.needs && positions(entry.needs),
      notNeeds: positions(entry.not_needs ?? []),
      writes: entry.writes,
      effort: entry.effort,
      wholeTree: entry.whole_tree,
      manual: entry.manual,
      checkOnly: entry.check_only,
      stamped,
      line,
    });
  }
  if (errors.length > 0) throw new Refusal(errors);
  review.unseen = tasks.flatMap((task, at) => (task.done || mentioned.has(at) ? [] : [at]));
  if (outdated[0]) {
    const ids = outdated.map(({ id }) => id).join(', ');
    const message = `The review of ${ids} is set aside: the task's text has changed, or a task that it needs is gone.`;
    review.warnings.push({
      code: 'stale-review',
      file,
      line: outdated[0].line,
      message,
      fix: 'Review again; only those are asked about.',
    });
  }
  return review;
}
