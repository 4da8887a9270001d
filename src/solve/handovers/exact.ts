import type { Budget } from '../budget.ts';
import { type Draft, emptyDraft, ROUND, STEP } from '../drafts/draft.ts';
import type { Model } from '../drafts/model.ts';
import { TOLERANCE } from '../numbers.ts';
import { lowest, type Moment, Outlook } from './outlook.ts';
import type { Reach } from './reach.ts';

/** Sets of tasks are the bits of one integer. */
export const MAX_EXACT_SIZE = 31;
const MAX_STATES = 200_000;

/**
 * Branch and bound in the order of time. At each moment every free lane begins a step or waits; one that has waited
 * begins only a step that it could not have begun sooner. What one call learns, later calls keep.
 */
export class ExactSearch {
  private readonly outlook: Outlook;
  /** For each moment, the most that was allowed from it on and proved too little. */
  private readonly refuted = new Map<string, number>();
  private limit = 0;
  /** The plan that was found, last step first. A step of no tasks ends a round. */
  private found: [agent: number, tasks: number][] = [];

  constructor(
    private readonly model: Model,
    tails: Reach,
    private readonly budget: Budget,
  ) {
    this.outlook = new Outlook(model, tails);
  }

  /** A plan whose value is at most `limit`; undefined proves that there is none. */
  within(limit: number): Draft | undefined {
    const { size, workers, overhead } = this.model;
    [this.limit, this.found] = [limit + TOLERANCE, []];
    const lanes = workers.map(() => ({ free: overhead, step: 0, tasks: 0, tokens: 0, load: 0 }));
    if (!this.visit({ now: overhead, left: 2 ** size - 1, justEnded: 0, lanes, cost: 0 })) return undefined;
    const draft = emptyDraft(size);
    let placed = 0;
    for (const [agent, tasks] of this.found.reverse()) {
      for (let bits = tasks; bits !== 0; bits &= bits - 1) {
        draft.order[placed++] = lowest(bits);
        draft.agent[lowest(bits)] = agent;
      }
      draft.ends[draft.order[placed - 1]!] = tasks === 0 ? ROUND : STEP;
    }
    return draft;
  }

  private visit(moment: Moment): boolean {
    const { goal } = this.model;
    const key = this.keyOf(moment);
    const allowed = this.limit - goal.time * moment.now - goal.cost * moment.cost;
    this.budget.spend(40);
    if (allowed <= (this.refuted.get(key) ?? -Infinity)) return false;
    if (this.choose(moment, 0, 0)) return true;
    if (this.refuted.size >= MAX_STATES) this.refuted.clear();
    this.refuted.set(key, allowed);
    return false;
  }

  private keyOf({ now, left, justEnded, lanes }: Moment): string {
    const { capped, goal, workers } = this.model;
    const parts = lanes.map(({ free, step, tasks, tokens, load }, agent) => {
      const busy = free > now ? `${free - now} ${step}` : free < now ? 'waits' : '';
      return `${workers[agent]!.kind} ${busy}${capped ? `/${tasks} ${tokens}` : ''}${goal.heaviest ? `/${load}` : ''}`;
    });
    return `${left},${lanes.some(({ free }) => free < now) ? justEnded : 0},${parts.sort()}`;
  }

  /** Lets the free lanes from `from` on choose. The next one's step may begin with no task below `floor`. */
  private choose(moment: Moment, from: number, floor: number): boolean {
    const { model, outlook } = this;
    const { now, left, lanes } = moment;
    this.budget.spend(20 + model.size);
    const deadline = outlook.deadline(moment, this.limit);
    if (!outlook.canEndBy(moment, from, deadline)) return false;
    if (left === 0) return true;
    const agent = lanes.findIndex(({ free }, agent) => agent >= from && free <= now);
    if (agent < 0) return this.advance(moment);

    // Of two lanes that are alike, the first takes the step with the lower first task, and waits only if both do.
    const next = lanes.findIndex(({ free }, other) => other > agent && free <= now);
    const hasTwin = next > 0 && model.stepCost > 0 && this.areTwins(moment, agent, next);
    const lane = lanes[agent]!;
    const began = this.someStep(moment, agent, floor, deadline, (step, end, tasks, tokens) => {
      const load = lane.load + end - now - model.stepCost;
      const cost = moment.cost + model.workers[agent]!.pricePerToken * (tokens - lane.tokens);
      // A step of no length ends at once, and everybody chooses again.
      const justEnded = moment.justEnded | (end === now ? step : 0);
      const state = { free: end, step, tasks, tokens, load };
      const begun = { now, left: left & ~step, justEnded, lanes: lanes.with(agent, state), cost };
      if (!this.choose(begun, end === now ? 0 : agent + 1, hasTwin ? lowest(step) : 0)) return false;
      this.found.push([agent, step]);
      return true;
    });
    return began || this.choose(moment, agent + 1, hasTwin ? model.size : 0);
  }

  private areTwins({ now, lanes }: Moment, agent: number, other: number): boolean {
    const { workers, capped, goal } = this.model;
    const [a, b] = [lanes[agent]!, lanes[other]!];
    if (workers[agent] !== workers[other] || a.free < now !== b.free < now) return false;
    return (!capped || (a.tasks === b.tasks && a.tokens === b.tokens)) && (!goal.heaviest || a.load === b.load);
  }

  /** On to the end of the next step, or, if no lane is at work, to a new round. */
  private advance(moment: Moment): boolean {
    const { lanes } = moment;
    const next = Math.min(...lanes.map(({ free }) => (free > moment.now ? free : Infinity)));
    const justEnded = lanes.reduce((set, { free, step }) => (free === next ? set | step : set), 0);
    if (next < Infinity) return this.visit({ ...moment, now: next, justEnded });
    if (!this.model.capped || lanes.every(({ tasks }) => tasks === 0)) return false;
    const now = moment.now + this.model.overhead;
    const fresh = lanes.map(({ load }) => ({ free: now, step: 0, tasks: 0, tokens: 0, load }));
    if (!this.visit({ ...moment, now, lanes: fresh })) return false;
    this.found.push([0, 0]);
    return true;
  }

  /** Offers each step that the lane could begin now and that keeps the deadline in reach, until one is taken. */
  private someStep(
    moment: Moment,
    agent: number,
    floor: number,
    deadline: number,
    take: (step: number, end: number, tasks: number, tokens: number) => boolean,
  ): boolean {
    const { model, budget } = this;
    const { predecessors, successors, twins, tails } = this.outlook;
    const { now, left, justEnded, lanes } = moment;
    const lane = lanes[agent]!;
    const { durations, maxTasks, maxTokens } = model.workers[agent]!;
    const running = lanes.reduce((set, { free, step }) => (free > now ? set | step : set), 0);

    /** Tasks join in ascending order, from `rest`. One that is passed over and that the step `feeds` limits its end. */
    function grow(
      step: number,
      rest: number,
      feeds: number,
      end: number,
      latestEnd: number,
      tasks: number,
      tokens: number,
    ): boolean {
      budget.spend(4 + model.size / 4);
      let latest = latestEnd;
      for (let bits = rest; bits !== 0; bits &= bits - 1) {
        const task = lowest(bits);
        const bit = 1 << task;
        const later = end + durations[task]!;
        const held = tokens + model.tokens[task]!;
        const waits = ((predecessors[task]! | twins[task]!) & left & ~step) | (predecessors[task]! & running);
        if (waits === 0 && later <= latest && later < Infinity && tasks < maxTasks && held <= maxTokens) {
          if (grow(step | bit, bits & ~bit, feeds | successors[task]!, later, latest, tasks + 1, held)) return true;
        }
        if (feeds & bit) latest = Math.min(latest, deadline - tails[task]!);
        if (end > latest) return false;
      }
      let isDue = step !== 0 && lane.free === now;
      for (let bits = step; bits !== 0 && !isDue; bits &= bits - 1)
        isDue = (predecessors[lowest(bits)]! & justEnded) !== 0;
      return isDue && take(step, end, tasks, tokens);
    }
    return grow(0, left & (-1 << floor), 0, now + model.stepCost, deadline, lane.tasks, lane.tokens);
  }
}
