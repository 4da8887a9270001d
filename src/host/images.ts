import { execFile } from 'node:child_process';
import { copyFile, mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Diagnostic } from '../diagnostic.ts';
import type { Schedule } from '../plan/schedule.ts';
import { DAG, type Diagram, diagrams, GANTT } from '../render/diagrams.ts';
import { launchOptions } from './browser.ts';
import { findMermaidCli, type MermaidCli } from './mermaid-cli.ts';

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

const NO_MERMAID_CLI: Diagnostic = {
  code: 'no-mermaid-cli',
  message: 'No pictures were written, because mermaid-cli is not installed.',
  fix: `Add it with ${INSTALL}.`,
};

const NO_BROWSER: Diagnostic = {
  code: 'no-browser',
  message: 'No pictures were written, because mermaid-cli found no browser.',
  fix: 'Install Chrome, Chromium or Edge, or set PUPPETEER_EXECUTABLE_PATH to where it is.',
};

/** Writes each diagram into `folder` as PNG and SVG. Pictures are an extra, so any failure is only a warning. */
export async function writeImages(
  schedule: Schedule,
  folder: string,
  projectRoot: string,
): Promise<{ files: string[]; warnings: Diagnostic[] }> {
  const cli = findMermaidCli(projectRoot);
  try {
    const all = diagrams(schedule);
    await mkdir(folder, { recursive: true });
    if (all.length > 0) {
      if (!cli) return { files: [], warnings: [NO_MERMAID_CLI] };
      await draw(cli.script, all, folder);
    }
    const files = all.flatMap(({ name }) => FORMATS.map((format) => `${name}.${format}`));
    const stale = (await readdir(folder)).filter((file) => OUR_PICTURE.test(file) && !files.includes(file));
    await Promise.all(stale.map((file) => rm(join(folder, file))));
    return { files, warnings: [] };
  } catch (error) {
    return { files: [], warnings: [warningFor(error as Failure, cli)] };
  }
}

/** Given Markdown, mermaid-cli draws all its diagrams, in one format, with one browser, and numbers the files from 1. */
async function draw(script: string, all: Diagram[], folder: string): Promise<void> {
  const scratch = await mkdtemp(join(tmpdir(), 'speckit-schedule-'));
  try {
    await writeFile(join(scratch, 'in.md'), all.map(({ source }) => `\`\`\`mermaid\n${source}\n\`\`\`\n`).join('\n'));
    await writeFile(join(scratch, 'browser.json'), JSON.stringify(launchOptions()));
    await writeFile(join(scratch, 'look.json'), JSON.stringify(LOOK));
    const runs = FORMATS.map((format) => {
      const files = ['--input', 'in.md', '--output', `out.${format}`, '--puppeteerConfigFile', 'browser.json'];
      const args = [script, ...files, '--configFile', 'look.json', '--scale', '1.5', '--quiet'];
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

/** Only a failure of mermaid-cli itself has `stderr`. */
type Failure = Error & { stderr?: string; killed?: boolean };

function warningFor(failure: Failure, cli: MermaidCli | undefined): Diagnostic {
  const said = failure.stderr?.trim() || failure.message;
  if (/Could not find (Chrom|browser)|Browser was not found|no executable was found/i.test(said)) return NO_BROWSER;
  const lines = said.split('\n');
  const reason = (lines.find((line) => /^\w*Error\b/.test(line)) ?? lines[0]!).trim().replace(/[.:]$/, '');
  return {
    code: 'images-failed',
    message: `The pictures could not be written: ${failure.killed ? 'mermaid-cli took too long' : reason}.`,
    fix: adviceFor(failure, cli),
  };
}

function adviceFor({ stderr, killed }: Failure, cli: MermaidCli | undefined): string {
  if (stderr === undefined || !cli) return 'Check that the folder can be written to and the disk has room.';
  if (killed) return 'Use --html instead, which draws a plan of any size.';
  if (cli.oldestNode > Number.parseInt(process.versions.node, 10))
    return `mermaid-cli ${cli.version} needs Node ${cli.oldestNode}, and this is ${process.versions.node}. Use a newer Node, or ${INSTALL}.`;
  if (/Failed to launch/i.test(stderr))
    return 'The browser did not start. Set PUPPETEER_EXECUTABLE_PATH to a Chrome, Chromium or Edge that does.';
  return `This was mermaid-cli ${cli.version} at ${cli.script}. Replace it with version 11 or 12, or use --html, which needs no other program.`;
}
