import * as v from 'valibot';
import { CHECK_KEYS, checksSchema, insideProject } from '../settings/schema.ts';
import { formatOne, isMapping, label, listOf, mapping, numberFrom, text, yesOrNo } from '../yaml-file.ts';

export const ids = v.pipe(
  listOf(v.string('must be a task id such as T012')),
  v.transform((items) =>
    items.flatMap((item) => item.replace(/\s*(?:[-–]|\.\.)\s*(?=T)/g, '-').split(/[\s,]+/)).filter((id) => id !== ''),
  ),
);

const projectPath = v.pipe(
  insideProject,
  v.check((path) => !/^\.\/?$/.test(path), 'must name a file or folder; for the whole project write whole_tree: true.'),
);

/** What a review may say about one task. */
export const ENTRY_KEYS = {
  needs: v.optional(ids),
  after: v.optional(ids),
  with: v.optional(ids),
  not_needs: v.optional(ids),
  writes: v.optional(listOf(projectPath)),
  effort: v.optional(numberFrom(1, 1_000_000, true)),
  lines: v.optional(numberFrom(0, 1_000_000, true)),
  met_by_checks: v.optional(yesOrNo),
  whole_tree: v.optional(yesOrNo),
  manual: v.optional(yesOrNo),
  check_only: v.optional(yesOrNo),
};
export type EntryKey = keyof typeof ENTRY_KEYS;

const BY_ID = 'must map task ids to entries, as in "T002: { needs: [T001] }".';

/** A file of entries by task id: the stored review, or an answer to a worksheet. */
export const fileOf = <Entry extends v.GenericSchema, Line extends v.GenericSchema>(entry: Entry, statement: Line) =>
  mapping({
    format: formatOne,
    checks: v.optional(checksSchema),
    /** A script that tries the spec's main scenarios across the parts. One lane writes it, and it runs with the checks. */
    walkthrough: v.optional(mapping({ file: projectPath, ...CHECK_KEYS })),
    dismiss: v.optional(listOf(statement)),
    tasks: v.optional(v.pipe(v.custom<object>(isMapping, BY_ID), v.record(v.string(), v.nullish(entry, {}))), {}),
  });

export const storedSchema = fileOf(
  mapping({
    ...ENTRY_KEYS,
    stamp: v.optional(label),
    /** The keys that a person wrote before the entry was stamped. They outlive the stamp. */
    kept: v.optional(listOf(v.picklist(Object.keys(ENTRY_KEYS) as EntryKey[], 'must name a key of the entry'))),
  }),
  text,
);
export type StoredEntry = v.InferOutput<typeof storedSchema>['tasks'][string];
