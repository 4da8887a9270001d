import Mustache, { type TemplateSpans } from 'mustache';
import { type Diagnostic, didYouMean, Refusal } from '../diagnostic.ts';

/** Where a project keeps its own template, from its root. */
export const TEMPLATE_OVERRIDE = '.specify/templates/overrides/schedule-template.md';

const KINDS = ['manual', 'whole_tree', 'met_by_checks', 'critical'];
const TASK = ['id', 'description', 'phase', 'line', 'time', 'files', ...KINDS];
const DIAGRAM = ['title', 'source', 'links', 'split'];

/** The names that a template may use: anywhere, and inside each list. */
export const NAMES: Record<string, string[]> = {
  '': [
    ...['feature', 'tasks_md', 'status'],
    ...['estimate_note', 'critical_path_note', 'diagram_note', 'rounds_note', 'scope_note'],
    ...['has_rounds', 'has_warnings', 'has_manual', 'has_agents', 'has_handovers', 'has_later'],
    ...['figures', 'warnings', 'manual_tasks', 'later_tasks', 'rounds', 'critical_path', 'agents', 'gantt', 'dag'],
  ],
  figures: ['label', 'value', 'note'],
  warnings: ['code', 'place', 'message', 'fix'],
  manual_tasks: TASK,
  later_tasks: TASK,
  rounds: ['round', 'time', 'lanes'],
  lanes: ['agent', 'time', 'files', 'tasks'],
  tasks: [...TASK, 'step', 'first', 'waits_for'],
  critical_path: [...TASK, 'step'],
  agents: ['id', 'provider', 'model', 'launches', 'load', 'tokens', 'cost'],
  gantt: DIAGRAM,
  dag: DIAGRAM,
};

/** Refuses a template that does not parse or uses an unknown name, which Mustache would leave blank in silence. */
export function checkTemplate(template: string): void {
  const problem = (offset: number, message: string, hint = ''): Diagnostic => ({
    code: 'bad-template',
    file: TEMPLATE_OVERRIDE,
    line: template
      .slice(0, offset + 1)
      .trimEnd()
      .split('\n').length,
    message,
    fix: `${hint}Correct the template, or delete it to get the default.`,
  });
  const check = (spans: TemplateSpans, known: string[]): Diagnostic[] =>
    spans.flatMap(([type, name, start, , children]) => {
      if (type === '>') return problem(start, `The template includes "${name}", but partials are not supported.`);
      if (!['name', '&', '#', '^'].includes(type)) return [];
      if (!known.includes(name.replace(/\.length$/, '')))
        return problem(start, `The template has no value "${name}" here.`, didYouMean(name, known));
      return Array.isArray(children) ? check(children, [...known, ...((type === '#' && NAMES[name]) || [])]) : [];
    });
  let problems: Diagnostic[];
  try {
    problems = check(Mustache.parse(template), NAMES['']!);
  } catch (error) {
    const [, what, offset = 0] = /^(.*?)(?: at (\d+))?$/s.exec((error as Error).message)!;
    problems = [problem(Number(offset), `The template is not valid Mustache: ${what}.`)];
  }
  if (problems.length > 0) throw new Refusal(problems);
}
