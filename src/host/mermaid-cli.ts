import { readFileSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isFile, pathFolders } from './browser.ts';

const PACKAGE = '@mermaid-js/mermaid-cli';

/**
 * The script behind `mmdc`, to be run with Node itself: on Windows the command is a .cmd file, which needs a shell.
 * The project's copy comes first, then one beside this program, then a global one.
 */
export function findMermaidCli(projectRoot: string): string | undefined {
  const ownFolder = dirname(fileURLToPath(import.meta.url));
  const local = [...upwards(resolve(projectRoot)), ...upwards(ownFolder)];
  // npm keeps global packages beside its commands on Windows, and in ../lib elsewhere.
  const global = [...pathFolders(), dirname(process.execPath)].flatMap((bin) => [bin, join(bin, '..', 'lib')]);
  const linked = pathFolders()
    .map((bin) => join(bin, 'mmdc'))
    .filter(isFile)
    .flatMap((command) => upwards(dirname(realpathSync(command))));
  const installedIn = (folder: string) => join(folder, 'node_modules', PACKAGE);
  for (const folder of [...local.map(installedIn), ...linked, ...global.map(installedIn)]) {
    const script = scriptOf(folder);
    if (script) return script;
  }
  return undefined;
}

function upwards(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upwards(dirname(folder))];
}

function scriptOf(folder: string): string | undefined {
  try {
    const { name, bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    return name === PACKAGE ? [join(folder, bin.mmdc)].find(isFile) : undefined;
  } catch {
    return undefined;
  }
}
