import * as v from 'valibot';
import { freshRound, freshState, type Round, type RunState, stateSchema } from './state.ts';

const { receipts, round } = stateSchema.entries;
const lane = round.wrapped.entries.lanes.item;
const snapshot = v.object({ name: v.string(), tree: v.string() });

const formatOneLane = v.object({
  ...v.pick(lane, ['agent_id', 'provider', 'model', 'brief_path', 'report_path']).entries,
  tasks: lane.entries.hand.wrapped,
  settled: v.boolean(),
});

const formatOneRound = v.object({
  ...v.pick(round.wrapped, ['started_at', 'ticked']).entries,
  round: v.number(),
  total_rounds: v.number(),
  lanes: v.array(formatOneLane),
  snapshot: v.nullable(snapshot),
  absent: lane.entries.absent,
});

/** state.json in format 1, where the round in flight is called a claim. */
const formatOne = v.object({
  ...v.pick(stateSchema, ['serial', 'skipped', 'doubted', 'gate', 'gated', 'setbacks']).entries,
  format: v.literal(1),
  claim: v.nullable(formatOneRound),
  sound: v.optional(snapshot),
  receipts: v.record(v.string(), v.omit(receipts.value, ['blobs', 'watched'])),
});

const formatTwo = v.object({ ...stateSchema.entries, format: v.literal(2) });

export const storedSchema = v.variant('format', [stateSchema, formatTwo, formatOne]);

export type Stored = v.InferOutput<typeof storedSchema>;
type FormatOneRound = v.InferOutput<typeof formatOneRound>;

/** A stored state in today's format. */
export function migrate(stored: Stored): RunState {
  if (stored.format === 3) return stored;
  const old = stored.format === 1 ? fromFormatOne(stored) : stored;
  const watched = Object.values(old.receipts)
    .filter((receipt) => receipt.watched)
    .sort((a, b) => a.finished_at.localeCompare(b.finished_at));
  const edits = watched.flatMap(({ by, blobs }) =>
    Object.entries(by === 'mark' ? {} : (blobs ?? {})).map(([path, edit]) => ({ path, ...edit })),
  );
  const at = watched[0]?.started_at ?? watched[0]?.finished_at ?? old.round?.started_at;
  const began = at === undefined ? null : { at, moment: Date.parse(at), over: false };
  return { ...old, format: 3, edits, began };
}

/** Snapshots had numbers and no times. They keep their order, around the start of the round in flight if there is one. */
export function momentOf(name: string, flying: FormatOneRound | null | undefined): number {
  const shift = flying?.snapshot ? Date.parse(flying.started_at) - Number.parseInt(flying.snapshot.name, 10) : 0;
  return Number.parseInt(name, 10) + shift;
}

function fromFormatOne({ claim: flying, sound, ...old }: v.InferOutput<typeof formatOne>): Omit<RunState, 'format'> {
  const lacking = () => ({ blobs: sound ? null : {}, watched: sound !== undefined });
  return {
    ...freshState(),
    ...old,
    round: flying && roundOf(flying, old.serial),
    last_round: flying?.round ?? old.gate?.round ?? 0,
    receipts: Object.fromEntries(
      Object.entries(old.receipts).map(([id, receipt]) => [id, { ...receipt, ...lacking() }]),
    ),
    audited: sound ? momentOf(sound.name, flying) : 0,
  };
}

function roundOf(flying: FormatOneRound, serial: number): Round {
  const { round: number, total_rounds: total, started_at, ticked, absent } = flying;
  const base = Date.parse(started_at);
  const lanes = flying.lanes.map(({ tasks, settled, ...lane }, at) => ({
    ...lane,
    id: `lane-${serial}-${at + 1}`,
    status: settled ? ('closed' as const) : ('working' as const),
    planned: tasks.map(({ id }) => id),
    hand: settled ? [] : tasks,
    since: started_at,
    base,
    absent,
  }));
  const lacking = { plan: null, handovers: false, uncommitted: {} };
  return freshRound({ ...lacking, number, total, started_at, ticked, lanes, base: flying.snapshot && base });
}
