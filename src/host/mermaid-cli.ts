import { readFileSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isFile, pathFolders } from './browser.ts';

const PACKAGE = '@mermaid-js/mermaid-cli';

export interface MermaidCli {
  /** What is behind `mmdc`, to be run with Node itself: on Windows the command is a .cmd file, which needs a shell. */
  script: string;
  version: string;
  /** The first major version of Node that it runs on. */
  oldestNode: number;
}

/** The project's copy comes first, then one beside this program, then a global one. */
export function findMermaidCli(projectRoot: string): MermaidCli | undefined {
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
    const found = packageIn(folder);
    if (found) return found;
  }
  return undefined;
}

function upwards(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upwards(dirname(folder))];
}

function packageIn(folder: string): MermaidCli | undefined {
  try {
    const { name, bin, version, engines } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const script = join(folder, bin.mmdc);
    const oldestNode = Number(/\d+/.exec(engines?.node ?? '') ?? 0);
    return name === PACKAGE && isFile(script) ? { script, version, oldestNode } : undefined;
  } catch {
    return undefined;
  }
}
