import { sha256, type TaskList } from '../read/task-list.ts';
import { setTicks } from '../read/ticks.ts';
import type { Settings } from '../settings/schema.ts';

/** A hash of what orders the tasks apart from their own text. Ticks, prose and line numbers do not change it. */
export function orderHash({ tasks, declarations }: TaskList): string {
  const places = tasks.map(({ id, phase, section }, at) => {
    const above = tasks[at - 1];
    return [id, phase === above?.phase, section === above?.section, phase.stories];
  });
  return sha256(JSON.stringify([places, declarations.map(({ before, after, kind }) => [before, after, kind])]));
}

/** The settings that shape a plan, by name. Long values are hashed. */
export function shapingOf(settings: Settings): Record<string, string> {
  const { solver, agents, handovers, skill_rules, default_skill } = settings;
  const portfolio = agents.length > 0;
  const shaping = {
    workers: portfolio ? undefined : settings.workers,
    handovers,
    max_tasks_per_worker: portfolio ? undefined : settings.max_tasks_per_worker,
    round_overhead: settings.round_overhead,
    handover_cost: handovers ? settings.handover_cost : undefined,
    checkpoints: settings.checkpoints,
    ordering: settings.ordering,
    token_unit: settings.token_unit,
    token_estimates: settings.token_estimates,
    complexity_verbs: settings.complexity_verbs,
    ...(portfolio && { agents, skill_rules, default_skill }),
    'solver.objective': solver.objective,
    'solver.makespan_weight': solver.objective === 'weighted' ? solver.makespan_weight : undefined,
    'solver.cost_weight': solver.objective === 'cost_aware' ? solver.cost_weight : undefined,
    'solver.stochastic_quantile': solver.stochastic_quantile,
  };
  return Object.fromEntries(
    Object.entries(shaping)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => [
        key,
        typeof value === 'object' ? sha256(JSON.stringify(value)).slice(0, 12) : String(value),
      ]),
  );
}

/** Whether the list is the file with this hash, in which only `ticked` were done, with more boxes ticked since. */
export function differsOnlyInTicks({ markdown, tasks }: TaskList, ticked: string[], hash: string): boolean {
  const since = tasks.filter(({ id }) => !ticked.includes(id));
  const cleared = setTicks(markdown, tasks, since, false);
  return [cleared, cleared.replace(/^(#+ )\[ \] /gm, '$1')].some((text) => sha256(text) === hash);
}
