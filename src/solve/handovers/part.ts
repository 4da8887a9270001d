import type { Budget } from '../budget.ts';
import { anneal, valueAim } from '../drafts/anneal.ts';
import { type Draft, mirrorDraft } from '../drafts/draft.ts';
import { type Model, mirrorModel } from '../drafts/model.ts';
import { Timeline } from '../drafts/timeline.ts';
import type { Glpk } from '../glpk.ts';
import { isBetter, sum, TOLERANCE } from '../numbers.ts';
import { seededRandom } from '../random.ts';
import { pieceOf, shapeOf } from './blocks.ts';
import { fewestRounds, spanBound } from './bounds.ts';
import { ExactSearch, MAX_EXACT_SIZE } from './exact.ts';
import { listDraft } from './list.ts';
import { type PieceBound, type Reach, reachOf } from './reach.ts';
import { sharingBound } from './sharing-model.ts';
import { tightestWindows } from './windows.ts';

export type Finder = 'list scheduling' | 'annealing' | 'the exact search' | 'joining the blocks';
export type Prover =
  | 'a counting bound'
  | 'the exact search'
  | 'the exact search on pieces'
  | "the blocks' bounds"
  | "GLPK's sharing model"
  | "GLPK's load model";

/** List scheduling is tried with steps of at most this many tasks of mean length. */
const STEP_LENGTHS = [2, 4, 8, Infinity];
const FIRST_STEPS_PER_PAIR = 60;
/** What the exact search may spend on each place where branches meet, and on all of them. */
const PIECE_STEPS = 250_000;
const ALL_PIECES_STEPS = 3_000_000;

/** A block or a whole problem with its best plan and bound, and the means to bring the two together. */
export class Part {
  best!: Draft;
  value = Infinity;
  /** No plan has a lower value. */
  bound = 0;
  foundBy: Finder = 'list scheduling';
  provedBy: Prover = 'a counting bound';
  private heads: Reach;
  private tails: Reach;
  private score = [Infinity];
  passes = 0;
  private readonly random = seededRandom(1);
  /** Forwards, and on the mirrored model: one end is often far easier to start from. */
  private readonly searches: ExactSearch[] = [];

  constructor(
    readonly model: Model,
    private readonly budget: Budget,
    start?: Draft,
  ) {
    this.heads = reachOf(model, 'start');
    this.tails = reachOf(model, 'end');
    this.bound = model.goal.time * (spanBound(model, this.heads, this.tails) + fewestRounds(model) * model.overhead);
    budget.count(10_000 + 1500 * model.size);
    if (start) this.offer(start, 'joining the blocks');
    else this.listSchedule();
  }

  listSchedule(): void {
    const { model, budget } = this;
    const meanLength = sum(model.least) / model.size;
    for (const tasks of STEP_LENGTHS) {
      this.offer(listDraft(model, [...model.workers.keys()], tasks * meanLength), 'list scheduling');
    }
    const soloists = model.workers.flatMap(({ kind, durations }, agent) =>
      kind === agent && !durations.includes(Infinity) ? [agent] : [],
    );
    for (const agent of soloists) this.offer(listDraft(model, [agent], Infinity), 'list scheduling');
    budget.count(1000 * model.size);
  }

  get proved(): boolean {
    return this.bound >= this.value - TOLERANCE;
  }

  /** Keeps the draft if it is better, or if the caller has weighed it already and `prefers` it. */
  offer(draft: Draft, finder: Finder, prefers = false): void {
    const { value, launches, steps } = new Timeline(this.model).play(draft);
    if (value < this.value - TOLERANCE) this.foundBy = finder;
    if (prefers || isBetter([value, launches, steps], this.score))
      [this.best, this.value, this.score] = [draft, value, [value, launches, steps]];
  }

  raiseBound(bound: number, prover: Prover): void {
    if (bound > this.bound + TOLERANCE) [this.bound, this.provedBy] = [bound, prover];
  }

  /** Looks for a better plan without trying to prove anything. */
  improve(steps: number): void {
    const { model, best, bound, random, budget } = this;
    if (!this.proved)
      this.offer(anneal(model, best, valueAim(model), { steps, enough: bound }, random, budget), 'annealing');
  }

  /** One more pass, with twice the steps of the last but at most `limit`. */
  advance(limit: number): void {
    const { size } = this.model;
    const wanted = FIRST_STEPS_PER_PAIR * size * size * 2 ** this.passes++;
    this.budget.count(1000);
    if (size > MAX_EXACT_SIZE) {
      this.improve(Math.min(limit, 8 * wanted));
      return;
    }
    const steps = Math.min(limit, wanted);
    this.improve(steps / 2);
    for (const side of [0, 1]) this.searchExactly(side, steps / 4);
  }

  /** The dearer bounds, for a block that stays open: the exact search on its pieces, then GLPK on the lanes' loads. */
  sharpen(glpk: Glpk): void {
    const { model, budget } = this;
    if (model.size > MAX_EXACT_SIZE) {
      const end = budget.spent + Math.min(ALL_PIECES_STEPS, budget.left / 4);
      const pieces = new Map<string, Part>();
      const pieceBound: PieceBound = (tasks, head, tail) => {
        if (tasks.length > MAX_EXACT_SIZE || budget.spent >= end) return 0;
        const piece = pieceOf(model, tasks, head, tail);
        const shape = shapeOf(piece);
        if (!pieces.has(shape)) {
          pieces.set(shape, new Part(piece, budget));
          for (const side of [0, 1]) pieces.get(shape)!.searchExactly(side, PIECE_STEPS / 2);
        }
        return pieces.get(shape)!.bound;
      };
      this.heads = reachOf(model, 'start', pieceBound);
      this.tails = reachOf(model, 'end', pieceBound);
      this.raiseBound(spanBound(model, this.heads, this.tails), 'the exact search on pieces');
    }
    if (this.proved || !model.uniform) return;
    for (const window of tightestWindows(model, this.heads, this.tails).slice(0, 2)) {
      const known = { bound: this.bound, value: this.value };
      this.raiseBound(sharingBound(glpk, model, window, this.heads, this.tails, known), "GLPK's sharing model");
    }
  }

  /** Asks for a plan within some value, from the bound upwards. Each "no" raises the bound. */
  private searchExactly(side: number, steps: number): void {
    const { model, budget } = this;
    const grain = model.valueGrain;
    if (this.proved) return;
    if (!this.searches[side]) {
      const own = side === 0 ? model : mirrorModel(model);
      this.searches[side] = new ExactSearch(own, side === 0 ? this.tails : reachOf(own, 'end'), budget);
    }
    budget.attempt(steps, () => {
      while (!this.proved) {
        const stride = Math.max((this.value - this.bound) / 4, this.value / 200);
        const target = Math.min(this.value - grain, this.bound + Math.floor(stride / grain) * grain);
        const found = this.searches[side]!.within(target);
        if (found) this.offer(side === 0 ? found : mirrorDraft(found), 'the exact search');
        else this.raiseBound(target + grain, 'the exact search');
      }
    });
  }
}
