import { type Diagnostic, didYouMean, Refusal } from '../diagnostic.ts';
import type { Entry } from './entries.ts';
import { MARKUP } from './outline.ts';
import { REFERENCE } from './references.ts';
import { type Declaration, type Scope, tasksMeant } from './scope.ts';
import { ID } from './task-line.ts';

const ASIDE = String.raw`(?:\s*[(（][^()（）\n]{0,80}[)）])?`;
/** In "depends on T001, T004 can run in parallel" the last id starts a sentence of its own. */
const ITEM = String.raw`${REFERENCE}(?!\s+(?:can|may|runs?)\b)`;
const LIST = String.raw`${REFERENCE}(?:${ASIDE}(?:[\s,、，+&/#]|and\b|tasks?\b|と|和|(?<=\n\s*)-){1,20}${ITEM}|;\s*${REFERENCE}(?=\s*(?:[);\n]|$)))*`;
const FILLER = String.raw`(?:[\s:：(\[#-]|\b(?:the|tasks?|both|all|completion|completing|of|only|on)\b){0,20}`;
const FIRM = String.raw`depend(?:s|ent|ing)?(?:\s+(?:up)?on)?|dependenc(?:y|ies)|deps?|depende de|dépend de|依存(?:関係)?|依赖于?|依賴|의존`;
const NOT_UNTIL = String.raw`(?:cannot|can't|don't|not|never) (?:be )?(?:start(?:ed)?|begin|begun|run|done|proceed) (?:until|before)|(?:blocked|waits?) until`;
const WAITS = String.raw`${NOT_UNTIL}|requires?|needs?|after|once|blocked[\s-]by|waits? (?:for|on)|prerequisites?|前提`;
const NOTE = new RegExp(
  String.raw`(?<![A-Za-z])(?:(?<firm>${FIRM})|${WAITS}|(?<forward>blocks|before))${FILLER}(?<list>${LIST})` +
    String.raw`|(?<postfix>${LIST})\s*(?:の?完了後|に依存|完成后|完成後|之后)`,
  'gi',
);
/** All that follows "depends on" in its clause, for ids among other words and for stories. */
const CLAUSE =
  /\b(?:depends (?:up)?on|blocked by|(?<=[(\n\f]\s*)requires)\b((?:[^().;\n—]|\.(?=\S)|\([^()\n]*\)){1,200})/gi;
const CLAUSE_END = new RegExp(
  String.raw`\b(?:but|not|no|parallel\w*|independent\w*|blocks|before|unlike)\b|${ID}\s+(?:can|may|runs?)\b`,
  'i',
);
/** "Depends on all previous tasks", "after the task above". */
const ABOVE =
  /\b(?:depends (?:up)?on|blocked by|requires|after) (?:(?<one>the (?:(?:previous|preceding) task|task above))|(?:all (?:of )?)?(?:the )?(?:(?:previous|preceding|prior|earlier|above) tasks|tasks above)|(?:everything|all of the) above)\b(?! (?:in|of|for)\b)/gi;
/** A denial, or a note about another task: "T007 depends on T006". */
const FOREIGN = new RegExp(
  String.raw`(?:\b(?:no|not|never|without|nor)(?:\s+\w+){0,2}|n't|${ID}(?: must \w+)?)\s+$`,
  'i',
);
/** "Will pass after T020" tells when a test turns green. */
const OUTCOME = /\b(?:pass(?:es|ing)?|green|fail(?:s|ing)?|succeeds?|red|removed|enabled?)\b(?: \w+)?\s+$/i;
const PLAIN_START = /(?:^|[(（[\]:;.,—–-]|\b(?:run|do|done|start|only|must \w+|this))\s*$/i;

/** Reads notes such as "(depends on T012, T013)" from the text of each task. */
export function readNotes(entries: Entry[], scope: Scope) {
  const { index, file } = scope;
  const declarations: Declaration[] = [];
  const errors: Diagnostic[] = [];
  const warnings: Diagnostic[] = [];
  entries.forEach((entry, self) => {
    const body = entry.body.filter((line) => !line.hidden);
    const head = [...entry.tags.map((tag) => `[${tag}]`), entry.description].join(' ');
    // A form feed stands for a line break inside a sentence.
    const text = [head, ...body.map((line) => (line.wraps ? '\f' : '\n') + line.text.trim())]
      .join('')
      .replace(MARKUP, '')
      .replace(/(?<![\w/.-])t(?=\d{3}\b(?![./-]\w))/g, 'T');
    const placeOf = (offset: number) => {
      const rows = text.slice(0, offset).split(/[\n\f]/);
      const before = text
        .slice(Math.max(0, offset - 40), offset)
        .split('\n')
        .at(-1)!;
      return { before, line: body[rows.length - 2]?.number ?? entry.line, foreign: FOREIGN.test(before) };
    };

    const noted = new Set<number>();
    for (const match of /T(?:ASK)?-?\d/.test(text) ? text.matchAll(NOTE) : []) {
      const { firm, forward, list, postfix } = match.groups!;
      const { before, line, foreign } = placeOf(match.index);
      if (foreign || (!firm && OUTCOME.test(before))) continue;
      const { named, ranged, unknown } = index.resolve((list ?? postfix!).replace(/[(（][^()（）]*[)）]/g, ' '));
      for (const id of unknown) {
        const message = `${entry.id} ${forward ? 'comes before' : 'depends on'} ${id}, which is not a task in this file.`;
        const fix = `${didYouMean(id, index.ids.toSpliced(self, 1))}Correct the id or remove it from the note.`;
        (firm ? errors : warnings).push({ code: 'unknown-dependency', file, line, message, fix });
      }
      // Prose mentions other tasks in passing, so a note against document order must be a plain one.
      const plain = firm || postfix || PLAIN_START.test(before);
      const inOrder = (task: number) => (forward ? task > self : task < self);
      const onItself = firm && line === entry.line && named.includes(self);
      const others = [...named, ...ranged].filter((task) => (task === self ? onItself : plain || inOrder(task)));
      if (!forward) for (const task of others) noted.add(task);
      declarations.push(
        forward
          ? { before: [self], after: others, line, kind: 'statement' }
          : { before: others, after: [self], line, kind: 'note' },
      );
    }

    for (const match of self > 0 ? text.matchAll(ABOVE) : []) {
      const { line, foreign } = placeOf(match.index);
      const before = match.groups!.one ? [self - 1] : [...Array(self).keys()];
      if (!foreign) declarations.push({ before, after: [self], line, kind: 'statement' });
    }

    for (const match of text.matchAll(CLAUSE)) {
      const { line, foreign } = placeOf(match.index);
      const { tasks, whole } = tasksMeant(match[1]!.split(CLAUSE_END)[0]!, scope);
      const earlier = tasks.filter(
        (task) => task < self && !noted.has(task) && !(whole && scope.tasks[task]!.story === scope.tasks[self]!.story),
      );
      const prose = whole ? `${entry.id} ${match[0].replaceAll('\f', ' ').trim()}` : undefined;
      if (!foreign && earlier.length > 0)
        declarations.push({ before: earlier, after: [self], line, kind: 'statement', prose });
    }
  });
  if (errors.length > 0) throw new Refusal(errors);
  return { declarations, warnings };
}
