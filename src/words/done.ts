import { resultsOf } from '../run/checks.ts';
import { tickedDespiteFailure } from '../run/decide.ts';
import type { PlannedScene } from '../run/scene.ts';
import type { Receipt } from '../run/state.ts';
import { some, someLines } from '../wording.ts';
import type { Voice } from './voice.ts';

const TRY_THE_WHOLE =
  'Check the whole, once: run the build and all tests, try the parts together on the main scenarios of spec.md, and mend what fails. Tell the user of any gap.';

/** What `next` says once every box of the plan's scope is ticked. `outside` is what is pending beyond that. */
export function done(voice: Voice, scene: PlannedScene, outside: string[], found: string[], hookSteps: string[]) {
  const { state, live, graph } = scene;
  const { receipts, gate, final_check } = state;
  const having = (test: (receipt: Receipt) => boolean) =>
    [...live.keys()].filter((id) => receipts[id] && test(receipts[id]));
  const marked = having(({ by }) => by === 'mark');
  const unchecked = having(({ by, checked }) => by === 'collect' && !checked);
  const remarks = [...found, ...tickedDespiteFailure(state, live).map(({ id, reason }) => `${id} ${reason}.`)];
  const results = resultsOf(scene);
  const checks = results.map(({ label, result }) => ({ check: label, overruled: result?.overruled ?? null }));
  const overruled = results.flatMap(({ label, result, isTooEarly }) => {
    const fault = isTooEarly ? 'Passed only while files changed' : 'FAILS';
    return result?.overruled ? `${fault}, and was overruled: ${label}. The reason: ${result.overruled}` : [];
  });
  const passed = checks.filter(({ overruled }) => overruled === null).map(({ check }) => check);
  const rest = outside.length > 0 ? voice.command('replan', '--only', 'all') : null;
  const steps = [
    checks.length === 0 && final_check === null && TRY_THE_WHOLE,
    final_check !== null &&
      gate?.status === 'due' &&
      "Run the project's tests: none are recorded since the last round.",
    ...hookSteps,
    `Tell the user what was built, and all of the above.${rest ? ' Do not start on the rest unasked.' : ''}`,
  ].filter(Boolean);
  return {
    lines: [
      rest ? `DONE: all of "${graph.schedule.scope?.only}" is ticked.` : `DONE: all ${live.size} tasks are ticked.`,
      rest !== null &&
        `Left outside it: ${some(outside, 20)}. For the rest: ${voice.agentCommand('speckit.schedule.implement')} all (or ${rest})`,
      passed.length > 0 && `Passed on this code: ${passed.join('; ')}`,
      ...overruled,
      (checks.length === 0 || scene.rules.byHand !== undefined) &&
        "The script ran no tests. What is said of them is an agent's word.",
      final_check !== null && `The whole was checked: ${final_check}`,
      marked.length > 0 && `Marked by hand: ${some(marked)}`,
      unchecked.length > 0 && `Ticked on trust, outside git: ${some(unchecked)}`,
      remarks.length > 0 && 'Worth a look:',
      ...someLines(remarks, 60),
      'Next:',
      ...steps.map((step, at) => `  ${at + 1}. ${step}`),
    ],
    json: { status: 'done', remarks, outside, rest, final_check, gate: gate?.status ?? null, checks },
  };
}
