import { join } from 'node:path';
import { EXIT, misuse, Refusal } from '../diagnostic.ts';
import { shown } from '../host/files.ts';
import { findPlanned, type Planned } from '../host/plan-files.ts';
import { loadState, logEvent, makeRunsFolder } from '../host/run-store.ts';
import { loadSettings } from '../host/settings-files.ts';
import { shorten } from '../render/escape.ts';
import { expectedFailures } from '../run/standing.ts';
import { some, someLines } from '../wording.ts';
import { Session, withSession } from './session.ts';
import type { Call, Outcome, Run } from './verb.ts';

export const settingsOf = ({ feature, schedule }: Planned) =>
  loadSettings(feature.root, schedule?.settings.flags).settings;

function expectedLines({ graph, live }: Session): string[] {
  const lines = expectedFailures(graph, live).map(
    ({ id, file_paths, until }) => `${[id, some(file_paths, 3)].filter(Boolean).join(' ')}: until ${some(until, 4)}`,
  );
  if (lines.length === 0) return ['No test is expected to fail.'];
  return ['These tests were written first and are expected to fail:', ...someLines(lines, 20)];
}

const recording = (call: Call) => [
  `  if only expected failures remain, or none: ${call.command('gate', '--pass')}`,
  `  otherwise: ${call.command('gate', '--fail', 'what fails')}`,
];

/** The lines that tell the orchestrator to run the tests. */
export function gateStep(call: Call, session: Session): string[] {
  if (settingsOf(session.planned).test_command?.length)
    return [...expectedLines(session), `Next: run the tests: ${call.command('gate')}`];
  const step =
    session.state.final_check === null
      ? "Next: run the project's tests once, then record the result:"
      : 'Next: record the result of that check. Run the tests yourself only if it does not say how they ended:';
  return [...expectedLines(session), step, ...recording(call)];
}

function refuseInFlight(call: Call, { state }: Session): void {
  if (!state.round) return;
  const fix = `Wait for them, then run: ${call.command('collect')}`;
  throw new Refusal(
    { code: 'in-flight', message: 'A round is in flight, and tests must not run while subagents write.', fix },
    EXIT.blocked,
  );
}

export const gate: Run = async (call) => {
  const planned = findPlanned(call.path, call.values.feature);
  const { fail } = call.values;
  if (fail && call.switches.has('pass')) throw misuse('Both --pass and --fail were given.', 'Give one of them.');
  return fail || call.switches.has('pass') ? record(call, planned, fail) : runGate(call, planned);
};

/** Runs `test_command` and records the result, or says what the agent must run instead. */
export async function runGate(call: Call, planned: Planned): Promise<Outcome> {
  const { feature } = planned;
  const session = new Session(planned, loadState(feature));
  refuseInFlight(call, session);
  const command = settingsOf(planned).test_command;
  const { argumentsOf, runTests } = await import('../host/test-command.ts');
  const words = command?.length ? argumentsOf(command) : undefined;
  if (!words) {
    const yourself = [
      `test_command needs a shell, so run it yourself: ${command}`,
      'Next: record the result:',
      ...recording(call),
    ];
    return {
      exitCode: EXIT.blocked,
      lines: command?.length ? [...expectedLines(session), ...yourself] : gateStep(call, session),
      json: {
        status: 'due',
        test_command: command ?? null,
        expected_failures: expectedFailures(session.graph, session.live),
      },
    };
  }
  makeRunsFolder(feature);
  const log = join(feature.runs, 'tests.log');
  const { passed, tail } = await runTests(words, feature.root, log);
  return passed ? record(call, planned, undefined) : record(call, planned, `${words.join(' ')} failed`, { tail, log });
}

function record(call: Call, planned: Planned, failure: string | undefined, output?: { tail: string; log: string }) {
  return withSession(call, planned, (session): Outcome => {
    refuseInFlight(call, session);
    const tested = session.list.tasks.map(({ id }) => id).filter((id) => session.state.untested.includes(id));
    session.apply({ type: 'tested', failure });
    logEvent(planned.feature, 'gate', session.state.gate!);
    const { round } = session.state.gate!;
    const { test_command, commit_per_round } = settingsOf(planned);
    const expected = expectedFailures(session.graph, session.live);
    if (failure) {
      const again = test_command?.length ? call.command('gate') : call.command('gate', '--pass');
      // An exit code cannot tell expected failures from others, so someone must read the output.
      const advice =
        output && expected.length > 0
          ? [
              ...expectedLines(session),
              'Next: read the output, and compare it with that list.',
              `  if nothing else fails, the round is sound: ${call.command('gate', '--pass')}`,
              `  if other tests fail, mend those and test again: ${again}`,
            ]
          : [
              `The gate failed: ${failure}. The next round is held.`,
              `Next: mend the cause and, once the tests pass, run: ${again}`,
            ];
      return {
        exitCode: EXIT.blocked,
        lines: [output?.tail, output && `The whole output is in ${shown(output.log)}.`, ...advice],
        json: {
          status: 'failed',
          round,
          reason: failure,
          output: output?.tail ?? null,
          expected_failures: expected,
          next: again,
        },
      };
    }
    const subject = `${planned.feature.name}: round ${round}${tested.length > 0 ? ` (${some(tested, 8)})` : ''}`;
    const body = tested.map((id) => `${id} ${shorten(session.live.get(id)?.description ?? '', 100)}`);
    return {
      lines: [
        'The gate passed.',
        ...(commit_per_round
          ? [
              "commit_per_round is on: commit the round's changes and tasks.md now, with this message:",
              `  ${subject}`,
              '',
              ...someLines(body, 60),
            ]
          : []),
        `Next: ${call.command('next')}`,
      ],
      json: {
        status: 'passed',
        round,
        commit_message: commit_per_round ? subject : null,
        commit_body: commit_per_round ? body.join('\n') : null,
        expected_failures: expected,
        next: call.command('next'),
      },
    };
  });
}
