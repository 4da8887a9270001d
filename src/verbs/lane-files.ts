import { readdirSync, readFileSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { readIfThere, slashed, statOf } from '../host/files.ts';
import type { Surroundings } from '../run/brief.ts';
import type { Reported } from '../run/judge.ts';
import { readReport } from '../run/report.ts';
import { type Claim, inHand, openLanes, outstanding } from '../run/state.ts';
import { touchedPaths } from '../run/touched-paths.ts';
import { fromRoot, type Session } from './session.ts';
import type { Call } from './verb.ts';

/** The files through which lanes and the loop speak: documents, briefs and reports. */

const DOCUMENTS = ['spec.md', 'plan.md', 'data-model.md', 'contracts', 'research.md', 'quickstart.md'];

/** The examples in Spec Kit's unfilled template would pass for rules. */
const isBlankConstitution = (path: string) =>
  path.endsWith('constitution.md') && readIfThere(path)!.includes('[PRINCIPLE_1_NAME]');

/** A lane's command. A script that is installed in the project finds it from anywhere; any other is told where the plan is. */
export function laneCommand(call: Call, { feature, planned }: Session, verb: 'brief' | 'step', lane: Claim): string {
  const script = relative(feature.root, resolve(process.argv[1]!));
  const outside = script.startsWith('..') || isAbsolute(script);
  return call.commandFrom(undefined, verb, ...(outside ? [slashed(planned.planPath)] : []), lane.id);
}

export function surroundingsOf(call: Call, session: Session, lane: Claim): Surroundings {
  const { feature } = session;
  const filesIn = (path: string) =>
    statOf(path)?.isDirectory()
      ? readdirSync(path)
          .sort()
          .slice(0, 12)
          .map((name) => join(path, name))
      : [path];
  const documents = [
    ...DOCUMENTS.map((name) => join(feature.folder, name)),
    join(feature.root, '.specify/memory/constitution.md'),
  ]
    .filter((path) => statOf(path) && !isBlankConstitution(path))
    .flatMap((path) => (filesIn(path).length < 12 ? filesIn(path) : [path]))
    .map((path) => fromRoot(feature, path));
  const step = laneCommand(call, session, 'step', lane);
  return { root: slashed(feature.root), tasksPath: fromRoot(feature, feature.tasks), documents, step };
}

/** Reads the open lanes' reports and then looks at the tree, so that it holds all the work that they speak of. */
export function lookAtReports(session: Session): { reported: Reported[]; listEdited: boolean } {
  const { feature, state, live } = session;
  const written = [...outstanding(state)].flatMap(([lane, ids]) => {
    const path = join(feature.root, lane.report_path);
    const stats = statOf(path);
    if (!stats?.isFile() || ids.length === 0 || lane.disputed?.via === 'step') return [];
    const own = lane.status === 'unstarted' ? ids : inHand(lane);
    const read = readReport(
      readFileSync(path, 'utf8'),
      new Map(own.map((id) => [id, live.get(id)?.description ?? ''])),
    );
    return read && own.length > 0 ? [{ lane, ...read, at: stats.mtime.toISOString() }] : [];
  });
  const stepped = openLanes(state).flatMap((lane) =>
    lane.disputed?.via === 'step' ? [{ lane, report: lane.disputed }] : [],
  );
  const reporting = [...written, ...stepped].map(({ lane }) => lane.id);
  session.look(
    written.flatMap(({ touched }) => touchedPaths(touched, feature.root, [])),
    { reporting },
  );

  const changed = session.tree?.changedSince(state.round!.base!) ?? [];
  const paths = written.map(({ touched }) => touchedPaths(touched, feature.root, changed));
  const filed = written.map(({ lane, said, at }, n): Reported => {
    return { lane, report: { ...said, via: 'file', at, touched: paths[n]!.filter((path) => !session.isOurs(path)) } };
  });
  return { reported: [...filed, ...stepped], listEdited: paths.flat().includes(fromRoot(feature, feature.tasks)) };
}

/** A source file that is short enough to show. Hidden files may hold secrets. */
export function smallText({ feature }: Session, path: string): string | undefined {
  const stats = statOf(join(feature.root, path));
  if (!stats?.isFile() || stats.size > 8000 || /(?:^|\/)\./.test(path)) return undefined;
  const text = readFileSync(join(feature.root, path), 'utf8');
  return text.includes('\0') ? undefined : text;
}

/** Whether the orchestrator does the round's work itself. A launch buys nothing where nobody works beside it or after it. */
export const isSolo = ({ state: { round }, graph }: Session) =>
  round!.handovers && graph?.schedule.stats.launches === 1 && !round!.lanes[0]!.model;
