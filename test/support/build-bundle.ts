import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type {} from 'vitest';
import type { TestProject } from 'vitest/node';
import { bundle } from '../../scripts/bundle.ts';

declare module 'vitest' {
  interface ProvidedContext {
    /** A fresh build of the bundle, far from any node_modules. */
    bundle: string;
    /** A folder that is removed after the run. */
    scratch: string;
  }
}

export default async function setup(project: TestProject): Promise<() => void> {
  const scratch = mkdtempSync(join(tmpdir(), 'schedule-test-'));
  const outfile = join(scratch, 'build', 'dist', 'schedule.mjs');
  await bundle('src/main.ts', outfile);
  project.provide('bundle', outfile);
  project.provide('scratch', scratch);
  return () => rmSync(scratch, { recursive: true, force: true });
}
