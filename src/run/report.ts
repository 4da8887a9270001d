import { IdIndex, REFERENCE } from '../read/references.ts';
import type { Report } from './state.ts';

/** Reads a report file. A task is done only if a DONE line gives it and nothing else in the file casts doubt on it. */

export const MAX_NOTE = 300;

type Field = 'DONE' | 'NOCHANGE' | 'FAILED' | 'TOUCHED' | 'NOTE' | 'other';

const FIELD = /^[^\p{L}\d]*(DONE|NO[ _-]?CHANGE|FAILED|TOUCHED|NOTE)S?[*_`\s]*(?:[:：](?:[*_]{2}(?=\s|$))?\s*(.*))?$/iu;
const HEADING = /^\s*#|^\s*[*_]{2}[^*_]+[*_]{2}:?\s*$|^[^\p{L}\d]*\p{L}[\p{L} ]{0,30}[:：](?:[\s*_]|$)/u;
const REFERENCES = new RegExp(`(${REFERENCE})`);
const STARTS_WITH_ID = new RegExp(String.raw`^[^\p{L}\d]*(?:\d+\.\s*|[xX]\]\s*)?[^\p{L}\d]*${REFERENCE}`, 'u');
const PATH = /[^\s(,]*(?:[\p{L}_]\.|\d\.(?=\p{L}{2}))\p{L}\w*\b[^\s),]*|[^\s(,]*\p{L}{2}\/[^\s),]*/gu;
const NOTHING = /^[^\p{L}\d]*(?:(?:none|nothing|n\/a|0|no (?:failures?|tasks?))(?: failed)?\s*(?:$|[^\p{L}\d\s])|$)/iu;

/** Beside an id, only these and the words of the task itself leave no doubt. So a denial needs no list. */
const SUCCESS =
  /^(?:done|completed?|finished|implemented|created|added|updated|written|wrote|built|ok|pass(?:e[sd]|ing)?)$/;
const FILLER = /^(?:and|all|both|the|tasks?|tests?|are|is|in|x|\d+|none|successfully)$/;
/** A note is free text that may well name a task, so there it takes a word or sign of denial. */
export const DENIAL =
  /[\u274c\u2717\u2718\u26a0\u26d4]|n't\b|\b(?:not|cannot|unable|never|except|yet|todo|wip|half|gave up|(?:stub|placeholder|skeleton|scaffold|partial|incomplet|unfinish|unimplement|skip|blocked|pending|missing|remain|defer|postpon|omit|abandon|broke)\w*|fail(?:s|ed|ing)?(?!.*\b(?:until|expected|should)\b))\b/i;
const HEDGE = /\b(?:only|but|just|no|without|still|needs|left|later|some|part)\b/i;

/** Each line with the field that it is in. It `opens` that field if the field's name stands on it. */
function linesOf(text: string) {
  // A remark in brackets on a line of its own belongs to the line above.
  const unfolded = text
    .replace(/\r?\n[ \t]*(?=\()/g, ' ')
    .replace(/^\W*DONE:.*/gm, (line) => line.replace(/ (?=(?:FAILED|TOUCHED|NOTES):)/g, '\n'));
  let [current, filled] = ['other' as Field, false];
  return unfolded.split(/\r\n|\r|\n/).flatMap((line) => {
    const [, name, rest = ''] = FIELD.exec(line) ?? [];
    if (name) {
      [current, filled] = [name.toUpperCase().replace(/[ _-]/, '') as Field, rest.trim() !== ''];
      return [{ field: current, text: rest, opens: true }];
    }
    const blank = /^\s*(?:```.*)?$/.test(line);
    const foreign = current === 'DONE' ? !STARTS_WITH_ID.test(upperIds(line)) : HEADING.test(line);
    if (blank ? filled : foreign) current = 'other';
    filled ||= !blank;
    return blank ? [] : [{ field: current, text: line.replace(/^\s*[-*]\s/, '').trim(), opens: false }];
  });
}

const upperIds = (text: string) => text.replace(/\bt(?=\d)/g, 'T');
/** A sign other than a tick or an arrow, such as a warning triangle, is a word too. */
const wordsOf = (text: string) =>
  text.toLowerCase().match(/[\p{L}\d]+|[^\p{L}\p{M}\d\s\p{P}\p{Sm}`\u2705\u2713\u2714\u2611]|\?/gu) ?? [];

/** `tasks` gives the text of each task that the report may speak of. Returns nothing if it has no DONE or FAILED line. */
export function readReport(text: string, tasks: ReadonlyMap<string, string>) {
  const lines = linesOf(text);
  if (!lines.some(({ field }) => ['DONE', 'NOCHANGE', 'FAILED'].includes(field))) return undefined;
  const index = new IdIndex([...tasks.keys()]);
  const idsIn = (part: string) => {
    const { named, ranged } = index.resolve(part);
    return [...named, ...ranged].map((at) => index.ids[at]!);
  };
  const isPlain = (remark: string, about: string[]) => {
    const own = new Set(about.flatMap((id) => wordsOf(tasks.get(id)!)));
    const words = wordsOf(remark);
    // "wrote the parser" tells what was done, as long as it takes nothing back.
    const tells = about.length > 0 && SUCCESS.test(words[0] ?? '') && words.every((word) => /^[a-z\d]+$/.test(word));
    const isOwn = (word: string) => own.has(word) && !DENIAL.test(word);
    return (
      (tells && !DENIAL.test(remark) && !HEDGE.test(remark)) ||
      words.every((word) => SUCCESS.test(word) || FILLER.test(word) || isOwn(word))
    );
  };
  const [done, unneeded, unknown] = [new Set<string>(), new Map<string, string>(), [] as string[]];
  const failed: Record<string, string> = {};
  const nameless: string[] = [];
  const doubt = (ids: string[], line: string) => {
    for (const id of ids) failed[id] ??= `the report says "${line.trim().slice(0, 200)}"`;
  };

  /** Each id with the words after it. Words that are not plain also cast doubt on the ids that they lead into. */
  const readDone = (line: string, bare: string) => {
    const [lead = '', ...parts] = bare.split(REFERENCES);
    let tainted = !isPlain(lead, []) || /\[ \]|~~/.test(line);
    for (let at = 0; at < parts.length; at += 2) {
      const [ids, remark] = [idsIn(parts[at]!), parts[at + 1]!];
      const exception = /^\W*(?:except|excluding|but not)\W*$/i.test(remark) && at + 2 < parts.length;
      const plain = isPlain(remark, ids);
      unknown.push(...index.resolve(parts[at]!).unknown);
      if (tainted || !(plain || exception)) doubt(ids, line);
      else for (const id of ids) done.add(id);
      tainted ||= !plain && !/^\s*\([^()]*\)\W*$/.test(remark);
    }
  };
  const readReasons = (line: string, record: (id: string, reason: string) => void) => {
    for (const part of line.split(/;\s*(?=T\d)/)) {
      const lead = new RegExp(String.raw`^(?:[^\p{L}\d]|and\b|${REFERENCE})*`, 'u').exec(part)![0];
      for (const id of idsIn(lead)) record(id, part.slice(lead.length).trim());
    }
  };

  for (const { field, text: line, opens } of lines) {
    const bare = upperIds(line.replace(PATH, ' '));
    const mentioned = idsIn(bare);
    if (field === 'DONE') readDone(line, bare);
    else if (field === 'NOCHANGE') readReasons(upperIds(line), (id, reason) => unneeded.set(id, reason));
    else if (field === 'NOTE') {
      for (const sentence of bare.split(/[.;]\s/)) if (DENIAL.test(sentence)) doubt(idsIn(sentence), line);
    } else if (field === 'FAILED' && STARTS_WITH_ID.test(bare)) {
      readReasons(upperIds(line), (id, reason) => Object.assign(failed, { [id]: reason || 'no reason given' }));
    } else if (field === 'FAILED' && !NOTHING.test(line) && mentioned.length === 0) {
      if (opens || Object.keys(failed).length === 0) nameless.push(line.trim());
    } else {
      const rest = bare.replace(new RegExp(REFERENCE, 'g'), ' ');
      const affirms = field === 'TOUCHED' || wordsOf(rest).some((word) => SUCCESS.test(word));
      if (!affirms || !isPlain(rest, mentioned)) doubt(mentioned, line);
    }
  }
  for (const [id, reason] of unneeded) if (reason === '') failed[id] ??= 'it is given as NO-CHANGE without a reason';
  // A failure that names no task is about those not given as done or, if there are none, may be about any.
  const rest = index.ids.filter((id) => !done.has(id) && !unneeded.has(id));
  for (const reason of nameless) for (const id of rest.length > 0 ? rest : index.ids) failed[id] ??= reason;

  const all = (wanted: Field) => lines.filter(({ field }) => field === wanted).map((line) => line.text);
  const note = all('NOTE').join(' ').trim();
  const said: Omit<Report, 'via' | 'touched' | 'at'> = {
    done: [...done].filter((id) => !(id in failed)),
    no_change: Object.fromEntries([...unneeded].filter(([id]) => !(id in failed))),
    failed,
    reason: [...new Set(unneeded.values())].join('; '),
    note: /^\W*(?:none|nothing|n\/a)?\W*$/i.test(note) ? '' : note.slice(0, MAX_NOTE),
  };
  return { said, touched: all('TOUCHED').join('\n'), unknown };
}
