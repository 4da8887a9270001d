/** A set of tasks, by position. */
export class Bits {
  readonly words: Uint32Array;

  constructor(size: number, members: Iterable<number> = []) {
    this.words = new Uint32Array((size + 31) >>> 5);
    for (const member of members) this.add(member);
  }

  /** The positions of the items that pass the test. */
  static where<Item>(items: readonly Item[], test: (item: Item, at: number) => boolean): Bits {
    return items.reduce((bits, item, at) => (test(item, at) ? bits.add(at) : bits), new Bits(items.length));
  }

  has(member: number): boolean {
    return ((this.words[member >>> 5]! >>> (member & 31)) & 1) === 1;
  }

  add(member: number): this {
    this.words[member >>> 5]! |= 1 << (member & 31);
    return this;
  }

  delete(member: number): this {
    this.words[member >>> 5]! &= ~(1 << (member & 31));
    return this;
  }

  addAll({ words }: Bits): this {
    for (let at = 0; at < words.length; at++) this.words[at]! |= words[at]!;
    return this;
  }

  deleteAll({ words }: Bits): this {
    for (let at = 0; at < words.length; at++) this.words[at]! &= ~words[at]!;
    return this;
  }

  keepOnly({ words }: Bits): this {
    for (let at = 0; at < words.length; at++) this.words[at]! &= words[at]!;
    return this;
  }

  meets({ words }: Bits): boolean {
    for (let at = 0; at < words.length; at++) if ((this.words[at]! & words[at]!) !== 0) return true;
    return false;
  }

  equals({ words }: Bits): boolean {
    for (let at = 0; at < words.length; at++) if (this.words[at] !== words[at]) return false;
    return true;
  }

  copy(): Bits {
    return new Bits(this.words.length * 32).addAll(this);
  }

  get size(): number {
    let count = 0;
    for (let word of this.words) {
      word -= (word >>> 1) & 0x55555555;
      word = (word & 0x33333333) + ((word >>> 2) & 0x33333333);
      count += Math.imul((word + (word >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
    }
    return count;
  }

  /** The largest member, or -1. */
  get highest(): number {
    const at = this.words.findLastIndex((word) => word !== 0);
    return at < 0 ? -1 : at * 32 + 31 - Math.clz32(this.words[at]!);
  }

  /** In ascending order. */
  members(): number[] {
    const members: number[] = [];
    for (let at = 0; at < this.words.length; at++) {
      for (let rest = this.words[at]!; rest !== 0; rest &= rest - 1)
        members.push(at * 32 + 31 - Math.clz32(rest & -rest));
    }
    return members;
  }
}
