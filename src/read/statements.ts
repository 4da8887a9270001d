import { type Diagnostic, didYouMean } from '../diagnostic.ts';
import type { Declaration } from './declaration.ts';
import { storiesIn } from './phases.ts';
import { REFERENCE } from './references.ts';
import { phaseNumbers, type Scope, type Side, tasksMeant } from './scope.ts';
import type { Sentence } from './sentences.ts';

const ARROW = '[-=─]+[>→▶►]|[→⇒➔➜]';
const FORWARD = String.raw`${ARROW}|\b(?:(?:un)?blocks?|before|precedes?|then|prerequisites? (?:for|of)|(?:required|needed) by)\b|阻塞`;
const BACKWARD = String.raw`\b(?:depends?(?: \w+ly| only)? (?:up)?on|dependent on|depends(?=:)|requires?|needs?|after|blocked by|waits? (?:for|on)|(?:cannot|must not) (?:start|begin) (?:until|before))\b|依赖|依賴|←`;
const HINT = String.raw`\b(?:builds? (?:up)?on|extends|(?:re)?uses|enhances|modifies)\b`;
const CONNECTOR = new RegExp(`(${FORWARD}|${BACKWARD}|${HINT})`, 'i');
const IS_FORWARD = new RegExp(`^(?:${FORWARD})$`, 'i');
const IS_HINT = new RegExp(`^(?:${HINT})$`, 'i');
const COLUMNS = new RegExp(`^(?:${ARROW}).*\\s{2}(?:${ARROW})`);
const HAS_TASK = new RegExp(REFERENCE);
/** Advice and possibilities are not dependencies. */
const HEDGE =
  /\b(?:recommend\w*|suggest\w*|prioriti[sz]e|priority order|or sequential\w*|may|might|could|optional\w*|either|ideally|best|preferably|most \w+|if)\b/i;
const NEGATION = /(?:\b(?:no|not|never|nor|neither)\b|n't|不)(?:\s+\w+){0,2}\s*$/i;
/** What follows these words is no longer part of the list of things waited for. */
const LIST_END =
  /\b(?:but|not|no|parallel\w*|independent\w*|alongside|concurrent\w*|while|whereas|otherwise|since|because|may|can)\b|並列|并行|[│┐┘┤┬┴├└]|\s{4,}/i;
const BESIDE = /\b(?:parallel|alongside) (?:with|to)\b/i;
const NEW_CLAUSE = /(?<=\b[a-z]+\s*),|\bbut\b/;
const NEW_SUBJECT = /(?:,\s*and|,|\band)\s+(?:T\d\S*|US\d+)\s*$/;
/** Arrows without spaces bind more tightly than a comma, so "T001→T003, T002→T004" is two chains. */
const TIGHT_CHAINS = new RegExp(String.raw`(?<=(?:${ARROW})${REFERENCE}),(?=\s+${REFERENCE}(?:${ARROW}))`, 'g');
const CLAUSE_END = /[;·•。]|\s\|\s|\.\s|\s(?:[-–—]|--)\s(?!T\d)/;

/** Reads the plain statements of the Dependencies section: arrows, "blocks", "before", "depends on", and tables. */
export function readStatements(sentences: Sentence[], scope: Scope) {
  const declarations: Declaration[] = [];
  const warnings: Diagnostic[] = [];
  for (const { text, line } of sentences) {
    for (const { before, after, hint, arrow } of relations(text)) {
      const [first, second] = [before, after].map((side) => tasksMeant(side, scope)) as [Side, Side];
      if (first.tasks.length + first.unknown.length === 0 || second.tasks.length + second.unknown.length === 0)
        continue;
      if (hint && !(first.whole && second.whole)) continue;
      // In prose an arrow means "depends on" as often as "comes before". Only a bare one may reverse document order.
      if (arrow && first.tasks[0]! > second.tasks[0]! && !isBare(text)) {
        const after = first.tasks.filter((task) => task > second.tasks.at(-1)!);
        declarations.push({ before: second.tasks, after, line, kind: 'hint' });
        continue;
      }
      for (const id of [...first.unknown, ...second.unknown]) {
        const message = `The Dependencies section names ${id}, which is not a task in this file.`;
        if (warnings.some((warning) => warning.message === message)) continue;
        const fix = `${didYouMean(id, scope.index.ids)}Correct the id or remove it.`;
        warnings.push({ code: 'unknown-dependency', file: scope.file, line, message, fix });
      }
      // "T005 blocks US1" may be said of a task of US1 itself: what is on both sides stays on the narrower one.
      const [narrow, wide] = first.tasks.length <= second.tasks.length ? [first, second] : [second, first];
      const shared = new Set(narrow.tasks);
      wide.tasks = wide.tasks.filter((task) => !shared.has(task));
      declarations.push({ before: first.tasks, after: second.tasks, line, kind: hint ? 'hint' : 'statement' });
    }
  }
  return { declarations, warnings };
}

/** Splits a sentence into pairs of what comes before and what comes after. */
function relations(sentence: string): { before: string; after: string; hint?: boolean; arrow?: boolean }[] {
  // A parenthesis holds a list of tasks, a dependency of its own, or a remark.
  const text = sentence.replace(/[(（]([^()（）]*)[)）]/g, (_, inside: string) =>
    /^(?:T\d|US\d|Phase \d|after |depends on |requires )/i.test(inside) &&
    !LIST_END.test(inside) &&
    !/'s\b/.test(inside)
      ? ` ${inside} `
      : ' ',
  );
  // A line of a diagram that starts with an arrow continues chains from above, perhaps in several columns.
  if (COLUMNS.test(text)) return [];
  const label = /^([^:：]*)[:：]/.exec(text)?.[1] ?? '';
  if (/\(or\b/.test(sentence) || HEDGE.test(label) || /^\W*within\b[^:]*\bafter\b/i.test(label)) return [];
  // "Within US1" names a place, not something that waits.
  let subject = CONNECTOR.test(label) || /^\W*within\b/i.test(label) ? '' : label;
  const found = [];
  for (const clause of (subject ? text.slice(label.length + 1) : text).replace(TIGHT_CHAINS, ';').split(CLAUSE_END)) {
    const parts = clause.replace(/(\S+?)\s*(?:の?完了後|に依存|完成后)/g, ' after $1 ').split(CONNECTOR);
    for (let at = 1; at < parts.length; at += 2) {
      const [left, connector, right] = parts.slice(at - 1, at + 2) as [string, string, string];
      if (HEDGE.test(left) || /\b(?:single[- ]developer|solo)\b/i.test(right)) break;
      if (NEGATION.test(left)) continue;
      // In "T002 depends on T001 and T003 depends on both", T003 belongs to the second verb.
      const object = (takesSubject(parts[at + 2]) ? right.replace(NEW_SUBJECT, '') : right).split(LIST_END)[0]!;
      if (IS_FORWARD.test(connector)) {
        // In "T001→T002 alongside T003→T004" a new chain starts after the word that ends a list.
        const own =
          at > 1 ? (left.split(LIST_END).findLast(namesSomething) ?? '') : left.split(/[│┤┬┴├└]|\s{4,}(?=\S)/).at(-1)!;
        const isArrow = !/\p{L}/u.test(connector);
        found.push({ before: namesSomething(own) || isArrow ? own : subject, after: object, arrow: isArrow });
      } else {
        // In "US3 depends on US1 and requires US2" the second verb has the first one's subject.
        const own =
          at === 1 ? left.split(NEW_CLAUSE).findLast(namesSomething)?.split(BESIDE)[0] : NEW_SUBJECT.exec(left)?.[0];
        if (own && namesSomething(own)) subject = own;
        found.push({ before: object, after: subject, hint: IS_HINT.test(connector) });
      }
    }
  }
  return found;
}

const takesSubject = (connector: string | undefined) => connector !== undefined && /\p{L}/u.test(connector);
const isBare = (sentence: string) => !/\p{L}{3}/u.test(sentence.replace(/\([^()]*\)|^[^:]*:|User Story/g, ''));
const namesSomething = (text: string) => HAS_TASK.test(text) || storiesIn(text).length + phaseNumbers(text).length > 0;
