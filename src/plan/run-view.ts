/** Where a run stands, in the words that the terminal uses. The page shows it and decides nothing itself. */
export interface RunView {
  /**
   * ready: `next` would launch. running: subagents are writing. checking: the checks run. mending: a check failed,
   * and subagents are on it. blocked: nothing can be given to a subagent. decision: a person must choose.
   */
  state: 'ready' | 'running' | 'checking' | 'mending' | 'blocked' | 'decision' | 'done';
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
  /** What a check printed. It may hold anything, and is only ever shown as text. */
  output?: string;
}

export interface TaskStanding {
  state:
    | 'pending'
    | 'in_flight' // A subagent is writing it.
    | 'written' // Reported, and the tree bears that out. It waits for the checks.
    | 'checking'
    | 'mending'
    | 'done'
    | 'marked' // Ticked by hand.
    | 'doubted' // Ticked, but its work is lost or does not show.
    | 'stale' // Its text has changed since the plan.
    | 'failed'
    | 'skipped';
  note?: string;
  /** The agent that has it or did it, which may not be the planned one. */
  agent_id?: string;
}
