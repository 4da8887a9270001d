import { describe } from '../diagnostic.ts';
import { dueHooks, hookStep } from '../host/hooks.ts';
import { agentCommand } from '../host/project.ts';
import { remarksOf } from '../run/brief.ts';
import { tickedDespiteFailure } from '../run/decide.ts';
import type { Receipt } from '../run/state.ts';
import { some, someLines } from '../wording.ts';
import { noticesOf } from './notices.ts';
import type { Session } from './session.ts';
import type { Call, Outcome } from './verb.ts';

const CHECK =
  'Check the whole, once: run the build and all tests, try the parts together on the main scenarios of spec.md, and mend what fails. Tell the user of any gap.';

/** What `next` says once every box of the plan's scope is ticked. `outside` is what is pending beyond it. */
export function finish(call: Call, session: Session, outside: string[]): Outcome {
  const { feature, list, planned } = session;
  const { receipts, gate, final_check } = session.state;
  // The rest of the list builds on this part, which is watched until that is done too.
  if (outside.length === 0) session.apply({ type: 'finished' });
  const hooks = dueHooks(feature.root, 'after_implement');
  const having = (test: (receipt: Receipt) => boolean) =>
    list.tasks.filter(({ id }) => receipts[id] && test(receipts[id])).map(({ id }) => id);
  const marked = having(({ by }) => by === 'mark');
  const unchecked = having(({ by, checked }) => by === 'collect' && !checked);
  const remarks = [
    ...remarksOf(session.state),
    ...noticesOf(call, tickedDespiteFailure(session.state, session.live), session.state, session.live).map(
      ({ text }) => text,
    ),
    ...list.warnings.filter(({ code }) => code === 'open-boxes').map(describe),
  ];
  const rest = outside.length > 0 ? call.command('replan', '--only', 'all') : null;
  const steps = [
    ...(final_check === null ? [CHECK] : []),
    ...(final_check !== null && gate?.status === 'due'
      ? ["Run the project's tests: none are recorded since the last round."]
      : []),
    ...hooks.map((hook) => hookStep(feature.root, hook)),
    `Tell the user what was built, and all of the above.${rest ? ' Do not start on the rest unasked.' : ''}`,
  ];
  return {
    lines: [
      rest
        ? `DONE: all of "${planned.schedule!.scope?.only}" is ticked.`
        : `DONE: all ${list.tasks.length} tasks are ticked.`,
      rest !== null &&
        `Left outside it: ${some(outside, 20)}. For the rest: ${agentCommand(feature.root, 'speckit.schedule.implement')} all (or ${rest})`,
      final_check !== null && `The whole was checked: ${final_check}`,
      marked.length > 0 && `Marked by hand: ${some(marked)}`,
      unchecked.length > 0 && `Ticked on trust, outside git: ${some(unchecked)}`,
      remarks.length > 0 && 'Worth a look:',
      ...someLines(remarks, 20),
      'Next:',
      ...steps.map((step, at) => `  ${at + 1}. ${step}`),
    ],
    json: { status: 'done', marked, unchecked, remarks, outside, rest, final_check, gate: gate?.status ?? null, hooks },
  };
}
