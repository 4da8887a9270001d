import { hasInterfaces, loadSettings } from '../host/settings-files.ts';
import { loadReview } from '../host/task-files.ts';
import { namedBy } from '../plan/scope.ts';
import { soloSeconds, TEAM_PAYS_FROM } from '../plan/team-clock.ts';
import { unanswered } from '../review/review.ts';
import { AGENT_SOURCE } from '../settings/layers.ts';
import { planFlags } from './plan-flags.ts';
import type { Session } from './session.ts';
import { withEarlierWishes } from './start.ts';
import type { Call } from './verb.ts';

/**
 * How the agent commands get a plan.
 * kept: the one that is there will do. alone: one agent, with no worksheet. interfaces: a team, and `asked` are the tasks
 * that no answer covers yet. dependencies: the user has chosen to order tasks by their needs.
 */
export type Approach = { kind: 'kept' | 'alone' | 'dependencies' } | { kind: 'interfaces'; asked: number[] };

/** The call's own flags, to be handed on to `start`. */
export const wishesOf = ({ values: { feature: _, format: __, ...values }, switches }: Call) => [
  ...Object.entries(values).flatMap(([flag, value]) => [`--${flag}`, value]),
  ...[...switches].map((flag) => `--${flag}`),
];

/** The flags that `start` will plan with. */
export const flagsOf = ({ call, planned, feature }: Session) =>
  planFlags(withEarlierWishes(call, planned.schedule?.settings.flags), feature.root);

export function approachOf(session: Session): Approach {
  const { call: given, feature, list, state } = session;
  const { schedule } = session.planned;
  const flags = flagsOf(session);
  const { settings, sources } = loadSettings(feature, flags);
  const isChosen = (key: string) => sources[key] !== undefined && sources[key] !== AGENT_SOURCE;
  // With a round in flight, or nothing left, a plan is only replaced if it has to be.
  const isSettled = state.round !== null || list.tasks.every(({ done }) => done);
  // A bare `plan` gives plain rounds only because it must stay as it was released.
  const isBare = schedule?.format === 1 && !isChosen('handovers') && !isSettled;
  if (schedule && !isBare && wishesOf(given).length === 0 && !session.outdated) return { kind: 'kept' };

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
