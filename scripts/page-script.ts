import { dirname, resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';
import type { Plugin as VitePlugin } from 'vitest/config';

/** `import text from './entry?bundled'` gives a script or a style sheet, with all that it imports, as one text. */
const QUERY = /\?bundled$/;
const NAME = 'page-script';

const entryOf = (folder: string, path: string) => resolve(folder, path.replace(QUERY, ''));

async function moduleOf(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    loader: { '.html': 'text' },
    minify: true,
    format: 'iife',
    target: ['chrome111', 'firefox115', 'safari16.4'],
    write: false,
  });
  return `export default ${JSON.stringify(outputFiles[0]!.text.trim())};`;
}

export const pageScript: Plugin = {
  name: NAME,
  setup(bundler) {
    bundler.onResolve({ filter: QUERY }, ({ path, resolveDir }) => ({
      path,
      namespace: NAME,
      pluginData: entryOf(resolveDir, path),
    }));
    bundler.onLoad({ filter: /./, namespace: NAME }, async ({ pluginData }) => ({
      contents: await moduleOf(pluginData),
    }));
  },
};

/** Vitest empties whatever is named like a style sheet, so the module's name ends otherwise. */
const [BEFORE, AFTER] = [`\0${NAME}:`, '.js'];

export const pageScriptInTests: VitePlugin = {
  name: NAME,
  enforce: 'pre',
  resolveId: (path, importer) =>
    importer && QUERY.test(path) ? BEFORE + entryOf(dirname(importer), path) + AFTER : null,
  load: (id) => (id.startsWith(BEFORE) ? moduleOf(id.slice(BEFORE.length, -AFTER.length)) : null),
};
