import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Diagnostic, Refusal } from '../diagnostic.ts';
import type { RunView } from '../plan/run-view.ts';
import type { Schedule } from '../plan/schedule.ts';
import { isFolder, readIfThere, shown, statOf, writeText } from './files.ts';
import { planText, type WithPlan } from './plan-files.ts';

const pagePathOf = (folder: string) => join(folder, 'schedule.html');

/**
 * Writes schedule.md and those of `json`, `html` and `images` that are `wanted`, and names the files for a user.
 * All are rendered first, so that a bad template overwrites none.
 */
export async function writeOutputs({ feature, planPath, schedule }: WithPlan, wanted: string[], view: () => RunView) {
  const [{ root }, folder] = [feature, dirname(planPath)];
  const { renderMarkdown } = await import('../render/markdown.ts');
  const { TEMPLATE_OVERRIDE } = await import('../render/template-check.ts');
  const template = readIfThere(join(root, TEMPLATE_OVERRIDE));
  const markdownPath = join(folder, 'schedule.md');
  const texts = new Map([[markdownPath, renderMarkdown(schedule, { template })]]);
  if (wanted.includes('json')) texts.set(planPath, planText(schedule));
  if (wanted.includes('html') || existsSync(pagePathOf(folder))) {
    texts.set(pagePathOf(folder), (await import('../render/html.ts')).renderHtml(schedule, view()));
  }
  const blocked = [...texts.keys()].find(isFolder);
  if (blocked)
    throw new Refusal({ code: 'not-a-file', file: shown(blocked), message: 'This is a folder.', fix: 'Move it away.' });
  for (const [path, text] of texts) writeText(path, text);
  const files = [...texts.keys()].map((path) => shown(path));
  if (!wanted.includes('images')) return { files, warnings: [] as Diagnostic[] };

  const { files: images, warnings } = (await import('./images.ts')).writeImages(schedule, folder, root);
  writeText(markdownPath, renderMarkdown(schedule, { template, images }));
  return { files: [...files, ...images.map((name) => shown(join(folder, name)))], warnings };
}

/** Keeps schedule.html current, if there is one. */
export async function refreshPage(folder: string, schedule: Schedule | undefined, view: () => RunView): Promise<void> {
  const path = pagePathOf(folder);
  if (!schedule || !statOf(path)?.isFile()) return;
  const { renderHtml } = await import('../render/html.ts');
  const earlier = readFileSync(path, 'utf8');
  const text = renderHtml(schedule, view(), earlier);
  if (text !== earlier) writeText(path, text);
}
