import { some } from '../wording.ts';
import { explains, isToolFile, type LaneWork, namesOf } from './lane-work.ts';
import { areAlike, standstillOf } from './standstill.ts';
import type { Edit, HeldTask, Report } from './state.ts';

/** Changes to a task's files that do not show its work: git's, a formatter's, or mere damage. */

/** Layout may be all that a task with such a verb asks for. */
const TIDIES = /^\W*(?:(?:code|fix|run|apply|the) )*(?:(?:re)?format|lint|prettier|style|refactor|tidy|clean|polish)/i;
/** A verb that takes something away, and its object: the words up to the first preposition or the end of the clause. */
const TAKES_AWAY =
  /(?:^|[,;.]\s|\b(?:and|then)\s)\W*(delete|remove|drop|move|rename)\s(.*?)(?=\s(?:from|in|of|on|to|into|inside|under|with|if|and (?!\S*[./]))\s*|\s[→>-]+\s|;|$)/gi;
const MOVES_OUT = /^\W*move\s[^;]*?\s(?:from|out of)\s[`'"]?([^\s`'",]*\w)/i;
const REMOVES = /\b(?:delet|remov|drop|clean|prun|purg|retir)/i;
const CONFLICT = /^<{7} [\s\S]*^>{7} /m;

/** The verb by which a task's text takes a file itself away, as opposed to something in it. */
export function takesAway(description: string, path: string): string | undefined {
  const isIt = (word: string) => `/${path}/`.includes(`/${word.replace(/^\.\/|[./]+$/g, '')}/`) && /[./]/.test(word);
  const found = [...description.matchAll(TAKES_AWAY)].find((match) => match[2]!.split(/[\s,`'"()]+/).some(isIt));
  return found?.[1]?.toLowerCase();
}

/** What is wrong with one named file, whatever else the task changed. */
function damageTo(file: string, { before, after }: Edit, description: string, work: LaneWork) {
  const { state, tree } = work;
  const verb = takesAway(description, file);
  const standstill = standstillOf(tree, file, work.startOf(file));
  if (standstill === 'back') return 'went back to older contents';
  const isSource = `/${file}`.endsWith(`/${MOVES_OUT.exec(description)?.[1]}`);
  const mustChange = after !== null && (isSource || /move|rename/.test(verb ?? ''));
  if (before === after) return mustChange ? 'is still there, unchanged' : undefined;
  if (after === null) return verb || isSource || !work.listed.includes(file) ? undefined : 'was deleted';
  const [old, text] = [before && tree.text(before), tree.text(after)];
  if (text?.trim() === '' && old?.trim()) return 'was emptied';
  if (CONFLICT.test(text ?? '') && !CONFLICT.test(old ?? '')) return 'holds a merge conflict';
  // What an earlier attempt left may have been committed since, and no longer shows how it came there.
  const isGits = work.isChanged(file) ? tree.isFrom(state.round!.tips, file) : tree.isIn(state.began?.tips ?? [], file);
  // A formatter that runs after a checkout changes the bytes, and adds no work.
  const offered = standstill ? [] : tree.offeredSince(state.round!.tips, file, work.startOf(file));
  const isReformatted = offered.some((version) => areAlike(tree, version, after) && !areAlike(tree, version, before));
  return (standstill !== 'mode' && isGits) || isReformatted ? 'was only checked out from git' : undefined;
}

/** Why the change to one named file is too slight to be the task's work. */
function slightnessOf(file: string, { before, after }: Edit, description: string, work: LaneWork) {
  const { tree } = work;
  const standstill = standstillOf(tree, file, work.startOf(file));
  if (standstill === 'layout' && !TIDIES.test(description)) return 'changed only in layout';
  if (standstill === 'mode' && !/executable|chmod/i.test(description)) return 'changed only in its permissions';
  const isBlank = before === null && after !== null && tree.text(after)?.trim() === '';
  // Markers such as __init__.py and .gitkeep are meant to be empty.
  return isBlank && !isToolFile(file) && !/\b(?:empty|placeholder|structure)\b/i.test(description)
    ? 'is empty'
    : undefined;
}

/** The first reason to doubt a task's changes. A lane may vouch for a file by naming it in its reason; the user is then told. */
export function falseWork(task: HeldTask, description: string, report: Report, work: LaneWork) {
  if (task.check_only) return undefined;
  const { state, tree } = work;
  const files = task.files.flatMap((path) => namesOf(path, tree));
  const carried = work.carriedOver(task);
  // What an earlier attempt left counts for the task, so any damage in it counts against it.
  const editOf = (file: string) =>
    carried.includes(file)
      ? { before: state.setbacks[task.id]!.before[file] ?? null, after: tree.now(file) }
      : work.editOf(file);
  const judged = (paths: string[], judge: (...args: Parameters<typeof damageTo>) => string | undefined) =>
    paths.flatMap((file) => {
      const fault = judge(file, editOf(file), description, work);
      return fault ? [{ file, fault }] : [];
    });
  const fresh = task.id in report.no_change ? [] : files.filter((file) => !carried.includes(file));
  const blank = judged(carried, slightnessOf).filter(({ fault }) => fault === 'is empty');
  const slight = [...judged(fresh, slightnessOf), ...blank];
  const hasOtherWork = [...work.ofTask(task), ...carried].some((file) => !slight.some((each) => each.file === file));
  const offered = slight.filter(
    ({ file, fault }) => !hasOtherWork || (work.listed.includes(file) && fault !== 'is empty'),
  );
  // Of the changes that a task does not name one by one, a conflict counts against it, and the rest if they are all it has.
  const unnamed = work.ofTask(task).filter((file) => !files.includes(file) && !(task.id in report.no_change));
  const idle = judged(unnamed, (...args) => damageTo(...args) ?? slightnessOf(...args)).filter(
    ({ fault }) => !(REMOVES.test(description) && /deleted|emptied/.test(fault)),
  );
  const isAllIdle = idle.length === work.ofTask(task).length + carried.length + work.folders.length;
  const faults = [
    ...judged(files, damageTo),
    ...offered,
    ...idle.filter(({ fault }) => isAllIdle || /conflict/.test(fault)),
  ];
  const open = faults.filter(({ file }) => !explains(report, file));
  const shown = open.length > 0 ? open : faults;
  if (shown.length === 0) return undefined;
  const alike = shown.filter(({ fault }) => fault === shown[0]!.fault).map(({ file }) => file);
  return { vouched: open.length === 0, reason: `${some(alike, 5)} ${shown[0]!.fault}` };
}
