import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { build, type Metafile, type Plugin } from 'esbuild';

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
      const wasm = readFileSync(join(dirname(path), 'glpk.wasm')).toString('base64');
      const contents = source.replace(
        /=\(\)=>(\w+)\(\);(export\{\w+ as default\})/,
        `=()=>$1({wasmBinary:Buffer.from("${wasm}","base64")});$2`,
      );
      if (contents === source) throw new Error('The default export of glpk.js changed; update embeddedGlpk.');
      return { contents };
    });
  },
};

const REQUIRE =
  "import { createRequire as bundleRequire } from 'node:module';const require = bundleRequire(import.meta.url);";

/** Bundles one entry point into one file that needs no node_modules. */
export async function bundle(entry: string, outfile: string): Promise<Metafile> {
  const { metafile } = await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    minify: true,
    lineLimit: 400,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    legalComments: 'none',
    banner: { js: `// spec-kit-schedule, GPL-3.0-only. See LICENSE, and NOTICES.txt for bundled code.\n${REQUIRE}` },
    plugins: [rawText, embeddedGlpk],
    metafile: true,
  });
  return metafile;
}
