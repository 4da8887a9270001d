import { keyOf, PASSED_TOO_EARLY } from '../run/checks.ts';
import { tickedDespiteFailure } from '../run/decide.ts';
import { checksOf, type PlannedScene } from '../run/scene.ts';
import type { Receipt } from '../run/state.ts';
import { some, someLines } from '../wording.ts';
import { checkLabel, type Outcome, type Voice } from './voice.ts';

const TRY_THE_WHOLE =
  'Check the whole, once: run the build and all tests, try the parts together on the main scenarios of spec.md, and mend what fails. Tell the user of any gap.';

export interface Ending {
  /** What is pending beyond the plan's scope. */
  outside: string[];
  remarks: string[];
  hooks: object[];
  hookSteps: string[];
}

/** What `next` says once every box of the plan's scope is ticked. */
export function done(voice: Voice, scene: PlannedScene, { outside, remarks: own, hooks, hookSteps }: Ending): Outcome {
  const { state, live, graph } = scene;
  const { receipts, gate, final_check } = state;
  const having = (test: (receipt: Receipt) => boolean) =>
    [...live.keys()].filter((id) => receipts[id] && test(receipts[id]));
  const marked = having(({ by }) => by === 'mark');
  const unchecked = having(({ by, checked }) => by === 'collect' && !checked);
  const remarks = [...own, ...tickedDespiteFailure(state, live).map(({ id, reason }) => `${id} ${reason}.`)];
  const results = checksOf(scene).map((check) => state.checked?.results.find(({ key }) => key === keyOf(check)));
  const checks = checksOf(scene).map((check, at) => ({
    check: checkLabel(check),
    overruled: results[at]?.overruled ?? null,
  }));
  const faultOf = (at: number) =>
    results[at]!.output.startsWith(PASSED_TOO_EARLY) ? 'Passed only while files changed' : 'FAILS';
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
      ...checks.map(
        ({ check, overruled }, at) =>
          overruled !== null && `${faultOf(at)}, and was overruled: ${check}. The reason: ${overruled}`,
      ),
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
    json: {
      status: 'done',
      marked,
      unchecked,
      remarks,
      outside,
      rest,
      final_check,
      gate: gate?.status ?? null,
      checks,
      hooks,
    },
  };
}
