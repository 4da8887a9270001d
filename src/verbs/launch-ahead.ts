// Launching subagents, and their reading, take as long as agreeing the interfaces. Where the host lets its agent go on
// while subagents run, they are launched first, and one of them agrees the interfaces meanwhile.
import { randomBytes } from 'node:crypto';
import Mustache from 'mustache';
import template from '../../templates/standby-brief.md?raw';
import { agentLimits } from '../host/agent-limits.ts';
import { hasInterfaces, loadSettings } from '../host/settings-files.ts';
import { saveStandby } from '../host/standby-file.ts';
import { loadReview, sourceFiles } from '../host/task-files.ts';
import { namedBy } from '../plan/scope.ts';
import { shareOut } from '../plan/share-out.ts';
import { workloadOf } from '../plan/workload.ts';
import { markdownCode } from '../render/escape.ts';
import { hasCode } from '../review/worksheet-text.ts';
import { laneId } from '../run/state.ts';
import { flagsOf } from './approach.ts';
import { runContext } from './run-context.ts';
import type { Session } from './session.ts';

/** The ids of the lanes to launch now: as many as the list gives work to before any answer, or none. */
export async function lanesAhead(session: Session): Promise<string[]> {
  const { call, feature, list, state } = session;
  // A program that reads JSON answers the worksheet itself.
  if (!agentLimits(feature.root).runsBeside || call.values.format === 'json' || hasInterfaces(feature)) return [];
  const flags = flagsOf(session);
  const { settings } = loadSettings(feature, { ...flags, ordering: 'interfaces' });
  // In a portfolio, only the plan says which models to launch.
  if (settings.agents.length > 0) return [];
  const named = flags.only === undefined ? undefined : namedBy(flags.only, list);
  const workload = workloadOf({ list, settings, named, review: loadReview(feature, list), ...runContext(state, true) });
  const [lanes = []] = (await shareOut(workload, false)).layout.rounds;
  const salt = randomBytes(2).toString('hex');
  return lanes.length > 1 ? lanes.map((_, at) => laneId(state.serial + 1, at, salt)) : [];
}

/** Stores what those subagents are told first, and returns the steps of the agent that launches them. */
export function launchAhead({ call, feature, voice }: Session, ids: string[], worksheet: string, chore: string) {
  const briefOf = (view: object) =>
    Mustache.render(template, { root: markdownCode(voice.root), ...view }, {}, { escape: String });
  const toRead = { documents: voice.documents().map(markdownCode), hasCode: hasCode(sourceFiles(feature.root)) };
  saveStandby(feature.runs, { ids, leadBrief: briefOf({ worksheet, chore }), othersBrief: briefOf(toRead) });
  const [lead, ...others] = ids.map((id) => `\n       ${call.commandFrom(feature.root, 'brief', id)}`);
  return [
    `Read nothing. Launch this subagent now, in a message of its own. It agrees the interfaces and has the plan made:${lead}`,
    `In your next message launch these, which read the documents meanwhile:${others.join('')}`,
    `As the last call of that message, wait for the plan: ${call.command('standby')}`,
  ];
}
