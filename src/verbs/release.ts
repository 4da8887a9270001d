import { misuse } from '../cli/arguments.ts';
import type { Outcome, Run } from '../cli/verb.ts';
import { findPlanned, loadTasks } from '../host/feature-files.ts';
import { shown, statOf } from '../host/files.ts';
import { observe } from '../host/observe.ts';
import type { Feature } from '../host/project.ts';
import { logEvent, withState } from '../host/run-store.ts';
import { idsOf, openLanes, type RunState } from '../loop/state.ts';
import { dropClaim, release as releaseLanes } from '../loop/transitions.ts';
import { some } from '../wording.ts';
import { flightOf } from './notices.ts';
import { liveOf, showProgress, tasksNamed } from './session.ts';

export const release: Run = async (call) => {
  const planned = findPlanned(call.path, call.values.feature);
  const { feature } = planned;
  const [skip, unblock] = [call.switches.has('skip'), call.switches.has('unblock')];
  if (unblock && !skip) throw misuse('--unblock goes with --skip.', 'Add --skip.');
  if (skip && call.words.length === 0)
    throw misuse('--skip needs task ids.', `For example: ${call.command('release', '--skip', 'T004')}`);
  return withState(feature, async (state) => {
    if (state.claim && !statOf(feature.tasks)) return abandon(feature, state);
    const { list } = loadTasks(feature);
    const byAgent = openLanes(state).filter((lane) => call.words.includes(lane.agent_id));
    const named = tasksNamed(
      call.words.filter((word) => !byAgent.some((lane) => lane.agent_id === word)),
      list,
    );
    const ids = [...named.map((task) => task.id), ...byAgent.flatMap(idsOf)];
    const lanes = openLanes(state).filter((lane) => ids.length === 0 || idsOf(lane).some((id) => ids.includes(id)));
    const evidence = lanes.length > 0 ? await observe(feature, state) : undefined;
    const before = evidence ? flightOf(state, evidence).lines : [];
    const released = evidence ? releaseLanes(state, lanes, evidence, liveOf(list)) : [];
    const skipped = skip ? named.filter((task) => !task.done).map((task) => task.id) : [];
    for (const id of skipped) state.skipped[id] = { unblock };
    if (released.length + skipped.length > 0) logEvent(feature, 'release', { released, skipped, unblock });
    await showProgress(planned, list, state);
    const next = call.command(state.claim ? 'collect' : 'next');
    return {
      lines: [
        ...(lanes.length > 0 ? ['In flight until now:', ...before] : []),
        released.length > 0
          ? `Released ${some(released, 30)}. Their partial work stays in the tree, and the next briefs name it.`
          : !skip && 'No claim to release.',
        skipped.length > 0 &&
          `Skipped ${some(skipped, 30)}: left unticked, and what waits for it ${unblock ? 'goes ahead' : 'keeps waiting'}.`,
        `Next: ${next}`,
      ],
      json: { status: 'released', released, skipped, next },
    };
  });
};

/** The feature was renamed, or is on another branch. Its claim would hold up every other feature. */
function abandon(feature: Feature, state: RunState): Outcome {
  const released = dropClaim(state);
  logEvent(feature, 'release', { released, skipped: [], unblock: false });
  return {
    lines: [
      `${shown(feature.tasks)} is gone, so its round is given up: ${some(released, 30)}. Any partial work stays in the tree.`,
      'Next: run again the command that this round held up.',
    ],
    json: { status: 'released', released, skipped: [], next: null },
  };
}
