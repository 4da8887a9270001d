/** Where a run stands, in the words that the terminal uses. The page shows it and decides nothing itself. */
export interface RunView {
  /** ready: `next` would launch. blocked: nothing can be given to a subagent. decision: a person must choose. */
  state: 'ready' | 'running' | 'blocked' | 'decision' | 'done';
  /** One sentence, such as "Round 2 is running." */
  headline: string;
  notices: Notice[];
  /** A task without an entry is done or pending as the plan says. */
  tasks: Record<string, TaskStanding>;
}

/** Something that a person should know or decide. */
export interface Notice {
  text: string;
  tasks: string[];
  choices: { label: string; command: string }[];
}

export interface TaskStanding {
  /** marked: ticked by hand. doubted: ticked, but its work is lost or does not show. */
  state: 'done' | 'marked' | 'doubted' | 'stale' | 'in_flight' | 'failed' | 'skipped' | 'pending';
  note?: string;
  /** The agent that has it or did it, which may not be the planned one. */
  agent_id?: string;
}
