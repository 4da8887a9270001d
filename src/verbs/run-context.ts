import { inHand, outstanding, type RunState } from '../run/state.ts';

/** What a new plan must know of the run so far. */
export function runContext(state: RunState, rescoped: boolean) {
  // A new scope applies at once to the tasks that no lane has in hand.
  const lanes = [...outstanding(state)].map(([lane, tasks]) => ({
    agent_id: lane.agent_id,
    tasks: rescoped ? inHand(lane) : tasks,
  }));
  const inFlight = lanes.filter(({ tasks }) => tasks.length > 0);
  return {
    firstRound: state.last_round + Number(inFlight.length === 0),
    inFlight,
    handingOver: state.round?.handovers ?? false,
  };
}
