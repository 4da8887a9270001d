import { some } from '../wording.ts';
import { explains, isToolFile, type LaneWork, namesOf } from './lane-work.ts';
import { standstillOf } from './standstill.ts';
import type { HeldTask, Report, RunState } from './state.ts';
import type { Tree } from './tree.ts';

/** Changes to a task's files that do not show its work: git's, a formatter's, or mere damage. */

export interface Evidence {
  state: RunState;
  work: LaneWork;
  tree: Tree;
}

/** Layout may be all that a task with such a verb asks for. */
const TIDIES = /^\W*(?:code |fix (?:the )?)?(?:(?:re)?format|lint|prettier|style|refactor|tidy|clean|polish)/i;
/** A verb that takes something away, and its object: the words up to the first preposition or the end of the clause. */
const TAKES_AWAY =
  /(?:^|[,;.]\s|\b(?:and|then)\s)\W*(delete|remove|drop|move|rename)\s(.*?)(?=\s(?:from|in|of|on|to|into|inside|under|with|if|and (?!\S*[./]))\s*|\s[→>-]+\s|;|$)/gi;
const CONFLICT = /^<{7} [\s\S]*^>{7} /m;

/** The verb by which a task's text takes a file itself away, as opposed to something in it. */
export function takesAway(description: string, path: string): string | undefined {
  const isIt = (word: string) => `/${path}/`.includes(`/${word.replace(/^\.\/|[./]+$/g, '')}/`) && /[./]/.test(word);
  const found = [...description.matchAll(TAKES_AWAY)].find((match) => match[2]!.split(/[\s,`'"()]+/).some(isIt));
  return found?.[1]?.toLowerCase();
}

/** What is wrong with one named file, whatever else the task changed. */
function damageTo(file: string, description: string, { state, work, tree }: Evidence): string | undefined {
  const { before, after } = work.editOf(file);
  const verb = takesAway(description, file);
  if (before === after) return after !== null && /move|rename/.test(verb ?? '') ? 'is still there' : undefined;
  if (after === null) return verb || !work.listed.includes(file) ? undefined : 'was deleted';
  const [old, text] = [before && tree.text(before), tree.text(after)];
  if (text?.trim() === '' && old?.trim()) return 'was emptied';
  if (CONFLICT.test(text ?? '') && !CONFLICT.test(old ?? '')) return 'holds a merge conflict';
  if (standstillOf(tree, file, work.startOf(file)) === 'back') return 'went back to older contents';
  return tree.isFrom(state.round!.tips, file) ? 'was only checked out from git' : undefined;
}

/** Why the change to one named file is too slight to be the task's work. */
function slightnessOf(file: string, description: string, { work, tree }: Evidence): string | undefined {
  const standstill = standstillOf(tree, file, work.startOf(file));
  if (standstill === 'layout' && !TIDIES.test(description)) return 'changed only in layout';
  if (standstill === 'mode' && !/executable|chmod/i.test(description)) return 'changed only in its permissions';
  const { before, after } = work.editOf(file);
  const isBlank = before === null && after !== null && tree.text(after)?.trim() === '';
  // Markers such as __init__.py and .gitkeep are meant to be empty.
  return isBlank && !isToolFile(file) && !/\b(?:empty|placeholder|structure)\b/i.test(description)
    ? 'is empty'
    : undefined;
}

/** The first reason to doubt a task's changes. A lane may vouch for a file by naming it in its reason; the user is then told. */
export function falseWork(task: HeldTask, description: string, report: Report, evidence: Evidence) {
  if (task.check_only) return undefined;
  const { work, tree } = evidence;
  const files = task.files.flatMap((path) => namesOf(path, tree));
  const carried = work.carriedOver(task);
  const judged = (paths: string[], judge: typeof damageTo) =>
    paths.flatMap((file) => {
      const fault = judge(file, description, evidence);
      return fault ? [{ file, fault }] : [];
    });
  const fresh = task.id in report.no_change ? [] : files.filter((file) => !carried.includes(file));
  const slight = judged(fresh, slightnessOf);
  const hasOtherWork = [...work.ofTask(task), ...carried].some((file) => !slight.some((each) => each.file === file));
  const offered = slight.filter(
    ({ file, fault }) => !hasOtherWork || (work.listed.includes(file) && fault !== 'is empty'),
  );
  const faults = [...judged(files, damageTo), ...offered];
  const open = faults.filter(({ file }) => !explains(report, file));
  const shown = open.length > 0 ? open : faults;
  if (shown.length === 0) return undefined;
  const alike = shown.filter(({ fault }) => fault === shown[0]!.fault).map(({ file }) => file);
  return { vouched: open.length === 0, reason: `${some(alike, 5)} ${shown[0]!.fault}` };
}
