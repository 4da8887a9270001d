import * as v from 'valibot';
import { lasting, type Round, type RunState, stateSchema, UNUSED_CLAIM } from './state.ts';

const { receipts, setbacks, round } = stateSchema.entries;
const claim = round.wrapped.entries.lanes.item;
const strings = v.array(v.string());
const snapshot = v.object({ name: v.string(), tree: v.string() });

/** state.json in format 1, which had one claim for a whole round. */
export const formatOneSchema = v.object({
  format: v.literal(1),
  ...lasting,
  claim: v.nullable(
    v.object({
      round: v.number(),
      total_rounds: v.number(),
      started_at: v.string(),
      lanes: v.array(
        v.object({
          ...v.pick(claim, ['agent_id', 'provider', 'model', 'brief_path', 'report_path']).entries,
          tasks: claim.entries.hand,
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

export type FormatOne = v.InferOutput<typeof formatOneSchema>;

/** Snapshots had numbers and no times. They keep their order, around the start of the round in flight if there is one. */
export function markOf(name: string, flying: FormatOne['claim'] | undefined): number {
  const shift = flying?.snapshot ? Date.parse(flying.started_at) - Number.parseInt(flying.snapshot.name, 10) : 0;
  return Number.parseInt(name, 10) + shift;
}

const mapValues = <From, To>(record: Record<string, From>, change: (value: From) => To) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));

export function migrate({ claim: flying, sound, ...old }: FormatOne): RunState {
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
    audited: sound ? markOf(sound.name, flying) : 0,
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
      ...structuredClone(UNUSED_CLAIM),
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
  };
}
