/** The file's own word that some tasks come before others. Tasks are positions in the task list. */
export interface Declaration {
  before: number[];
  after: number[];
  line: number;
  /**
   * note: on a task, and a cycle of these is an error. statement: it gives way to notes.
   * hint: an order that is not understood. It holds until a review says more.
   */
  kind: 'note' | 'statement' | 'hint';
  /** The words that it was guessed from, if a review may overrule it. */
  prose?: string;
}
