import { copyFileSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import spawn from 'cross-spawn';
import type { Diagnostic } from '../diagnostic.ts';
import type { Schedule } from '../plan/schedule.ts';
import { DAG, diagrams, GANTT } from '../render/diagrams.ts';
import { launchOptions } from './browser.ts';
import { upFrom } from './files.ts';

const FORMATS = ['png', 'svg'];
const OUR_PICTURE = new RegExp(`^(${GANTT}|${DAG})(-\\d+)?\\.(${FORMATS.join('|')})$`);
const TIME_LIMIT_MS = 300_000;

/** Sizes go in Mermaid's settings, because versions 11 and 12 of mermaid-cli have no flag for them in common. */
const LOOK = {
  // The parts of a graph are sized for this layout, and 12 prefers another.
  layout: 'dagre',
  gantt: { useWidth: 1400, useMaxWidth: false },
  flowchart: { useMaxWidth: false },
};

const INSTALL = '`npm install -g @mermaid-js/mermaid-cli@11`';

/** Writes each diagram into `folder` as PNG and SVG. Pictures are an extra, so any failure is only a warning. */
export function writeImages(schedule: Schedule, folder: string, root: string) {
  let scratch: string | undefined;
  try {
    const all = Object.values(diagrams(schedule)).flat();
    scratch = mkdtempSync(join(tmpdir(), 'speckit-schedule-'));
    const warning = all.length > 0 && draw(all, scratch, root);
    if (warning) return { files: [], warnings: [warning] };
    for (const [index, { name }] of all.entries())
      for (const format of FORMATS)
        copyFileSync(join(scratch, `out-${index + 1}.${format}`), join(folder, `${name}.${format}`));
    const files = all.flatMap(({ name }) => FORMATS.map((format) => `${name}.${format}`));
    for (const file of readdirSync(folder))
      if (OUR_PICTURE.test(file) && !files.includes(file)) rmSync(join(folder, file));
    return { files, warnings: [] };
  } catch (error) {
    const fix = 'Check that the folder can be written to and the disk has room.';
    return { files: [], warnings: [failure((error as Error).message, fix)] };
  } finally {
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  }
}

/** Given Markdown, mermaid-cli draws all its diagrams, in one format, with one browser, and numbers the files from 1. */
function draw(all: { source: string }[], scratch: string, root: string): Diagnostic | undefined {
  writeFileSync(join(scratch, 'in.md'), all.map(({ source }) => `\`\`\`mermaid\n${source}\n\`\`\`\n`).join('\n'));
  writeFileSync(join(scratch, 'browser.json'), JSON.stringify(launchOptions()));
  writeFileSync(join(scratch, 'look.json'), JSON.stringify(LOOK));
  // The project's copy comes first, then one beside this program, then a global one.
  const above = [resolve(root), dirname(fileURLToPath(import.meta.url))].flatMap(upFrom);
  const bins = [
    ...above.map((folder) => join(folder, 'node_modules', '.bin')),
    process.env.PATH,
    dirname(process.execPath),
  ];
  const env = { ...process.env, PATH: bins.filter(Boolean).join(delimiter) };
  const options = { cwd: scratch, env, timeout: TIME_LIMIT_MS, windowsHide: true };
  for (const format of FORMATS) {
    const files = ['--input', 'in.md', '--output', `out.${format}`, '--puppeteerConfigFile', 'browser.json'];
    const args = [...files, '--configFile', 'look.json', '--scale', '1.5', '--quiet'];
    const { status, error, stderr } = spawn.sync('mmdc', args, options);
    if (status !== 0) return warningFor(error, String(stderr ?? '').trim());
  }
  return undefined;
}

function warningFor(error: NodeJS.ErrnoException | undefined, said: string): Diagnostic {
  if (error?.code === 'ENOENT')
    return failure('mermaid-cli is not installed', `Add it with ${INSTALL}.`, 'no-mermaid-cli');
  if (error?.code === 'ETIMEDOUT')
    return failure('mermaid-cli took too long', 'Use --html instead, which draws a plan of any size.');
  if (/Could not find (Chrom|browser)|Browser was not found|no executable was found/i.test(said))
    return failure(
      'mermaid-cli found no browser',
      'Install Chrome, Chromium or Edge, or set PUPPETEER_EXECUTABLE_PATH to where it is.',
      'no-browser',
    );
  const fix = /Failed to launch/i.test(said)
    ? 'The browser did not start. Set PUPPETEER_EXECUTABLE_PATH to a Chrome, Chromium or Edge that does.'
    : `It takes mermaid-cli 11, or 12 on Node 22 or later: ${INSTALL}. --html needs no other program.`;
  const reason = /^\w*Error\b.*/m.exec(said)?.[0] ?? said.split('\n')[0];
  return failure(reason || error?.message || 'mermaid-cli failed', fix);
}

const failure = (reason: string, fix: string, code = 'images-failed'): Diagnostic => ({
  code,
  message: `The pictures could not be written: ${reason.trim().replace(/[.:]$/, '')}.`,
  fix,
});
