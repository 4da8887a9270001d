import type { Outcome } from '../cli/verb.ts';
import type { Feature } from '../host/project.ts';
import type { RunState } from '../loop/state.ts';
import type { TaskList } from '../read/task-list.ts';
import { some } from '../wording.ts';

/** What `next` says once every box is ticked. */
export async function finish(feature: Feature, { tasks }: TaskList, state: RunState): Promise<Outcome> {
  const { dueHooks, hookStep } = await import('../host/hooks.ts');
  const hooks = dueHooks(feature.root, 'after_implement');
  const having = (test: (receipt: RunState['receipts'][string]) => boolean) =>
    tasks.filter(({ id }) => state.receipts[id] && test(state.receipts[id])).map(({ id }) => id);
  const marked = having(({ by }) => by === 'mark');
  const unchecked = having(({ by, checked }) => by === 'collect' && !checked);
  const steps = [
    ...(state.gate?.status === 'due' ? ["Run the project's tests: none are recorded since the last round."] : []),
    'Check the result against spec.md and plan.md, and tell the user of any gap.',
    ...hooks.map((hook) => hookStep(feature.root, hook)),
  ];
  return {
    lines: [
      `DONE: all ${tasks.length} tasks are ticked.`,
      marked.length > 0 && `Marked by hand: ${some(marked)}`,
      unchecked.length > 0 && `Ticked on trust, outside git: ${some(unchecked)}`,
      'Next:',
      ...steps.map((step, at) => `  ${at + 1}. ${step}`),
    ],
    json: { status: 'done', marked, unchecked, gate: state.gate?.status ?? null, hooks },
  };
}
