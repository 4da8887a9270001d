import type { Notice, RunView, TaskStanding } from '../plan/run-view.ts';

/** Each state has a word and a shape, so that none is told by colour alone. */
export const STATES: Record<TaskStanding['state'], { mark: string; word: string }> = {
  pending: { mark: '○', word: 'to do' },
  in_flight: { mark: '►', word: 'running' },
  written: { mark: '●', word: 'written' },
  checking: { mark: '◐', word: 'checking' },
  mending: { mark: '↻', word: 'mending' },
  done: { mark: '✓', word: 'done' },
  marked: { mark: '✎', word: 'marked by hand' },
  doubted: { mark: '?', word: 'in doubt' },
  stale: { mark: '!', word: 'text changed' },
  failed: { mark: '✕', word: 'failed' },
  skipped: { mark: '–', word: 'skipped' },
};

/** What changes while a plan runs. An open page reads this again from its own file. */
export interface Live {
  /** Changes with the rest of the page, which must then load again. */
  plan: string;
  state: RunView['state'];
  headline: string;
  notices: Notice[];
  summary: string;
  done: number;
  total: number;
  /** In document order. */
  tasks: TaskStanding[];
}

/** What the page shows of a selected task. */
export interface TaskDetail {
  id: string;
  description: string;
  details: string;
  /** The subagent that the plan gives it to. */
  agent?: string;
  facts: [label: string, value: string][];
  files: string[];
  reasons: { reason: string; detail: string; place: string; tasks: Range[] }[];
  /** The tasks that it waits for directly. */
  after: Range[];
}

/** Neighbouring tasks, by position. Waiting for a whole phase is one range, which keeps a large page small. */
export type Range = [first: number, last: number];
