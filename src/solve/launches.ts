import type { Budget } from './budget.ts';
import { fill } from './filler.ts';
import type { Model } from './model.ts';
import { isBetter, sum } from './numbers.ts';
import { better, lengthOf, type Plan, planOf, type Stage, type Usage, unused, usageAfter } from './stages.ts';

/**
 * Ways to live within the caps of a round with hand-overs. `spread`: the agent with the most room takes a lane, and not
 * one that is launched anyway. `early`: a round opens as soon as a stage would be cut, and not once nothing fits.
 */
type Habit = { spread?: boolean; early?: boolean };
const HABITS: Habit[] = [{}, { spread: true }, { spread: true, early: true }];

/** Makes a plan of stages that may ignore the caps, with as few launches as it finds. */
export function launched(model: Model, stages: Stage[], budget: Budget): Plan {
  const narrow = stages.map((stage) => narrowed(model, stage, budget));
  const habits = model.capped && model.handovers ? HABITS : HABITS.slice(0, 1);
  return [narrow, stages]
    .flatMap((some) => habits.map((habit) => planOf(model, withinCaps(model, some, habit))))
    .reduce(better);
}

/** The same tasks in as few lanes as keep the stage as short, and evenly shared. */
function narrowed(model: Model, stage: Stage, budget: Budget): Stage {
  const lengths = stage.lanes.map((tasks, agent) => lengthOf(model, tasks, agent));
  const busy = [...lengths.keys()].filter((agent) => stage.lanes[agent]!.length > 0);
  if (busy.length === 1) return stage;
  const tasks = stage.lanes.flat().sort((a, b) => model.chains[b]! - model.chains[a]! || model.byRank(a, b));
  const length = Math.max(...lengths);
  busy.sort((a, b) => lengths[b]! - lengths[a]!);
  for (let size = Math.ceil(sum(lengths) / length); size <= busy.length; size++) {
    const { lanes, taken } = fill(model, budget, tasks, length, { team: busy.slice(0, size) });
    if (taken.length === tasks.length) return { ...stage, lanes };
  }
  return stage;
}

/** Gives each lane to an agent with room for it. What does not fit becomes another stage. */
function withinCaps(model: Model, stages: Stage[], { spread, early }: Habit): Stage[] {
  const doneBy: number[] = [];
  const result: Stage[] = [];
  let usage = unused(model);
  for (const stage of stages) {
    let wanted = stage.lanes.map((tasks) => tasks.toSorted(model.byRank));
    while (wanted.some((tasks) => tasks.length > 0)) {
      let share = shareOut(model, wanted, usage, doneBy, spread);
      const isStuck = early ? share.over.flat().length > 0 : share.lanes.flat().length === 0;
      const opensRound = !model.handovers || result.length === 0 || isStuck;
      if (opensRound) share = shareOut(model, wanted, unused(model), doneBy, spread);
      for (const [agent, tasks] of share.lanes.entries()) for (const task of tasks) doneBy[task] = agent;
      result.push({ lanes: share.lanes, opensRound });
      usage = usageAfter(model, usage, result.at(-1)!);
      wanted = share.over;
    }
  }
  return result;
}

/** Lets like agents swap their lanes. `over` is what is left of each lane. */
function shareOut(model: Model, wanted: number[][], usage: Usage[], doneBy: number[], spread = false) {
  const { agents, weights } = model;
  const lanes = agents.map((): number[] => []);
  const over = agents.map((): number[] => []);
  const free = new Set(agents.keys());
  const owners = [...free].filter((agent) => wanted[agent]!.length > 0);
  owners.sort((a, b) => wanted[a]![0]! - wanted[b]![0]!);
  // Once the agents differ in the room that they have left, the fullest lane chooses first.
  if (usage.some(({ tasks }) => tasks > 0)) owners.sort((a, b) => wanted[b]!.length - wanted[a]!.length);
  for (const owner of owners) {
    const tasks = wanted[owner]!;
    const { maxTasks, maxTokens } = agents[owner]!;
    const sources = model.predecessors[tasks[0]!]!.map((need) => doneBy[need]);
    // Where loads count, a swap would change the value.
    const able = [...free].filter((agent) =>
      weights.heaviest > 0 ? agent === owner : agents[agent] === agents[owner],
    );
    const offers = able.map((agent) => {
      let { tasks: count, tokens } = usage[agent]!;
      const misfit = tasks.findIndex((task) => {
        tokens += model.tokens[task]!;
        return ++count > maxTasks || tokens > maxTokens;
      });
      const fitting = misfit < 0 ? tasks.length : misfit;
      // An agent that is launched anyway comes first, and then one that goes on with its own work.
      const isNew = usage[agent]!.tasks === 0;
      return {
        agent,
        fitting,
        score: [-fitting, spread ? usage[agent]!.tasks : Number(isNew), Number(isNew || !sources.includes(agent))],
      };
    });
    const { agent, fitting } = offers.reduce((best, offer) => (isBetter(offer.score, best.score) ? offer : best));
    free.delete(agent);
    lanes[agent] = tasks.slice(0, fitting);
    over[owner] = tasks.slice(fitting);
  }
  return { lanes, over };
}
