import { join } from 'node:path';
import * as v from 'valibot';
import { parse, parseDocument } from 'yaml';
import { attempt, readIfThere } from './files.ts';
import { agentCommand } from './project.ts';

const hookSchema = v.object({
  extension: v.fallback(v.string(), ''),
  command: v.string(),
  enabled: v.fallback(v.boolean(), true),
  optional: v.fallback(v.boolean(), true),
  prompt: v.fallback(v.string(), ''),
  description: v.fallback(v.string(), ''),
  condition: v.optional(v.unknown()),
});
export type Hook = v.InferOutput<typeof hookSchema>;

const REGISTRY = '.specify/extensions.yml';

/** Why no hook can be read, if that is so. */
export function hooksFault(root: string): string | undefined {
  const [error] = parseDocument(readIfThere(join(root, REGISTRY)) ?? '').errors;
  return error && `${REGISTRY}:${error.linePos?.[0].line ?? 1} is not valid YAML, so no hook can run`;
}

/** The hooks registered at a point. As in Spec Kit's own commands, a missing or broken file has none. */
export function registeredHooks(root: string, point: string): Hook[] {
  const hooks = attempt(() => parse(readIfThere(join(root, REGISTRY))!).hooks[point]);
  return [hooks].flat().flatMap((hook) => (v.is(hookSchema, hook) ? [v.parse(hookSchema, hook)] : []));
}

/** The hooks that an agent should offer or run: those that are enabled and have no condition. */
export const dueHooks = (root: string, point: string) =>
  registeredHooks(root, point).filter((hook) => hook.enabled && !hook.condition);

export function hookStep(root: string, { extension, command, optional, prompt, description }: Hook): string {
  const spelt = agentCommand(root, command);
  return optional
    ? `Offer the optional hook of ${extension}, ${spelt}, without waiting for an answer: ${prompt || description}`
    : `Run the mandatory hook of ${extension}, ${spelt}, and wait for it to finish.\n     EXECUTE_COMMAND: ${command}`;
}
