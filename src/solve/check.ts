import type { Lane, Problem, Solution } from './problem.ts';

interface Place {
  round: number;
  agent: number;
  step: number;
}

/**
 * Every way in which a solution breaks the model; empty for a sound one. Tasks and agents are named by their index.
 * Shares no code with the search, so that one mistake cannot pass in both.
 */
export function planFaults(problem: Problem, solution: Solution): string[] {
  const faults: string[] = [];
  const places = new Map<number, Place>();
  let time = 0;
  solution.rounds.forEach((lanes, round) => {
    const report = (fault: string) => faults.push(`round ${round + 1}: ${fault}`);
    if (lanes.length === 0) report('there is no lane');
    const busy = new Set<number>();
    let longest = 0;
    for (const lane of lanes) {
      if (busy.has(lane.agent)) report(`agent ${lane.agent} has two lanes`);
      busy.add(lane.agent);
      lane.tasks.forEach((task, step) => {
        if (places.has(task)) report(`task ${task} is planned twice`);
        places.set(task, { round, agent: lane.agent, step });
      });
      longest = Math.max(longest, checkLane(problem, lane, report));
    }
    time += longest + problem.roundOverhead;
  });

  problem.predecessors.forEach((predecessors, task) => {
    const place = places.get(task);
    if (!place) {
      faults.push(`task ${task} is in no round`);
      return;
    }
    for (const predecessor of predecessors) {
      const earlier = places.get(predecessor);
      if (earlier && !runsBefore(earlier, place)) faults.push(`task ${task} does not wait for task ${predecessor}`);
    }
  });

  if (time !== solution.time) faults.push(`the rounds take ${time}, not ${solution.time}`);
  if (!(solution.lowerBound <= time)) faults.push(`the lower bound ${solution.lowerBound} is above the time ${time}`);
  const { objective } = solution;
  if (objective && !(objective.lowerBound <= objective.value)) {
    faults.push(`the objective's bound ${objective.lowerBound} is above its value ${objective.value}`);
  }
  return faults;
}

function runsBefore(first: Place, second: Place): boolean {
  if (first.round !== second.round) return first.round < second.round;
  return first.agent === second.agent && first.step < second.step;
}

/** Reports what is wrong with one lane and returns its length. */
function checkLane(problem: Problem, lane: Lane, report: (fault: string) => void): number {
  const agent = problem.agents[lane.agent];
  if (!agent) {
    report(`there is no agent ${lane.agent}`);
    return 0;
  }
  if (lane.tasks.length === 0) report(`agent ${lane.agent} has an empty lane`);
  let length = 0;
  let tokens = 0;
  for (const task of lane.tasks) {
    const duration = agent.durations[task];
    if (duration === undefined) report(`there is no task ${task}`);
    if (duration === null) report(`agent ${lane.agent} cannot take task ${task}`);
    length += duration ?? 0;
    tokens += problem.tokens[task] ?? 0;
  }
  if (lane.tasks.length > agent.maxTasks) report(`agent ${lane.agent} has more than ${agent.maxTasks} tasks`);
  if (tokens > agent.maxTokens) report(`agent ${lane.agent} has more than ${agent.maxTokens} tokens`);
  return length;
}
