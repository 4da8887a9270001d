/** `T001`, `T6`, `T023a`, `T019.2`, `T019-b`, `T-001`, `TASK-007-001`. */
export const ID = String.raw`T(?:(?:ASK)?-\d+(?:-\d+)*|(?:ASK)?\d+)(?:(?:[a-z]{1,2}|[A-Z])\d*)?(?:\.\d+[a-z]?)*(?:-[a-z]\d*|-\d(?![\d.]))?(?![A-Za-z\d])`;

/** "T009-T013: Approach", "T003, T004 can run together": a line about several tasks. */
export const MORE_IDS = new RegExp(String.raw`^(?:[-–~,/+&→]|and|AND|to|through|\.\.)*\s*${ID}`);

/** An asterisk right before a word is emphasis. */
const BULLET = String.raw`(?:[-+•–]|\*(?=[\s\[])|\d+[.)])`;
/** Any single mark makes a box, except P: `[P]` is a tag. */
const BOX = String.raw`\[\s{0,2}(?<mark>[^\]\sP]\uFE0F?)?\s{0,2}\](?!\()`;
const LEAD = new RegExp(String.raw`^[\s>]*(?:(?<hashes>#{1,6})\s+|(?<bullet>${BULLET})\s*)?`, 'u');
const FIRST_BOX = new RegExp(String.raw`^(?<markup>\*\*)?${BOX}\s*`, 'u');
const REPEATED_BOX = new RegExp(String.raw`^(?:${BULLET}\s*)?${BOX}\s*`, 'u');
const TAG = String.raw`\x60?\[(?!${ID}\])[^\[\]\n]{1,30}\](?![(/.\]])\x60?`;
const HEAD = new RegExp(
  String.raw`^(?<before>(?:[\s*_~\x60☐☒□\p{Extended_Pictographic}\uFE0F]|${TAG}){0,40})(?:Task\s+)?[\[(]?(?<id>${ID})[\])]?` +
    String.raw`(?<after>(?:[*_~\x60]{1,2}(?=[\s:：]|$)|[\s:：]|[.\-–—](?=\s|$)|(?:\*\*)?${TAG}|\(P\)){0,60})(?<rest>.*)$`,
  'su',
);

/** A line that starts with a task id. Whether it is a task depends on the rest of the file. */
export interface TaskLine {
  id: string;
  shape: 'box' | 'heading' | 'bullet';
  /** What stands in its box, if it has one: '' when empty. */
  mark: string | undefined;
  tags: string[];
  /** The tags around the id, as written. */
  labels: string[];
  description: string;
}

/** Where the line's box is, or would be put, and what is in it. */
export function boxOf(text: string): { start: number; end: number; mark: string | undefined } {
  const lead = LEAD.exec(text)![0].length;
  const box = FIRST_BOX.exec(text.slice(lead));
  if (!box) return { start: lead, end: lead, mark: undefined };
  const start = lead + (box.groups!.markup?.length ?? 0);
  return { start, end: lead + box[0].trimEnd().length, mark: box.groups!.mark ?? '' };
}

export const tagsIn = (label: string) =>
  label
    .slice(1, -1)
    .trim()
    .split(/\s*,\s*/);

export function readTaskLine(text: string): TaskLine | undefined {
  const { hashes, bullet } = LEAD.exec(text)!.groups!;
  const { end, mark } = boxOf(text);
  if (!hashes && !bullet && mark === undefined) return undefined;
  const head = HEAD.exec(text.slice(end).trim().replace(REPEATED_BOX, ''))?.groups;
  if (!head) return undefined;
  const labels = `${head.before}${head.after}`.match(/\[[^\]]+\]|\(P\)/g) ?? [];
  const trailing = head.rest!.match(/(?<=\s\[)(?:P|US\d+)(?=\](?:\s*\[\w+\])*\s*$)/g) ?? [];
  return {
    id: head.id!,
    shape: hashes ? 'heading' : mark === undefined ? 'bullet' : 'box',
    mark,
    tags: [...labels.flatMap(tagsIn), ...trailing],
    labels,
    description: head.rest!.trim(),
  };
}

export const isTicked = (mark: string | undefined) => mark === 'x' || mark === 'X';
