import { misuse } from '../diagnostic.ts';
import { driftOf } from '../host/drift.ts';
import { findPlanned } from '../host/plan-files.ts';
import { loadSettings } from '../host/settings-files.ts';
import { loadReview, loadTasks } from '../host/task-files.ts';
import { buildGraph, describeEdge, type Graph, reasonOf } from '../order/graph.ts';
import { followWriting, tiesBetween } from '../order/interfaces.ts';
import { predecessorsOf, waitReader } from '../plan/edges.ts';
import type { Schedule } from '../plan/schedule.ts';
import { type Timing, timingOf } from '../plan/timing.ts';
import { shorten } from '../render/escape.ts';
import { duration } from '../render/figures.ts';
import { some } from '../wording.ts';
import { planFlags } from './plan-flags.ts';
import { tasksNamed } from './session.ts';
import type { Outcome, Run } from './verb.ts';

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
    loadSettings(feature, flags).settings.ordering,
  );
  const agreed = schedule?.format === 3 && !driftOf(feature, schedule, list, flags) ? schedule : undefined;
  // Who follows the writing depends on what is in its round, so those edges are the plan's.
  for (const { lanes } of agreed?.rounds ?? []) {
    const members = lanes.flatMap((lane) => lane.tasks.map((task) => list.index.find(task)!));
    followWriting(graph, members);
  }
  if (second !== undefined && second !== first) {
    const { lines, json } = whyOrdered(graph, first, second);
    const lane = agreed && whyTogether(graph, agreed, first, second);
    if (!lane) return { lines, json };
    return { lines: [...(json.ordered ? lines : []), ...lane.lines], json: { ...json, ...lane.json } };
  }

  const { id, done } = list.tasks[first]!;
  const outdated = schedule && !done && driftOf(feature, schedule, list);
  const timing = schedule && !done && !outdated ? timingOf(schedule, id) : undefined;
  const when = () => {
    if (!schedule) return `There is no plan yet to say when it runs. Make one: ${call.command('plan')}`;
    if (outdated) return `${outdated} To see when it runs: ${call.command('replan')}`;
    if (timing && graph.metByChecks.has(first)) return `It is ticked when the checks of round ${timing.round} pass.`;
    if (timing) return whenItRuns(timing, schedule);
    return `It is outside the planned part (${schedule.scope?.only}). To plan the rest: ${call.command('replan', '--only', 'all')}`;
  };
  const { lines, json } = whyItWaits(graph, first);
  return { lines: [...lines, !done && when()], json: { ...json, runs: timing ?? null } };
};

function whenItRuns({ round, agent_id, start, held_by, after }: Timing, schedule: Schedule): string {
  const why = {
    first: 'Nothing comes before it.',
    need: `No sooner, because it waits for ${after}.`,
    person: `No sooner, because it waits for ${after}, which is work for a person.`,
    busy: `No sooner, because its subagent does ${after} first${schedule.format === 2 ? '; one that is idle may take it over' : ''}.`,
    step: `No sooner, because it is given out together with a task that waits for ${after}.`,
    checkpoint: 'No sooner, because a round ends after each story.',
    full: 'No sooner, because an earlier round or stage has no room for it or would only take longer.',
  }[held_by];
  return `Runs in round ${round}, on ${agent_id}, about ${duration(start, schedule)} into the plan. ${why}`;
}

function whyItWaits(graph: Graph, task: number): Outcome {
  const { tasks } = graph;
  const { id, description, writes, done, line, wholeTree, checkOnly, manual } = tasks[task]!;
  const nearest = predecessorsOf(graph);
  const waits = waitReader(graph, nearest).reasonsOf(task);
  const ticked = new Set(tasks.filter((other) => other.done).map((other) => other.id));
  const holdsUp = tasks.filter((_, other) => nearest[other]!.includes(task)).map((other) => other.id);
  return {
    lines: [
      `${id}${done ? ' (ticked)' : ''} ${shorten(description, 200)}`,
      `Writes: ${some(writes) || 'no file that it names'}`,
      wholeTree && 'It works on the whole tree, so nothing runs beside it.',
      graph.metByChecks.has(task)
        ? "It only runs the project's checks, so no subagent is given it."
        : checkOnly && 'It only runs or checks something, so it may be ticked with no file changed.',
      manual && 'It is work for a person.',
      waits.length > 0 ? 'Waits for:' : 'Waits for nothing.',
      ...waits.map((wait) => {
        const ids = wait.tasks.map((other) => (ticked.has(other) ? `${other} (ticked)` : other));
        return `  ${some(ids, 20)} (${wait.reason}: ${wait.detail}, ${wait.file}:${wait.line})`;
      }),
      waits.some((wait) => wait.reason === 'safeguard') &&
        'A safeguard is a wait that the tasks themselves suggest and the review left out; `not_needs` removes it.',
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

/** Why a plan with interfaces gives two tasks to one subagent, if it does. */
function whyTogether({ tasks, ties, order }: Graph, { rounds }: Schedule, a: number, b: number): Outcome | undefined {
  const ids = [tasks[a]!.id, tasks[b]!.id];
  const lane = rounds.flatMap(({ lanes }) => lanes).find((own) => ids.every((id) => own.tasks.includes(id)));
  if (!lane) return undefined;
  const chain = tiesBetween(ties, a, b).map(({ task, other, detail }) => ({
    tasks: [tasks[other]!.id, tasks[task]!.id],
    detail,
  }));
  const lead = `${ids.join(' and ')} both go to ${lane.agent_id}`;
  const untied =
    order.precedes(a, b) || order.precedes(b, a)
      ? `${lead}, which saves a wait between subagents.`
      : `${lead}. No file or test ties them, and neither waits for the other: that is how the work was shared out.`;
  return {
    lines:
      chain.length > 0 ? [`${lead}:`, ...chain.map((tie) => `  ${tie.tasks.join(' and ')}: ${tie.detail}`)] : [untied],
    json: { agent_id: lane.agent_id, ties: chain },
  };
}

function whyOrdered(graph: Graph, a: number, b: number) {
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
    ...reasonOf(graph, hop.cause),
  }));
  return {
    lines: [`${after} runs after ${before}:`, ...chain.map((hop) => `  ${describeEdge(graph, hop.from, hop.cause)}`)],
    json: { ordered: true, before, after, chain: hops },
  };
}
