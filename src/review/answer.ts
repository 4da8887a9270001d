import * as v from 'valibot';
import { isMap, isNode } from 'yaml';
import { type Diagnostic, didYouMean } from '../diagnostic.ts';
import type { TaskList } from '../read/task-list.ts';
import { some } from '../wording.ts';
import { checkedYaml, examined, lenient, mapping, type Path, parseYaml } from '../yaml-file.ts';
import { ENTRY_KEYS, fileOf, ids as idList } from './entry.ts';

const answerSchema = lenient(
  (input) => (Array.isArray(input) || typeof input === 'string' ? { needs: input } : (input ?? {})),
  mapping({ ...ENTRY_KEYS, needed_by: ENTRY_KEYS.needs, stamp: v.optional(v.unknown()) }),
);
const ID_KEYS = ['needs', 'after', 'with', 'not_needs', 'needed_by'] as const;

type Entry = v.InferOutput<typeof answerSchema>;
export type Answer = Omit<ReturnType<typeof readAnswer>, 'errors'>;

const isEntry = (key: string | number) => /^T\S*\d/i.test(String(key));
const LISTS = ['checks', 'dismiss'];

/** Entries may stand under `tasks:` or at the top of the file. An entry or a list that is given twice adds up. */
function parseAnswer(text: string, file: string) {
  const mayRepeat = (path: Path) =>
    isEntry(path.at(-1)!) || (path.length === 1 && ['tasks', ...LISTS].includes(String(path[0])));
  const yaml = parseYaml(text.replace(/^\uFEFF?```.*$/gm, ''), file, mayRepeat);
  const pairsOf = (node: unknown, ...path: string[]) =>
    (isMap(node) ? node.items : []).map(({ key, value }) => ({
      key: String(key),
      node: value,
      raw: isNode(value) ? (value.toJS(yaml.document) as unknown) : null,
      line: yaml.lineOf([...path, String(key)]),
    }));
  const top = pairsOf(yaml.document.contents);
  const rest: Record<string, unknown> = {};
  for (const { key, raw } of top.filter((pair) => !isEntry(pair.key) && pair.raw !== null))
    rest[key] = LISTS.includes(key) ? [rest[key] ?? [], raw].flat() : raw;
  const value = top.length > 0 ? rest : yaml.value;
  const { dismiss = [], checks, walkthrough } = checkedYaml(fileOf(v.unknown(), v.unknown()), { ...yaml, value });
  return {
    rows: top.flatMap((pair) => (pair.key === 'tasks' ? pairsOf(pair.node, 'tasks') : isEntry(pair.key) ? [pair] : [])),
    commands: { checks, walkthrough },
    dismiss: dismiss.flatMap((item) => String(item).match(/[^\s,]+/g) ?? []),
    dismissLine: yaml.lineOf(['dismiss']),
  };
}

/**
 * Reads an agent's answer to a worksheet. It returns every fault that it can find together with the entries that are
 * sound, so that the caller can look for cycles too and report everything at once.
 * With `agreed` interfaces it covers every `asked` task, named or not, and its `needs` are stored as `after`.
 */
export function readAnswer(text: string, file: string, list: TaskList, asked: number[], agreed = false) {
  const { tasks, index, declarations } = list;
  const { rows, commands, dismiss, dismissLine } = parseAnswer(text, file);
  const errors: Diagnostic[] = [];
  const fault = (code: string, line: number, message: string, fix: string) =>
    errors.push({ code, file, line, message, fix });
  const entries = new Map<number, Entry & { line: number; isFaulty?: boolean }>();
  for (const { key, raw, line } of rows) {
    const expand = (words: string[], message: (id: string) => string) =>
      words.flatMap((word) => {
        const found = index.expand(word);
        for (const id of found.unknown)
          fault('unknown-task', line, message(id), `${didYouMean(id, index.ids)}Use the worksheet's ids.`);
        return found.tasks;
      });
    const own = expand(v.parse(idList, key), (id) => `${id} is not a task.`);
    if (own.length === 0) continue;
    const placeOf = (path: Path) => ({ file, line, name: [key, ...path].join('.') });
    const { output, issues, faults } = examined(answerSchema, raw, placeOf);
    errors.push(...faults);
    const isSound = ([name]: [string, unknown]) => !issues?.some(({ path }) => path?.[0].key === name);
    const given: Entry = Object.fromEntries(Object.entries(output as object).filter(isSound));
    const lists = ID_KEYS.filter((name) => given[name]).map((name) => {
      if (own.length === 1 && name !== 'with' && given[name]!.some((word) => index.find(word) === own[0]))
        fault('cycle', line, `${key} lists itself under ${name}.`, 'Remove it.');
      return {
        name,
        others: expand(given[name]!, (id) => `${key} lists ${id} under ${name}, but that is not a task.`),
      };
    });
    // A task may stand under several keys, which add up. A range passes over ticked tasks.
    for (const task of own.filter((each) => own.length === 1 || !tasks[each]!.done)) {
      const before = entries.get(task);
      const entry = { ...before, ...given, line, isFaulty: before?.isFaulty || faults.length > 0 };
      if (before?.writes && given.writes) entry.writes = [...new Set([...before.writes, ...given.writes])];
      for (const { name, others } of lists) {
        const added = others.filter((other) => other !== task).map((other) => tasks[other]!.id);
        entry[name] = [...new Set([...(before?.[name] ?? []), ...added])];
      }
      entries.set(task, entry);
    }
  }

  for (const task of agreed ? new Set([...asked, ...entries.keys()]) : []) {
    const { needs, ...entry } = entries.get(task) ?? { line: 1 };
    entries.set(task, { ...entry, after: entry.after ?? needs ?? (asked.includes(task) ? [] : undefined) });
  }
  for (const task of agreed ? [] : asked) {
    const entry = entries.get(task);
    if (entry && !entry.needs && !entry.isFaulty)
      fault('left-out', entry.line, `${tasks[task]!.id} has no needs.`, 'Write [] if it needs nothing.');
  }
  const missing = asked.filter((task) => !entries.has(task)).map((task) => tasks[task]!.id);
  if (missing.length > 0)
    fault('left-out', 1, `The answer leaves out ${some(missing, 200)}.`, 'Add an entry with needs for each.');

  const dismissed = dismiss.flatMap((word) => {
    const found = declarations.flatMap(({ line, after, prose }) => {
      const isMeant = word === 'all' ? after.some((task) => entries.has(task)) : word === `${line}`;
      return prose && isMeant ? [prose] : [];
    });
    const message = `dismiss lists ${word}, but no statement was read from such a line.`;
    if (found.length === 0 && word !== 'all')
      fault('unknown-statement', dismissLine, message, "Use the worksheet's line numbers.");
    return found;
  });
  return { entries, dismissed, commands, agreed, errors };
}
