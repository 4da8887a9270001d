import type { Run } from '../verbs/verb.ts';

export interface Verb {
  summary: string;
  /** What the optional path names, unless that is schedule.json. */
  path?: 'tasks.md' | 'none';
  /** What the other arguments are. */
  words?: string;
  /** By name: its help, after the name of its value if it takes one. A name that ends in … stands for several. */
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
  ordering: [
    'cautious|loose|interfaces',
    'interfaces lets all write at once; loose leaves out list order, and is unsafe.',
  ],
  'no-review': ['Leave out what `review --accept` stored.'],
};
const PICTURES: Verb['flags'] = {
  images: ['Also write the diagrams as PNG and SVG. Needs mermaid-cli.'],
  html: ['Also write schedule.html, which the loop then keeps current.'],
};
const PLAN: Verb['flags'] = {
  workers: ['N', 'Most subagents at once. Default: 3, or 6 with interfaces.'],
  handovers: ['Let subagents stay and wait for each other, so that most features take one round.'],
  'no-handovers': ['Plan plain rounds, whatever the settings say.'],
  'agent-defaults': ['Default to --handovers, with the costs that real subagents have. The agent commands use this.'],
  only: ['SCOPE', 'Plan a part, with what it needs: ids, ranges, US2, "phase 3", mvp or all, with commas.'],
  checkpoints: ['End a round after each story, to look or commit there.'],
  'max-tasks-per-worker': ['N', 'Most tasks for one subagent. 0 is no cap. Default: 40 with hand-overs, else 0.'],
  'round-overhead': ['UNITS', 'What launching a round costs. Default: 100.'],
  'handover-cost': ['UNITS', 'What each step of a subagent costs. Default: 10.'],
  'time-limit': ['SECONDS', 'Search for longer, and never beyond this.'],
  ...GRAPH,
  out: ['FOLDER', 'Where to write. Default: beside tasks.md.'],
  ...PICTURES,
  verbose: ['Show what the solver solved and proved, and every warning.'],
};

const WISHES: Verb['flags'] = {
  ...Object.fromEntries(
    ['only', 'workers', 'ordering', 'checkpoints', 'no-handovers', 'no-review', 'html', 'images', 'time-limit'].map(
      (flag) => [flag, PLAN[flag]!],
    ),
  ),
  'plan-only': ['Stop once there is a plan.'],
};

/** For verbs whose output an agent must read whole. */
const inParts = async (run: Run) => (await import('../verbs/more.ts')).inParts(run);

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
      ordering: ['cautious|interfaces', 'What the answer is for. Default: interfaces, if they have been written.'],
      ...CONFIG,
    },
    load: async () => inParts((await import('../verbs/review.ts')).review),
  },
  explain: {
    summary: 'Say why a task waits, or why one waits for the other.',
    path: 'tasks.md',
    words: 'ID [ID]',
    flags: GRAPH,
    load: async () => (await import('../verbs/explain.ts')).explain,
  },
  prepare: {
    summary:
      'Check what must hold before the rounds start: documents, checklists, hooks and the plan. Its flags go to the plan.',
    flags: WISHES,
    load: async () => inParts((await import('../verbs/prepare.ts')).prepare),
  },
  start: {
    summary: 'In one call: store the answer to a worksheet, plan as the agent commands do, and begin the first round.',
    flags: {
      answer: ['FILE', 'The answer, if there was a worksheet.'],
      lane: ['LANE_ID', 'For the subagent that answered it: its own id.'],
      ...WISHES,
    },
    load: async () => inParts((await import('../verbs/start.ts')).start),
  },
  next: {
    summary: 'Begin the next round and write a brief for each of its subagents.',
    flags: {
      'require-gate': ['From now on, hold each round until the tests of the last are recorded.'],
      accept: ['Go on although accepted work has gone from the tree.'],
      launch: ['IDS', 'Give these to a subagent although they are skipped, for a person, or failed too often.'],
    },
    load: async () => inParts((await import('../verbs/next.ts')).next),
  },
  brief: {
    summary: 'For a subagent: print its brief.',
    words: 'LANE_ID',
    flags: {},
    load: async () => inParts((await import('../verbs/brief.ts')).brief),
  },
  standby: {
    summary: 'Wait for the plan that a subagent is making. Then print what it said or, for a subagent, its brief.',
    words: '[LANE_ID]',
    flags: { wait: ['SECONDS', 'How long to wait.'], waited: ['N', 'How often this subagent has waited already.'] },
    load: async () => inParts((await import('../verbs/standby.ts')).standby),
  },
  step: {
    summary: 'For a subagent: report the tasks in hand, have them checked and ticked, and get the next.',
    words: 'LANE_ID',
    flags: {
      done: ['IDS…', 'The tasks that are wholly done.'],
      touched: ['FILE…', 'The files that were created, changed or deleted.'],
      failed: ['ID…', 'Tasks that could not be done. Needs --reason.'],
      'no-change': ['ID…', 'Tasks that needed no change. Needs --reason.'],
      reason: ['TEXT', 'Why. Repeat it to give tasks their own.'],
      note: ['TEXT', 'One line for the tasks that build on these.'],
      claim: ['FILE…', 'Ask for files that the tasks in hand do not name, before editing them.'],
      mended: ['The failure that was sent is mended, in the files after --touched.'],
      tell: ['TEXT', 'A correction to the interfaces. It goes to the subagents whose files or tasks it names.'],
      checks: ['COMMAND…', "For an agent that works alone: the project's checks, for the script to run."],
      checked: ['TEXT', 'What the last subagent found when it tried the whole.'],
      wait: ['SECONDS', 'How long to wait for work before answering "wait". Default: what the agent allows.'],
    },
    load: async () => inParts((await import('../verbs/step.ts')).step),
  },
  collect: {
    summary: 'End a round: check any report files against the tree, and tick what holds.',
    flags: { accept: ['Go on although subagents met on a file, or accepted work has gone.'] },
    load: async () => inParts((await import('../verbs/collect.ts')).collect),
  },
  gate: {
    summary: "Run the project's checks or, where there are none, record the tests' result.",
    flags: {
      pass: ['Record that the tests pass, apart from those expected to fail.'],
      reason: ['TEXT', 'With --pass: why failed checks are overruled. It stays on record.'],
      fail: ['REASON', 'Record that they fail, which holds the next round.'],
    },
    load: async () => inParts((await import('../verbs/gate.ts')).gate),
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
    summary: 'Take back the tasks of subagents that are gone: all, or those named by id or by a task. Or skip tasks.',
    words: '[ID…]',
    flags: {
      skip: ['Leave these tasks undone. What waits for them keeps waiting.'],
      unskip: ['Take back a skip.'],
      unblock: ['With --skip: let what waits for them go ahead.'],
    },
    load: async () => (await import('../verbs/release.ts')).release,
  },
  restore: {
    summary: 'Bring back files from a snapshot. By default, only accepted work that was lost.',
    words: '[FILE…]',
    flags: {
      from: ['SNAPSHOT', 'Default: the newest sound one.'],
      all: ['Every file of the snapshot that differs now.'],
      list: ['List the snapshots.'],
    },
    load: async () => (await import('../verbs/restore.ts')).restore,
  },
  abort: {
    summary: 'Show what throwing the run away would undo.',
    flags: { yes: ["Put the run's files and boxes back. Your own edits stay, and what is replaced is saved."] },
    load: async () => (await import('../verbs/abort.ts')).abort,
  },
  more: {
    summary: 'Print a further part of an output that was too long for one call.',
    path: 'none',
    words: 'PART',
    flags: {},
    load: async () => (await import('../verbs/more.ts')).more,
  },
  'run-checks': {
    summary: 'For the script itself: run the checks that are due, in the background.',
    flags: {},
    load: async () => (await import('../verbs/run-checks.ts')).runChecks,
  },
  status: {
    summary: "Show the feature's progress and check the installation.",
    flags: { verbose: ['Also list every check and setting.'] },
    load: async () => (await import('../verbs/status.ts')).status,
  },
  replan: {
    summary: "Plan what is left with the last plan's flags, and say what moved.",
    flags: { ...PLAN, 'if-changed': ['Do nothing unless there is a plan and it is out of date.'] },
    load: async () => (await import('../verbs/plan.ts')).replan,
  },
  calibrate: {
    summary: 'Learn token estimates and speed factors from the run logs.',
    path: 'none',
    flags: { write: ['Store the new values in the settings.'], ...CONFIG },
    load: async () => (await import('../verbs/calibrate.ts')).calibrate,
  },
  render: {
    summary: 'Redraw schedule.md and the pictures from schedule.json.',
    flags: PICTURES,
    load: async () => (await import('../verbs/render.ts')).render,
  },
};
