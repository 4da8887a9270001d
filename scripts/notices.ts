import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';

const INTRODUCTION = `The files in this folder contain the packages below.

glpk.js includes GLPK 5.0, the GNU Linear Programming Kit, copyright Free Software Foundation, Inc.,
written by Andrew Makhorin, compiled to WebAssembly. Its source is at https://www.gnu.org/software/glpk/
and the source of the port at https://github.com/jvail/glpk.js.`;

function licenceText(folder: string): string {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} has no licence file.`);
  return readFileSync(join(folder, file), 'utf8').replaceAll('\r\n', '\n').trim();
}

/** The name, version and licence of every package that has code in the bundle. */
export function notices(metafiles: Metafile[]): string {
  const folders = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap((output) => Object.entries(output.inputs))
    .filter(([, input]) => input.bytesInOutput > 0)
    .flatMap(([path]) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const entries = [...new Set(folders)].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const text = license === 'GPL-3.0' ? 'The licence text is in LICENSE.' : licenceText(folder);
    return `${name} ${version} (${license})\n\n${text}`;
  });
  return `${[INTRODUCTION, ...entries].join(`\n\n${'-'.repeat(72)}\n\n`)}\n`;
}
