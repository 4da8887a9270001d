/** The file's own word that some tasks come before others. Tasks are positions in the task list. */
export interface Declaration {
  before: number[];
  after: number[];
  line: number;
  /**
   * note: on a task, and a cycle of these is an error. statement: elsewhere, and it gives way to notes.
   * hint: "US2 builds on US1", or an arrow that may point either way. It holds until a review says more.
   */
  kind: 'note' | 'statement' | 'hint';
}
