import type { PlannedTask, Round, Schedule } from '../../src/plan/schedule.ts';

export type Edge = [from: string, to: string];

export const idOf = (index: number) => `T${String(index + 1).padStart(3, '0')}`;

/** Texts that mean something to Markdown, Mermaid, Mustache or HTML. Each is short enough for a label. */
export const HOSTILE = [
  'Pipe a | b and \\| c',
  '`code` and ``two ` ticks``',
  'Edit src/__init__.py and *x* ~~y~~',
  'List<T> <b>bold</b> <br/>',
  '</script><!-- <img src=x>',
  '[link](a.md) ![i](a.png) [^1]',
  'See https://a.test or www.a.test',
  '发布 日本語 🚀 👩‍💻 é',
  'Say "hi": it\'s {a} (b) [c]; #1',
  '$$x^2$$ 100% %% &amp; #35;',
  'a \\n b --> c --- d',
  'Set direction LR for end',
  'title section click 2024-01-01',
  '{{feature}} %%{init: {}}%%',
  'fa:fa-car style x:#f00;',
  '```mermaid ::: ﬂ°°60¶ß',
  '1. item',
  '# head - item @me a@b.test',
];

/** Tasks T001, T002… with the given differences from a plain one, put into rounds as early as they can go. */
export function scheduleOf(drafts: Partial<PlannedTask>[], edges: Edge[] = [], workers = 3): Schedule {
  const parents = new Map(drafts.map((_, index): [string, string[]] => [idOf(index), []]));
  for (const [from, to] of edges) parents.get(to)!.push(from);
  const tasks = drafts.map((draft, index) => taskOf(index, parents.get(idOf(index))!, draft));
  const pending = tasks.filter((task) => !task.done);
  const chains = longestChains(pending, parents);
  const rounds = roundsOf(pending, chains, workers);
  const critical: string[] = [];
  const longest = [...chains.values()].sort((a, b) => b.effort - a.effort)[0];
  for (let chain = longest; chain; chain = chain.before) critical.unshift(chain.id);
  const effort = sum(pending.map((task) => task.effort));
  const makespan = sum(rounds.map((round) => OVERHEAD + round.duration));
  return {
    format: 1,
    feature: '004-team-notes',
    status: 'OPTIMAL',
    source: { tasks_md: 'tasks.md', sha256: '0', task_ids: tasks.map(({ id }) => id), review_sha256: null },
    settings: { workers, ordering: 'cautious', objective: 'lexicographic', portfolio: false, flags: {} },
    tasks,
    edges,
    rounds,
    critical_path: critical,
    agents: [],
    review: { reviewed: 0, pending: pending.length, unreviewed_makespan: null },
    stats: {
      sequential_duration: effort + OVERHEAD,
      barrier_makespan: makespan,
      lower_bound: makespan,
      round_overhead: OVERHEAD,
      speedup: makespan > 0 ? (effort + OVERHEAD) / makespan : 1,
      gap: 0,
      launches: sum(rounds.map((round) => round.lanes.length)),
      total_effort: effort,
      critical_path_effort: longest?.effort ?? 0,
      one_more_worker_makespan: null,
      estimated_cost: null,
      seconds_per_unit: null,
    },
    warnings: [],
  };
}

const OVERHEAD = 10;
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

function taskOf(index: number, parents: string[], draft: Partial<PlannedTask>): PlannedTask {
  return {
    id: idOf(index),
    description: `Create part ${index + 1}`,
    details: '',
    line: index + 10,
    phase: 'Setup',
    story_id: null,
    parallel_flag: false,
    done: false,
    file_paths: [],
    effort: 35,
    tokens: 3500,
    complexity: 'medium',
    skill: null,
    manual: false,
    whole_tree: false,
    check_only: false,
    fails_until: [],
    hash: '0',
    waits_for:
      parents.length > 0
        ? [{ tasks: parents, reason: 'list order', detail: 'listed after them', file: 'tasks.md', line: index + 10 }]
        : [],
    ...draft,
  };
}

interface Chain {
  id: string;
  level: number;
  effort: number;
  before?: Chain;
}

function longestChains(pending: PlannedTask[], parents: Map<string, string[]>): Map<string, Chain> {
  const efforts = new Map(pending.map(({ id, effort }) => [id, effort]));
  const chains = new Map<string, Chain>();
  const chainTo = (id: string): Chain => {
    if (!chains.has(id)) {
      const earlier = parents
        .get(id)!
        .filter((parent) => efforts.has(parent))
        .map(chainTo);
      const level = Math.max(-1, ...earlier.map((chain) => chain.level)) + 1;
      const before = earlier.sort((a, b) => b.effort - a.effort)[0];
      chains.set(id, { id, level, before, effort: (before?.effort ?? 0) + efforts.get(id)! });
    }
    return chains.get(id)!;
  };
  for (const { id } of pending) chainTo(id);
  return chains;
}

function roundsOf(pending: PlannedTask[], chains: Map<string, Chain>, workers: number): Round[] {
  const levels: PlannedTask[][] = [];
  for (const task of pending) {
    const { level } = chains.get(task.id)!;
    levels[level] = [...(levels[level] ?? []), task];
  }
  return levels.map((tasks, level) => {
    const lanes = Array.from({ length: Math.min(workers, tasks.length) }, (_, lane) =>
      tasks.filter((_, index) => index % workers === lane),
    );
    return {
      round: level + 1,
      duration: Math.max(...lanes.map((lane) => sum(lane.map((task) => task.effort)))),
      lanes: lanes.map((lane, index) => ({ agent_id: `worker-${index + 1}`, tasks: lane.map(({ id }) => id) })),
    };
  });
}

/** The same tasks as one round of format 2: each goes to the lane that is free first, as a step of its own. */
export function handingOver(schedule: Schedule, workers = 3, round = 1): Schedule {
  const lanes = Array.from({ length: workers }, (_, index) => ({
    agent_id: `worker-${index + 1}`,
    tasks: [] as string[],
    steps: [] as NonNullable<Round['lanes'][number]['steps']>,
  }));
  const freeAt = (lane: (typeof lanes)[number]) => lane.steps.at(-1)?.end ?? 0;
  const ends = new Map<string, number>();
  for (const id of schedule.rounds.flatMap(({ lanes }) => lanes.flatMap(({ tasks }) => tasks))) {
    const task = schedule.tasks.find((other) => other.id === id)!;
    const lane = lanes.toSorted((a, b) => freeAt(a) - freeAt(b))[0]!;
    const needs = task.waits_for.flatMap(({ tasks }) => tasks).filter((other) => ends.has(other));
    const start = Math.max(freeAt(lane), ...needs.map((other) => ends.get(other)!));
    const end = start + task.effort + OVERHEAD;
    lane.steps.push({ tasks: [id], start, end, waits_for: needs.filter((other) => !lane.tasks.includes(other)) });
    lane.tasks.push(id);
    ends.set(id, end);
  }
  const duration = Math.max(...ends.values());
  return { ...schedule, format: 2, edges: [], rounds: [{ round, duration, lanes: lanes.filter(freeAt) }] };
}

/** T002 needs T001, T005 follows all the writing, and the checks meet T006. */
const fewNeeds = () =>
  scheduleOf(
    [{}, {}, {}, {}, { whole_tree: true }, { description: 'Run the tests', whole_tree: true, met_by_checks: true }],
    [['T001', 'T002'], ...['T002', 'T003', 'T004'].map((id): Edge => [id, 'T005'])],
  );

/** The same tasks as a plan with interfaces agreed. */
export function agreed(schedule = fewNeeds()): Schedule {
  return { ...handingOver(schedule), format: 3, settings: { ...schedule.settings, ordering: 'interfaces' } };
}

/** A plan for the first tasks of a chain of four. */
export function scoped(planned: number): Schedule {
  const whole = layers(1, 1, 1, 1);
  const tasks = whole.source.task_ids.slice(0, planned);
  const scope = { only: 'US1', tasks, added: tasks.slice(0, 1) };
  return { ...whole, rounds: whole.rounds.slice(0, planned), critical_path: tasks, scope };
}

/** Layers of the given sizes, in which every task waits for the whole layer before it. */
export function layers(...sizes: number[]): Schedule {
  const ids = sizes.map((size, layer) =>
    Array.from({ length: size }, (_, at) => idOf(sum(sizes.slice(0, layer)) + at)),
  );
  const edges = ids.flatMap((layer, at) => layer.flatMap((from) => (ids[at + 1] ?? []).map((to): Edge => [from, to])));
  return scheduleOf(
    ids.flatMap((layer, at) => layer.map(() => ({ phase: `Phase ${at + 1}` }))),
    edges,
  );
}

function seeded(seed: number): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}

/** Something like a real feature: runs of parallel tasks, each waiting for the run before it or for a few recent tasks. */
export function feature(size: number, seed = 1): Schedule {
  const random = seeded(seed);
  const pick = <Item>(items: Item[]) => items[random(items.length)]!;
  const drafts: Partial<PlannedTask>[] = [];
  const edges: Edge[] = [];
  let before: string[] = [];
  while (drafts.length < size) {
    const first = drafts.length;
    const run = Array.from({ length: Math.min(size - first, pick([1, 2, 3, 3, 4, 8])) }, (_, at) => idOf(first + at));
    const barrier = random(2) === 0;
    for (const id of run) {
      const [noun, kind] = [pick(['note', 'team', 'tag', 'share']), pick(['model', 'service', 'route', 'view'])];
      const file = `src/${kind}s/${noun}_${drafts.length}.py`;
      const description = `${pick(['Create', 'Update', 'Design'])} the ${noun} ${kind} in ${file}`;
      drafts.push({ description, file_paths: [file], effort: pick([15, 35, 60]), phase: `Story ${1 + (first >> 4)}` });
      const recent = () => idOf(first - 1 - random(Math.min(first, 12)));
      const parents = barrier || first === 0 ? before : new Set([recent(), recent()]);
      for (const parent of parents) edges.push([parent, id]);
    }
    before = run;
  }
  return scheduleOf(drafts, edges);
}

/** Two halves with about half of all possible edges between them, so that no two tasks can share a junction. */
export function tangle(size: number, seed = 1): Schedule {
  const random = seeded(seed);
  const edges: Edge[] = [];
  for (let to = size / 2; to < size; to++) {
    for (let from = 0; from < size / 2; from++) if (random(100) < 50) edges.push([idOf(from), idOf(to)]);
  }
  return scheduleOf(
    Array.from({ length: size }, () => ({})),
    edges,
  );
}

/** One task for each hostile text, which is its description, its details and its file, in three chains. */
export function hostile(): Schedule {
  return scheduleOf(
    HOSTILE.map((text) => ({ description: text, details: text, file_paths: [text], phase: text })),
    HOSTILE.slice(3).map((_, index) => [idOf(index), idOf(index + 3)]),
  );
}
