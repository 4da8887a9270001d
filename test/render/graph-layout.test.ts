import { describe, expect, it } from 'vitest';
import type { Schedule } from '../../src/plan/schedule.ts';
import { timeline } from '../../src/plan/timeline.ts';
import { BOX, layOutGraph } from '../../src/render/graph-layout.ts';
import { feature, handingOver, layers, scheduleOf, tangle } from './schedules.ts';

const graphOf = (schedule: Schedule) => layOutGraph(schedule, timeline(schedule));

/** The straight downward stretches of a path. */
function drops(path: string): { x: number; top: number; bottom: number }[] {
  let [x, y] = [0, 0];
  return [...path.matchAll(/([MVC])([^MVC]+)/g)].flatMap(([, command, numbers]) => {
    const top = y;
    const values = numbers!.split(' ').map(Number);
    y = values.at(-1)!;
    x = values.at(-2) ?? x;
    return command === 'V' ? [{ x, top, bottom: y }] : [];
  });
}

describe.each([1, 2, 3])("the page's graph of seeded feature %i", (seed) => {
  const schedule = feature(150, seed);
  const { boxes, lines, width, height } = graphOf(schedule);

  it('gives every task a place of its own, below all it waits for', () => {
    const tops = new Map(boxes.map(({ id, y }) => [id, y]));
    expect(new Set(boxes.map(({ x, y }) => `${x} ${y}`)).size).toBe(150);
    expect(boxes.filter(({ x, y }) => x < 0 || x + BOX.width > width || y + BOX.height > height)).toEqual([]);
    expect(schedule.edges.filter(([from, to]) => tops.get(from)! >= tops.get(to)!)).toEqual([]);
  });

  it('draws exactly the edges, some through junctions', () => {
    const origins = (id: string) =>
      id.startsWith('T') ? [id] : lines.filter(({ to }) => to === id).map(({ from }) => from);
    const drawn = lines.flatMap(({ from, to }) => (to.startsWith('T') ? origins(from).map((id) => `${id},${to}`) : []));
    expect(drawn.sort()).toEqual(schedule.edges.map(String).sort());
    expect(lines.length).toBeLessThan(schedule.edges.length);
    expect(lines.filter(({ critical, to }) => critical && to.startsWith('T')).map(({ to }) => to)).toEqual(
      schedule.critical_path.slice(1),
    );
  });

  it('runs no line behind a box', () => {
    const hidden = lines
      .flatMap(({ path }) => drops(path))
      .filter(({ x, top, bottom }) =>
        boxes.some((box) => x > box.x && x < box.x + BOX.width && bottom > box.y && top < box.y + BOX.height),
      );
    expect(hidden).toEqual([]);
  });
});

it('puts a task below a later one that it needs, and leaves ticked ones out', () => {
  const schedule = scheduleOf(
    [{}, {}, { done: true }],
    [
      ['T002', 'T001'],
      ['T003', 'T002'],
    ],
  );
  expect(graphOf(schedule).boxes.map(({ id }) => id)).toEqual(['T002', 'T001']);
});

it('draws the same lines when lanes wait for each other', () => {
  const pairs = (lines: { from: string; to: string }[]) => lines.flatMap(({ to }) => (to[0] === 'T' ? to : [])).sort();
  expect(pairs(graphOf(handingOver(feature(60))).lines)).toEqual(pairs(graphOf(feature(60)).lines));
});

it('draws 250,000 edges between two layers as 1,000 lines', () => {
  expect(graphOf(layers(500, 500)).lines).toHaveLength(1000);
});

it('counts the lines that it leaves out of a tangle', () => {
  const schedule = tangle(400);
  const { lines, omitted } = graphOf(schedule);
  expect(omitted).toBeGreaterThan(0);
  expect(lines.length + omitted).toBe(schedule.edges.length);
});
