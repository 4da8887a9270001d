import type { Run } from './verb.ts';

export interface Verb {
  summary: string;
  /** What the optional path names. */
  path?: string;
  /** What the other arguments are. */
  words?: string;
  /** By name: its help, after the name of its value if it takes one. */
  flags: Record<string, [help: string] | [value: string, help: string]>;
  /** Each verb's code is only evaluated when it runs, which keeps start-up short. */
  load(): Promise<Run>;
}

export const COMMON: Verb['flags'] = {
  feature: ['NAME', 'The feature, by folder name or number. Default: the active one.'],
  format: ['text|json', 'json puts one JSON value and nothing else on stdout.'],
};

const CONFIG: Verb['flags'] = { config: ['FILE', "A settings file to lay over the project's."] };
const GRAPH: Verb['flags'] = {
  ...CONFIG,
  ordering: ['cautious|loose', 'loose leaves out list order: faster, and unsafe.'],
  'no-review': ['Leave out what `review --accept` stored.'],
};
const PICTURES: Verb['flags'] = {
  images: ['Also write the diagrams as PNG and SVG. Needs mermaid-cli.'],
  html: ['Also write schedule.html, which the loop then keeps current.'],
};
const PLAN: Verb['flags'] = {
  workers: ['N', 'Most lanes in a round. Default: 3.'],
  'max-tasks-per-worker': ['N', 'Most tasks in one lane of one round. Default: 0, no cap.'],
  'round-overhead': ['UNITS', 'What starting a round costs. Default: 10.'],
  'time-limit': ['SECONDS', 'Search for longer, and never beyond this.'],
  ...GRAPH,
  out: ['FOLDER', 'Where to write. Default: beside tasks.md.'],
  ...PICTURES,
  verbose: ['Show what the solver solved and proved, and every warning.'],
};

export const VERBS: Record<string, Verb> = {
  plan: {
    summary: 'Plan the pending tasks into rounds; write schedule.md and schedule.json.',
    path: 'tasks.md',
    flags: PLAN,
    load: async () => (await import('../verbs/plan.ts')).plan,
  },
  review: {
    summary: "Print a worksheet on which an agent names each task's needs, or store its answer.",
    path: 'tasks.md',
    flags: {
      accept: ['FILE', 'Check and store an answer; - reads standard input.'],
      all: ['Ask about reviewed tasks too.'],
      ...CONFIG,
    },
    load: async () => (await import('../verbs/review.ts')).review,
  },
  explain: {
    summary: 'Say why a task waits, or why one waits for the other.',
    path: 'tasks.md',
    words: 'ID [ID]',
    flags: GRAPH,
    load: async () => (await import('../verbs/explain.ts')).explain,
  },
  prepare: {
    summary: 'Check what must hold before the rounds start: documents, checklists, hooks and the plan.',
    path: 'schedule.json',
    flags: {},
    load: async () => (await import('../verbs/prepare.ts')).prepare,
  },
  next: {
    summary: 'Claim the next round and write its briefs.',
    path: 'schedule.json',
    flags: {
      'require-gate': ['From now on, hold each round until the tests of the last are recorded.'],
      accept: ['Go on although accepted work has gone from the tree.'],
      launch: ['IDS', 'Give these to a subagent although they are skipped, for a person, or failed too often.'],
    },
    load: async () => (await import('../verbs/next.ts')).next,
  },
  collect: {
    summary: "Read the lanes' reports, check them against the tree and tick what holds.",
    path: 'schedule.json',
    flags: { accept: ['Go on although lanes overlapped or the tree was disturbed.'] },
    load: async () => (await import('../verbs/collect.ts')).collect,
  },
  gate: {
    summary: "Run test_command after a round, or record the tests' result.",
    path: 'schedule.json',
    flags: {
      pass: ['Record that the tests pass, apart from those expected to fail.'],
      fail: ['REASON', 'Record that they fail, which holds the next round.'],
    },
    load: async () => (await import('../verbs/gate.ts')).gate,
  },
  mark: {
    summary: 'Tick tasks by hand, on record.',
    path: 'tasks.md',
    words: 'ID…',
    flags: {
      undo: ['Clear the boxes instead.'],
      report: ['FILE', "Tick a report's DONE ids; - reads standard input."],
      reason: ['TEXT', 'Why, for the record.'],
    },
    load: async () => (await import('../verbs/mark.ts')).mark,
  },
  release: {
    summary: 'Give back the claims of all lanes, or of those named by agent or by a task; or skip tasks.',
    path: 'schedule.json',
    words: '[ID…]',
    flags: {
      skip: ['Leave these tasks undone. What waits for them keeps waiting.'],
      unblock: ['With --skip: let what waits for them go ahead.'],
    },
    load: async () => (await import('../verbs/release.ts')).release,
  },
  restore: {
    summary: 'Bring back files from a snapshot. By default, those that a stash or reset took away.',
    path: 'schedule.json',
    words: '[FILE…]',
    flags: {
      from: ['SNAPSHOT', 'Default: the newest sound one.'],
      all: ['Every file of the snapshot that differs now.'],
      list: ['List the snapshots.'],
    },
    load: async () => (await import('../verbs/restore.ts')).restore,
  },
  status: {
    summary: "Check the installation and show the feature's progress.",
    path: 'schedule.json',
    flags: {},
    load: async () => (await import('../verbs/status.ts')).status,
  },
  replan: {
    summary: "Plan what is left with the last plan's flags, and say what moved.",
    path: 'schedule.json',
    flags: { ...PLAN, 'if-changed': ['Do nothing unless there is a plan and it is out of date.'] },
    load: async () => (await import('../verbs/plan.ts')).replan,
  },
  calibrate: {
    summary: 'Learn token estimates and speed factors from the run logs.',
    flags: { write: ['Store the new values in the settings.'], ...CONFIG },
    load: async () => (await import('../verbs/calibrate.ts')).calibrate,
  },
  render: {
    summary: 'Redraw schedule.md and the pictures from schedule.json.',
    path: 'schedule.json',
    flags: PICTURES,
    load: async () => (await import('../verbs/render.ts')).render,
  },
};
