import { renderMermaid } from '@mermaid-js/mermaid-cli';
import { describe, expect, it } from 'vitest';
import type { Schedule } from '../../src/plan/schedule.ts';
import { DAG, diagrams, GANTT } from '../../src/render/diagrams.ts';
import { NO_BROWSER, useBrowser } from './browser.ts';
import { agreed, feature, HOSTILE, handingOver, hostile, idOf, layers, scheduleOf, tangle } from './schedules.ts';

const allOf = (schedule: Schedule) => Object.values(diagrams(schedule)).flat();
const sources = (schedule: Schedule, kind: string) =>
  allOf(schedule).flatMap(({ name, source }) => (name.startsWith(kind) ? source : []));
const linksOf = (source: string) => [...source.matchAll(/^ {2}(\w+) --[->] (\w+)$/gm)];

/** The edges that a reader finds in a flowchart, through its junctions and its dashed boxes. */
function edgesIn(source: string): string[] {
  const labels = new Map(
    [...source.matchAll(/^ {2}(\w+)\(?\["(T\d+(?:, T\d+)*)/gm)].map(([, name, ids]) => [name, ids!]),
  );
  const links = linksOf(source);
  const before = (name: string): string[] =>
    links.flatMap(([, from, to]) => (to === name ? (labels.get(from)?.split(', ') ?? before(from!)) : []));
  return [...labels].flatMap(([name, id]) => before(name!).map((parent) => `${parent},${id}`));
}

describe('diagrams', () => {
  it('are absent when every task is ticked', () => {
    expect(allOf(scheduleOf([{ done: true }]))).toEqual([]);
  });

  it('are numbered and cut in half', () => {
    expect(allOf(layers(25, 30)).map(({ name, title }) => `${name}: ${title}`)).toEqual([
      'schedule-gantt: Gantt chart 1 of 2: rounds 1 to 2',
      'schedule-gantt-2: Gantt chart 2 of 2: round 2',
      'schedule-dag: Dependency graph 1 of 2: T001 to T027',
      'schedule-dag-2: Dependency graph 2 of 2: T028 to T055',
    ]);
  });

  it('join many to many through one junction', () => {
    const schedule = layers(10, 10);
    const [source] = sources(schedule, DAG);
    expect(linksOf(source!)).toHaveLength(20);
    expect(edgesIn(source!).sort()).toEqual(schedule.edges.map(String).sort());
  });

  it('with interfaces agreed, give boxes to the few tasks that wait or are needed', () => {
    const [boxes] = sources(agreed(), DAG);
    expect(edgesIn(boxes!).sort()).toEqual(['T001,T002', 'T002,T005', 'T003,T005', 'T004,T005']);
    expect(boxes!.match(/(?<=^ {2}t_)T\d+(?=\[)/gm)).toEqual(['T001', 'T002', 'T005']);
    expect(allOf(agreed(layers(3))).map(({ name }) => name)).toEqual([GANTT, DAG]);
  });

  it('keep every edge across parts', () => {
    const schedule = layers(...Array.from({ length: 60 }, (_, layer) => 1 + (layer % 4)));
    expect(sources(schedule, DAG).flatMap(edgesIn).sort()).toEqual(schedule.edges.map(String).sort());
  });

  it.each([
    ['a feature', () => feature(400)],
    ['hand-overs', () => handingOver(feature(400))],
    ['one chain', () => layers(...Array(400).fill(1))],
    ['no edges', () => layers(400)],
    ['two wide layers', () => layers(200, 200)],
    ['a tangle', () => tangle(400)],
    ['long marks', () => scheduleOf(Array(400).fill({ description: '🚀'.repeat(5000) }))],
  ])("show each of 400 tasks once, inside Mermaid's limits: %s", (_, make) => {
    const schedule = make();
    for (const kind of [GANTT, DAG]) {
      const parts = sources(schedule, kind);
      const drawn = parts.join('\n').match(/(?<=^ {2}(t_T\d+\[")?)T\d+/gm);
      expect(drawn?.sort()).toEqual(schedule.source.task_ids);
      expect(parts.length).toBeLessThanOrEqual(24);
      expect(Math.max(...parts.map((source) => source.length))).toBeLessThan(50_000);
      expect(Math.max(...parts.map((source) => linksOf(source).length))).toBeLessThan(500);
    }
  });
});

describe.skipIf(NO_BROWSER)('drawn by mermaid-cli', () => {
  const browser = useBrowser();

  /** Mermaid reports some failures only in the picture, so read the picture. */
  async function draw(source: string) {
    const { data } = await renderMermaid(browser(), source, 'svg');
    const page = await browser().newPage();
    await page.setContent(Buffer.from(data).toString());
    const picture = await page.$eval('svg', (svg) => {
      const texts = (selector: string) => [...svg.querySelectorAll(selector)].map((node) => node.textContent.trim());
      return {
        kind: svg.getAttribute('aria-roledescription'),
        labels: texts('text[class*=taskText], .node:not(.elsewhere, .junction) .nodeLabel'),
        sections: texts('.sectionTitle'),
        ticks: texts('.tick text'),
        bars: [...svg.querySelectorAll<SVGRectElement>('rect.task')].map((bar) => bar.x.baseVal.value),
      };
    });
    await page.close();
    expect(picture.kind).toMatch(/^(gantt|flowchart)/);
    return picture;
  }

  it.each([GANTT, DAG])('%s keeps hostile labels', async (kind) => {
    const { labels } = await draw(sources(hostile(), kind)[0]!);
    expect(labels.map((label) => label.replaceAll('\u2060', '')).sort()).toEqual(
      HOSTILE.with(1, 'code and two ` ticks').map((text, index) => `${idOf(index)} ${text}`),
    );
  });

  it('places bars in time, on an axis of whole minutes, under hostile lane names', async () => {
    const schedule = layers(2, 1);
    schedule.stats.seconds_per_unit = 7;
    schedule.rounds[0]!.lanes[0]!.agent_id = 'a: <b> #1; %%';
    const { bars, ticks, sections } = await draw(sources(schedule, GANTT)[0]!);
    expect(bars[1]).toBe(bars[0]);
    expect(bars[2]).toBeGreaterThan(bars[0]!);
    expect(ticks).toEqual(['2', '3', '4', '5', '6', '7', '8', '9', '10']);
    expect(sections).toEqual(['Round 1 · a: <b> #1; %%', 'Round 1 · worker-2', 'Round 2 · worker-1']);
  });

  it('draws a plan with interfaces agreed, on an axis of seconds as it is short', async () => {
    const schedule = agreed();
    schedule.stats.seconds_per_unit = 0.2;
    const [gantt] = sources(schedule, GANTT);
    expect(gantt).toContain('title Estimated seconds');
    expect((await draw(gantt!)).ticks.length).toBeGreaterThan(3);
  });

  it('places the bars of a round with hand-overs at their planned times', async () => {
    const schedule = handingOver(feature(20));
    schedule.stats.seconds_per_unit = 0.7;
    const { bars, labels } = await draw(sources(schedule, GANTT)[0]!);
    const steps = schedule.rounds[0]!.lanes.flatMap((lane) => lane.steps!);
    const scale = (Math.max(...bars) - Math.min(...bars)) / Math.max(...steps.map(({ start }) => start));
    expect(bars).toHaveLength(20);
    for (const [index, label] of labels.entries()) {
      const step = steps.find(({ tasks }) => label.startsWith(tasks[0]!))!;
      expect(Math.abs(bars[index]! - Math.min(...bars) - step.start * scale)).toBeLessThan(2);
    }
  });

  it.each([GANTT, DAG])('%s shows all of 100 tasks', async (kind) => {
    const schedule = layers(...Array(2).fill([1, 4, 2, 20, 3, 7, 1, 12]).flat());
    for (const [index, task] of schedule.tasks.entries()) task.description = HOSTILE[index % HOSTILE.length]!;
    const labels: string[] = [];
    for (const source of sources(schedule, kind)) labels.push(...(await draw(source)).labels);
    expect(labels.map((label) => label.split(' ')[0]).sort()).toEqual(schedule.source.task_ids);
    expect(labels).toHaveLength(100);
  });
});
