import { defineConfig } from 'vitest/config';
import { pageScriptInTests } from './scripts/page-script.ts';

export default defineConfig({
  plugins: [pageScriptInTests],
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/agents/**'],
    globalSetup: 'test/support/build-bundle.ts',
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
