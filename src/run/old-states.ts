import * as v from 'valibot';
import { FRESH_LANE, lasting, type Round, type RunState, sinceFormatThree, stateSchema } from './state.ts';

const { receipts, setbacks, round } = stateSchema.entries;
const lane = round.wrapped.entries.lanes.item;
const strings = v.array(v.string());
const snapshot = v.object({ name: v.string(), tree: v.string() });

/** state.json in format 1, where the round in flight is called a claim. */
const formatOneSchema = v.object({
  format: v.literal(1),
  ...lasting,
  claim: v.nullable(
    v.object({
      round: v.number(),
      total_rounds: v.number(),
      started_at: v.string(),
      lanes: v.array(
        v.object({
          ...v.pick(lane, ['agent_id', 'provider', 'model', 'brief_path', 'report_path']).entries,
          tasks: lane.entries.hand,
          settled: v.boolean(),
        }),
      ),
      snapshot: v.nullable(snapshot),
      absent: strings,
      ticked: strings,
    }),
  ),
  sound: v.optional(snapshot),
  setbacks: v.record(v.string(), v.omit(setbacks.value, ['before'])),
  receipts: v.record(v.string(), v.omit(receipts.value, ['blobs', 'watched', 'remarks'])),
});

const addedInThree = Object.keys(sinceFormatThree()) as [keyof ReturnType<typeof sinceFormatThree>];
const formatTwoSchema = v.object({ ...v.omit(stateSchema, addedInThree).entries, format: v.literal(2) });

export const storedSchema = v.variant('format', [stateSchema, formatTwoSchema, formatOneSchema]);

export type Stored = v.InferOutput<typeof storedSchema>;
type FormatOne = v.InferOutput<typeof formatOneSchema>;
type FormatTwo = v.InferOutput<typeof formatTwoSchema>;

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
  return { ...old, ...sinceFormatThree(), edits, began };
}

/** Snapshots had numbers and no times. They keep their order, around the start of the round in flight if there is one. */
export function momentOf(name: string, flying: FormatOne['claim'] | undefined): number {
  const shift = flying?.snapshot ? Date.parse(flying.started_at) - Number.parseInt(flying.snapshot.name, 10) : 0;
  return Number.parseInt(name, 10) + shift;
}

const mapValues = <From, To>(record: Record<string, From>, change: (value: From) => To) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));

function fromFormatOne({ claim: flying, sound, ...old }: FormatOne): FormatTwo {
  return {
    ...old,
    format: 2,
    round: flying && roundOf(flying, old.serial),
    last_round: flying?.round ?? old.gate?.round ?? 0,
    setbacks: mapValues(old.setbacks, (setback) => ({ ...setback, before: {} })),
    receipts: mapValues(old.receipts, (receipt) => ({
      ...receipt,
      blobs: sound ? null : {},
      watched: sound !== undefined,
      remarks: [],
    })),
    untested: [],
    losses: [],
    audited: sound ? momentOf(sound.name, flying) : 0,
    final_check: null,
  };
}

function roundOf(flying: NonNullable<FormatOne['claim']>, serial: number): Round {
  const { started_at, ticked, absent } = flying;
  const base = Date.parse(started_at);
  return {
    number: flying.round,
    total: flying.total_rounds,
    plan: null,
    handovers: false,
    started_at,
    base: flying.snapshot && base,
    ticked,
    uncommitted: {},
    lanes: flying.lanes.map(({ tasks, settled, ...lane }, at) => ({
      ...lane,
      ...structuredClone(FRESH_LANE),
      id: `lane-${serial}-${at + 1}`,
      status: settled ? 'closed' : 'working',
      planned: tasks.map(({ id }) => id),
      hand: settled ? [] : tasks,
      since: started_at,
      base,
      absent,
    })),
    touches: [],
    overlaps: [],
    list_edited: false,
    checker: null,
    tips: [],
  };
}
