import Mustache, { type TemplateSpans } from 'mustache';
import { type Diagnostic, didYouMean, Refusal } from '../diagnostic.ts';

/** Names of values, and of lists with the names that their items have. */
export type Names = (string | { [list: string]: Names })[];

type Scope = Map<string, Names>;

const FIX = 'Correct the template, or delete it to get the default.';

/** Refuses a template that does not parse or uses an unknown name, which Mustache would leave blank in silence. */
export function checkTemplate(template: string, names: Names, file: string): void {
  const problem = (offset: number, message: string, hint = ''): Diagnostic => ({
    code: 'bad-template',
    file,
    line: template.slice(0, offset).trimEnd().split('\n').length,
    message,
    fix: `${hint}${FIX}`,
  });

  const check = (spans: TemplateSpans, scope: Scope): Diagnostic[] =>
    spans.flatMap(([type, name, start, , children]) => {
      if (type === '>') return [problem(start + 1, `The template includes "${name}", but partials are not supported.`)];
      if (!['name', '&', '#', '^'].includes(type)) return [];
      const inner = scope.get(name.replace(/\.length$/, ''));
      if (!inner) {
        return [problem(start + 1, `The template has no value "${name}" here.`, didYouMean(name, [...scope.keys()]))];
      }
      return Array.isArray(children) ? check(children, type === '#' ? widen(scope, inner) : scope) : [];
    });

  let spans: TemplateSpans;
  try {
    spans = Mustache.parse(template);
  } catch (error) {
    const { message } = error as Error;
    const [, what = message, offset = 0] = /^(.*) at (\d+)$/s.exec(message) ?? [];
    throw new Refusal(problem(Number(offset) + 1, `The template is not valid Mustache: ${what}.`));
  }
  const problems = check(spans, widen(new Map(), names));
  if (problems.length > 0) throw new Refusal(problems);
}

function widen(scope: Scope, names: Names): Scope {
  const added = names.flatMap((name): [string, Names][] =>
    typeof name === 'string' ? [[name, []]] : Object.entries(name),
  );
  return new Map([...scope, ...added]);
}
