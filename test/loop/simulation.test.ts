import fc from 'fast-check';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { dispatch } from '../../src/loop/dispatch.ts';
import { doubts } from '../../src/loop/doubts.ts';
import type { Evidence } from '../../src/loop/evidence.ts';
import { judge } from '../../src/loop/judge.ts';
import { parseReport, touchedPaths } from '../../src/loop/report.ts';
import { type ClaimedLane, freshState, openLanes, type RunState, stateSchema } from '../../src/loop/state.ts';
import { claimRound, release, settle } from '../../src/loop/transitions.ts';
import type { Schedule } from '../../src/plan/schedule.ts';
import { readTaskList } from '../../src/read/task-list.ts';
import { setTicks } from '../../src/read/ticks.ts';
import { planOf, taskLists } from '../support/lists.ts';

/** The loop's own decisions and the real tasks.md text, over a tree that is only a set of changed names. */
class World {
  state: RunState = freshState();
  /** The truth, which the loop never sees. */
  readonly finished = new Set<string>();
  readonly ticks: string[] = [];
  readonly faults = new Set<string>();
  private changed = new Set<string>();
  private reports = new Map<string, string>();

  constructor(
    public markdown: string,
    private readonly plan: Schedule,
    private readonly random: () => number,
  ) {}

  private chance(fault: string, odds: number): boolean {
    const hit = this.random() < odds;
    if (hit) this.faults.add(fault);
    return hit;
  }

  private get live() {
    return new Map(readTaskList(this.markdown, 'tasks.md').tasks.map((task) => [task.id, task]));
  }

  private evidence(): Evidence {
    const reports = this.state.claim!.lanes.flatMap((lane) => {
      const report = parseReport(this.reports.get(lane.report_path) ?? '');
      return report ? [[lane, { ...report, paths: touchedPaths(report, '/root', []), at: '' }] as const] : [];
    });
    return {
      reports: new Map(reports),
      changed: [...this.changed],
      missing: [],
      disturbance: undefined,
      rewritten: [],
      editedTaskList: false,
    };
  }

  private work(lane: ClaimedLane): void {
    const said = { done: [] as string[], failed: [] as string[], touched: [] as string[] };
    const touch = (files: string[]) => {
      for (const file of files) this.changed.add(file);
      said.touched.push(...files);
    };
    for (const { id, files, check_only } of lane.tasks) {
      if (this.chance('dies', 0.06)) {
        touch(files);
        return;
      }
      // A lie can only be caught where the task must change a file that nothing else has changed for it.
      const exposed =
        !check_only &&
        !this.state.setbacks[id]?.files.length &&
        !lane.tasks.some((other) => other.id !== id && other.files[0] === files[0]);
      if (this.chance('fails', 0.1)) {
        if (this.random() < 0.5) touch(files);
        said.failed.push(id);
      } else if (exposed && this.chance('lies', 0.1)) {
        said.done.push(id);
        said.touched.push(...files);
      } else if (!this.chance('forgets', 0.04)) {
        if (!check_only) touch(files);
        this.finished.add(id);
        said.done.push(id);
      }
    }
    if (this.chance('strays', 0.25)) touch(['src/shared.ts']);
    const failed = said.failed.map((id) => `FAILED: ${id} broke\n`).join('');
    this.reports.set(lane.report_path, `DONE: ${said.done.join(' ')}\n${failed}TOUCHED: ${said.touched.join(' ')}`);
  }

  private collect(accept: boolean): void {
    const [live, evidence, saved] = [this.live, this.evidence(), structuredClone(this.state)];
    const accepted = settle(this.state, judge(this.state, evidence, live, accept), evidence, live).map(
      (id) => live.get(id)!,
    );
    this.ticks.push(...accepted.filter((task) => !task.done).map((task) => task.id));
    this.markdown = setTicks(this.markdown, [...live.values()], accepted, true);
    if (this.chance('killed before saving', 0.1)) this.state = saved;
  }

  /** One move of an orchestrator that may have forgotten everything. Returns false when all is done. */
  step(): boolean {
    this.state = v.parse(stateSchema, JSON.parse(JSON.stringify(this.state)));
    if (this.chance('run folder deleted', 0.02)) [this.state, this.reports] = [freshState(), new Map()];
    if (this.state.claim) {
      const stuck =
        this.state.claim.questions.length > 0 ||
        openLanes(this.state).every((lane) => !this.reports.has(lane.report_path));
      if (stuck ? this.random() < 0.7 : this.chance('released early', 0.1))
        release(this.state, openLanes(this.state), this.evidence(), this.live);
      else this.collect(stuck);
      return true;
    }
    expect(doubts(this.state, this.live)).toEqual([]);
    const ticked = new Set(this.ticks);
    let found = dispatch(this.plan, ticked, this.state);
    if (found.status === 'blocked')
      found = dispatch(this.plan, ticked, this.state, new Set(found.obstacles.map(({ id }) => id)));
    if (found.status !== 'round') return false;
    this.changed = new Set();
    const claim = claimRound(this.state, this.plan, found, {
      started_at: '',
      snapshot: null,
      absent: [],
      ticked: [...ticked],
      folder: 'runs',
    });
    for (const lane of claim.lanes) if (!this.chance('never launched', 0.08)) this.work(lane);
    return true;
  }
}

test('200 runs with failing lanes and interruptions end with each task ticked once, in order, and truthfully', async () => {
  const seen = new Set<string>();
  const property = fc.asyncProperty(taskLists, fc.infiniteStream(fc.noBias(fc.nat(999))), async (markdown, numbers) => {
    const plan = await planOf(markdown);
    const world = new World(markdown, plan, () => numbers.next().value / 1000);
    for (let steps = 0; world.step(); steps++) {
      expect(world.ticks.filter((id) => !world.finished.has(id))).toEqual([]);
      expect(steps).toBeLessThan(500);
    }
    expect(world.ticks.toSorted()).toEqual(plan.source.task_ids);
    expect(plan.edges.filter(([from, to]) => world.ticks.indexOf(from) > world.ticks.indexOf(to))).toEqual([]);
    expect(world.markdown).toBe(markdown.replaceAll('[ ]', '[X]'));
    for (const fault of world.faults) seen.add(fault);
  });
  await fc.assert(property, { seed: 3, numRuns: 200, endOnFailure: true });
  expect(seen.size).toBe(9);
});
