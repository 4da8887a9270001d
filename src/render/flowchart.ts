import type { PlannedTask, Schedule } from '../plan/schedule.ts';
import { type Bundle, bundles, needsJunction } from './bundles.ts';
import { mermaidText, shorten } from './escape.ts';
import { splitUntil } from './parts.ts';
import type { Slot } from './timeline.ts';

/** Far inside Mermaid's 500 edges and 50,000 characters: these are the limits of a reader. */
const MOST_TASKS = 40;
const MOST_LINKS = 100;
const MOST_ACROSS = 7;
const LABEL_LENGTH = 44;
const MOST_NAMED_ELSEWHERE = 4;

/** One picture's worth of the graph. Nodes have names of our own, since Mermaid reserves words such as `end`. */
interface Sketch {
  nodes: string[];
  links: [from: string, to: string][];
}

/** The graph of the tasks in `slots` as flowcharts, in document order and cut between phases where possible. */
export function flowcharts(schedule: Schedule, slots: Slot[]): { scope: string; source: string }[] {
  const drawn = new Set(slots.map(({ task }) => task));
  const tasks = schedule.tasks.filter((task) => drawn.has(task));
  const ids = tasks.map(({ id }) => id);
  const waits = bundles(ids, schedule.edges);
  const critical = new Set(schedule.critical_path);
  const fits = (part: PlannedTask[]) => {
    if (part.length > MOST_TASKS) return false;
    const { links } = sketch(part, waits, critical);
    const { depth, breadth } = shape(part, links);
    return links.length <= MOST_LINKS && Math.min(depth, breadth) <= MOST_ACROSS;
  };
  return splitUntil(tasks, fits, (task) => task.phase).map((part) => ({
    scope: part.length === 1 ? part[0]!.id : `${part[0]!.id} to ${part.at(-1)!.id}`,
    source: chart(part, sketch(part, waits, critical)),
  }));
}

function sketch(part: PlannedTask[], waits: Bundle[], critical: Set<string>): Sketch {
  const names = new Map(part.map(({ id }, index) => [id, `t${index}`]));
  const here = (ids: string[]) => ids.flatMap((id) => names.get(id) ?? []);
  const nodes = part.map(({ id, description }) => {
    const label = mermaidText(shorten(`${id} ${description}`, LABEL_LENGTH));
    return `${names.get(id)}["${label}"]${critical.has(id) ? ':::critical' : ''}`;
  });
  const links: Sketch['links'] = [];
  const standIns = new Map<string, string>();
  /** One dashed node stands for all the tasks of other parts that a bundle waits for. */
  const standIn = (ids: string[]) => {
    const key = ids.join();
    if (!standIns.has(key)) {
      standIns.set(key, `e${standIns.size}`);
      nodes.push(`${standIns.get(key)}(["${mermaidText(listed(ids))}"]):::elsewhere`);
    }
    return standIns.get(key)!;
  };
  for (const bundle of waits) {
    const targets = here(bundle.targets);
    if (targets.length === 0) continue;
    const elsewhere = bundle.sources.filter((id) => !names.has(id));
    const sources = [...(elsewhere.length > 0 ? [standIn(elsewhere)] : []), ...here(bundle.sources)];
    if (needsJunction({ sources, targets })) {
      const junction = `j${nodes.length}`;
      nodes.push(`${junction}((" ")):::junction`);
      for (const source of sources) links.push([source, junction]);
      for (const target of targets) links.push([junction, target]);
    } else {
      for (const source of sources) for (const target of targets) links.push([source, target]);
    }
  }
  return { nodes, links };
}

function listed(ids: string[]): string {
  const named = ids.slice(0, MOST_NAMED_ELSEWHERE).map((id) => shorten(id, 12));
  return `${named.join(', ')}${ids.length > named.length ? ` and ${ids.length - named.length} more` : ''}`;
}

/** How many ranks the picture will have, and how many boxes its fullest rank. */
function shape(part: PlannedTask[], links: Sketch['links']): { depth: number; breadth: number } {
  const rank = new Map(part.map((_, index) => [`t${index}`, 0]));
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

function chart(part: PlannedTask[], { nodes, links }: Sketch): string {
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
