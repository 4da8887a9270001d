import { EXIT } from '../diagnostic.ts';
import { shorten } from '../render/escape.ts';
import { isOpenFailure, keyOf } from '../run/checks.ts';
import { checksOf, type Scene } from '../run/scene.ts';
import { expectedFailures } from '../run/standing.ts';
import { some, someLines } from '../wording.ts';
import { noticeLines, noticesOf } from './notices.ts';
import { checkLabel, type Outcome, type Voice } from './voice.ts';

function expectedLines({ graph, live }: Scene): string[] {
  const lines = expectedFailures(graph, live).map(
    ({ id, file_paths, until }) => `${[id, some(file_paths, 3)].filter(Boolean).join(' ')}: until ${some(until, 4)}`,
  );
  if (lines.length === 0) return ['No test is expected to fail.'];
  return ['These tests were written first and are expected to fail:', ...someLines(lines, 20)];
}

/** The lines that lead the orchestrator through the gate. */
export function gateStep(voice: Voice, scene: Scene): string[] {
  const { rules, state } = scene;
  if (checksOf(scene).length > 0 && !rules.byHand)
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

export const gateDue = (voice: Voice, scene: Scene): Outcome => ({
  exitCode: EXIT.blocked,
  lines: gateStep(voice, scene),
  json: {
    status: 'due',
    test_command: scene.rules.byHand ?? null,
    expected_failures: expectedFailures(scene.graph, scene.live),
  },
});

export function gateFailed(voice: Voice, scene: Scene): Outcome {
  const { gate, checked, last_round: round } = scene.state;
  const expected = expectedFailures(scene.graph, scene.live);
  const byAgent = gate?.status === 'failed' && gate.vouched !== undefined;
  const failed = byAgent
    ? []
    : checksOf(scene).filter((check) =>
        checked?.results.some((result) => result.key === keyOf(check) && isOpenFailure(result)),
      );
  const reason = byAgent ? gate.note : `${some(failed.map(checkLabel))} failed`;
  const notices = byAgent ? [] : noticesOf(voice, [{ kind: 'checks', results: checked!.results }], scene);
  const next = voice.command('gate', ...(checksOf(scene).length > 0 && !scene.rules.byHand ? [] : ['--pass']));
  // An exit code cannot tell expected failures from others, so someone must read the output.
  const advice = byAgent
    ? [`Next: mend the cause and, once the tests pass, run: ${next}`]
    : expected.length > 0
      ? [
          ...expectedLines(scene),
          `Next: compare the output with that list. If nothing else fails, the round is sound: ${voice.command('gate', '--pass')}`,
        ]
      : [
          scene.state.tries > 0
            ? 'Next: put these choices to the user, with your advice.'
            : 'Next: mend it if the cause is in this feature. Otherwise, or after two tries, ask the user.',
        ];
  return {
    exitCode: EXIT.blocked,
    lines: [`The gate failed: ${reason}. The run is held.`, ...noticeLines(notices), ...advice],
    json: { status: 'failed', round, reason, output: notices[0]?.output ?? null, expected_failures: expected, next },
  };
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
      expected_failures: expectedFailures(scene.graph, live),
      next: voice.command('next'),
    },
  };
}
