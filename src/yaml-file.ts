import * as v from 'valibot';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import { type Diagnostic, didYouMean, Refusal } from './diagnostic.ts';

export type Path = readonly (string | number)[];

const QUOTE = 'Quote values that start with * or &.';

/**
 * A YAML file that can say on which line a value stands.
 * A key given twice is refused, unless it `mayRepeat`. Then `value` has the last, and `lineOf` the first.
 */
export function parseYaml(text: string, file: string, mayRepeat = (_: Path) => false) {
  const lineCounter = new LineCounter();
  const source = text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00A0', ' ');
  // The library's own check for repeated keys is quadratic, so they are looked for below.
  const document = parseDocument(source, { lineCounter, prettyErrors: false, uniqueKeys: false, merge: true });
  const refuse = (offset: number, problem: string, fix = 'Correct the YAML.') =>
    new Refusal({ code: 'bad-yaml', file, line: lineCounter.linePos(offset).line, message: `${problem}.`, fix });
  const [error] = document.errors;
  if (error?.code === 'MULTIPLE_DOCS')
    throw refuse(error.pos[0], 'A second YAML document starts here', 'Delete this line.');
  if (error) throw refuse(error.pos[0], error.message, /^(?:Alias|Anchor)/.test(error.message) ? QUOTE : undefined);

  const lines = new Map<string, number>();
  const walk = (node: unknown, path: Path): void => {
    if (!isNode(node) || !('items' in node)) return;
    const children = isMap(node)
      ? node.items.map(({ key, value }) => [isScalar(key) ? String(key.value) : '', key, value] as const)
      : node.items.map((item, index) => [index, item, item] as const);
    const seen = new Set<string | number>();
    for (const [step, marker, child] of children) {
      const offset = (isNode(marker) && marker.range?.[0]) || 0;
      const place = [...path, step].join('\0');
      if (seen.has(step) && !mayRepeat([...path, step]))
        throw refuse(offset, `${step} is also given on line ${lines.get(place)}`, 'Keep one of them.');
      seen.add(step);
      if (!lines.has(place)) lines.set(place, lineCounter.linePos(offset).line);
      walk(child, [...path, step]);
    }
  };
  walk(document.contents, []);
  const lineOf = (path: Path): number =>
    lines.get(path.join('\0')) ?? (path.length > 0 ? lineOf(path.slice(0, -1)) : 1);
  try {
    return { file, document, value: document.toJS() as unknown, lineOf };
  } catch (cause) {
    throw refuse(0, (cause as Error).message, QUOTE);
  }
}

/** Makes sure that a mapping stands at `path`. A key with no value keeps the comments that were all it held. */
export function ensureMapping(document: Document, path: Path, flow = false): void {
  const old = document.getIn(path, true);
  if (isMap(old)) return;
  const map = document.createNode({}, { flow });
  if (isScalar(old)) map.commentBefore = [old.commentBefore, old.comment].filter(Boolean).join('\n') || undefined;
  document.setIn(path, map);
}

export const isMapping = (input: unknown) => typeof input === 'object' && input !== null && !Array.isArray(input);

/** A mapping with exactly these keys. A key with no value counts as absent. */
export function mapping<const Entries extends v.ObjectEntries>(entries: Entries) {
  const known = Object.keys(entries);
  const hint = (key: string) => {
    const [outer, inner] = key.split('.');
    return inner && known.includes(outer!)
      ? `Write "${outer}:" with "${inner}:" indented below it. `
      : didYouMean(key, known);
  };
  const message = ({ expected, input }: v.StrictObjectIssue) =>
    expected === 'never'
      ? `is not a known key. ${hint(String(input).toLowerCase())}The keys here are ${known.join(', ')}.`
      : 'is missing. Add it.';
  return v.pipe(
    v.custom<object>(isMapping, 'must be lines of "key: value"'),
    v.transform((input) =>
      Object.fromEntries(Object.entries(input).filter(([key, value]) => value !== null || !known.includes(key))),
    ),
    v.strictObject(entries, message),
  );
}

type PlaceOf = (path: Path) => Pick<Diagnostic, 'file' | 'line'> & { name?: string };

/** Checks a value against a schema whose messages read on from the key's name: "must be a number". */
export function examined<Schema extends v.GenericSchema>(schema: Schema, value: unknown, placeOf: PlaceOf) {
  const result = v.safeParse(schema, value, { abortPipeEarly: true });
  const faults = (result.issues ?? []).map((issue): Diagnostic => {
    const path = (issue.path ?? []).map((step) => step.key as string | number);
    const { name = path.join('.') || 'The file', ...place } = placeOf(path);
    const ending = issue.message.endsWith('.') ? '' : `, not ${JSON.stringify(issue.input)?.slice(0, 60)}.`;
    return { code: 'bad-value', ...place, message: `${name} ${issue.message}${ending}` };
  });
  return { ...result, faults };
}

export function checked<Schema extends v.GenericSchema>(schema: Schema, value: unknown, placeOf: PlaceOf) {
  const result = examined(schema, value, placeOf);
  if (!result.success) throw new Refusal(result.faults);
  return result.output;
}

export const checkedYaml = <Schema extends v.GenericSchema>(schema: Schema, yaml: ReturnType<typeof parseYaml>) =>
  checked(schema, yaml.value ?? {}, (path) => ({ file: yaml.file, line: yaml.lineOf(path) }));

/** A schema that also takes a short form, which `spellOut` turns into the full one. */
export const lenient = <Schema extends v.GenericSchema>(spellOut: (input: unknown) => unknown, schema: Schema) =>
  v.pipe(v.unknown(), v.transform(spellOut), schema);

/** A number in a range. Flags, variables and quoted values arrive as text. */
export function numberFrom(least: number, most: number, whole = false) {
  const message = `must be a ${whole ? 'whole ' : ''}number from ${least} to ${most}`;
  const fits = (value: number) => value >= least && value <= most && (!whole || Number.isInteger(value));
  return lenient(
    (input) => (typeof input === 'string' && /^\s*-?\d+(?:\.\d+)?\s*$/.test(input) ? Number(input) : input),
    v.pipe(v.number(message), v.check(fits, message)),
  );
}

/** A list, where one item may be written without brackets. */
export const listOf = <Item extends v.GenericSchema>(item: Item) => lenient((input) => [input].flat(), v.array(item));

export const text = v.pipe(v.string('must be text'), v.trim(), v.nonEmpty('must be text'));
/** Text that YAML may have read as a number. */
export const label = v.pipe(v.union([v.string(), v.number()], 'must be text'), v.transform(String));

export const yesOrNo = lenient(
  (input) =>
    /^(?:true|yes|on|1)$/i.test(`${input}`) ? true : /^(?:false|no|off|0)$/i.test(`${input}`) ? false : input,
  v.boolean('must be true or false'),
);

export const formatOne = v.optional(
  v.picklist([1, '1'], 'must be 1 (a higher one needs a newer release of this extension)'),
);
