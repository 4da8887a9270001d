import type {
  Checked,
  Checking,
  Edit,
  HeldTask,
  Loss,
  Mend,
  Overlap,
  Receipt,
  Report,
  Round,
  RunState,
  Setback,
  Touch,
} from './state.ts';

/** Why a task is given back, and what its files were before the attempt changed them. */
export interface Rejection extends Pick<Setback, 'kind' | 'reason' | 'before'> {
  id: string;
}

/** What is to happen outside the state: to tasks.md, the log or the snapshots. */
export type Effect =
  | { type: 'boxes'; ids: string[]; done: boolean }
  | { type: 'logged'; event: string; facts: object }
  | { type: 'snapshot'; occasion: 'next' | 'collect' | 'mark' | 'checks' | 'disturbed' }
  /** A past moment, whose files are kept for the user because the run overwrote some of them. */
  | { type: 'kept'; moment: number };

/** All that can happen to a run. `lane` is a lane's id. */
export type Event =
  | Effect
  | { type: 'launched'; round: Round }
  | { type: 'handed'; lane: string; tasks: HeldTask[]; at: string; base: number; absent: string[] }
  | { type: 'claimed'; lane: string; files: string[]; moment: number }
  | { type: 'asked' | 'waited' | 'refused' | 'stopped' | 'closed' | 'asked_to_check'; lane: string }
  | { type: 'touched'; touches: Touch[]; listEdited: boolean }
  /** A lane that is given back leaves these changes behind. */
  | { type: 'edited'; edits: RunState['edits'] }
  | { type: 'accepted'; lane: string; id: string; receipt: Receipt; awaitsChecks: boolean }
  | { type: 'rejected'; lane: string; rejection: Rejection }
  /** The lane no longer has the task, which was ticked by hand or left the list. */
  | { type: 'withdrawn'; lane: string; id: string }
  | { type: 'disputed'; lane: string; report: Report; overlaps: Overlap[] }
  | { type: 'round_ended' }
  | { type: 'audited'; moment: number; losses: Loss[]; adopted: Record<string, Record<string, Edit>> }
  /** The losses are meant: they are no longer asked about, and their tasks get the remark. */
  | { type: 'written_off'; losses: Loss[]; remark: string }
  | { type: 'doubted'; id: string; reason: string }
  | { type: 'marked'; id: string; receipt: Receipt }
  | { type: 'cleared'; ids: string[] }
  | { type: 'skipped'; ids: string[]; unblock: boolean }
  | { type: 'unskipped'; ids: string[] }
  | { type: 'gate_required' }
  | { type: 'gate_set'; failure: string | undefined; vouched?: number }
  | { type: 'gate_due' }
  /** The orchestrator has been told that the gate passed, and of any commit to make. */
  | { type: 'gate_announced' }
  | { type: 'whole_tried'; result: string }
  | { type: 'checks_named'; commands: string[] }
  | { type: 'checks_started'; checking: Checking }
  | { type: 'checks_ended'; checked: Checked; made: string[] }
  | { type: 'checks_outdated' }
  | { type: 'overruled'; reason: string }
  /** `met` are the tasks that asked for no more than passing checks. */
  | { type: 'checks_passed'; met: Record<string, Receipt> }
  | { type: 'mends_sent'; mends: Mend[]; isTry: boolean }
  | { type: 'mends_taken'; lane: string; owners: Mend['owner'][]; at: string; base: number; files: string[] }
  | { type: 'mended'; lane: string }
  | { type: 'remarked'; remarks: string[] }
  | { type: 'finished' }
  | { type: 'aborted'; ids: string[] };
