import { cpSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { inject } from 'vitest';
import { parse } from 'yaml';
import { installedFiles } from '../../scripts/installed-files.ts';
import { EXTENSION } from '../../src/host/project.ts';
import { Project, TASKS } from '../support/project.ts';
import { TWO_ROUNDS } from '../support/rounds.ts';

export const manifest = parse(readFileSync('extension.yml', 'utf8'));

/** Copies what Spec Kit installs, with a fresh bundle, and has the project run that bundle. */
export function install(p: Project): Project {
  for (const file of installedFiles()) p.write(`${EXTENSION}/${file}`, readFileSync(file));
  for (const { name, template } of manifest.provides.config) p.write(`${EXTENSION}/${name}`, readFileSync(template));
  cpSync(dirname(inject('bundle')), p.path(`${EXTENSION}/dist`), { recursive: true });
  p.bundle = p.path(`${EXTENSION}/dist/schedule.mjs`);
  return p;
}

/** A repository with a feature, and the extension with its hooks. */
export function installed(): Project {
  const p = new Project({ [TASKS]: TWO_ROUNDS, 'package.json': '{"type":"commonjs"}', '.gitignore': 'dist/\n*.mjs\n' });
  const hooks = Object.entries<object>(manifest.hooks).map(([point, hook]) => [
    point,
    [{ extension: 'schedule', ...hook }],
  ]);
  p.write('.specify/extensions.yml', JSON.stringify({ hooks: Object.fromEntries(hooks) }));
  return install(p).commit();
}
