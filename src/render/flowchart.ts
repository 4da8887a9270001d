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
const FILLS = ['#cfe3ff', '#d3f0d0', '#fff0b8', '#f3d5f5', '#c9f0ee', '#ffd9cf', '#e2e2e2', '#dcd6ff'];

/** Nodes are named after tasks, so that an added task renames no other. */
const nameOf = ({ kind, id }: GraphNode) => `${kind === 'task' ? '' : kind[0]}${mermaidName(id)}`;

/** The graph of the tasks in `slots` as flowcharts, in document order and cut between phases where possible. */
export function flowcharts(schedule: Schedule, slots: Slot[]): { scope: string; source: string }[] {
  const boxed = boxedTasks(schedule, slots);
  const planned = new Set(slots.map(({ task }) => task.id));
  const agents = [...new Set(slots.map(({ agent }) => agent))].sort();
  const idsOf = (agent: string, wanted: (task: PlannedTask) => boolean) =>
    slots.flatMap((slot) => (slot.agent === agent && wanted(slot.task) ? slot.task.id : []));
  const nodesOf = (part: PlannedTask[]) => {
    const needsFirst = boxed.filter((task) => part.includes(task));
    return graphOf(needsFirst, planned);
  };
  const fits = (part: PlannedTask[]) => {
    if (part.length > MOST_TASKS) return false;
    const nodes = nodesOf(part);
    const { depth, breadth } = shape(nodes);
    return nodes.flatMap(({ parents }) => parents).length <= MOST_LINKS && Math.min(depth, breadth) <= MOST_ACROSS;
  };
  const inDocument = schedule.tasks.filter((task) => boxed.includes(task));
  const parts = splitUntil(inDocument, fits, (task) => task.phase).map((part) => {
    // Who does what is kept to a few lines, because it changes with every new plan.
    const colours = (schedule.format > 1 && agents.length > 1 ? agents : []).flatMap((agent, index) => {
      const own = idsOf(agent, (task) => part.includes(task)).map(mermaidName);
      if (own.length === 0) return [];
      return [
        `  a${index}(["${mermaidText(shorten(agent, 20))}"])`,
        `  classDef by${index} fill:${FILLS[index % FILLS.length]},color:#111`,
        `  class a${index},${own.sort().join()} by${index}`,
      ];
    });
    return {
      scope: part.length === 1 ? part[0]!.id : `${part[0]!.id} to ${part.at(-1)!.id}`,
      source: [...chart(part, nodesOf(part), schedule.critical_path), ...colours].join('\n'),
    };
  });
  const unlinked = agents.flatMap((agent, index) => {
    const ids = idsOf(agent, (task) => !boxed.includes(task));
    return ids.length > 0 ? `  a${index}["${mermaidText(`${shorten(agent, 20)}: ${ids.join(', ')}`)}"]` : [];
  });
  const rest = { scope: 'tasks that wait for nothing', source: ['flowchart TD', ...unlinked].join('\n') };
  return unlinked.length > 0 ? [...parts, rest] : parts;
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

function chart(part: PlannedTask[], nodes: GraphNode[], critical: string[]): string[] {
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
  ];
}
