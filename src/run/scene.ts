import type { Check } from '../settings/schema.ts';
import type { Graph } from './graph.ts';
import type { Live, Receipt, RunState } from './state.ts';
import type { Tree } from './tree.ts';

/** What the settings and the host mean for the loop. */
export interface Rules {
  /** The checks of the settings and the review that the script can run. */
  checks: Check[];
  /** A `test_command` that only a shell can run, so that the agent must run it and vouch for the result. */
  byHand: string | undefined;
  commitsEachRound: boolean;
  /** A lane gives up after this many waits in a row with no news from any other. */
  patience: number;
}

/** All that the rules of the loop go by. There is no tree outside git, or before the first look at it. */
export interface Scene {
  readonly state: RunState;
  readonly live: Live;
  readonly tree: Tree | undefined;
  readonly graph: Graph | undefined;
  readonly rules: Rules;
  /** The time, in milliseconds. */
  readonly now: number;
}

export type PlannedScene = Scene & { readonly graph: Graph };

export const isPlanned = <Some extends Scene>(scene: Some): scene is Some & PlannedScene => scene.graph !== undefined;

/** The tree's present moment. Outside git, only the order of reports tells the time. */
export const momentOf = ({ state, tree }: Scene) => tree?.moment ?? state.round?.touches.length ?? 0;

export const timeOf = ({ now }: Scene) => new Date(now).toISOString();

/** The receipt of a task that no lane did. */
export const bareReceipt = (scene: Scene, id: string): Receipt => ({
  ...{ hash: scene.live.get(id)!.textHash, by: 'collect', lane: null, files: [], blobs: {}, watched: true },
  ...{ started_at: null, finished_at: timeOf(scene), checked: true, notes: '', remarks: [] },
});

export const checksOf = ({ rules, state }: Scene): Check[] => [
  ...rules.checks,
  ...state.named_checks.filter((run) => !rules.checks.some((check) => check.run === run)).map((run) => ({ run })),
];

export const hasInterfaces = ({ graph }: Scene) => graph?.schedule.settings.ordering === 'interfaces';

/** A plan with one launch and no model of its own is done by the user's agent, which saves that launch. */
export function isSolo({ graph }: Scene): boolean {
  const { format = 1, stats, agents = [] } = graph?.schedule ?? {};
  return format > 1 && stats?.launches === 1 && !agents.some(({ launches, model }) => launches > 0 && model);
}

/** Whether the plan has lanes stay while the script runs the checks, so that they can mend what fails. */
export const keepsLanes = (scene: Scene) =>
  hasInterfaces(scene) || (isSolo(scene) && 'agent-defaults' in scene.graph!.schedule.settings.flags);

export const hasMenders = (scene: Scene) => keepsLanes(scene) && checksOf(scene).length > 0;

/** Parts that were written side by side have never met, so their boxes are ticked only once the checks pass. */
export const awaitsChecks = (scene: Scene) => hasInterfaces(scene) && checksOf(scene).length > 0;

/** A task that asks for no more than passing checks goes to no lane. */
export const isLeftToChecks = (scene: Scene, id: string) =>
  scene.graph?.byId.get(id)?.met_by_checks === true && awaitsChecks(scene);
