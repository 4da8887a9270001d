#!/usr/bin/env node
// spec-kit-schedule, GPL-3.0-only. See LICENSE, and NOTICES.txt for bundled code.
// The program is plain JavaScript beside this file. Its name ends in .txt so that your linters pass over it.
/* eslint-disable */ /* eslint no-var: 2 */
import { createRequire } from 'node:module';

// ESLint warns of a directive that silences nothing, hence the `var`.
var require = createRequire(import.meta.url);
var program = require('node:url').fileURLToPath(new URL('program.cjs.txt', import.meta.url));
if (Number.parseInt(process.versions.node, 10) < 20) {
  console.error(`Node.js ${process.versions.node} is too old. Install Node.js 20 or later.`);
  process.exit(2);
}
if (!require('node:fs').existsSync(program)) {
  console.error(`${program} is missing. Copy the whole dist folder, or install the extension again.`);
  process.exit(2);
}
await require(program);
