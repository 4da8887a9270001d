import type { Edit, HeldTask, Loss, Overlap, Receipt, Report, Round, Setback, Touch } from './state.ts';

/** Why a task is given back, and what its files were before the attempt changed them. */
export interface Rejection extends Pick<Setback, 'kind' | 'reason' | 'before'> {
  id: string;
}

/** All that can happen to a run. `lane` is a claim's id. */
export type Event =
  | { type: 'launched'; round: Round }
  | { type: 'handed'; lane: string; tasks: HeldTask[]; at: string; base: number; absent: string[] }
  | { type: 'claimed'; lane: string; files: string[]; mark: number }
  | { type: 'asked' | 'waited' | 'refused' | 'stopped' | 'closed' | 'asked_to_check'; lane: string }
  | { type: 'touched'; touches: Touch[]; listEdited: boolean }
  | { type: 'accepted'; lane: string; id: string; receipt: Receipt }
  | { type: 'rejected'; lane: string; rejection: Rejection }
  /** The lane no longer has the task, which was ticked by hand or left the list. */
  | { type: 'withdrawn'; lane: string; id: string }
  | { type: 'disputed'; lane: string; report: Report; overlaps: Overlap[] }
  | { type: 'round_ended' }
  | { type: 'audited'; mark: number; losses: Loss[]; adopted: Record<string, Record<string, Edit>> }
  /** The losses are meant: they are no longer asked about, and their tasks get the remark. */
  | { type: 'written_off'; losses: Loss[]; remark: string }
  | { type: 'doubted'; id: string; reason: string }
  | { type: 'marked'; id: string; receipt: Receipt }
  | { type: 'cleared'; ids: string[] }
  | { type: 'skipped'; ids: string[]; unblock: boolean }
  | { type: 'unskipped'; ids: string[] }
  | { type: 'gate_required' }
  | { type: 'tested'; failure: string | undefined }
  | { type: 'checked'; result: string }
  | { type: 'finished' };
