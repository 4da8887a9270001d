import { readFileSync } from 'node:fs';
import { isAbsolute, join, posix, relative, resolve } from 'node:path';
import { agentLimits } from '../host/agent-limits.ts';
import { isFolder, isLink, namesIn, readIfThere, slashed, statOf } from '../host/files.ts';
import type { Planned } from '../host/plan-files.ts';
import { agentCommand, type Feature } from '../host/project.ts';
import { interfacesPathOf } from '../host/settings-files.ts';
import type { RunFiles } from '../run/turn.ts';
import type { Voice } from '../words/voice.ts';
import type { Call } from './verb.ts';

/** The files through which lanes and the loop speak: documents, briefs and reports. */

const DOCUMENTS = ['spec.md', 'plan.md', 'data-model.md', 'contracts', 'research.md', 'quickstart.md'];
const MOST_IN_FOLDER = 12;
const PLAN_OUTPUT = /(?:^|\/)schedule(?:\.(?:md|json|html|deps\.yml)|-(?:gantt|dag)[\d-]*\.\w+)$/;

export const fromRoot = ({ root }: Feature, path: string) => slashed(relative(root, path));

/** The examples in Spec Kit's unfilled template would pass for rules. */
const isBlankConstitution = (path: string) =>
  path.endsWith('constitution.md') && readIfThere(path)!.includes('[PRINCIPLE_1_NAME]');

export function documentsOf(feature: Feature): string[] {
  const filesIn = (path: string) =>
    isFolder(path) && namesIn(path).length < MOST_IN_FOLDER ? namesIn(path).map((name) => join(path, name)) : [path];
  return [...DOCUMENTS.map((name) => join(feature.folder, name)), join(feature.root, '.specify/memory/constitution.md')]
    .filter((path) => statOf(path) && !isBlankConstitution(path))
    .flatMap(filesIn)
    .map((path) => fromRoot(feature, path));
}

function textOf(path: string, largest = Infinity): string | undefined {
  const stats = statOf(path);
  return stats?.isFile() && stats.size <= largest ? readFileSync(path, 'utf8') : undefined;
}

export function voiceOf(call: Call, planned: Planned): Voice {
  const { feature, planPath } = planned;
  const { root } = feature;
  const script = relative(root, resolve(process.argv[1]!));
  const isOutside = script.startsWith('..') || isAbsolute(script);
  return {
    command: call.command,
    // An installed script is spelt as the prompts spell it, so that one permission rule covers both.
    laneCommand: (verb, lane) =>
      isOutside ? call.commandFrom(undefined, verb, slashed(planPath), lane) : call.commandFrom(root, verb, lane),
    agentCommand: (name) => agentCommand(root, name),
    ...runFilesOf(planned),
    ...agentLimits(root),
    documents: () => documentsOf(feature),
    interfaces: () => readIfThere(interfacesPathOf(feature)),
    smallText(path) {
      // A link may lead to a file that git ignores.
      const text = isLink(join(root, path)) ? undefined : textOf(join(root, path), 8000);
      return text?.includes('\0') ? undefined : text;
    },
  };
}

export function runFilesOf({ feature, planPath }: Planned): RunFiles {
  const tasks = fromRoot(feature, feature.tasks);
  return {
    root: slashed(feature.root),
    tasks,
    plan: fromRoot(feature, planPath),
    runs: fromRoot(feature, feature.runs),
    isOurs: (path) =>
      path === tasks ||
      /^\.specify\/(?:schedule|workflows)\/runs\//.test(path) ||
      (PLAN_OUTPUT.test(path) && posix.dirname(path) === posix.dirname(tasks)),
    read(file) {
      const path = join(feature.root, file);
      const text = textOf(path);
      return text === undefined ? undefined : { text, at: statOf(path)!.mtime.toISOString() };
    },
  };
}
