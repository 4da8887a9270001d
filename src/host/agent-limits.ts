import { integrationOf } from './project.ts';

/** What the project's coding agent allows a command and a subagent. docs/agents.md has the sources. */
export interface AgentLimits {
  /** Seconds for which `step` may block. */
  wait: number;
  /** How many such waits with no news a lane sits out. At least 2: before the last, it takes over what others have left. */
  patience: number;
  /** Bytes of a command's output that are shown whole. */
  output: number;
  /** The parent goes on while its subagents run. */
  runsBeside?: boolean;
  /** What an agent must know to sit out a wait. */
  waitingNote?: string;
}

const UNKNOWN: AgentLimits = { wait: 75, patience: 10, output: 19_000 };
/** The parent sleeps until every subagent has ended, so only their giving up lets it replace a dead one. */
const BLOCKS_PARENT: AgentLimits = { wait: 90, patience: 2, output: 28_000 };

const KNOWN: Record<string, AgentLimits> = {
  claude: { wait: 105, patience: 6, output: 28_000, runsBeside: true },
  // It ends the session at the fifth identical call in a row, so fewer and longer waits must outlast the checks.
  gemini: { ...BLOCKS_PARENT, wait: 150 },
  opencode: BLOCKS_PARENT,
  // Its sandbox ends what a command has started when the command ends, so a call must outlast the checks.
  codex: {
    wait: 900,
    patience: 2,
    output: 28_000,
    waitingNote:
      'A command may come back as still running. Do not start it again: poll it, with a `yield_time_ms` of 300000, until it has ended.',
  },
};

export const agentLimits = (root: string): AgentLimits => KNOWN[integrationOf(root).agent] ?? UNKNOWN;
