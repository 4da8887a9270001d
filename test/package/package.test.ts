import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { scripts, version } from '../../package.json';
import { installedFiles } from '../../scripts/installed-files.ts';
import { releaseZip } from '../../scripts/release-zip.ts';
import { VERBS } from '../../src/cli/catalogue.ts';
import { EXTENSION } from '../../src/host/project.ts';
import { CONFIG } from '../support/project.ts';
import { installed, manifest } from './installed.ts';

const commands: { name: string; file: string }[] = manifest.provides.commands;

test('the manifest names only what is installed, and no hook runs by itself', () => {
  expect(manifest.extension.version).toBe(version);
  expect(installedFiles()).toEqual(
    expect.arrayContaining([...commands.map(({ file }) => file), manifest.provides.config[0].template]),
  );
  for (const hook of Object.values(manifest.hooks)) {
    expect(hook).toMatchObject({ optional: true, command: expect.toBeOneOf(commands.map(({ name }) => name)) });
  }
});

test.each([...new Set(commands.map(({ file }) => file))])(
  '%s calls real verbs, and has no path that Spec Kit would rewrite',
  (file) => {
    const prompt = readFileSync(file, 'utf8');
    for (const [, verb, flags] of prompt.matchAll(/schedule\.mjs (\S+)(.*)/g)) {
      expect(Object.keys(VERBS[verb!]!.flags)).toEqual(expect.arrayContaining(flags!.match(/(?<=--)\S+/g) ?? []));
    }
    expect(prompt).not.toMatch(/(?:^|[\s"'`(])(?:\.\/)?(?:dist|templates|hooks|scripts|memory)\//m);
  },
);

test('no script makes npm prepare the package when it is installed from a git URL', () => {
  expect(Object.keys(scripts).filter((name) => /^(?:build|prepare|prepack|(?:pre|post)?install)$/.test(name))).toEqual(
    [],
  );
});

test('only what is needed at run time is installed', () => {
  expect(installedFiles().filter((file) => !commands.some((command) => command.file === file))).toEqual([
    '.gitignore',
    '.prettierrc',
    'LICENSE',
    'biome.jsonc',
    'dist/NOTICES.txt',
    'dist/glpk.cjs.txt',
    'dist/glpk.wasm',
    'dist/package.json',
    'dist/program.cjs.txt',
    'dist/schedule.mjs',
    'extension.yml',
    'templates/schedule-config.yml',
    'templates/schedule-template.md',
  ]);
});

test('the zip holds the installed files, and the README with all that it links to, under 3 MB unpacked', () => {
  const files = unzipSync(releaseZip());
  const links = readFileSync('README.md', 'utf8').match(/(?<=\]\()(?!https?:)[^)#]+/g)!;
  expect(Object.keys(files)).toEqual(expect.arrayContaining([...installedFiles(), 'README.md', ...links]));
  expect(Object.keys(files).filter((name) => /^(?:src|test|node_modules)\//.test(name))).toEqual([]);
  expect(Object.values(files).reduce((size, bytes) => size + bytes.length, 0)).toBeLessThan(3_000_000);
});

test.skipIf(!existsSync('.git'))("a zip of the repository stays inside Spec Kit's 512 entries, with no symlink", () => {
  const entries = spawnSync('git', ['ls-tree', '-r', '-t', 'HEAD'], { encoding: 'utf8' }).stdout.trim().split('\n');
  expect(entries.length).toBeLessThan(512);
  expect(entries.filter((entry) => entry.startsWith('120000'))).toEqual([]);
});

describe('an installed copy', () => {
  test('survives a host that ignores dist/, plans, and is healthy', () => {
    const p = installed();
    expect(p.git('ls-files')).toContain(`${EXTENSION}/dist/schedule.mjs`);
    expect(p.plan().status).toBe('OPTIMAL');
    const { status, checks, progress } = p.json('status');
    expect([status, checks.filter(({ state }: { state: string }) => state !== 'ok'), progress.next.length]).toEqual([
      'healthy',
      [],
      3,
    ]);
  });

  test('is healthy before there is a feature', () => {
    const p = installed();
    for (const path of ['specs', '.specify/feature.json']) rmSync(p.path(path), { recursive: true });
    expect(p.run('status').code).toBe(0);
  });

  test('names each problem with its fix', () => {
    const p = installed();
    for (const path of [`${EXTENSION}/.gitignore`, `${EXTENSION}/commands/run.md`, '.specify/extensions.yml'])
      rmSync(p.path(path));
    p.git('rm', '-r', '--cached', '.');
    p.write(CONFIG, 'workers: 0');
    p.nodeArgs = ['--no-expose-wasm'];
    const problems = p.json('status').checks.filter(({ state }: { state: string }) => state === 'problem');
    expect(problems.map(({ name }: { name: string }) => name)).toEqual(['files', 'hooks', 'glpk', 'git', 'settings']);
    expect(problems[3]).toMatchObject({
      detail: 'the bundle is ignored by .gitignore:1:dist/',
      fix: expect.stringContaining('git add --force'),
    });
  });
});
