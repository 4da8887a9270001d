import { writeFileSync } from 'node:fs';
import { bundle } from './bundle.ts';
import { notices } from './notices.ts';

writeFileSync('dist/NOTICES.txt', notices(await bundle('src/main.ts', 'dist/schedule.mjs')));
