import { readdirSync, readFileSync } from 'node:fs';
import ignore from 'ignore';

/** The files that Spec Kit installs from this folder: all that .extensionignore lets through. */
export function installedFiles(): string[] {
  const rules = ignore().add(readFileSync('.extensionignore', 'utf8'));
  const walk = (folder: string): string[] =>
    readdirSync(folder || '.', { withFileTypes: true }).flatMap((entry) => {
      const path = folder + entry.name + (entry.isDirectory() ? '/' : '');
      return rules.ignores(path) ? [] : entry.isDirectory() ? walk(path) : [path];
    });
  return walk('').sort();
}
