import { isSeq } from 'yaml';
import { hasText } from '../read/hashes.ts';
import type { TaskList } from '../read/task-list.ts';
import type { Check } from '../settings/schema.ts';
import { ensureMapping, parseYaml } from '../yaml-file.ts';
import type { Answer } from './answer.ts';
import { ENTRY_KEYS, type EntryKey } from './entry.ts';
import { parseReview, peoplesPart } from './review.ts';

const NEW_FILE = `# What each task needs. A stamp ties an entry to the task's text, and a new review may replace that entry.
# Remove the stamp to make an entry your own.
format: 1
`;

const shortest = (check: Check) =>
  (check.in ?? check.beside) === undefined && typeof check.run === 'string' ? check.run : check;

/** The text of schedule.deps.yml with an answer stamped into it. What people wrote, comments included, stays. */
export function mergeAnswer(
  text: string | undefined,
  file: string,
  { entries: answer, dismissed, commands, agreed }: Answer,
  { tasks, index, declarations }: TaskList,
): string {
  // A file of nothing but comments has no node to hold them.
  const isBlank = !/^\s*[^\s#]/m.test(text ?? '');
  const source = isBlank ? `${text?.trim() ?? ''}\n${NEW_FILE}`.trimStart() : text!;
  const { stored, dismiss } = parseReview(source, file);
  const { document } = parseYaml(source, file);
  if (!document.has('format')) document.set('format', 1);
  if (commands.checks) document.set('checks', document.createNode(commands.checks.map(shortest)));
  if (commands.walkthrough) document.set('walkthrough', document.createNode(commands.walkthrough));
  ensureMapping(document, ['tasks']);
  const flow = (value: unknown) => document.createNode(value, { flow: true });
  const old = new Map(stored.map(([key, entry]) => [index.find(key), { key, entry }]));
  const keyOf = (task: number) => old.get(task)?.key ?? tasks[task]!.id;

  for (const [key, { stamp, kept }] of stored) {
    if (index.find(key) === undefined && stamp !== undefined && !kept) document.deleteIn(['tasks', key]);
  }
  for (const [task, given] of [...answer].sort(([a], [b]) => a - b)) {
    const before = old.get(task)?.entry ?? {};
    const peoples = peoplesPart(before);
    if (peoples.needs && !agreed) continue;
    const path = ['tasks', keyOf(task)];
    ensureMapping(document, path, true);
    const keys = Object.keys(ENTRY_KEYS) as EntryKey[];
    const kept = keys.filter((key) => peoples[key] !== undefined);
    // An answer without needs amends the entry; one with needs replaces it.
    const amends = !given.needs && hasText(tasks[task]!, before.stamp);
    for (const key of keys.filter((other) => !kept.includes(other))) {
      if (given[key] !== undefined) document.setIn([...path, key], flow(given[key]));
      else if (!amends) document.deleteIn([...path, key]);
    }
    document.setIn([...path, 'stamp'], tasks[task]!.textHash);
    if (kept.length > 0) document.setIn([...path, 'kept'], flow(kept));
  }
  for (const [task, { needed_by = [] }] of answer) {
    for (const other of needed_by) {
      const path = ['tasks', keyOf(index.find(other)!), agreed ? 'after' : 'needs'];
      const needs = document.getIn(path);
      const { id } = tasks[task]!;
      if (isSeq(needs) && !needs.toJSON().includes(id)) needs.add(id);
      else if (typeof needs === 'string' && needs !== id) document.setIn(path, flow([needs, id]));
    }
  }
  // Dismissed statements are kept, unless the answer covers every task or the statement is no longer in tasks.md.
  const isWhole = tasks.every(({ done }, task) => done || answer.get(task)?.needs);
  const earlier = isWhole ? [] : dismiss.filter((words) => declarations.some(({ prose }) => prose === words));
  const statements = [...new Set([...earlier, ...dismissed])];
  if (statements.length > 0) document.set('dismiss', document.createNode(statements));
  else document.delete('dismiss');
  const merged = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return text?.includes('\r\n') ? merged.replaceAll('\n', '\r\n') : merged;
}
