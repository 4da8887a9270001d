import { runsOf } from '../collections.ts';
import { EXIT } from '../diagnostic.ts';
import { IdIndex } from '../read/references.ts';
import type { Receipted } from '../run/commands/step.ts';
import { checksOf, isPlanned, isSolo, keepsLanes, type Scene } from '../run/scene.ts';
import { inHand, isAtWork, type Lane } from '../run/state.ts';
import { some } from '../wording.ts';
import { fenced, handText, wholeText } from './brief.ts';
import { lossText, overlapText } from './notices.ts';
import type { Outcome, Voice } from './voice.ts';

const STATUSES: Partial<Record<Lane['status'], string>> = { working: 'work', mending: 'mend', idle: 'wait' };

/** The answer to a lane that was released, collected or never launched. */
export const dismissed = (id: string): Outcome => ({
  lines: [
    `STOP: ${id} is in no running round. What it reported earlier stands, but this call recorded nothing. Change nothing more, and end now, with one line.`,
  ],
  json: { status: 'stop', tasks: [], ticked: [] },
});

const triesTheWhole = ({ state }: Scene, lane: Lane) => state.round!.checker === lane.id && state.final_check === null;
/** An agent that works alone has had no worksheet on which to name the checks. */
const namesChecks = (scene: Scene) => isSolo(scene) && keepsLanes(scene) && checksOf(scene).length === 0;

/** Ids for a command, which a lane must type out. Three or more in a row are a range, if that means no other task. */
export function inRanges(ids: string[], all: string[]): string {
  const [given, index] = [new Set(ids), new IdIndex(all)];
  const runs = runsOf(all, (before, id) => given.has(before) === given.has(id)).filter(([id]) => given.has(id!));
  const spelt = (run: string[]) => {
    const range = `${run[0]}-${run.at(-1)}`;
    const meant = run.length >= 3 ? index.expand(range).tasks : [];
    return meant.length > 0 && meant.map((at) => all[at]).join() === run.join() ? range : run;
  };
  return runs.flatMap(spelt).join();
}

function reportLines(step: string, scene: Scene, lane: Lane) {
  if (lane.status === 'mending')
    return [
      `  ${step} --mended --touched FILE…`,
      "If you changed only what git ignores, as an install does, list its folder. If the failure is plainly not this feature's, or you cannot mend it, look no further: change nothing and add --reason 'why'.",
    ];
  const last = namesChecks(scene)
    ? " --checks 'COMMAND'…"
    : triesTheWhole(scene, lane)
      ? " --checked 'what you ran, and the result'"
      : keepsLanes(scene)
        ? ''
        : " --note 'one line for those who build on this'";
  return [
    `  ${step} --done ${inRanges(inHand(lane), [...scene.live.keys()])} --touched FILE…${last}`,
    "After --touched, list every file that you created, changed or deleted; a folder stands for those in it that your tasks name. For a task that needed no change, give --no-change ID --reason 'why' instead; for one that failed, --failed ID --reason 'why'.",
    namesChecks(scene) &&
      "After --checks, give the project's own commands for lint, types, build and tests, as its scripts and CI files have them. The script runs them, and sends you what fails.",
  ];
}

function stopLines(voice: Voice, scene: Scene, lane: Lane) {
  if (triesTheWhole(scene, lane))
    return [
      'STOP: every task is built, and you are the last at work.',
      wholeText(voice, scene),
      'Then record the result, and end with the same line as your answer:',
      `  ${voice.laneCommand('step', lane.id)} --checked 'what you ran, and the result' [--touched DELETED_FILE…]`,
    ];
  const why =
    lane.waits >= scene.rules.patience
      ? 'the subagents that you wait for have gone silent'
      : scene.state.gate?.status === 'passed'
        ? 'the checks have passed'
        : 'nothing is left for you';
  return [
    `STOP: ${why}. Run no more checks. End now, with one line of under 20 words: the script has the record.`,
    isSolo(scene) &&
      `If you were not launched for this, but ran \`next\` yourself, go on with: ${voice.command('collect')}`,
  ];
}

function bodyOf(voice: Voice, scene: Scene, lane: Lane, { refused }: Receipted) {
  const step = voice.laneCommand('step', lane.id);
  if (lane.status === 'disputed')
    return [
      'STOP: a person must look at that, so your step is not ticked. Change nothing more. End now, and say what you changed there.',
    ];
  if (refused.length > 0)
    return [
      lane.status === 'mending' ? 'NOT ACCEPTED:' : 'NOT TICKED:',
      ...refused.map(({ id, reason, mend }) => `  ${id}: ${reason}. ${mend}`),
      ...(isAtWork(lane) ? ['Mend that, then report again:', ...reportLines(step, scene, lane)] : [`Next: ${step}`]),
    ];
  if (lane.status === 'idle') {
    const what = scene.state.checking
      ? 'the checks are running'
      : 'other subagents are at work, and you may be needed after them';
    // Gemini CLI ends the user's own session at the fifth identical call in a row.
    const varied = isSolo(scene) ? ` --wait ${voice.wait - (Math.floor(scene.now / 1000 / voice.wait) % 2)}` : '';
    return [`WAIT: ${what}. Change nothing, and run again now:`, `  ${step}${varied}`];
  }
  if (lane.status === 'mending')
    return [
      'MEND: put this right, at its cause. Never weaken, skip or delete a test to pass.',
      ...scene.state.mends.filter((mend) => mend.lane === lane.id).map(({ text }) => fenced(text.trimEnd())),
      !isSolo(scene) &&
        `If the cause seems to be in another subagent's file, look no further: report at once, with --tell 'the file, and what fails'. To change a line there yourself, first ask for it: ${step} --claim FILE`,
      `If you need a check's log and may not read it, this prints its end: ${voice.command('more', 'check-N')}`,
      'Everyone is waiting. Do not run the checks: the script does that next. Run one test file only if the cause is unclear. Report in the same message as your edits:',
      ...reportLines(step, scene, lane),
    ];
  if (lane.status !== 'working') return stopLines(voice, scene, lane);
  return [
    `WORK: do ${some(inHand(lane), 50, ' ')}, and no other task.`,
    isPlanned(scene) ? handText(voice, scene, lane) : '',
    '',
    triesTheWhole(scene, lane) && !namesChecks(scene) && `This is the last step of all.\n${wholeText(voice, scene)}`,
    'Then report:',
    ...reportLines(step, scene, lane),
  ];
}

export function stepAnswer(voice: Voice, scene: Scene, lane: Lane, receipted: Receipted): Outcome {
  const { state } = scene;
  const { accepted, refused, returned } = receipted;
  const status = STATUSES[lane.status] ?? 'stop';
  const met = state.round!.overlaps.filter(({ lanes }) => lane.status === 'disputed' && lanes.includes(lane.agent_id));
  const disputes = met.map(overlapText);
  const text = [...disputes, ...bodyOf(voice, scene, lane, receipted)].filter((line) => line !== false);
  const written = accepted.filter((id) => state.written.includes(id));
  const ticked = accepted.filter((id) => !written.includes(id));
  return {
    exitCode: refused.length + disputes.length + returned.length > 0 ? EXIT.blocked : EXIT.fine,
    lines: [
      ticked.length > 0 && `Ticked ${some(ticked, 50, ' ')}.`,
      written.length > 0 && `Written: ${some(written, 50, ' ')}.`,
      ...returned.map((id) => `${id} is not ticked and goes back: ${state.setbacks[id]?.reason}.`),
      state.losses.length > 0 &&
        `${lossText(state.losses)} If you deleted or moved such a file on purpose, say so: ${voice.laneCommand('step', lane.id)} --touched FILE`,
      ...text,
    ],
    json: {
      status,
      tasks: status === 'work' ? inHand(lane) : [],
      ticked,
      written,
      refused: [...refused, ...returned.map((id) => ({ id, reason: state.setbacks[id]?.reason }))],
      questions: disputes,
      final_check: triesTheWhole(scene, lane),
      text: text.join('\n'),
    },
  };
}

/** `taken` are the files that the lane cannot have. */
export function claimAnswer(lane: Lane, taken: string[]): Outcome {
  const status = STATUSES[lane.status] ?? 'wait';
  const json = { status, tasks: inHand(lane), granted: taken.length === 0, taken };
  if (taken.length === 0)
    return { lines: ['Granted until you report this step. List them under --touched then.'], json };
  const advice =
    'Do not edit it. Ask again after your other work. If it is still taken, add to your report --tell with its name and what it needs, or report the task with --failed if it cannot be done without.';
  const line =
    status === 'wait'
      ? 'You have no task in hand, so change nothing.'
      : `Another subagent has ${some(taken)}. ${advice}`;
  return { exitCode: EXIT.blocked, lines: [`NOT GRANTED: ${line}`], json };
}
