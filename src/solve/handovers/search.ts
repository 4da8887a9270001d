import type { Budget } from '../budget.ts';
import type { Draft } from '../drafts/draft.ts';
import type { Model } from '../drafts/model.ts';
import type { Glpk } from '../glpk.ts';
import { loadBound } from '../load-model.ts';
import { sum, TOLERANCE } from '../numbers.ts';
import { type Block, blocksOf, joinDrafts, totalSpan } from './blocks.ts';
import { fewestRounds } from './bounds.ts';
import { dealtDrafts } from './caps.ts';
import { MAX_EXACT_SIZE } from './exact.ts';
import { Part } from './part.ts';

/** A small block has this many passes before the dearer bounds, since most are proved by then. */
const EARLY_PASSES = 4;
/** With fewer steps than this, a block spends them all on its plan. */
const SHARPENING_STEPS = 2_000_000;
/** The blocks' share of the steps when all tasks together may need a turn after them. */
const BLOCK_SHARE = { like: 0.8, unlike: 0.3 };

/** The search for the least value: block by block, and then on all tasks together if anything ties the blocks. */
export class Search {
  readonly blocks: Block[];
  readonly parts: Map<Model, Part>;
  readonly whole: Part;

  constructor(
    private readonly model: Model,
    private readonly budget: Budget,
  ) {
    this.blocks = blocksOf(model);
    const shapes = new Set(this.blocks.map((block) => block.model));
    this.parts = new Map([...shapes].map((shape) => [shape, new Part(shape, budget)]));
    this.whole = new Part(model, budget, this.joined());
    this.join();
    if (this.isTied) this.whole.listSchedule();
  }

  /** No plan takes less time. */
  get timeBound(): number {
    return this.model.goal.traded ? this.timeWith(({ bound }) => bound) : this.whole.bound;
  }

  /** Spends about this many steps on plans alone. */
  improve(steps: number): void {
    const { model, whole } = this;
    const perTask = (steps * this.blockShare) / sum([...this.parts.keys()].map(({ size }) => size));
    for (const part of this.parts.values()) part.improve(perTask * part.model.size);
    this.join();
    if (this.isTied) whole.improve(steps * (model.uniform ? 0.5 : 0.7));
  }

  /** Brings plan and bound together in at most about this many steps. Gives up once the bound is above `wanted`. */
  prove(steps: number, glpk: Glpk, report: () => void, wanted = Infinity): void {
    const { model, budget, whole } = this;
    const start = budget.spent;
    const left = (share: number) =>
      whole.bound > wanted ? 0 : Math.min(budget.left, start + steps * share - budget.spent);
    const sharpened = new Set<Part>();
    let share = this.blockShare;
    for (;;) {
      const open = [...this.parts.values()].filter(({ proved }) => !proved);
      if (left(share) <= 0 && !this.isTied) share = 1;
      if (open.length === 0 || whole.proved || left(share) <= 0) break;
      let size = sum(open.map((part) => part.model.size));
      for (const part of open) {
        if (left(share) <= 0) break;
        const allowance = (left(share) * part.model.size) / size;
        part.advance(allowance);
        size -= part.model.size;
        const isEarly = part.model.size <= MAX_EXACT_SIZE && part.passes < EARLY_PASSES;
        if (part.proved || sharpened.has(part) || isEarly || allowance < SHARPENING_STEPS) continue;
        sharpened.add(part);
        part.sharpen(glpk);
      }
      this.join();
      report();
    }
    if (whole.proved || !this.isTied || budget.timedOut) return;
    whole.raiseBound(loadBound(glpk, model, this.timeBound) ?? 0, "GLPK's load model");
    while (!whole.proved && left(1) > 0) {
      whole.advance(left(1));
      report();
    }
  }

  private get blockShare(): number {
    return this.model.uniform && !this.model.goal.traded ? BLOCK_SHARE.like : BLOCK_SHARE.unlike;
  }

  /** Unlike agents, an objective other than time, or caps that cost time. */
  private get isTied(): boolean {
    const { model, whole } = this;
    return !model.uniform || model.goal.traded || whole.value > this.timeWith(({ value }) => value) + TOLERANCE;
  }

  private timeWith(spanOf: (part: Part) => number): number {
    const { model, blocks, parts } = this;
    return totalSpan(model, blocks, (block) => spanOf(parts.get(block.model)!)) + fewestRounds(model) * model.overhead;
  }

  private joined(): Draft {
    return joinDrafts(this.model, this.blocks, (block) => this.parts.get(block.model)!.best);
  }

  private join(): void {
    const { model, whole } = this;
    const joined = this.joined();
    whole.offer(joined, 'joining the blocks');
    if (model.uniform) for (const draft of dealtDrafts(model, joined)) whole.offer(draft, 'joining the blocks');
    whole.raiseBound(model.goal.time * this.timeWith(({ bound }) => bound), "the blocks' bounds");
    this.budget.count(300 * model.size);
  }
}
