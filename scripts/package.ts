import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { releaseZip } from './release-zip.ts';

const target = process.argv[2] ?? 'release/spec-kit-schedule.zip';
const zip = releaseZip();
mkdirSync(dirname(target), { recursive: true });
writeFileSync(target, zip);
console.log(`${target}: ${Math.round(zip.length / 1024)} KB`);
