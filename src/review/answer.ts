import * as v from 'valibot';
import { type Diagnostic, didYouMean, Refusal } from '../diagnostic.ts';
import type { TaskList } from '../read/task-list.ts';
import { some } from '../wording.ts';
import { checked, checkedYaml, mapping, parseYaml } from '../yaml-file.ts';
import { ENTRY_KEYS, fileOf } from './entry.ts';

const answerSchema = mapping({ ...ENTRY_KEYS, needed_by: ENTRY_KEYS.needs, stamp: v.optional(v.unknown()) });

export type AnswerEntry = Omit<v.InferOutput<typeof answerSchema>, 'stamp'> & { line: number };

/**
 * Reads an agent's answer to a worksheet. It returns every fault that it can find together with the entries that are
 * sound, so that the caller can add the cycles and the agent can mend all in one go.
 */
export function readAnswer(text: string, file: string, { tasks, index }: TaskList, asked: number[]) {
  const yaml = parseYaml(text.replace(/^\uFEFF?```.*$/gm, ''), file);
  const errors: Diagnostic[] = [];
  const entries = new Map<number, AnswerEntry>();
  const answered = new Set<number>();
  for (const [id, raw] of Object.entries(checkedYaml(fileOf(v.unknown()), yaml).tasks)) {
    const line = yaml.lineOf(['tasks', id]);
    const fault = (code: string, message: string, fix: string) => errors.push({ code, file, line, message, fix });
    const unknown = (name: string, message: string) =>
      fault('unknown-task', message, `${didYouMean(name, index.ids)}Use the worksheet's ids.`);
    const task = index.find(id);
    if (task === undefined) {
      unknown(id, `${id} is not a task.`);
      continue;
    }
    answered.add(task);
    const value = Array.isArray(raw) ? { needs: raw } : raw;
    const known = (key: 'needs' | 'not_needs' | 'needed_by') => {
      const ids = v.safeParse(ENTRY_KEYS.needs, (value as Record<string, unknown>)[key]);
      if (!ids.success) return undefined;
      const sound = ids.output?.flatMap((other) => {
        const position = index.find(other);
        if (position === undefined) unknown(other, `${id} lists ${other} under ${key}, but that is not a task.`);
        else if (position === task) fault('cycle', `${id} lists itself under ${key}.`, 'Remove it.');
        else return [tasks[position]!.id];
        return [];
      });
      return sound && [...new Set(sound)];
    };
    const ids = { needs: known('needs'), not_needs: known('not_needs'), needed_by: known('needed_by') };
    try {
      const entry = checked(answerSchema, value, (path) => ({ file, line, name: [id, ...path].join('.') }));
      if (!entry.needs && asked.includes(task))
        fault('left-out', `${id} has no needs.`, 'Write needs: [] if it needs nothing.');
      entries.set(task, { ...entry, ...ids, line });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      errors.push(...error.diagnostics);
      entries.set(task, { ...ids, line });
    }
  }
  const missing = asked.filter((task) => !answered.has(task)).map((task) => tasks[task]!.id);
  if (missing.length > 0) {
    errors.push({
      code: 'left-out',
      file,
      line: 1,
      message: `The answer leaves out ${some(missing, 200)}.`,
      fix: 'Add an entry with needs for each.',
    });
  }
  return { entries, errors };
}
