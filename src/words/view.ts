import type { Notice, RunView } from '../plan/run-view.ts';
import { isOpenFailure } from '../run/checks.ts';
import { type Decision, decide, doubtQuestions, type Question, tickedDespiteFailure } from '../run/decide.ts';
import { checksOf, type PlannedScene, type Scene } from '../run/scene.ts';
import { staleTasks, standingsOf } from '../run/standing.ts';
import { upcoming } from '../run/upcoming.ts';
import { count, some } from '../wording.ts';
import { HEADLINES, noticesOf, staleNotices } from './notices.ts';
import type { Voice } from './voice.ts';

type Commands = Pick<Voice, 'command'>;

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

/** What holds nothing up yet, but will: failures that are to be retried, skips, and checks that are being mended. */
function warnings(voice: Commands, scene: PlannedScene, asked: Question[]): Notice[] {
  const { state, live } = scene;
  const isAsked = (id: string) => asked.some((question) => question.kind === 'obstacle' && question.obstacle.id === id);
  const obstacles = upcoming(scene).obstacles.filter(({ id, why }) => why !== 'manual' && !isAsked(id));
  const failed = Object.entries(state.setbacks).filter(
    ([id, { failures }]) =>
      failures > 0 &&
      live.get(id)?.done === false &&
      !state.skipped[id] &&
      !isAsked(id) &&
      !obstacles.some((each) => each.id === id),
  );
  const retries = failed.map(([id, { reason }]): Notice => {
    const choices = [
      { label: 'try it again', command: voice.command('next') },
      { label: 'done by hand', command: voice.command('mark', id) },
      { label: 'skip it', command: voice.command('release', '--skip', id) },
    ];
    return {
      text: `${id} failed: ${reason}. The next round tries it again.`,
      tasks: [id],
      choices: state.round ? [] : choices,
    };
  });
  const results = state.checked?.results ?? [];
  const isMending = state.mends.length > 0 && results.some(isOpenFailure);
  const mending = isMending
    ? noticesOf(voice, [{ kind: 'checks', results }], scene).map((notice) => ({ ...notice, choices: [] }))
    : [];
  const overruled = [...new Set(results.flatMap(({ overruled: reason }) => reason ?? []))];
  return [
    ...noticesOf(
      voice,
      obstacles.map((obstacle) => ({ kind: 'obstacle', obstacle })),
      scene,
    ),
    ...retries,
    ...mending,
    ...overruled.map((reason) => ({ text: `Failed checks were overruled: ${reason}`, tasks: [], choices: [] })),
  ];
}

/** Where a planned run stands, for `status` and the page. `outdated` is why the plan no longer fits, if it does not. */
export function viewOf(
  voice: Commands,
  scene: PlannedScene,
  outdated: string | undefined,
): RunView & { decision: Decision } {
  const { state, live, graph } = scene;
  const decision = decide(scene);
  const questions = decision.status === 'blocked' ? decision.questions : [];
  const replan = outdated
    ? [{ text: outdated, tasks: [], choices: [{ label: 'plan what is left', command: voice.command('replan') }] }]
    : [];
  const notices = [
    ...replan,
    ...noticesOf(voice, state.round ? [...questions, ...doubtQuestions(state, live)] : questions, scene),
    ...warnings(voice, scene, questions),
    ...noticesOf(voice, tickedDespiteFailure(state, live), scene),
    ...staleNotices(voice, staleTasks(graph, state, live)),
  ];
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
  const notices = view.notices.map((notice) => ({
    ...notice,
    text: clean(notice.text),
    output: notice.output && clean(notice.output),
  }));
  const tasks = Object.entries(view.tasks).map(([id, task]) => [id, { ...task, note: task.note && clean(task.note) }]);
  return { state: view.state, headline: view.headline, tasks: Object.fromEntries(tasks), notices };
}
