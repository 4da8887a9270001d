// Installs this folder's extension in the Spec Kit project that is the current folder. Flags go to `specify extension add`.
//
// Spec Kit installs a folder only with --dev, which makes the agent's commands symbolic links. An archive gives plain
// files, but must come from an address, so this serves one on loopback while Spec Kit runs. It needs no `npm install`.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';

const folder = new URL('..', import.meta.url);
const installed = readFileSync(new URL('.extensionignore', folder), 'utf8').match(/(?<=^!\/)[^/\s]+(?=\/?\r?$)/gm);
const archive = execFileSync('tar', ['-czf', '-', '.extensionignore', ...installed], {
  cwd: folder,
  // Keeps macOS's tar from adding a `._` file for each file.
  env: { ...process.env, COPYFILE_DISABLE: '1' },
  maxBuffer: Infinity,
});

const server = createServer((_, response) => response.end(archive)).listen(0, '127.0.0.1');
await once(server, 'listening');
const url = `http://127.0.0.1:${server.address().port}/spec-kit-schedule.tar.gz`;
console.log(`Spec Kit will ask whether you trust ${url}. That is this folder, served on your own machine.`);

const specify = process.env.SPECIFY ?? 'specify';
spawn(specify, ['extension', 'add', 'schedule', '--from', url, ...process.argv.slice(2)], {
  stdio: 'inherit',
  env: { ...process.env, no_proxy: '127.0.0.1' },
})
  .on('error', ({ code }) => {
    console.error(`Cannot run ${specify} (${code}). Put Spec Kit's command on PATH, or its path in SPECIFY.`);
    process.exit(1);
  })
  .on('exit', (code) => process.exit(code ?? 1));
