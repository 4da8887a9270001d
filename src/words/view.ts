import type { RunView } from '../plan/run-view.ts';
import { type Decision, decide } from '../run/decide.ts';
import { checksOf, type PlannedScene, type Scene } from '../run/scene.ts';
import { standingsOf } from '../run/standing.ts';
import { count, some } from '../wording.ts';
import { type Commands, HEADLINES, noticesOf } from './notices.ts';

function summary(decision: Decision, { state, live }: Scene): Pick<RunView, 'state' | 'headline'> {
  if (decision.status === 'blocked') {
    const asks = ['decision', 'doubted', 'lost'].includes(decision.reason);
    return { state: asks ? 'decision' : 'blocked', headline: HEADLINES[decision.reason] };
  }
  if (state.round && state.mends.length > 0 && state.tries > 0)
    return { state: 'mending', headline: `A check failed, and subagents are mending: try ${state.tries}.` };
  if (state.checking) return { state: 'checking', headline: 'The checks are running.' };
  if (decision.status === 'checks') return { state: 'ready', headline: 'The checks are due.' };
  if (decision.status === 'in_flight')
    return { state: 'running', headline: `Round ${state.round!.number} is running.` };
  if (decision.status === 'round')
    return { state: 'ready', headline: `Round ${decision.launch.round} is ready to start.` };
  const { outside } = decision;
  const left = `The planned part is done. Left outside it: ${some(outside)}.`;
  return { state: 'done', headline: outside.length > 0 ? left : `All ${count(live.size, 'task')} ticked.` };
}

/** Where a planned run stands, for `status` and the page. `outdated` is why the plan no longer fits, if it does not. */
export function viewOf(voice: Commands, scene: PlannedScene, outdated: string | undefined) {
  const { state, live } = scene;
  const decision = decide(scene);
  const notices = noticesOf(voice, scene, decision, outdated);
  const held = outdated && !state.round && { state: 'blocked' as const, headline: 'The plan is out of date.' };
  return { ...(held || summary(decision, scene)), notices, tasks: standingsOf(state, live), decision };
}

/** What follows a sign or flag that usually leads to a password. */
const SECRET_VALUE =
  /(?:=|:\/\/[^\s:]*:|(?:-u|--user) ['"]?[^\s:]*:| -p|--?(?:p|pass\w*|[\w-]*(?:token|key|secret)) )['"]?([^\s'"@]{4,})/g;

/** The page gets committed and shared. A command may hold a password, and tools echo their commands, so those are taken out. */
export function withoutCommands({ state, headline, tasks, notices }: RunView, scene: Scene): RunView {
  const commands = [...checksOf(scene).map(({ run }) => [run].flat().join(' ')), scene.rules.byHand ?? ''];
  const values = commands.flatMap((command) => [...command.matchAll(SECRET_VALUE)].map((match) => match[1]!));
  const secrets = [...commands, ...values].filter(Boolean);
  const clean = (text: string) => secrets.reduce((rest, secret) => rest.replaceAll(secret, '…'), text);
  const shown = JSON.stringify({ state, headline, tasks, notices });
  return JSON.parse(shown, (key, value) => (['text', 'output', 'note'].includes(key) ? clean(value) : value));
}
