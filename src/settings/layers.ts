import { type Diagnostic, didYouMean, Refusal } from '../diagnostic.ts';
import { checked, checkedYaml, parseYaml } from '../yaml-file.ts';
import { COMPLEXITIES, DEFAULTS, HANDOVER_CAP, type Layer, layerSchema, SCALAR_KEYS, UNUSED } from './schema.ts';

export interface Source {
  /** A file, a variable or a flag. */
  name: string;
  layer: Layer;
}

export const AGENT_SOURCE = '--agent-defaults';

export const fromFile = (text: string, file: string): Source => ({
  name: file,
  layer: checkedYaml(layerSchema, parseYaml(text, file)),
});

/** One setting, by its dotted key, from a flag or a variable. */
export function fromText(name: string, key: string, value: string): Source {
  const nested = key.split('.').reduceRight<unknown>((inner, step) => ({ [step]: inner }), value);
  return { name, layer: checked(layerSchema, nested, () => ({ name })) };
}

const PREFIX = 'SPECKIT_SCHEDULE_';

export function fromEnvironment(environment: Record<string, string | undefined>): Source[] {
  const keys = new Map(SCALAR_KEYS.map((key) => [PREFIX + key.replace('.', '_').toUpperCase(), key]));
  return Object.entries(environment)
    .filter(([name, value]) => name.startsWith(PREFIX) && value)
    .map(([name, value]) => {
      const key = keys.get(name);
      if (key) return fromText(name, key, value!);
      const fix = `${didYouMean(name, [...keys.keys()])}Correct or unset it.`;
      throw new Refusal({ code: 'bad-value', message: `The variable ${name} is not a setting.`, fix });
    });
}

/** With interfaces, more lanes pay. Some coding agents run fewer at once: Copilot does so on its free plan. */
const INTERFACE_WORKERS = 6;
const SUBAGENT_LIMITS = new Map([
  ['codex', 3],
  ['copilot', 2],
]);

/** Lays the sources over the defaults; the last one wins. `agent` is the project's coding agent. */
export function combine(sources: Source[], agent = '') {
  const settings = structuredClone(DEFAULTS);
  // Where each setting that is not at its default came from, by dotted key.
  const origins: Record<string, string> = {};
  const unused = new Set<string>();
  for (const { name, layer } of sources) {
    const { format: _, solver: { token_unit, ...solver } = {}, token_estimates, complexity_verbs, ...top } = layer;
    const assign = (target: object, values: object | undefined, prefix: string) => {
      for (const [key, value] of Object.entries(values ?? {})) {
        if (key === 'output' || key in UNUSED) unused.add(prefix + key);
        else if (value !== undefined) {
          Object.assign(target, { [key]: value });
          origins[prefix + key] = name;
        }
      }
    };
    assign(settings, { token_unit, ...top }, '');
    assign(settings.solver, solver, 'solver.');
    assign(settings.token_estimates, token_estimates, 'token_estimates.');
    // A verb can be in only one class, so giving it to one takes it out of the others.
    const moved = Object.values(complexity_verbs ?? {}).flat();
    for (const key of COMPLEXITIES)
      settings.complexity_verbs[key] = settings.complexity_verbs[key].filter((verb) => !moved.includes(verb));
    assign(settings.complexity_verbs, complexity_verbs, 'complexity_verbs.');
  }
  const notes: Diagnostic[] = [];
  if (settings.ordering === 'interfaces' && origins.handovers && !settings.handovers) {
    settings.ordering = 'cautious';
    const message = `${origins.handovers} turns hand-overs off, so the plan has plain rounds and cautious ordering.`;
    if (origins.ordering !== AGENT_SOURCE) notes.push({ code: 'plain-rounds', message });
    delete origins.ordering;
  }
  if (settings.ordering === 'interfaces') {
    settings.handovers = true;
    if (!origins.workers) settings.workers = Math.min(INTERFACE_WORKERS, SUBAGENT_LIMITS.get(agent) ?? Infinity);
    if (origins.max_tasks_per_worker === AGENT_SOURCE) settings.max_tasks_per_worker = 0;
    if (settings.solver.objective !== 'lexicographic') {
      const message = `With interfaces the work is shared for time alone, so the objective ${settings.solver.objective} is not used.`;
      notes.push({ code: 'unused-objective', message, fix: 'To plan for it, give --ordering cautious.' });
    }
  } else if (settings.handovers && !origins.max_tasks_per_worker) settings.max_tasks_per_worker = HANDOVER_CAP;
  if (unused.size > 0) {
    const message = `These settings of the Python extension have no effect here: ${[...unused].join(', ')}.`;
    notes.push({ code: 'unused-settings', message, fix: 'You can delete them.' });
  }
  if (settings.agents.length > 0) {
    const message =
      'The settings list agents, so those are the subagents; workers and max_tasks_per_worker are ignored.';
    notes.push({ code: 'portfolio', message });
  }
  return { settings, sources: origins, notes };
}
