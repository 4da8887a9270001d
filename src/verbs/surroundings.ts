import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { agentLimits } from '../host/agent-limits.ts';
import { readIfThere, slashed, statOf } from '../host/files.ts';
import type { Planned } from '../host/plan-files.ts';
import { agentCommand, type Feature, statePathOf } from '../host/project.ts';
import { interfacesPathOf } from '../host/settings-files.ts';
import type { ReportFiles } from '../run/flight.ts';
import { openLanes } from '../run/state.ts';
import type { Voice } from '../words/voice.ts';
import { fromRoot, type Session } from './session.ts';
import type { Call } from './verb.ts';

/** The files through which lanes and the loop speak: documents, briefs, reports and the state. */

const DOCUMENTS = ['spec.md', 'plan.md', 'data-model.md', 'contracts', 'research.md', 'quickstart.md'];
const MOST_IN_FOLDER = 12;
const POLL_MS = 100;
/** A file may come free, or the checks' process vanish, without any change of state. */
const RECHECK_MS = 5000;

/** The examples in Spec Kit's unfilled template would pass for rules. */
const isBlankConstitution = (path: string) =>
  path.endsWith('constitution.md') && readIfThere(path)!.includes('[PRINCIPLE_1_NAME]');

export function documentsOf(feature: Feature): string[] {
  const filesIn = (path: string) => {
    const names = statOf(path)?.isDirectory() ? readdirSync(path).sort() : undefined;
    return names && names.length < MOST_IN_FOLDER ? names.map((name) => join(path, name)) : [path];
  };
  return [...DOCUMENTS.map((name) => join(feature.folder, name)), join(feature.root, '.specify/memory/constitution.md')]
    .filter((path) => statOf(path) && !isBlankConstitution(path))
    .flatMap(filesIn)
    .map((path) => fromRoot(feature, path));
}

function textOf(path: string, largest = Infinity): string | undefined {
  const stats = statOf(path);
  return stats?.isFile() && stats.size <= largest ? readFileSync(path, 'utf8') : undefined;
}

export function voiceOf(call: Call, { feature, planPath }: Planned): Voice {
  const { root } = feature;
  const script = relative(root, resolve(process.argv[1]!));
  const isOutside = script.startsWith('..') || isAbsolute(script);
  return {
    command: call.command,
    // An installed script is spelt as the prompts spell it, so that one permission rule covers both.
    laneCommand: (verb, lane) =>
      isOutside ? call.commandFrom(undefined, verb, slashed(planPath), lane) : call.commandFrom(root, verb, lane),
    agentCommand: (name) => agentCommand(root, name),
    root: slashed(root),
    tasksPath: fromRoot(feature, feature.tasks),
    wait: agentLimits(root).wait,
    waitingNote: agentLimits(root).waitingNote,
    documents: () => documentsOf(feature),
    interfaces: () => readIfThere(interfacesPathOf(feature)),
    read: (path) => textOf(join(root, path)),
    smallText(path) {
      // A link may lead to a file that git ignores.
      const isLink = lstatSync(join(root, path), { throwIfNoEntry: false })?.isSymbolicLink();
      const text = isLink ? undefined : textOf(join(root, path), 8000);
      return text?.includes('\0') ? undefined : text;
    },
  };
}

export function reportFilesOf({ feature, state, isOurs }: Session): ReportFiles {
  const reports = openLanes(state).flatMap(({ id, report_path }) => {
    const path = join(feature.root, report_path);
    const text = textOf(path);
    return text === undefined ? [] : [[id, { text, at: statOf(path)!.mtime.toISOString() }]];
  });
  return {
    byLane: Object.fromEntries(reports),
    root: feature.root,
    tasksPath: fromRoot(feature, feature.tasks),
    isOurs,
  };
}

/** Repeats `attempt` whenever the run's state has changed, until it has an answer. It must have one by the deadline. */
export async function untilAnswered<Answer>(
  feature: Feature,
  attempt: () => Promise<Answer | undefined>,
  deadline = Infinity,
): Promise<Answer> {
  const stamp = () => statOf(statePathOf(feature.runs))?.mtimeMs;
  for (;;) {
    const seen = stamp();
    const answer = await attempt();
    if (answer) return answer;
    const until = Math.min(deadline, Date.now() + RECHECK_MS);
    while (Date.now() < until && stamp() === seen) await sleep(POLL_MS);
  }
}
