import { join } from 'node:path';
import { misuse } from '../cli/arguments.ts';
import type { Call, Outcome, Run } from '../cli/verb.ts';
import { EXIT, Refusal } from '../diagnostic.ts';
import { findPlanned, loadTasks, type Planned } from '../host/feature-files.ts';
import { shown } from '../host/files.ts';
import { loadState, logEvent, makeRunsFolder, withState } from '../host/run-store.ts';
import { loadSettings } from '../host/settings-files.ts';
import { openLanes, type RunState } from '../loop/state.ts';
import type { Task } from '../read/task-list.ts';
import { some, someLines } from '../wording.ts';

export const settingsOf = ({ feature, schedule }: Planned) =>
  loadSettings(feature.root, schedule?.settings.flags).settings;

/** The tests that are written but whose implementation is not. */
export function expectedFailures({ schedule }: Planned, tasks: Task[]) {
  const pending = new Set(tasks.filter((task) => !task.done).map((task) => task.id));
  return (schedule?.tasks ?? []).flatMap(({ id, file_paths, fails_until }) => {
    const until = fails_until.filter((other) => pending.has(other));
    return pending.has(id) || until.length === 0 ? [] : [{ id, file_paths, until }];
  });
}

function expectedLines(expected: ReturnType<typeof expectedFailures>): string[] {
  if (expected.length === 0) return ['No test is expected to fail.'];
  const lines = expected.map(
    ({ id, file_paths, until }) => `${[id, some(file_paths, 3)].filter(Boolean).join(' ')}: until ${some(until, 4)}`,
  );
  return ['These tests were written first and are expected to fail:', ...someLines(lines, 20)];
}

const recording = (call: Call) => [
  `  if only expected failures remain, or none: ${call.command('gate', '--pass')}`,
  `  otherwise: ${call.command('gate', '--fail', 'what fails')}`,
];

/** The lines that tell the orchestrator to run the tests. */
export function gateStep(call: Call, planned: Planned, tasks: Task[]): string[] {
  const step = settingsOf(planned).test_command?.length
    ? [`Next: run the tests: ${call.command('gate')}`]
    : ["Next: run the project's tests once, then record the result:", ...recording(call)];
  return [...expectedLines(expectedFailures(planned, tasks)), ...step];
}

function refuseInFlight(call: Call, state: RunState): void {
  if (openLanes(state).length === 0) return;
  const fix = `Wait for the lanes, then run: ${call.command('collect')}`;
  throw new Refusal(
    { code: 'in-flight', message: 'A round is in flight, and tests must not run while lanes write.', fix },
    EXIT.blocked,
  );
}

export const gate: Run = async (call) => {
  const planned = findPlanned(call.path, call.values.feature);
  const { fail } = call.values;
  if (fail && call.switches.has('pass')) throw misuse('Both --pass and --fail were given.', 'Give one of them.');
  return fail || call.switches.has('pass') ? record(call, planned, fail, []) : runGate(call, planned);
};

/** Runs `test_command` and records the result, or says what the agent must run instead. */
export async function runGate(call: Call, planned: Planned): Promise<Outcome> {
  const { feature } = planned;
  refuseInFlight(call, loadState(feature));
  const { tasks } = loadTasks(feature).list;
  const command = settingsOf(planned).test_command;
  const { argumentsOf, runTests } = await import('../host/test-command.ts');
  const words = command?.length ? argumentsOf(command) : undefined;
  const expected = expectedFailures(planned, tasks);
  if (!words) {
    const lines = command?.length
      ? [
          ...expectedLines(expected),
          `test_command needs a shell, so run it yourself: ${command}`,
          'Next: record the result:',
          ...recording(call),
        ]
      : gateStep(call, planned, tasks);
    return {
      exitCode: EXIT.blocked,
      lines,
      json: { status: 'due', test_command: command ?? null, expected_failures: expected },
    };
  }
  makeRunsFolder(feature);
  const log = join(feature.runs, 'tests.log');
  const { passed, tail } = await runTests(words, feature.root, log);
  const output = [tail, `The whole output is in ${shown(log)}.`];
  const verdict =
    expected.length > 0 ? [...expectedLines(expected), `If nothing else fails: ${call.command('gate', '--pass')}`] : [];
  return record(call, planned, passed ? undefined : `${words.join(' ')} failed`, passed ? [] : [...output, ...verdict]);
}

async function record(call: Call, planned: Planned, failure: string | undefined, details: string[]): Promise<Outcome> {
  const { feature } = planned;
  const round = await withState(feature, (state) => {
    refuseInFlight(call, state);
    state.gate = { round: state.gate?.round ?? 0, status: failure ? 'failed' : 'passed', note: failure ?? '' };
    state.gated = true;
    logEvent(feature, 'gate', state.gate);
    return state.gate.round;
  });
  const { test_command, commit_per_round } = settingsOf(planned);
  const expected = expectedFailures(planned, loadTasks(feature).list.tasks);
  if (failure) {
    const again = test_command?.length ? call.command('gate') : call.command('gate', '--pass');
    return {
      exitCode: EXIT.blocked,
      lines: [
        ...details,
        `The gate failed: ${failure}. The next round is held.`,
        `Next: mend the cause and, once the tests pass, run: ${again}`,
      ],
      json: {
        status: 'failed',
        round,
        reason: failure,
        output: details[0] ?? null,
        expected_failures: expected,
        next: again,
      },
    };
  }
  const message = commit_per_round ? `${feature.name}: round ${round}` : null;
  return {
    lines: [
      'The gate passed.',
      message !== null &&
        `commit_per_round is on: commit the round's changes and tasks.md now, with the message "${message}".`,
      `Next: ${call.command('next')}`,
    ],
    json: { status: 'passed', round, commit_message: message, expected_failures: expected, next: call.command('next') },
  };
}
