import { type Diagnostic, didYouMean } from '../diagnostic.ts';
import { storiesIn } from './phases.ts';
import { REFERENCE } from './references.ts';
import { type Declaration, type Scope, type Side, tasksMeant } from './scope.ts';
import type { Sentence } from './sentences.ts';

const ARROW = '[-=─]+[>→▶►]|[→⇒➔➜]';
const FORWARD = String.raw`${ARROW}|\b(?:(?:un)?blocks?|before|precedes?|then|prerequisites? (?:for|of)|(?:required|needed) by)\b`;
const BACKWARD = String.raw`\b(?:depends?(?: \w+ly| only)? (?:up)?on|dependent on|depends(?=:)|requires?|needs?|after|blocked by|waits? (?:for|on)|(?:cannot|must not) (?:start|begin) (?:until|before))\b|依[赖賴]|←`;
const CONNECTOR = new RegExp(`(${FORWARD}|${BACKWARD})`, 'i');
const IS_FORWARD = new RegExp(`^(?:${FORWARD})$`, 'i');
const OPENING = new RegExp(String.raw`^\P{L}*((?:(?:${REFERENCE}|(?:US|User Story )\d+)(?:[\s,+&/]|and)*)+)(.*)`, 'u');
/** Advice and possibilities are not dependencies. */
const HEDGE =
  /\b(?:recommend\w*|suggest\w*|priorit(?:i[sz]e|y order)|or sequential\w*|may|might|could|optional\w*|either|ideally|best|if)\b/i;
const NEGATION = /(?:\b(?:no|not|never|nor|neither)\b|n't|不)(?:\s+\w+){0,2}\s*$/i;
const APART = String.raw`\b(?:no|not|without|paral\w+|independent\w*|alongside|concurrent\w*)\b|並[列行]|并行`;
const GAP = /[│┐┘┤┬┴├└]|\s{4,}(?=\S)/;
/** What follows these words is no longer part of the list of things waited for. */
const LIST_END = new RegExp(`${APART}|\\b(?:but|while|since|because|may|can)\\b|${GAP.source}`, 'i');
/** Words by which a mention is known to be no dependency. */
export const UNBOUND = new RegExp(`${HEDGE.source}|${APART}|[∥‖]`, 'i');
const NEW_CLAUSE = /(?<=\b[a-z]+\s*),|\bbut\b/;
const NEW_SUBJECT = /(?:,\s*and|,|\band)\s+(?:T\d\S*|US\d+)\s*$/;
export const CLAUSE_END = /[;·•。]|\s\|\s|\.\s|\s(?:[-–—]|--)\s(?!T\d)/;

/** Reads plain statements: arrows, "blocks", "before" and "depends on". */
export function readStatements(sentences: Sentence[], scope: Scope) {
  const declarations: Declaration[] = [];
  const warnings: Diagnostic[] = [];
  for (const { text, line, beside } of sentences) {
    const known = declarations.length;
    const found = relations(text, scope);
    for (const { before, after, arrow } of found) {
      const [first, second] = [before, after].map((side) => tasksMeant(side, scope)) as [Side, Side];
      if ([first, second].some(({ tasks, unknown }) => tasks.length + unknown.length === 0)) continue;
      // Only a plain sentence may reverse the list. In others an arrow means "depends on" as often as "comes before".
      if (
        first.tasks[0]! > second.tasks[0]! &&
        (arrow ? !isBare(text) : !first.whole && (found.length > 1 || UNBOUND.test(text)))
      ) {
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
      const stated = { line, kind: 'statement', prose: text.trim() } as const;
      if (/\brespectively\b/.test(text) && first.tasks.length === second.tasks.length)
        declarations.push(
          ...first.tasks.map((task, at) => ({ before: [task], after: [second.tasks[at]!], ...stated })),
        );
      else declarations.push({ before: first.tasks, after: second.tasks, ...stated });
    }
    if (declarations.length === known && !beside) declarations.push(...unread(text, line, scope));
  }
  return { declarations, warnings };
}

/** A line that is not understood keeps what it opens with in list order with whatever else it names. */
function unread(text: string, line: number, scope: Scope): Declaration[] {
  const [, head = '', rest = ''] = OPENING.exec(text) ?? [];
  const own = tasksMeant(head, scope).tasks;
  if (own.length === 0 || GAP.test(text)) return [];
  const clauses = rest.replace(/\bbut\b|\((?=[a-z])/g, ';').split(CLAUSE_END);
  const others = clauses.flatMap((clause) => (UNBOUND.test(clause) ? [] : tasksMeant(clause, scope).tasks));
  const [before, after] = [others.filter((task) => task < own[0]!), others.filter((task) => task > own.at(-1)!)];
  const sides = before.length > 0 ? { before, after: own } : { before: own, after };
  return before.length + after.length > 0 ? [{ ...sides, line, kind: 'hint' }] : [];
}

/** Splits a sentence into pairs of what comes before and what comes after. */
function relations(sentence: string, scope: Scope): { before: string; after: string; arrow?: boolean }[] {
  // A parenthesis holds a list of tasks, a dependency of its own, or a remark.
  const text = sentence.replace(/[(（]([^()（）]*)[)）]/g, (_, inside: string) =>
    /^(?:T\d|US\d|Phase \d|after |depends on |requires )/i.test(inside) &&
    !LIST_END.test(inside) &&
    !/'s\b/.test(inside)
      ? ` ${inside} `
      : ' ',
  );
  const label = /^([^:：]*)[:：]/.exec(text)?.[1] ?? '';
  if (HEDGE.test(label)) return [];
  // "Within US1" names a place, not something that waits.
  let subject = CONNECTOR.test(label) || /^\W*within\b/i.test(label) ? '' : label;
  const found = [];
  for (const clause of chainsApart(subject ? text.slice(label.length + 1) : text, scope).split(CLAUSE_END)) {
    const parts = clause.split(CONNECTOR);
    for (let at = 1; at < parts.length; at += 2) {
      const [left, connector, right] = parts.slice(at - 1, at + 2) as [string, string, string];
      if (HEDGE.test(left)) break;
      if (NEGATION.test(left)) continue;
      // In "T002 depends on T001 and T003 depends on both", T003 belongs to the second verb.
      const object = (/\p{L}/u.test(parts[at + 2] ?? '') ? right.replace(NEW_SUBJECT, '') : right).split(LIST_END)[0]!;
      if (IS_FORWARD.test(connector)) {
        // In "T001→T002 alongside T003→T004" a new chain starts after the word that ends a list.
        const own = (at > 1 ? left.split(LIST_END).findLast(namesSomething) : left.split(GAP).at(-1)) ?? '';
        const isArrow = !/\p{L}/u.test(connector);
        // A label is the subject of "T001: blocks T002", but only the topic of "US1: T001; then T002".
        const labelled = !namesSomething(own) && !isArrow && !/then/i.test(connector);
        found.push({ before: labelled ? subject : own, after: object, arrow: isArrow });
      } else {
        // In "US3 depends on US1 and requires US2" the second verb has the first one's subject.
        const own =
          at === 1 ? left.split(NEW_CLAUSE).findLast(namesSomething)?.split(LIST_END)[0] : NEW_SUBJECT.exec(left)?.[0];
        if (own && namesSomething(own)) subject = own;
        found.push({ before: object, after: subject });
      }
    }
  }
  return found;
}

/** A comma between arrows lists tasks, as in "T1 → T2, T3 → T4", unless that would run against the task list. */
function chainsApart(text: string, scope: Scope): string {
  const links = text.replace(/(→\S+), (?=\S+→)/g, '$1;').split(new RegExp(`(${ARROW})`));
  const meant = (words = '') => tasksMeant(words, scope).tasks;
  for (let at = 2; at < links.length - 2; at += 2) {
    if (!links[at]!.includes(',')) continue;
    const [from, to] = [meant(links[at - 2]!.split(/[;,]/).at(-1)), meant(links[at + 2]!.split(/[;,]/)[0])];
    const items = links[at]!.split(',');
    const early = items.findIndex((item, place) => place > 0 && meant(item)[0]! <= from.at(-1)!);
    const cut = early > 0 ? early : items.findLastIndex((item) => meant(item)[0]! >= to[0]!) + 1;
    if (cut > 0 && cut < items.length) links[at] = `${items.slice(0, cut)};${items.slice(cut)}`;
  }
  return links.join('');
}

const isBare = (sentence: string) => !/\p{L}{3}|,.*[→>]/u.test(sentence.replace(/\([^()]*\)|^[^:]*:|User Story/g, ''));
const namesSomething = (text: string) => /\b(?:T(?:ASK)?-?|Phase )\d/i.test(text) || storiesIn(text).length > 0;
