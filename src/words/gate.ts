import { EXIT } from '../diagnostic.ts';
import { shorten } from '../render/escape.ts';
import { failedChecks, resultsOf } from '../run/checks.ts';
import { checksOf, type Scene } from '../run/scene.ts';
import { expectedFailures } from '../run/standing.ts';
import { some, someLines } from '../wording.ts';
import { checksNotice, noticeLines } from './notices.ts';
import type { Outcome, Voice } from './voice.ts';

function expectedLines({ graph, live }: Scene): string[] {
  const lines = expectedFailures(graph, live).map(
    ({ id, file_paths, until }) => `${[id, some(file_paths, 3)].filter(Boolean).join(' ')}: until ${some(until, 4)}`,
  );
  if (lines.length === 0) return ['No test is expected to fail.'];
  return ['These tests were written first and are expected to fail:', ...someLines(lines, 20)];
}

const scriptTests = (scene: Scene) => checksOf(scene).length > 0 && !scene.rules.byHand;

/** The lines that lead the orchestrator through the gate. */
export function gateStep(voice: Voice, scene: Scene): string[] {
  const { rules, state } = scene;
  if (scriptTests(scene))
    return state.gate?.status === 'passed'
      ? [`The checks passed. Next: ${voice.command('next')}`]
      : [...expectedLines(scene), `Next: this runs the checks, and goes on if they pass: ${voice.command('next')}`];
  const step = rules.byHand
    ? `test_command needs a shell, so run it yourself: ${rules.byHand}\nNext: record the result:`
    : state.final_check === null
      ? "Next: run the project's tests once, then record the result:"
      : 'Next: record the result of that check. Run the tests yourself only if it does not say how they ended:';
  return [
    ...expectedLines(scene),
    step,
    `  if only expected failures remain, or none: ${voice.command('gate', '--pass')}`,
    `  otherwise: ${voice.command('gate', '--fail', 'what fails')}`,
  ];
}

export function gateFailed(voice: Voice, scene: Scene): Outcome {
  const { gate, tries } = scene.state;
  const expected = expectedFailures(scene.graph, scene.live);
  const next = voice.command('gate', ...(scriptTests(scene) ? [] : ['--pass']));
  const failed = (reason: string, output: string | null, lines: string[]) => ({
    exitCode: EXIT.blocked,
    lines: [`The gate failed: ${reason}. The run is held.`, ...lines],
    json: { status: 'failed', reason, output },
  });
  if (gate?.status === 'failed' && gate.vouched !== undefined)
    return failed(gate.note, null, [`Next: mend the cause and, once the tests pass, run: ${next}`]);
  // An exit code cannot tell expected failures from others, so someone must read the output.
  const compare = `Next: compare the output with that list. If nothing else fails, the round is sound: ${voice.command('gate', '--pass')}`;
  const mend =
    tries > 0
      ? 'Next: put these choices to the user, with your advice.'
      : 'Next: mend it if the cause is in this feature. Otherwise, or after two tries, ask the user.';
  const advice = expected.length > 0 ? [...expectedLines(scene), compare] : [mend];
  const notice = checksNotice(voice, scene);
  const passed = resultsOf(scene).flatMap(({ label, result }) => (result?.outcome === 'passed' ? label : []));
  const known = [...(passed.length > 0 ? [`Passed: ${passed.join('; ')}`] : []), ...scene.state.remarks.slice(-3)];
  const labels = failedChecks(scene).map(({ label }) => label);
  return failed(`${some(labels)} failed`, notice.output!, [...known, ...noticeLines([notice]), ...advice]);
}

/** `tested` are the tasks that were accepted since the gate last passed. */
export function gatePassed(voice: Voice, scene: Scene, feature: string, tested: string[]): Outcome {
  const { state, live, rules } = scene;
  const ids = [...live.keys()].filter((id) => tested.includes(id));
  const subject = `${feature}: round ${state.last_round}${ids.length > 0 ? ` (${some(ids, 8)})` : ''}`;
  const body = ids.map((id) => `${id} ${shorten(live.get(id)!.description, 100)}`);
  const commit = [
    "commit_per_round is on: commit the round's changes and tasks.md now, with this message:",
    `  ${subject}`,
    '',
    ...someLines(body, 60),
  ];
  const stands = state.checked?.results.some(({ outcome }) => outcome === 'failed');
  return {
    lines: [
      stands ? 'The gate is open, although checks fail.' : 'The gate passed.',
      ...(rules.commitsEachRound ? commit : []),
      `Next: ${voice.command('next')}`,
    ],
    json: {
      status: 'passed',
      round: state.last_round,
      commit_message: rules.commitsEachRound ? subject : null,
      commit_body: rules.commitsEachRound ? body.join('\n') : null,
      next: voice.command('next'),
    },
  };
}
