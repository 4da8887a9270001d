import { noReview } from '../review/review.ts';
import { MAX_WORKERS } from '../settings/schema.ts';
import { quickSolve } from '../solve/solve.ts';
import { tasksOf } from './lanes.ts';
import { type Layout, layOut, type Solver } from './layout.ts';
import type { Schedule } from './schedule.ts';
import { canDo, teamOf } from './team.ts';
import { type Inputs, type Workload, workloadOf } from './workload.ts';

const quickly = (workload: Workload) => layOut(workload, quickSolve);

/** What one worker fewer and one more would give. */
export async function otherTeams(workload: Workload, now: Layout) {
  const { settings, open } = workload;
  const sizes = settings.agents.length > 0 || open.length === 0 ? [] : [settings.workers - 1, settings.workers + 1];
  const teams = [];
  for (const workers of sizes.filter((size) => size >= 1 && size <= MAX_WORKERS)) {
    const other = await quickly({ ...workload, team: teamOf({ ...settings, workers }) });
    const widest = Math.max(...[now, other].flatMap(({ rounds }) => rounds.map((lanes) => lanes.length)));
    // If neither plan uses the extra worker, any difference comes from the shorter search, so the real plan's figures stand.
    const { expected, rounds, time } = widest <= Math.min(workers, settings.workers) ? now : other;
    teams.push({ workers, expected_speedup: expected, launches: rounds.flat().length, time });
  }
  const more = teams.find(({ workers }) => workers > settings.workers);
  return {
    one_more_worker_makespan: settings.agents.length > 0 ? null : Math.min(more?.time ?? Infinity, now.time),
    other_workers: teams.map(({ time: _, ...team }) => team),
  };
}

/** What the review gained, or would. */
export async function reviewFigures(inputs: Inputs, now: Layout, solver: Solver): Promise<Schedule['review']> {
  const { review, settings, unreviewed = noReview } = inputs;
  const pending = tasksOf(now.rounds.flat());
  const agreed = settings.ordering === 'interfaces';
  const reviewed = pending.filter(
    (task) => review.entries.get(task)?.[agreed ? 'after' : 'needs'] !== undefined,
  ).length;
  const figures: Schedule['review'] = { reviewed, pending: pending.length, unreviewed_makespan: null };
  const variant = async (changes: Partial<Inputs>, plan: (workload: Workload) => Promise<Layout>) => {
    const other = workloadOf({ ...inputs, ...changes });
    // Without the review's files and efforts, a task may fit no agent.
    const feasible = other.open.every((task) => other.team.some((agent) => canDo(agent, other.estimates[task]!)));
    return feasible ? plan(other) : undefined;
  };
  if (reviewed > 0 && !agreed) {
    // `--no-review` keeps what people wrote, so it may change nothing.
    const stored = [...review.entries.values()].some((entry) => entry.stamped);
    const without = !stored ? now : await variant({ review: unreviewed() }, (other) => layOut(other, solver));
    figures.unreviewed_makespan = without?.time ?? null;
    figures.unreviewed_speedup = without?.expected;
  }
  if (reviewed < pending.length && settings.ordering === 'cautious') {
    const loose = (await variant({ settings: { ...settings, ordering: 'loose' } }, quickly)) ?? now;
    figures.likely_makespan = Math.min(loose.time, now.time);
    figures.likely_speedup = Math.max(loose.expected, now.expected);
  }
  return figures;
}
