import { driftOf } from '../host/drift.ts';
import type { Planned } from '../host/plan-files.ts';
import { hasInterfaces, loadSettings } from '../host/settings-files.ts';
import { loadReview } from '../host/task-files.ts';
import { namedBy } from '../plan/scope.ts';
import { soloSeconds, TEAM_PAYS_FROM } from '../plan/team-clock.ts';
import type { TaskList } from '../read/task-list.ts';
import { unanswered } from '../review/review.ts';
import { AGENT_SOURCE } from '../settings/layers.ts';
import { planFlags } from './plan-flags.ts';
import { withEarlierWishes } from './start.ts';
import type { Call } from './verb.ts';

/**
 * How the agent commands get a plan.
 * kept: the one that is there will do. alone: one agent, with no worksheet. interfaces: a team, and `asked` are the tasks
 * that no answer covers yet. dependencies: the user has chosen to order tasks by their needs.
 */
export type Approach = { kind: 'kept' | 'alone' | 'dependencies' } | { kind: 'interfaces'; asked: number[] };

/** `isSettled`: a round is in flight, or nothing is left, so a plan is only replaced if it has to be. */
export function approachOf(given: Call, { feature, schedule }: Planned, list: TaskList, isSettled: boolean): Approach {
  const flags = planFlags(withEarlierWishes(given, schedule?.settings.flags), feature.root);
  const { settings, sources } = loadSettings(feature, flags);
  const isChosen = (key: string) => sources[key] !== undefined && sources[key] !== AGENT_SOURCE;
  const wishes = [...Object.keys(given.values), ...given.switches].filter(
    (flag) => !['feature', 'format', 'plan-only'].includes(flag),
  );
  // A bare `plan` gives plain rounds only because it must stay as it was released.
  const isBare = schedule?.format === 1 && !isChosen('handovers') && !isSettled;
  if (
    schedule &&
    !isBare &&
    wishes.length === 0 &&
    !given.switches.has('plan-only') &&
    !driftOf(feature, schedule, list)
  )
    return { kind: 'kept' };

  const wantsInterfaces = isChosen('ordering') && settings.ordering === 'interfaces';
  const byNeeds = isChosen('ordering') || !settings.handovers || given.switches.has('no-review');
  if (byNeeds && !wantsInterfaces) return { kind: 'dependencies' };
  const named = flags.only === undefined ? undefined : namedBy(flags.only, list);
  // What a part needs is mostly above it in the list.
  const pending = list.tasks.slice(0, named ? Math.max(...named) + 1 : undefined).filter(({ done }) => !done);
  const wantsTeam =
    wantsInterfaces || hasInterfaces(feature) || settings.agents.length > 0 || Number(given.values.workers) > 1;
  const pays = soloSeconds(pending, list.repository) >= TEAM_PAYS_FROM;
  if (!wantsTeam && (!pays || (isChosen('workers') && settings.workers === 1))) return { kind: 'alone' };
  const all = list.tasks.flatMap(({ done }, at) => (done ? [] : [at]));
  return { kind: 'interfaces', asked: hasInterfaces(feature) ? unanswered(list, loadReview(feature, list)) : all };
}
