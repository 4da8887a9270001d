import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bundle } from '../scripts/bundle.ts';

/** npx tsx bench/simulation.ts [RUNS] [FIRST_SEED]. With up to 500 runs, one that fails prints its story. */
const [runs = '1000', first = '1'] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), 'schedule-simulation-'));
const script = join(scratch, 'simulation.mjs');
await bundle('bench/simulation-runs.ts', script);
process.exitCode = spawnSync(process.execPath, [script, scratch, first, runs], { stdio: 'inherit' }).status ?? 1;
rmSync(scratch, { recursive: true, force: true });
