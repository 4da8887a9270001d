import type { Lane, Problem, Solution, Step } from './problem.ts';

type Report = (fault: string) => void;

interface Place {
  round: number;
  agent: number;
  position: number;
  /** The times of the task's step, in a plan with hand-overs. */
  start: number;
  end: number;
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
      const length = checkLane(problem, lane, report);
      const steps = problem.handovers
        ? checkSteps(problem, lane, report)
        : [{ tasks: lane.tasks, start: 0, end: length }];
      let position = 0;
      for (const { tasks, start, end } of steps) {
        for (const task of tasks) {
          if (places.has(task)) report(`task ${task} is planned twice`);
          places.set(task, { round, agent: lane.agent, position: position++, start, end });
        }
        longest = Math.max(longest, end);
      }
    }
    time += longest + problem.roundOverhead;
  });
  checkEdges(problem, places, (fault) => faults.push(fault));

  if (time !== solution.time) faults.push(`the rounds take ${time}, not ${solution.time}`);
  if (!(solution.lowerBound <= time)) faults.push(`the lower bound ${solution.lowerBound} is above the time ${time}`);
  const { objective } = solution;
  if (objective && !(objective.lowerBound <= objective.value)) {
    faults.push(`the objective's bound ${objective.lowerBound} is above its value ${objective.value}`);
  }
  return faults;
}

function checkEdges(problem: Problem, places: Map<number, Place>, report: Report): void {
  const runsBefore = (first: Place, second: Place) => {
    if (first.round !== second.round) return first.round < second.round;
    if (first.agent === second.agent) return first.position < second.position;
    return problem.handovers !== undefined && first.end <= second.start;
  };
  // Many tasks may share one long list. Whoever waits for its last task in each lane waits for all of it.
  const lastOnes = new Map<readonly number[], number[]>();
  problem.predecessors.forEach((predecessors, task) => {
    const place = places.get(task);
    if (!place) {
      report(`task ${task} is in no round`);
      return;
    }
    if (!lastOnes.has(predecessors)) lastOnes.set(predecessors, lastInEachLane(predecessors, places));
    for (const other of lastOnes.get(predecessors)!) {
      if (!runsBefore(places.get(other)!, place)) report(`task ${task} does not wait for task ${other}`);
    }
  });
}

function lastInEachLane(tasks: readonly number[], places: Map<number, Place>): number[] {
  const last = new Map<number, number>();
  for (const task of tasks) {
    const place = places.get(task);
    if (!place) continue;
    const rival = places.get(last.get(place.agent) ?? -1);
    if (!rival || (place.round - rival.round || place.position - rival.position) > 0) last.set(place.agent, task);
  }
  return [...last.values()];
}

/** Reports what is wrong with one lane's steps and returns them. */
function checkSteps(problem: Problem, { agent, tasks, steps = [] }: Lane, report: Report): Step[] {
  if (steps.flatMap((step) => step.tasks).join() !== tasks.join()) report(`agent ${agent}'s steps are not its tasks`);
  const durations = problem.agents[agent]?.durations ?? [];
  let free = 0;
  steps.forEach((step, index) => {
    const name = `step ${index + 1} of agent ${agent}`;
    const length = step.tasks.reduce((total, task) => total + (durations[task] ?? 0), problem.handovers!.cost);
    if (step.tasks.length === 0) report(`${name} is empty`);
    if (!(step.start >= free)) report(`${name} starts at ${step.start}, before ${free}`);
    if (step.end !== step.start + length) report(`${name} takes ${length}, not ${step.end - step.start}`);
    free = step.end;
  });
  return steps;
}

/** Reports what is wrong with one lane and returns its length. */
function checkLane(problem: Problem, lane: Lane, report: Report): number {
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
