import { createHash } from 'node:crypto';
import type { Progress, Schedule, TaskState } from '../plan/schedule.ts';
import { duration } from './figures.ts';
import { timeline } from './timeline.ts';

/** Each state has a word and a shape, so that none is told by colour alone. */
export const STATES: Record<TaskState, { mark: string; word: string }> = {
  done: { mark: '✓', word: 'done' },
  in_flight: { mark: '►', word: 'in flight' },
  failed: { mark: '✕', word: 'failed' },
  stale: { mark: '!', word: 'stale' },
  skipped: { mark: '–', word: 'skipped' },
  pending: { mark: '○', word: 'pending' },
};

/** What changes while a plan runs. An open page reads this again from its own file. */
export interface Live {
  /** Changes with the plan, and then the whole page must load again. */
  plan: string;
  summary: string;
  done: number;
  finished: boolean;
  /** In document order. */
  tasks: Progress[string][];
}

/** What the page's script reads once. */
export interface PlanData {
  states: typeof STATES;
  tasks: TaskDetail[];
}

/** What the page's script shows of a selected task. */
export interface TaskDetail {
  id: string;
  description: string;
  details: string;
  facts: [label: string, value: string][];
  files: string[];
  waits: { reason: string; detail: string; place: string; runs: Run[] }[];
}

/** Neighbouring tasks, by position. Waiting for a whole phase is one run, which keeps a large page small. */
type Run = [first: number, last: number];

export function live(schedule: Schedule, progress: Progress): Live {
  const tasks = schedule.tasks.map(
    ({ id, done }): Progress[string] => progress[id] ?? { state: done ? 'done' : 'pending' },
  );
  const tally = (wanted: TaskState) => tasks.filter(({ state }) => state === wanted).length;
  const others = (['in_flight', 'failed', 'stale', 'skipped'] as const)
    .filter((state) => tally(state) > 0)
    .map((state) => `${tally(state)} ${STATES[state].word}`);
  return {
    plan: createHash('sha256').update(JSON.stringify(schedule)).digest('hex'),
    summary: [`${tally('done')} of ${tasks.length} done`, ...others].join(', '),
    done: tally('done'),
    finished: tally('done') === tasks.length,
    tasks,
  };
}

export function planData(schedule: Schedule): PlanData {
  return { states: STATES, tasks: taskDetails(schedule) };
}

function taskDetails(schedule: Schedule): TaskDetail[] {
  const position = new Map(schedule.tasks.map(({ id }, index) => [id, index]));
  const slots = new Map(timeline(schedule).map((slot) => [slot.task, slot]));
  const critical = new Set(schedule.critical_path);
  return schedule.tasks.map((task) => {
    const slot = slots.get(task);
    const notes = [
      critical.has(task.id) && 'on the critical path',
      task.manual && 'work for a person',
      task.whole_tree && 'works on the whole tree, so runs alone',
      task.fails_until.length > 0 && 'a test written before its code',
    ];
    const facts: TaskDetail['facts'] = [
      ['Runs in', slot ? `round ${slot.round}, ${slot.agent}` : ''],
      ['Estimate', duration(task.effort, schedule)],
      ['Phase', task.phase],
      ['Skill', task.skill ?? ''],
      ['Source', `${schedule.source.tasks_md}:${task.line}`],
      ['Notes', notes.filter(Boolean).join('; ')],
    ];
    return {
      id: task.id,
      description: task.description,
      details: task.details,
      facts: facts.filter(([, value]) => value !== ''),
      files: task.file_paths,
      waits: task.waits_for.map(({ reason, detail, file, line, tasks }) => ({
        reason,
        detail,
        place: `${file}:${line}`,
        runs: runsOf(tasks, position),
      })),
    };
  });
}

function runsOf(ids: string[], position: Map<string, number>): Run[] {
  const runs: Run[] = [];
  for (const id of ids) {
    const index = position.get(id);
    if (index === undefined) continue;
    const last = runs.at(-1);
    if (last?.[1] === index - 1) last[1] = index;
    else runs.push([index, index]);
  }
  return runs;
}
