import { execFile } from 'node:child_process';
import { copyFile, mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Diagnostic } from '../diagnostic.ts';
import type { Schedule } from '../plan/schedule.ts';
import { DAG, type Diagram, diagrams, GANTT } from '../render/diagrams.ts';
import { launchOptions } from './browser.ts';
import { findMermaidCli } from './mermaid-cli.ts';

const FORMATS = ['png', 'svg'];
const OUR_PICTURE = new RegExp(`^(${GANTT}|${DAG})(-\\d+)?\\.(${FORMATS.join('|')})$`);
const TIME_LIMIT_MS = 300_000;

const NO_MERMAID_CLI: Diagnostic = {
  code: 'no-mermaid-cli',
  message: 'No pictures were written, because mermaid-cli is not installed.',
  fix: 'Add it with `npm install -g @mermaid-js/mermaid-cli@11`.',
};

const NO_BROWSER: Diagnostic = {
  code: 'no-browser',
  message: 'No pictures were written, because mermaid-cli found no browser.',
  fix: 'Add one with `npx puppeteer@24 browsers install chrome-headless-shell`, or set PUPPETEER_EXECUTABLE_PATH to Chrome or Chromium.',
};

/** Writes each diagram into `folder` as PNG and SVG. Pictures are an extra, so any failure is only a warning. */
export async function writeImages(
  schedule: Schedule,
  folder: string,
  projectRoot: string,
): Promise<{ files: string[]; warnings: Diagnostic[] }> {
  try {
    const all = diagrams(schedule);
    await mkdir(folder, { recursive: true });
    if (all.length > 0) {
      const script = findMermaidCli(projectRoot);
      if (!script) return { files: [], warnings: [NO_MERMAID_CLI] };
      await draw(script, all, folder);
    }
    const files = all.flatMap(({ name }) => FORMATS.map((format) => `${name}.${format}`));
    const stale = (await readdir(folder)).filter((file) => OUR_PICTURE.test(file) && !files.includes(file));
    await Promise.all(stale.map((file) => rm(join(folder, file))));
    return { files, warnings: [] };
  } catch (error) {
    return { files: [], warnings: [warningFor(error as Error)] };
  }
}

/** Given Markdown, mermaid-cli draws all its diagrams, in one format, with one browser, and numbers the files from 1. */
async function draw(script: string, all: Diagram[], folder: string): Promise<void> {
  const scratch = await mkdtemp(join(tmpdir(), 'speckit-schedule-'));
  try {
    await writeFile(join(scratch, 'in.md'), all.map(({ source }) => `\`\`\`mermaid\n${source}\n\`\`\`\n`).join('\n'));
    await writeFile(join(scratch, 'browser.json'), JSON.stringify(launchOptions()));
    const runs = FORMATS.map((format) => {
      const files = ['--input', 'in.md', '--output', `out.${format}`, '--puppeteerConfigFile', 'browser.json'];
      const args = [script, ...files, '--width', '1400', '--scale', '1.5', '--quiet'];
      return promisify(execFile)(process.execPath, args, { cwd: scratch, timeout: TIME_LIMIT_MS, windowsHide: true });
    });
    // Even if one run fails, the other must end before its folder is removed.
    await Promise.allSettled(runs);
    await Promise.all(runs);
    for (const [index, { name }] of all.entries()) {
      for (const format of FORMATS) {
        await copyFile(join(scratch, `out-${index + 1}.${format}`), join(folder, `${name}.${format}`));
      }
    }
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

function warningFor({ message, stderr, killed }: Error & { stderr?: string; killed?: boolean }): Diagnostic {
  const said = stderr?.trim() || message;
  if (/Could not find (Chrom|browser)|Browser was not found|no executable was found/i.test(said)) return NO_BROWSER;
  const lines = said.split('\n');
  const reason = lines.find((line) => /^\w*Error\b/.test(line)) ?? lines[0]!;
  return {
    code: 'images-failed',
    message: `The pictures could not be written: ${killed ? 'mermaid-cli took too long' : reason.trim().replace(/[.:]$/, '')}.`,
    fix: 'Run `render --images` to try again.',
  };
}
