import type { Notice, RunView } from '../plan/run-view.ts';
import { type Decision, decide, tickedDespiteFailure } from '../run/decide.ts';
import { checksOf, type PlannedScene, type Scene } from '../run/scene.ts';
import { staleTasks, standingsOf } from '../run/standing.ts';
import { type Obstacle, upcoming } from '../run/upcoming.ts';
import { count, some } from '../wording.ts';
import {
  type Choice,
  type Commands,
  checksNotice,
  doubtNotices,
  failedChecks,
  gateNotice,
  HEADLINES,
  notice,
  obstacleNotice,
  questionsOf,
  staleNotices,
} from './notices.ts';

function summary(decision: Decision, { state, live }: Scene): Pick<RunView, 'state' | 'headline'> {
  if (decision.status === 'blocked') {
    const asks = ['decision', 'doubted', 'lost'].includes(decision.reason);
    return { state: asks ? 'decision' : 'blocked', headline: HEADLINES[decision.reason] };
  }
  if (state.checking) return { state: 'checking', headline: 'The checks are running.' };
  if (decision.status === 'checks') return { state: 'ready', headline: 'The checks are due.' };
  if (decision.status === 'in_flight')
    return state.mends.length > 0 && state.tries > 0
      ? { state: 'mending', headline: `A check failed, and subagents are mending: try ${state.tries}.` }
      : { state: 'running', headline: `Round ${state.round!.number} is running.` };
  if (decision.status === 'round')
    return { state: 'ready', headline: `Round ${decision.launch.round} is ready to start.` };
  const { outside } = decision;
  const left = `The planned part is done. Left outside it: ${some(outside)}.`;
  return { state: 'done', headline: outside.length > 0 ? left : `All ${count(live.size, 'task')} ticked.` };
}

/** Tasks that are held back, or that failed and are to be retried. Work for a person is told only once it holds the run. */
function taskNotices(voice: Commands, scene: PlannedScene, holding: Obstacle[]): Notice[] {
  const { state, live } = scene;
  const obstacles = holding.length > 0 ? holding : upcoming(scene).obstacles.filter(({ why }) => why !== 'manual');
  const told = new Set([...obstacles.map(({ id }) => id), ...Object.keys(state.skipped)]);
  const retries = Object.entries(state.setbacks).flatMap(([id, { failures, reason }]) => {
    if (failures === 0 || live.get(id)?.done !== false || told.has(id)) return [];
    const text = `${id} failed: ${reason}. The next round tries it again.`;
    const choices: Choice[] = [
      ['try it again', 'next'],
      ['done by hand', 'mark', id],
      ['skip it', 'release', '--skip', id],
    ];
    return notice(voice, text, [id], ...(state.round ? [] : choices));
  });
  return [...obstacles.map((obstacle) => obstacleNotice(voice, obstacle, scene)), ...retries];
}

/** Where a planned run stands, for `status` and the page. `outdated` is why the plan no longer fits, if it does not. */
export function viewOf(voice: Commands, scene: PlannedScene, outdated: string | undefined) {
  const { state, live, graph } = scene;
  const decision = decide(scene);
  const { reason, obstacles = [] } = decision.status === 'blocked' ? decision : {};
  const isMending = state.mends.length > 0 && failedChecks(scene).length > 0;
  const overruled = new Set(state.checked?.results.flatMap((result) => result.overruled ?? []));
  const notices = [
    outdated !== undefined && notice(voice, outdated, [], ['plan what is left', 'replan']),
    ...questionsOf(voice, scene),
    reason === 'gate' && gateNotice(voice, scene),
    reason === 'checks' && checksNotice(voice, scene),
    ...taskNotices(voice, scene, obstacles),
    isMending && { ...checksNotice(voice, scene), choices: [] },
    ...[...overruled].map((why) => notice(voice, `Failed checks were overruled: ${why}`, [])),
    ...doubtNotices(voice, tickedDespiteFailure(state, live)),
    ...staleNotices(voice, staleTasks(graph, state, live)),
  ].filter((each) => each !== false);
  const held = outdated && !state.round && { state: 'blocked' as const, headline: 'The plan is out of date.' };
  return { ...(held || summary(decision, scene)), notices, tasks: standingsOf(state, live), decision };
}

/** What follows a sign or flag that usually leads to a password. */
const SECRET_VALUE =
  /(?:=|:\/\/[^\s:]*:|(?:-u|--user) ['"]?[^\s:]*:| -p|--?(?:p|pass\w*|[\w-]*(?:token|key|secret)) )['"]?([^\s'"@]{4,})/g;

/** The page gets committed and shared. A command may hold a password, and tools echo their commands, so those are taken out. */
export function withoutCommands(view: RunView, scene: Scene): RunView {
  const commands = [...checksOf(scene).map(({ run }) => [run].flat().join(' ')), scene.rules.byHand ?? ''];
  const values = commands.flatMap((command) => [...command.matchAll(SECRET_VALUE)].map((match) => match[1]!));
  const secrets = [...commands, ...values].filter(Boolean);
  const clean = (text: string) => secrets.reduce((rest, secret) => rest.replaceAll(secret, '…'), text);
  const notices = view.notices.map((each) => ({
    ...each,
    text: clean(each.text),
    output: each.output && clean(each.output),
  }));
  const tasks = Object.entries(view.tasks).map(([id, task]) => [id, { ...task, note: task.note && clean(task.note) }]);
  return { state: view.state, headline: view.headline, tasks: Object.fromEntries(tasks), notices };
}
