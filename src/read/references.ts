import { ID } from './task-line.ts';

const RANGE_MARK = String.raw`\s*(?:[-–—~〜～…]|\.{2,3}|to|through|thru)\s*`;
/** One id, or a range such as `T001–T003` or `T001-003`. */
export const REFERENCE = String.raw`(?<![A-Za-z\d])${ID}(?:${RANGE_MARK}${ID}|[-–]\d{2,}\b)?`;
const REFERENCES = new RegExp(REFERENCE, 'g');
const ONE_REFERENCE = new RegExp(`^${REFERENCE}$`, 'i');
const IDS = new RegExp(ID, 'g');

/** `T6` and `T006` are one id to a reader. */
const spelling = (id: string) => id.replace(/^T(?:ASK)?-?0*(?=\d)/i, '').toLowerCase();
/** Sorts as a reader would: T9 before T10, and T10a between T10 and T11. */
const rank = (id: string) => spelling(id).replace(/\d+/g, (digits) => digits.padStart(8, '0'));

/** Turns the ids that a text names into positions in the task list. */
export class IdIndex {
  private readonly exact: Map<string, number>;
  private readonly loose: Map<string, number>;
  private readonly ranks: string[];

  constructor(readonly ids: readonly string[]) {
    this.exact = new Map(ids.map((id, index) => [id, index]));
    this.loose = new Map(ids.map((id, index) => [spelling(id), index]));
    this.ranks = ids.map(rank);
  }

  find(id: string): number | undefined {
    return this.exact.get(id) ?? (/^T/i.test(id) ? this.loose.get(spelling(id)) : undefined);
  }

  /** The tasks that one id or one range stands for. */
  expand(word: string): { tasks: number[]; unknown: string[] } {
    const task = this.find(word);
    if (task !== undefined) return { tasks: [task], unknown: [] };
    if (!ONE_REFERENCE.test(word)) return { tasks: [], unknown: [word] };
    const { ranged, unknown } = this.resolve(word.replace(/\bt(?=\d)/g, 'T'));
    return { tasks: ranged.sort((a, b) => a - b), unknown };
  }

  /** `ranged` holds the tasks that only a range covers. */
  resolve(text: string): { named: number[]; ranged: number[]; unknown: string[] } {
    const found = { named: [] as number[], ranged: [] as number[], unknown: [] as string[] };
    for (const [reference] of text.matchAll(REFERENCES)) {
      const [, from, to] = (this.find(reference) === undefined && /^(.*\d)[-–](\d{2,})$/.exec(reference)) || [];
      const ends = from && !/.T/.test(from) ? [from, from.replace(/\d+$/, to!)] : reference.match(IDS)!;
      for (const id of ends) {
        const index = this.find(id);
        if (index === undefined) found.unknown.push(id);
        else (ends.length > 1 ? found.ranged : found.named).push(index);
      }
      const [low, high] = ends.map(rank);
      if (!low || !high) continue;
      this.ranks.forEach((place, index) => {
        if (low < place && place < high) found.ranged.push(index);
      });
    }
    return found;
  }
}
