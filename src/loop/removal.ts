import { covers } from '../order/overlap.ts';
import { owns } from './attribution.ts';
import type { ClaimedLane } from './state.ts';

/** A file that is gone, or back at its committed version, looks the same whether a task or a reset did it. */

const VERBS =
  'remove|delete|drop|rename|move|relocate|revert|undo|convert|replace|migrate|split|merge|extract|consolidate|refactor|rewrite|clean';
const REMOVAL = new RegExp(
  String.raw`(?:^\W*|[,;:.] |\b(?:and|then|code) )(?:${VERBS})(?:up)?\b|削除|删除|移動|移动|重命名|置換|替换`,
  'i',
);

/** The task asks for something that may take earlier work away. */
export const asksRemoval = (description: string) => REMOVAL.test(description);

/** Whether a lane that has `reported` these paths took the work out of a file on purpose. */
export function removedOnPurpose(lane: ClaimedLane, reported: string[], file: string, isGone: boolean): boolean {
  const naming = lane.tasks.filter(({ files }) => files.some((path) => !/\*|\/$/.test(path) && covers(path, file)));
  if (naming.length > 0) return naming.some(({ removes }) => removes);
  return (reported.includes(file) || owns(lane, file)) && (isGone || lane.tasks.some(({ removes }) => removes));
}
