import * as v from 'valibot';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import { type Diagnostic, didYouMean, Refusal } from './diagnostic.ts';

type Path = readonly (string | number)[];

/** A YAML file that can say on which line a value stands. */
export interface YamlFile {
  file: string;
  document: Document;
  value: unknown;
  lineOf(path: Path): number;
}

const QUOTE = 'Quote values that start with * or &.';

/** A key given twice is refused, unless it `mayRepeat`. Then `value` has the last, and `lineOf` the first. */
export function parseYaml(text: string, file: string, mayRepeat = (_: Path) => false): YamlFile {
  const lineCounter = new LineCounter();
  // The library's own check for repeated keys is quadratic, so they are looked for below.
  const document = parseDocument(
    text
      .replace(/^\uFEFF/, '')
      .replace(/\r\n?/g, '\n')
      .replaceAll('\u00A0', ' '),
    {
      lineCounter,
      prettyErrors: false,
      uniqueKeys: false,
      merge: true,
    },
  );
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
    const seen = new Map<string | number, number>();
    for (const [step, marker, child] of children) {
      const offset = (isNode(marker) && marker.range?.[0]) || 0;
      const place = [...path, step].join('\0');
      if (seen.has(step) && !mayRepeat([...path, step]))
        throw refuse(offset, `${step} is also given on line ${seen.get(step)}`, 'Keep one of them.');
      seen.set(step, lineCounter.linePos(offset).line);
      if (!lines.has(place)) lines.set(place, seen.get(step)!);
      walk(child, [...path, step]);
    }
  };
  walk(document.contents, []);
  const lineOf = (path: Path): number =>
    lines.get(path.join('\0')) ?? (path.length > 0 ? lineOf(path.slice(0, -1)) : 1);
  try {
    return { file, document, value: document.toJS(), lineOf };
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
    v.custom<object>(
      (input) => typeof input === 'object' && input !== null && !Array.isArray(input),
      'must be lines of "key: value"',
    ),
    v.transform((input) =>
      Object.fromEntries(Object.entries(input).filter(([key, value]) => value !== null || !known.includes(key))),
    ),
    v.strictObject(entries, message),
  );
}

/** Checks a value against a schema whose messages read on from the key's name: "must be a number". */
export function checked<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  placeOf: (path: Path) => Pick<Diagnostic, 'file' | 'line'> & { name?: string },
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value, { abortPipeEarly: true });
  if (result.success) return result.output;
  throw new Refusal(
    result.issues.map((issue) => {
      const path = (issue.path ?? []).map((step) => step.key as string | number);
      const { name = path.join('.') || 'The file', ...place } = placeOf(path);
      const ending = issue.message.endsWith('.') ? '' : `, not ${JSON.stringify(issue.input)?.slice(0, 60)}.`;
      return { code: 'bad-value', ...place, message: `${name} ${issue.message}${ending}` };
    }),
  );
}

export const checkedYaml = <Schema extends v.GenericSchema>(schema: Schema, { file, value, lineOf }: YamlFile) =>
  checked(schema, value ?? {}, (path) => ({ file, line: lineOf(path) }));

/** A number in a range. Flags, variables and quoted values arrive as text. */
export function numberFrom(least: number, most: number, whole = false) {
  const message = `must be a ${whole ? 'whole ' : ''}number from ${least} to ${most}`;
  return v.pipe(
    v.unknown(),
    v.transform((input) =>
      typeof input === 'string' && /^\s*-?\d+(?:\.\d+)?\s*$/.test(input) ? Number(input) : input,
    ),
    v.number(message),
    v.check((value) => value >= least && value <= most && (!whole || Number.isInteger(value)), message),
  );
}

/** A list, where one item may be written without brackets. */
export const listOf = <Item extends v.GenericSchema>(item: Item) =>
  v.pipe(
    v.unknown(),
    v.transform((input) => (Array.isArray(input) ? input : [input])),
    v.array(item),
  );

export const text = v.pipe(v.string('must be text'), v.trim(), v.nonEmpty('must be text'));

export const yesOrNo = v.pipe(
  v.unknown(),
  v.transform((input) =>
    /^(?:true|yes|on|1)$/i.test(String(input)) ? true : /^(?:false|no|off|0)$/i.test(String(input)) ? false : input,
  ),
  v.boolean('must be true or false'),
);

export const formatOne = v.optional(
  v.picklist([1, '1'], 'must be 1 (a higher one needs a newer release of this extension)'),
);
