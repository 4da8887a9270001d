import { Budget } from '../budget.ts';
import { anneal } from '../drafts/anneal.ts';
import { buildModel, type Model } from '../drafts/model.ts';
import { tieAim, tieRun } from '../drafts/ties.ts';
import { Timeline } from '../drafts/timeline.ts';
import { Glpk } from '../glpk.ts';
import { TOLERANCE } from '../numbers.ts';
import type { Finding, Problem, Progress } from '../problem.ts';
import { seededRandom } from '../random.ts';
import { byRank } from '../ranks.ts';
import { withFirstAgents } from '../workforce.ts';
import { searchLines } from './log.ts';
import { Search } from './search.ts';

const QUICK_STEPS_PER_PAIR = 400;
const MAX_QUICK_STEPS = 1_500_000;

/** The best plan with hand-overs that the budget finds, with a proven bound. */
export function solveHandovers(problem: Problem, budget: Budget, glpk: Glpk, onProgress?: Progress): Finding {
  const model = buildModel(problem);
  const search = new Search(model, budget);
  const { whole } = search;
  search.prove(budget.total, glpk, () =>
    onProgress?.({ time: new Timeline(model).play(whole.best).time, lowerBound: search.timeBound }),
  );
  const run = tieRun(model, budget);
  dropLanes(search, run.steps, budget);
  whole.offer(anneal(model, whole.best, tieAim(model), run, seededRandom(2), budget), 'annealing', true);
  const finding = findingOf(model, search);
  const last = `Time ${finding.time}, bound ${finding.lowerBound}, tie-breaks not proved, after ${Math.round(budget.spent)} steps.`;
  return { ...finding, log: [...searchLines(search), last] };
}

/** A good plan with hand-overs, from list scheduling and a short run of annealing, with the counting bound. */
export function quickHandovers(problem: Problem): Finding {
  const model = buildModel(problem);
  const search = new Search(model, new Budget(Infinity));
  search.improve(Math.min(MAX_QUICK_STEPS, QUICK_STEPS_PER_PAIR * model.size ** 2));
  return findingOf(model, search);
}

/** Annealing seldom empties a lane, so plans with fewer like agents are sought afresh while they may be as good. */
function dropLanes({ whole }: Search, steps: number, budget: Budget): void {
  const { model } = whole;
  if (!model.uniform || model.goal.traded) return;
  const end = budget.spent + steps;
  for (let lanes = new Set(whole.best.agent).size - 1; lanes > 0 && budget.spent < end && !budget.timedOut; lanes--) {
    const own = new Budget(end - budget.spent, budget.millisecondsLeft / 1000);
    const fewer = new Search(buildModel({ ...model.source, agents: model.source.agents.slice(0, lanes) }), own);
    fewer.prove(own.left, new Glpk(own), () => {}, whole.value);
    budget.count(own.spent);
    budget.timedOut ||= own.timedOut;
    if (fewer.whole.value > whole.value + TOLERANCE) return;
    whole.offer(fewer.whole.best, fewer.whole.foundBy);
  }
}

function findingOf(model: Model, { whole, timeBound }: Search): Finding {
  const timeline = new Timeline(model).play(whole.best);
  const rounds = timeline.rounds([...model.least.keys()].sort(byRank(model.source)));
  const objective = model.goal.traded && { value: whole.value, lowerBound: whole.proved ? whole.value : whole.bound };
  return {
    rounds: rounds.map((lanes) => withFirstAgents(model, lanes)),
    time: timeline.time,
    lowerBound: timeBound,
    ...(objective && { objective }),
    log: [],
  };
}
