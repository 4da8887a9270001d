import { spawnSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, type TestContext, test } from 'vitest';
import { commandLine } from '../../src/shell-words.ts';
import { list } from '../support/lists.ts';
import { Project, TASKS } from '../support/project.ts';
import { program } from './programs.ts';

const STEP = ['step', 'r1-w2', '--done', 'T001,T002', '--touched', 'app/(shop)/[id]/$slug.tsx', '--note', "it's done"];
const AWKWARD = [
  ...[
    '',
    ' ',
    '-',
    '007',
    '1kb',
    '0x10',
    '1e3',
    '-1',
    '-a.b',
    '-a:b',
    '--a=b,c',
    '@scope/name',
    'a@b',
    '~',
    '~/a',
    '*',
  ],
  ...['#1', 'a#b', 'a;b', 'a|b', 'a&b', '{a,b}', '<a>', '$HOME', '$(exit)', '`exit`', '%PATH%', 'a\nb', '–dash', 'é ü'],
  ...["'", "''", "O'Brien's files/tasks.md", 'it’s', '“so”', "it's $5!", '$5 isn\'t "much"', "C:\\O'Brien\\", "'$a'"],
];
const MIXED = fc.sample(fc.string({ unit: fc.constantFrom(...'aZ1 \'"’‘“$`\\!,@-.:=*(){}[];#\n'), maxLength: 8 }), {
  seed: 1,
  numRuns: 1500,
});

test('everyday words stay readable', () => {
  expect(commandLine(STEP)).toBe(
    `step r1-w2 --done 'T001,T002' --touched 'app/(shop)/[id]/$slug.tsx' --note "it's done"`,
  );
});

const SHELLS = [
  ['sh', 'words.sh', undefined, []],
  ['bash', 'words.sh', undefined, []],
  ['pwsh', 'words.ps1', 'PWSH', ['-NoProfile', '-File']],
] as const;

/** Runs lines as a script in the project, and gives what they print. */
function shellIn(p: Project, [name, script, variable, flags]: (typeof SHELLS)[number], context: TestContext) {
  const shell = program(context, name, variable);
  const HOME = new Project().root;
  return (...lines: string[]) => {
    writeFileSync(join(HOME, script), `${lines.join('\n')}\n`);
    const { stdout, stderr } = spawnSync(shell, [...flags, join(HOME, script)], {
      cwd: p.root,
      env: { ...p.env, HOME, POWERSHELL_TELEMETRY_OPTOUT: '1', DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1' },
      encoding: 'utf8',
    });
    expect(stderr).toBe('');
    return stdout;
  };
}

test.for(SHELLS)('%s reads every printed word as itself', (shell, context) => {
  const p = new Project({ 'echo.mjs': 'console.log(JSON.stringify(process.argv.slice(2)));' });
  const commands = [STEP, AWKWARD, MIXED];
  const echoed = shellIn(p, shell, context)(...commands.map((words) => commandLine(['node', 'echo.mjs', ...words])));
  expect(JSON.parse(`[${echoed.trim().replaceAll('\n', ',')}]`)).toEqual(commands);
});

test.for([SHELLS[0], SHELLS[2]])('%s runs the report that step prints, from an awkward folder', (shell, context) => {
  const p = new Project({ [TASKS]: list('T001 Create src/a.ts', 'T002 Create src/b.ts') });
  const run = shellIn(p, shell, context);
  const copy = "O'Brien's $work, @home/schedule.mjs";
  cpSync(dirname(p.bundle), dirname(p.path(copy)), { recursive: true });
  p.bundle = p.path(copy);
  p.commit().plan('--handovers');
  const [ask] = /node .* step \S+/.exec(run(p.json('next').lanes[0].brief_command))!;
  const [report] = /node .* --done .*/.exec(run(ask))!;
  for (const file of ['src/a.ts', 'src/b.ts']) p.write(file, '// done\n');
  run(report.replace('FILE…', 'src/a.ts src/b.ts'));
  expect(p.ticked()).toEqual(['T001', 'T002']);
});
