import { chmodSync, copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { pageScript } from './page-script.ts';

/** Linters take a file by its ending, and `require` runs any ending that it does not know as CommonJS. */
const [PROGRAM, GLPK] = ['program.cjs.txt', 'glpk.cjs.txt'];
const GLPK_FOLDER = 'node_modules/glpk.js/dist';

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

/** Only the verbs that solve read GLPK's file. */
const lazyGlpk: Plugin = {
  name: 'lazy-glpk',
  setup(bundler) {
    bundler.onResolve({ filter: /^glpk\.js\/node$/ }, ({ path }) => ({ path, namespace: 'lazy' }));
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, () => ({
      contents: `export default async () => require('./${GLPK}').default();`,
    }));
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

const PRELUDE = `'use strict';\nconst ownUrl = require('node:url').pathToFileURL(__filename).href;`;

const SHARED = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  legalComments: 'none',
  // The code names its source files, and those names must be the same wherever node_modules really is.
  preserveSymlinks: true,
  define: { 'import.meta.url': 'ownUrl' },
  supported: { 'dynamic-import': false },
  metafile: true,
} satisfies BuildOptions;

/** Writes a loader to `outfile`, and beside it all that `entry` needs to run without node_modules. */
export async function bundle(entry: string, outfile: string): Promise<Metafile[]> {
  const beside = (name: string) => join(dirname(outfile), name);
  const built = await Promise.all([
    build({
      ...SHARED,
      entryPoints: [entry],
      outfile: beside(PROGRAM),
      // esbuild allows a top-level `await` only in an ES module. With no `import` left, that fits in a function.
      format: 'esm',
      banner: { js: `${PRELUDE}\nmodule.exports = (async function () {` },
      footer: { js: '})();' },
      external: [`./${GLPK}`],
      plugins: [pageScript, rawText, lazyGlpk, lazyBuiltins],
    }),
    build({
      ...SHARED,
      entryPoints: [`${GLPK_FOLDER}/glpk.js`],
      outfile: beside(GLPK),
      format: 'cjs',
      banner: { js: PRELUDE },
    }),
  ]);
  copyFileSync(`${GLPK_FOLDER}/glpk.wasm`, beside('glpk.wasm'));
  copyFileSync('scripts/loader.mjs', outfile);
  // Node reads the nearest package.json. Without this one that is the project's, which a lane may be in the midst of writing.
  writeFileSync(beside('package.json'), '{}\n');
  chmodSync(outfile, 0o755);
  return built.map(({ metafile }) => metafile);
}
