import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { zipSync } from 'fflate';
import { installedFiles } from './installed-files.ts';

const target = process.argv[2] ?? 'release/spec-kit-schedule.zip';
// A fixed time, so that the same files give the same zip.
const mtime = new Date(2026, 0, 1);
const zip = zipSync(Object.fromEntries(installedFiles().map((file) => [file, readFileSync(file)])), {
  level: 9,
  mtime,
});
mkdirSync(dirname(target), { recursive: true });
writeFileSync(target, zip);
console.log(`${target}: ${Math.round(zip.length / 1024)} KB`);
