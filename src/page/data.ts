import type { RunView, TaskStanding } from '../plan/run-view.ts';
import type { PlannedTask, Wait } from '../plan/schedule.ts';

/** The name of a colour in frame.css. */
export type Tone = 'quiet' | 'accent' | 'done' | 'warning' | 'failed';

/** Each state has a word and a shape, so that none is told by colour alone. `written`: its work is there to build on. */
export const STATES: Record<TaskStanding['state'], { mark: string; word: string; tone: Tone; written?: true }> = {
  pending: { mark: '○', word: 'to do', tone: 'quiet' },
  in_flight: { mark: '►', word: 'writing', tone: 'accent' },
  written: { mark: '●', word: 'written', tone: 'quiet', written: true },
  checking: { mark: '◐', word: 'checking', tone: 'accent', written: true },
  mending: { mark: '↻', word: 'mending', tone: 'warning', written: true },
  done: { mark: '✓', word: 'ticked', tone: 'done', written: true },
  marked: { mark: '✎', word: 'by hand', tone: 'warning', written: true },
  failed: { mark: '✕', word: 'failed', tone: 'failed' },
  doubted: { mark: '?', word: 'in doubt', tone: 'warning' },
  stale: { mark: '!', word: 'reworded', tone: 'warning', written: true },
  skipped: { mark: '–', word: 'skipped', tone: 'quiet' },
};

/** What changes while a plan runs. An open page reads this again from its own file, and reloads if `plan` differs. */
export type Live = RunView & { plan: string };

/** What the page knows of a task. */
export interface TaskDetail extends Pick<PlannedTask, 'id' | 'description' | 'details' | 'file_paths' | 'done'> {
  /** The subagent that the plan gives it to, if any. */
  agent?: string;
  facts: { label: string; value: string }[];
  reasons: (Omit<Wait, 'tasks'> & { tasks: Range[] })[];
  /** The tasks that it waits for directly. */
  after: Range[];
  /** Those of them that another subagent has in the same round. */
  handovers: Range[];
}

/** Neighbouring tasks, by position. Waiting for a whole phase is one range, which keeps a large page small. */
export type Range = [first: number, last: number];
