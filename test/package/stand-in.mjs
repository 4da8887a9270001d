#!/usr/bin/env node
// Plays a headless coding agent: it follows the prompt, the brief and each step. Task Tn is to write src/Tn.ts.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';

const { STAND_IN_LOG: log, STAND_IN_CRASH: crash } = process.env;
const args = process.argv.slice(2);
const record = (facts) => appendFileSync(log, `${JSON.stringify(facts)}\n`);
const shell = (command) => spawnSync(command, { shell: true, encoding: 'utf8' }).stdout;

record({ args });
if (crash === 'always') process.exit(1);
const [step] = /node .* step .*/.exec(shell(/node .* brief .*/.exec(args[1])[0]));
for (let report = ''; ; ) {
  const { status, tasks } = JSON.parse(shell(`${step} ${report} --wait 1 --format json`));
  if (status === 'stop') break;
  if (tasks.includes(crash) && !readFileSync(log, 'utf8').includes('crashed')) {
    record({ crashed: crash });
    process.exit(1);
  }
  const files = tasks.map((id) => `src/${id}.ts`);
  mkdirSync('src', { recursive: true });
  for (const file of files) writeFileSync(file, `// ${file}\n`);
  record({ built: tasks });
  report = tasks.length > 0 ? `--done ${tasks} --touched ${files.join(' ')}` : '';
}
