import type { Notice, RunView, TaskStanding } from '../plan/run-view.ts';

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
  /** Those of them that another subagent has in the same round. */
  handovers: Range[];
}

/** Neighbouring tasks, by position. Waiting for a whole phase is one range, which keeps a large page small. */
export type Range = [first: number, last: number];
