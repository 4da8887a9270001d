import type { Schedule } from '../plan/schedule.ts';
import type { Slot } from '../plan/timeline.ts';
import { some } from '../wording.ts';
import { type Bundle, bundles, inGraph, needsJunction } from './bundles.ts';
import { mermaidLabel, mermaidName, mermaidText, shorten } from './escape.ts';
import { splitUntil } from './parts.ts';

/** Far inside Mermaid's 500 edges and 50,000 characters: these are the limits of a reader. */
const MOST_TASKS = 40;
const MOST_LINKS = 100;
const MOST_ACROSS = 7;
const MOST_NAMED_ELSEWHERE = 4;
const FILLS = ['#cfe3ff', '#d3f0d0', '#fff0b8', '#f3d5f5', '#c9f0ee', '#ffd9cf', '#e2e2e2', '#dcd6ff'];

/** One picture's worth of the graph. Nodes are named after tasks, so that an added task renames no other. */
interface Sketch {
  nodes: string[];
  links: [from: string, to: string][];
}

/** The graph of the tasks in `slots` as flowcharts, in document order and cut between phases where possible. */
export function flowcharts(schedule: Schedule, slots: Slot[]): { scope: string; source: string }[] {
  const slotOf = new Map(inGraph(schedule, slots).map((slot) => [slot.task, slot]));
  const drawn = schedule.tasks.flatMap((task) => slotOf.get(task) ?? []);
  const planned = new Set(slots.map(({ task }) => task));
  const waits = bundles(schedule.tasks.filter((task) => planned.has(task)));
  const critical = new Set(schedule.critical_path);
  const agents = [...new Set(slots.map(({ agent }) => agent))].sort();
  const nodeOf = ({ task }: Slot) =>
    `${mermaidName(task.id)}["${mermaidLabel(task)}"]${critical.has(task.id) ? ':::critical' : ''}`;
  const fits = (part: Slot[]) => {
    if (part.length > MOST_TASKS) return false;
    const { links } = sketch(part, waits);
    const { depth, breadth } = shape(part, links);
    return links.length <= MOST_LINKS && Math.min(depth, breadth) <= MOST_ACROSS;
  };
  const parts = splitUntil(drawn, fits, ({ task }) => task.phase).map((part) => {
    const { nodes, links } = sketch(part, waits);
    const picture = chart(part, { nodes: [...part.map(nodeOf), ...nodes], links });
    return {
      scope: part.length === 1 ? part[0]!.task.id : `${part[0]!.task.id} to ${part.at(-1)!.task.id}`,
      source: [picture, ...(schedule.format > 1 && agents.length > 1 ? colours(part, agents) : [])].join('\n'),
    };
  });
  const unlinked = agents.flatMap((agent, index) => {
    const ids = slots.flatMap((slot) => (slot.agent === agent && !slotOf.has(slot.task) ? slot.task.id : []));
    return ids.length > 0 ? `  a${index}["${mermaidText(`${shorten(agent, 20)}: ${ids.join(', ')}`)}"]` : [];
  });
  const rest = { scope: 'tasks that wait for nothing', source: ['flowchart TD', ...unlinked].join('\n') };
  return unlinked.length > 0 ? [...parts, rest] : parts;
}

/** The links into the tasks of a part, and the nodes that they need besides those tasks. */
function sketch(part: Slot[], waits: Bundle[]): Sketch {
  const here = new Map(part.map((slot) => [slot.task.id, slot]));
  const nameOf = ({ task }: Slot) => mermaidName(task.id);
  const { nodes, links }: Sketch = { nodes: [], links: [] };
  const standIns = new Map<string, string>();
  /** One dashed node stands for all the tasks of other parts that a bundle waits for. */
  const standIn = (ids: string[], name: string) => {
    const key = ids.join();
    if (!standIns.has(key)) {
      standIns.set(key, name);
      const names = ids.map((id) => shorten(id, 12));
      nodes.push(`${name}(["${mermaidText(some(names, MOST_NAMED_ELSEWHERE))}"]):::elsewhere`);
    }
    return standIns.get(key)!;
  };
  for (const bundle of waits) {
    const targets = bundle.targets.flatMap((id) => here.get(id) ?? []);
    if (targets.length === 0) continue;
    const first = nameOf(targets[0]!);
    const elsewhere = bundle.sources.filter((id) => !here.has(id));
    const outside = elsewhere.length > 0 ? [standIn(elsewhere, `e${first}`)] : [];
    const sources = [...outside, ...bundle.sources.filter((id) => here.has(id)).map(mermaidName)];
    if (needsJunction({ sources, targets })) {
      const junction = `j${first}`;
      nodes.push(`${junction}((" ")):::junction`);
      for (const source of sources) links.push([source, junction]);
      for (const target of targets) links.push([junction, nameOf(target)]);
    } else {
      for (const target of targets) for (const source of sources) links.push([source, nameOf(target)]);
    }
  }
  return { nodes, links };
}

/** How many ranks the picture will have, and how many boxes its fullest rank. */
function shape(part: Slot[], links: Sketch['links']): { depth: number; breadth: number } {
  const rank = new Map(part.map(({ task }) => [mermaidName(task.id), 0]));
  // A part is small, so relaxing every link once per task is cheap, and ends even if the edges were edited into a cycle.
  for (let pass = 0; pass <= part.length; pass++) {
    for (const [from, to] of links) {
      if (!rank.has(from)) rank.set(from, 0);
      rank.set(to, Math.max(rank.get(to) ?? 0, rank.get(from)! + (isJunction(to) ? 0 : 1)));
    }
  }
  const boxes = new Map<number, number>();
  for (const [name, level] of rank) if (!isJunction(name)) boxes.set(level, (boxes.get(level) ?? 0) + 1);
  return { depth: boxes.size, breadth: Math.max(...boxes.values()) };
}

const isJunction = (name: string) => name.startsWith('j');

function chart(part: Slot[], { nodes, links }: Sketch): string {
  // Viewers shrink a picture to the width of the page, so a broad one is turned on its side.
  const sideways = shape(part, links).breadth > MOST_ACROSS;
  const flowchart = { nodeSpacing: 20, rankSpacing: sideways ? 70 : 44, padding: 8, wrappingWidth: 200 };
  return [
    `%%{init: ${JSON.stringify({ flowchart })}}%%`,
    `flowchart ${sideways ? 'LR' : 'TD'}`,
    ...nodes.map((node) => `  ${node}`),
    ...links.map(([from, to]) => `  ${from} ${isJunction(to) ? '---' : '-->'} ${to}`),
    '  classDef critical stroke:#d9480f,stroke-width:3px',
    '  classDef elsewhere fill:none,stroke-dasharray:4 3',
    '  classDef junction fill:#888,stroke:#888',
  ].join('\n');
}

/** Who does what. It is kept to a few lines, because it changes with every new plan. */
function colours(part: Slot[], agents: string[]): string[] {
  return agents.flatMap((agent, index) => {
    const own = part.filter((slot) => slot.agent === agent).map(({ task }) => mermaidName(task.id));
    if (own.length === 0) return [];
    return [
      `  a${index}(["${mermaidText(shorten(agent, 20))}"])`,
      `  classDef by${index} fill:${FILLS[index % FILLS.length]},color:#111`,
      `  class a${index},${own.join()} by${index}`,
    ];
  });
}
