import { misuse } from '../cli/arguments.ts';
import type { Outcome, Run } from '../cli/verb.ts';
import { findPlanned, loadReview, loadTasks } from '../host/feature-files.ts';
import { loadSettings } from '../host/settings-files.ts';
import { Bits } from '../order/bits.ts';
import { buildGraph, describeEdge, type Graph } from '../order/graph.ts';
import type { Cause } from '../order/precedence.ts';
import { shorten } from '../render/escape.ts';
import { some } from '../wording.ts';
import { planFlags } from './plan-flags.ts';
import { tasksNamed } from './session.ts';

export const explain: Run = async (call) => {
  const { feature, schedule } = findPlanned(call.path, call.values.feature);
  const { list } = loadTasks(feature);
  const [first, second, ...extra] = tasksNamed(call.words, list).map((task) => list.tasks.indexOf(task));
  if (first === undefined || extra.length > 0)
    throw misuse(
      'explain takes one or two task ids.',
      `For example: ${call.command('explain', list.tasks.at(-1)!.id)}`,
    );
  const flags = { ...schedule?.settings.flags, ...planFlags(call, feature.root) };
  const graph = buildGraph(
    list,
    loadReview(feature, list, 'no-review' in flags),
    loadSettings(feature.root, flags).settings.ordering,
  );
  return second === undefined || second === first ? whyItWaits(graph, first) : whyOrdered(graph, first, second);
};

const sourceOf = (graph: Graph, cause: Cause) => ({
  reason: cause.reason,
  detail: cause.detail,
  file: graph.sourceOf(cause),
  line: cause.line,
});

function whyItWaits(graph: Graph, task: number): Outcome {
  const { tasks, order } = graph;
  const { id, description, writes, done, line, wholeTree, checkOnly, manual } = tasks[task]!;
  const nearest = order.reduce(new Bits(tasks.length, tasks.keys()));
  // Assumed edges are shown only where nothing else implies them. What somebody stated is always shown.
  const shown = new Bits(tasks.length);
  const waits = order.causes[task]!.flatMap((cause) => {
    const stated = ['declared', 'reviewed', 'safeguard'].includes(cause.reason);
    const on = stated ? cause.on.members() : nearest[task]!.filter((other) => cause.on.has(other) && !shown.has(other));
    for (const other of on) shown.add(other);
    return on.length > 0 ? [{ tasks: on.map((other) => tasks[other]!.id), ...sourceOf(graph, cause) }] : [];
  });
  const ticked = new Set(tasks.filter((other) => other.done).map((other) => other.id));
  const holdsUp = tasks.filter((_, other) => nearest[other]!.includes(task)).map((other) => other.id);
  return {
    lines: [
      `${id}${done ? ' (ticked)' : ''} ${shorten(description, 200)}`,
      `Writes: ${some(writes) || 'no file that it names'}`,
      wholeTree && 'It works on the whole tree, so nothing runs beside it.',
      checkOnly && 'It only runs or checks something, so it may be ticked with no file changed.',
      manual && 'It is work for a person.',
      waits.length > 0 ? 'Waits for:' : 'Waits for nothing.',
      ...waits.map((wait) => {
        const ids = wait.tasks.map((other) => (ticked.has(other) ? `${other} (ticked)` : other));
        return `  ${some(ids, 20)} (${wait.reason}: ${wait.detail}, ${wait.file}:${wait.line})`;
      }),
      holdsUp.length > 0 && `Holds up: ${some(holdsUp, 20)}`,
    ],
    json: {
      task: id,
      line,
      done,
      file_paths: writes,
      whole_tree: wholeTree,
      check_only: checkOnly,
      manual,
      waits_for: waits,
      holds_up: holdsUp,
    },
  };
}

function whyOrdered(graph: Graph, a: number, b: number): Outcome {
  const [from, to] = graph.order.precedes(b, a) ? [b, a] : [a, b];
  const [before, after] = [graph.tasks[from]!.id, graph.tasks[to]!.id];
  if (!graph.order.precedes(from, to)) {
    return {
      lines: [`Neither of ${before} and ${after} waits for the other, so they may run side by side.`],
      json: { ordered: false, chain: [] },
    };
  }
  const chain = graph.order.chain(from, to);
  const hops = chain.map((hop) => ({
    from: graph.tasks[hop.from]!.id,
    to: graph.tasks[hop.cause.task]!.id,
    ...sourceOf(graph, hop.cause),
  }));
  return {
    lines: [`${after} runs after ${before}:`, ...chain.map((hop) => `  ${describeEdge(graph, hop.from, hop.cause)}`)],
    json: { ordered: true, before, after, chain: hops },
  };
}
