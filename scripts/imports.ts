import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The folders of src/. Each may import those before it, and the files at the top of src/. */
const PURE = 'read settings order review solve dispatch plan page render run words calibrate'.split(' ');
const FOLDERS = [...PURE, 'host', 'workspace', 'checks', 'verbs', 'cli'];
/** What reaches files or other programs, and so has no place in a pure folder. */
const EFFECTS = ['node:{fs,fs/*,child_process,os,net,http,https}', 'atomically', 'cross-spawn'];

function rule(includes: string[], later: string[], pure: boolean) {
  const patterns = [
    { group: later.map((folder) => `**/${folder}/**`), message: 'Imports go one way: see scripts/imports.ts.' },
    { group: pure ? EFFECTS : [], message: 'This folder is pure: do this in src/host, and pass the result in.' },
  ].filter(({ group }) => group.length > 0);
  return { includes, linter: { rules: { style: { noRestrictedImports: { level: 'error', options: { patterns } } } } } };
}

const unlisted = readdirSync('src', { withFileTypes: true }).filter(
  (entry) => entry.isDirectory() && !FOLDERS.includes(entry.name),
);
for (const { name } of unlisted) console.error(`src/${name} has no place in the list in scripts/imports.ts.`);

// Biome does the checking, but wants the table spelt out for each folder.
const overrides = [
  rule(['**/src/*.ts', '!**/src/main.ts'], FOLDERS, true),
  ...FOLDERS.map((folder, at) => rule([`**/src/${folder}/**`], FOLDERS.slice(at + 1), PURE.includes(folder))),
];
const scratch = mkdtempSync(join(tmpdir(), 'schedule-imports-'));
const linter = { rules: { preset: 'none' } };
writeFileSync(join(scratch, 'biome.json'), JSON.stringify({ files: { includes: ['**/*.ts'] }, linter, overrides }));
const biome = createRequire(import.meta.url).resolve('@biomejs/biome/bin/biome');
const { status } = spawnSync(process.execPath, [biome, 'lint', '--config-path', scratch, 'src'], { stdio: 'inherit' });
rmSync(scratch, { recursive: true });
process.exitCode = status === 0 && unlisted.length === 0 ? 0 : 1;
