import { groupBy } from '../collections.ts';
import {
  changesSinceChecks,
  checksStanding,
  isOpenFailure,
  isProse,
  PASSED_TOO_EARLY,
  resultsOf,
  settleChecks,
  startChecks,
} from './checks.ts';
import { hasMenders, isPlanned, type PlannedScene, type Scene, timeOf } from './scene.ts';
import { isProseTask } from './shares.ts';
import { awaitsDecision, type CheckResult, hasLeft, isAtWork, type Lane, type Mend } from './state.ts';
import { isAllWritten, poolOf } from './steps.ts';
import type { Turn } from './turn.ts';

/** The script runs the checks when no lane is writing code, and each failure goes to the lane that wrote the file. */

/** After this many rounds of mending the user decides. */
export const MAX_TRIES = 5;
/** A lane that has not come for its mend in this time is taken to be gone. */
const UNCLAIMED_MS = 45_000;
/** Characters of one check's output in one mend. */
const MOST_SHOWN = 6000;

/** For each file that the run has written, the agent that wrote it last. */
export function ownersOf({ state, graph }: Scene): Map<string, string> {
  const receipts = Object.values(state.receipts)
    .filter(({ lane, watched }) => lane !== null && watched)
    .sort((a, b) => a.finished_at.localeCompare(b.finished_at));
  const owners = new Map(receipts.flatMap(({ files, lane }) => files.map((file) => [file, lane!] as const)));
  const { walkthrough } = graph?.schedule ?? {};
  if (walkthrough && !owners.has(walkthrough.file)) owners.set(walkthrough.file, walkthrough.agent_id);
  for (const { path, lane } of state.round?.touches ?? [])
    if (!owners.has(path)) owners.set(path, state.round!.lanes.find(({ id }) => id === lane)!.agent_id);
  return owners;
}

/** A failure that names no file of the run goes to one lane. None can mend an unfinished run or an early pass. */
export function mendsFor(scene: Scene, results: CheckResult[]): Mend[] {
  const owners = ownersOf(scene);
  const since = timeOf(scene);
  const parts = results.filter(isOpenFailure).flatMap(({ key, named, output, log }) => {
    const { label, number } = resultsOf(scene).find((check) => check.key === key) ?? {};
    if (!label || !log || output.startsWith(PASSED_TOO_EARLY)) return [];
    const head = `Check ${number} (${label}) failed. All of its output is in ${log}.`;
    const files = Object.keys(named).filter((file) => owners.has(file));
    const shares = [...groupBy(files, (file) => owners.get(file)!)];
    if (shares.length <= 1) return [{ owner: shares[0]?.[0] ?? null, text: `${head}\n${output}` }];
    return shares.map(([owner, own]) => {
      const lines = own.map((file) => named[file]!.slice(0, MOST_SHOWN / own.length)).join('\n…\n');
      return { owner, text: `${head} Other subagents mend their own files. Yours: ${own.join(', ')}\n${lines}` };
    });
  });
  const someone = parts.find(({ owner }) => owner !== null)?.owner ?? null;
  return parts.map(({ owner, text }) => ({ owner: owner ?? someone, text, since, lane: null }));
}

/** A lane says that the interfaces are wrong or lack something. That goes to the lanes whose files or tasks it names, or to all. */
export function mendsForNews(scene: PlannedScene, from: Lane, news: string): Mend[] {
  const words = news.split(/[\s,;:'"`()]+/).map((word) => word.replace(/\.$/, ''));
  const isNamed = (name: string) => words.some((word) => `/${name}`.endsWith(`/${word}`));
  const namesOf = ({ planned, done }: Lane) =>
    [...planned, ...done].flatMap((id) => [id, ...(scene.graph.byId.get(id)?.file_paths ?? [])]);
  const others = scene.state.round!.lanes.filter(({ id }) => id !== from.id);
  const concerned = others.filter((lane) => namesOf(lane).some(isNamed));
  const text = `${from.agent_id} says of the interfaces: ${news}\nBring your own files into line with that, if they are not.`;
  const told = concerned.length > 0 ? concerned : others;
  return told.map(({ agent_id }) => ({ owner: agent_id, text, since: timeOf(scene), lane: null }));
}

/** A lane takes its own mend, or else that of a lane that is gone, with all others of the same owner. */
export function mendToTake({ state, now, rules }: Scene, asking: Lane): Mend | undefined {
  if (awaitsDecision(state)) return undefined;
  const isGone = ({ owner, since }: Mend) => {
    const lane = state.round!.lanes.find(({ agent_id }) => agent_id === owner);
    if (!lane || hasLeft(lane)) return true;
    return !isAtWork(lane) && (now - Date.parse(since) > UNCLAIMED_MS || asking.waits >= rules.patience - 1);
  };
  const open = state.mends.filter(({ lane }) => lane === null);
  return open.find(({ owner }) => owner === asking.agent_id) ?? open.find(isGone);
}

export const mayTryAgain = (scene: Scene) => hasMenders(scene) && scene.state.tries < MAX_TRIES;

/** Starts or settles the checks of a round in flight if it is time. Returns whether idle lanes may still be needed to mend. */
export function superviseChecks(turn: Turn): boolean {
  const { state } = turn;
  if (awaitsDecision(state)) return false;
  if (state.mends.length > 0) return true;
  if (!isPlanned(turn) || !hasMenders(turn)) return false;
  const pool = poolOf(turn).ids;
  const { lanes } = state.round!;
  const isWhole = turn.graph.schedule.settings.checkpoints
    ? lanes.every(({ rejected }) => rejected.every((id) => pool.includes(id) || state.receipts[id]))
    : isAllWritten(turn, pool);
  if (!isWhole) return false;
  if (state.checking || pool.some((id) => !isProseTask(turn, id))) return true;

  if (!turn.tree) turn.look();
  if (turn.state.losses.length > 0) return false;
  const standing = checksStanding(turn);
  // Prose that is still being written would make the checks due again at every save.
  const awaitsProse = pool.length > 0 && changesSinceChecks(turn)?.every(isProse);
  if (standing === 'due' && !awaitsProse) startChecks(turn, mayTryAgain(turn));
  else if (pool.length === 0) settleChecks(turn);
  return turn.state.checking !== null;
}
