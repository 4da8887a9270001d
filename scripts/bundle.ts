import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { build, type Metafile, type Plugin } from 'esbuild';
import { deflateSync } from 'fflate';
import { pageScript } from './page-script.ts';

/** `import text from './file?raw'`, as Vite reads it in the tests. */
const rawText: Plugin = {
  name: 'raw-text',
  setup(bundler) {
    bundler.onResolve({ filter: /\?raw$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.replace(/\?raw$/, '')),
      suffix: '?raw',
    }));
    bundler.onLoad({ filter: /./ }, ({ path, suffix }) =>
      suffix === '?raw' ? { contents: readFileSync(path, 'utf8'), loader: 'text' } : undefined,
    );
  },
};

/** glpk.js looks for its WASM beside itself and takes no arguments, so hand it the bytes inside its default export. */
const embeddedGlpk: Plugin = {
  name: 'embedded-glpk',
  setup(bundler) {
    bundler.onLoad({ filter: /glpk\.js[\\/]dist[\\/]glpk\.js$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      // Packed, because every verb pays for reading it and Biome warns of any file over 1 MiB.
      const packed = Buffer.from(deflateSync(readFileSync(join(dirname(path), 'glpk.wasm')), { level: 9 }));
      const wasm = `require("node:zlib").inflateRawSync(Buffer.from("${packed.toString('base64')}","base64"))`;
      const contents = source.replace(
        /=\(\)=>(\w+)\(\);(export\{\w+ as default\})/,
        `=()=>$1({wasmBinary:${wasm}});$2`,
      );
      if (contents === source) throw new Error('The default export of glpk.js changed; update embeddedGlpk.');
      return { contents };
    });
  },
};

/** An `import` of Node's own modules loads them all, with their lazy parts, before any verb starts. `require` waits. */
const lazyBuiltins: Plugin = {
  name: 'lazy-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^(?:node:)?[\w/]+$/ }, ({ path, kind }) =>
      kind === 'import-statement' && isBuiltin(path) ? { path, namespace: 'builtin' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)});`,
    }));
  },
};

/**
 * The bundle lands in other people's projects, where ESLint runs every rule on it and only then heeds `eslint-disable`.
 * That takes ten seconds on this much code, and no time on a string.
 */
function wrapped(code: string): string {
  // V8 compiles a `function` in brackets at once. An arrow function it would read twice.
  const program = `(async function (require, bundleUrl) {'use strict';\n${code.replace(/^#!.*\n/, '')}})`;
  const lines = program.split('\n').map((line) => JSON.stringify(line).slice(1, -1));
  // The `var` gives the directive something to silence, since ESLint warns of one that is idle.
  return `#!/usr/bin/env node
// spec-kit-schedule, GPL-3.0-only. See LICENSE, and NOTICES.txt for bundled code.
// The program is in a string so that a project's linter spends no time on it.
/* eslint-disable */ /* eslint no-var: 2 */
import { createRequire } from 'node:module';
var require = createRequire(import.meta.url);
await require('node:vm').runInThisContext("${lines.join('\\n\\\n')}", 'schedule.mjs')(require, import.meta.url);
`;
}

/** Bundles one entry point into one file that needs no node_modules. */
export async function bundle(entry: string, outfile: string): Promise<Metafile> {
  const { metafile, outputFiles } = await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    minify: true,
    lineLimit: 400,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    legalComments: 'none',
    define: { 'import.meta.url': 'bundleUrl' },
    supported: { 'dynamic-import': false, 'import-meta': false },
    write: false,
    plugins: [pageScript, rawText, embeddedGlpk, lazyBuiltins],
    metafile: true,
  });
  mkdirSync(dirname(outfile), { recursive: true });
  writeFileSync(outfile, wrapped(outputFiles[0]!.text), { mode: 0o755 });
  return metafile;
}
