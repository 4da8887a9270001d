import { cached, groupBy } from '../collections.ts';
import type { PlannedTask, Schedule } from '../plan/schedule.ts';
import type { Slot } from '../plan/timeline.ts';
import { some } from '../wording.ts';
import { mermaidLabel, mermaidName, mermaidText, shorten } from './escape.ts';
import { boxedTasks, type GraphNode, graphOf } from './graph.ts';
import { splitUntil } from './parts.ts';

/** Far inside Mermaid's 500 edges and 50,000 characters: these are the limits of a reader. */
const MOST_TASKS = 40;
const MOST_LINKS = 100;
const MOST_ACROSS = 7;
const MOST_NAMED_ELSEWHERE = 4;

/** Nodes are named after tasks, so that an added task renames no other. */
const nameOf = ({ kind, id }: GraphNode) => `${kind === 'task' ? '' : kind[0]}${mermaidName(id)}`;

/** The graph of the tasks in `slots` as flowcharts. */
export function flowcharts(schedule: Schedule, slots: Slot[]): { scope: string; source: string }[] {
  const planned = new Set(slots.map(({ task }) => task.id));
  const fits = (part: PlannedTask[]) => {
    if (part.length > MOST_TASKS) return false;
    const nodes = graphOf(part, planned);
    const { depth, breadth } = shape(nodes);
    return nodes.flatMap(({ parents }) => parents).length <= MOST_LINKS && Math.min(depth, breadth) <= MOST_ACROSS;
  };
  const boxed = boxedTasks(schedule, slots);
  return splitUntil(boxed.length > 0 ? boxed : slots.map(({ task }) => task), fits).map((part) => ({
    scope: part.length === 1 ? part[0]!.id : `${part[0]!.id} to ${part.at(-1)!.id}`,
    source: chart(part, graphOf(part, planned), schedule.critical_path),
  }));
}

/** How many ranks of boxes the picture will have, and how many boxes its fullest rank. */
function shape(nodes: GraphNode[]): { depth: number; breadth: number } {
  const rankOf: (node: GraphNode) => number = cached(({ kind, parents }) =>
    Math.max(0, ...parents.map((parent) => rankOf(parent) + (kind === 'junction' ? 0 : 1))),
  );
  const boxes = nodes.filter(({ kind }) => kind !== 'junction');
  const ranks = [...groupBy(boxes, rankOf).values()];
  return { depth: ranks.length, breadth: Math.max(...ranks.map((rank) => rank.length)) };
}

function chart(part: PlannedTask[], nodes: GraphNode[], critical: string[]): string {
  // Viewers shrink a picture to the width of the page, so a broad one is turned on its side.
  const sideways = shape(nodes).breadth > MOST_ACROSS;
  const flowchart = { nodeSpacing: 20, rankSpacing: sideways ? 70 : 44, padding: 8, wrappingWidth: 200 };
  const box = (task: PlannedTask) => `["${mermaidLabel(task)}"]${critical.includes(task.id) ? ':::critical' : ''}`;
  const other = ({ kind, standsFor = [] }: GraphNode) => {
    const names = standsFor.map((id) => shorten(id, 12));
    return `${kind === 'junction' ? '((" "))' : `(["${mermaidText(some(names, MOST_NAMED_ELSEWHERE))}"])`}:::${kind}`;
  };
  return [
    `%%{init: ${JSON.stringify({ flowchart })}}%%`,
    `flowchart ${sideways ? 'LR' : 'TD'}`,
    ...part.map((task) => `  ${mermaidName(task.id)}${box(task)}`),
    ...nodes.filter(({ kind }) => kind !== 'task').map((node) => `  ${nameOf(node)}${other(node)}`),
    ...nodes.flatMap((to) =>
      to.parents.map((from) => `  ${nameOf(from)} ${to.kind === 'junction' ? '---' : '-->'} ${nameOf(to)}`),
    ),
    '  classDef critical stroke:#d9480f,stroke-width:3px',
    '  classDef elsewhere fill:none,stroke-dasharray:4 3',
    '  classDef junction fill:#888,stroke:#888',
  ].join('\n');
}
