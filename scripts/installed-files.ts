import { readdirSync, readFileSync } from 'node:fs';
import ignore from 'ignore';

/** The files below `top`, which is empty or ends in a slash, that its ignore file lets through. */
export function filesIn(top: string, ignoreFile?: string): string[] {
  const rules = ignore().add(ignoreFile ? readFileSync(top + ignoreFile, 'utf8') : '');
  const walk = (folder: string): string[] =>
    readdirSync(top + folder || '.', { withFileTypes: true }).flatMap((entry) => {
      const path = folder + entry.name + (entry.isDirectory() ? '/' : '');
      return rules.ignores(path) ? [] : entry.isDirectory() ? walk(path) : [top + path];
    });
  return walk('').sort();
}

/** The files that Spec Kit installs from this folder. */
export const installedFiles = () => filesIn('', '.extensionignore');
