import type { Report } from './report.ts';
import type { ClaimedLane } from './state.ts';

/** What the lanes said, and what the tree shows. */
export interface Evidence {
  reports: Map<ClaimedLane, Report & { paths: string[]; at: string }>;
  /** Null where the tree could not be compared. */
  changed: string[] | null;
  /** Named files and folders that did not exist at the start and still do not. */
  missing: string[];
  /** Says how the tree was stashed or reset, if it was. */
  disturbance: string | undefined;
  /** Files of accepted work that seem to have been reset and then edited again. */
  rewritten: string[];
  /** Some lane reports that it edited tasks.md. */
  editedTaskList: boolean;
}

/** The tasks as tasks.md has them now. */
export type Live = ReadonlyMap<string, { hash: string; done: boolean; writes: string[]; manual: boolean }>;
