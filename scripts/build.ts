import { rmSync, writeFileSync } from 'node:fs';
import { bundle } from './bundle.ts';
import { notices } from './notices.ts';

rmSync('dist', { recursive: true, force: true });
writeFileSync('dist/NOTICES.txt', notices(await bundle('src/main.ts', 'dist/schedule.mjs')));
