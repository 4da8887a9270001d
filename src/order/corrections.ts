import type { Task, TaskList } from '../read/task-list.ts';
import { withInstall } from './manifests.ts';

/** What a review says about one task, under the keys of its file. Tasks are positions in the task list. */
export interface Correction {
  needs?: number[];
  /** Tasks that it must run, or read the output of. These waits add to the others. An answer with interfaces sets it. */
  after?: number[];
  /** Tasks that go to its lane. */
  with?: number[];
  /** Tasks that neither a safeguard nor prose may add. */
  not_needs: number[];
  writes?: string[];
  effort?: number;
  lines?: number;
  met_by_checks?: boolean;
  whole_tree?: boolean;
  manual?: boolean;
  check_only?: boolean;
  /** It came from `review --accept` rather than from a person. */
  stamped: boolean;
  line: number;
}

/** The part of a review that is in force. */
export interface Corrections {
  file: string;
  entries: Map<number, Correction>;
  /** Statements of the task list, by their words, that do not hold for reviewed tasks. */
  dismissed: string[];
  /** Pending tasks that the file does not mention. */
  unseen: number[];
}

const MAKES_FOLDERS =
  /^(?:create|set ?up|make) (?:\S+ ){0,5}?(?:director(?:y|ies)|folders?|(?:project|package) structure)\b/i;
const FILLS_THEM = /\b(?:with|initiali[sz]e|and (?:add|create|move|copy|configure|install))\b/i;
/** Writing a file makes its folder, so such a task claims none. */
const scaffolds = ({ sentence }: Task) => MAKES_FOLDERS.test(sentence) && !FILLS_THEM.test(sentence);
const isFolder = (path: string) => !/\.[^/]+$|file$|^[A-Z]+$/.test(path);

/**
 * A folder in a task's files holds up every task below it. Once a review gives the needs, a folder is left out if the
 * task only checks it, or says which of its files it means.
 */
export function narrowed({ writes, checkOnly }: Task): string[] {
  const folders = writes.filter(isFolder);
  const [only] = folders.length === 1 && folders[0]!.endsWith('/') && !folders[0]!.includes('*') ? folders : [];
  const placed = writes.map((path) =>
    only && /^(?:__init__\.py|index\.\w+|mod\.rs)$/.test(path) ? only + path : path,
  );
  const files = placed.filter((path) => !isFolder(path));
  return placed.filter((path) => !isFolder(path) || !(checkOnly || files.some((file) => file.startsWith(path))));
}

/** The tasks as the review corrects them. With `agreed` interfaces, folders are narrowed as under a review. */
export function corrected({ tasks, repository }: TaskList, { entries }: Corrections, agreed = false): Task[] {
  const listed = new Set(tasks.flatMap(({ writes }) => writes));
  const isNew = (path: string) => agreed && !listed.has(path) && !repository.has(path);
  return tasks.map(withInstall).map((task, at) => {
    const { needs, writes, check_only, whole_tree = task.wholeTree, manual = task.manual } = entries.get(at) ?? {};
    // A check that the answer gives a new file, such as a test, is written with the rest and need not wait for it.
    const onlyLooks = task.checkOnly && !writes?.some(isNew);
    const checkOnly = check_only ?? (onlyLooks || (writes?.length === 0 && !scaffolds(task)));
    const named = needs || agreed ? narrowed({ ...task, checkOnly }) : task.writes;
    const files = writes ?? (scaffolds(task) ? named.filter((path) => !isFolder(path)) : named);
    const checked = task.checkOnly && !writes ? task.writes.filter((path) => !files.includes(path)) : [];
    return { ...task, writes: files, reads: [...task.reads, ...checked], checkOnly, wholeTree: whole_tree, manual };
  });
}
