/** A round in flight, in numbers. Tasks are numbered so that each comes after all that it needs. */
export interface Board {
  /** The tasks that are in a lane's hand or can still be done in this round. Finished ones are left out. */
  tasks: BoardTask[];
  lanes: BoardLane[];
  /** The plan chose agents by price, so a lane takes another's work only if the round would stand still otherwise. */
  keepPlan?: boolean;
}

export interface BoardTask {
  /** Its unfinished predecessors. Tasks may share one array. */
  needs: readonly number[];
  effort: number;
  tokens: number;
  files: readonly string[];
  /** It cannot be given out just now, because a lane at work holds one of its files. */
  held?: boolean;
}

export interface BoardLane {
  /** unstarted: it has not asked yet, and may never. idle: it has asked and has nothing. gone: it asks no more. */
  state: 'unstarted' | 'idle' | 'working' | 'gone';
  /** It has no work, but is sure to ask in a moment. Another may then wait for a ready task that only this one can take. */
  listening?: boolean;
  /** What the plan gives it, in order, less what is finished. It may include tasks that are in some lane's hand. */
  planned: readonly number[];
  hand: readonly number[];
  /** The files of the tasks that it has done. */
  known: readonly string[];
  /** What its caps leave, the hand already taken off. Infinity for no cap. */
  room: { tasks: number; tokens: number };
  /** Its agent's speed factor; 1 if absent. A task's effort is on the agent that the plan gives it to. */
  speed?: number;
  /** Whether its agent has the skill for a task. */
  canTake(task: number): boolean;
}

export type Answer = { status: 'work'; tasks: number[] } | { status: 'wait' | 'stop' };
