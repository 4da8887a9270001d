import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { readStored, writeText } from './files.ts';

/** The subagents that `prepare` has had launched before there is a plan. It is no part of a run's state, and may be lost. */
const schema = v.object({
  /** The ids that their lanes will have. The first agrees the interfaces. */
  ids: v.array(v.string()),
  leadBrief: v.string(),
  othersBrief: v.string(),
  /** What `start` has to say to the agent that launched them. */
  started: v.optional(v.object({ text: v.string(), isBlocked: v.boolean() })),
});
export type Standby = v.InferOutput<typeof schema>;

const pathIn = (runs: string) => join(runs, 'standby.json');

export const loadStandby = (runs: string) => readStored(schema, pathIn(runs), 'Run `prepare` again.', 50);

/** Without a team, any that is still waiting is dismissed. */
export const saveStandby = (runs: string, team: Standby | undefined) =>
  team ? writeText(pathIn(runs), JSON.stringify(team)) : rmSync(pathIn(runs), { force: true });
