import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { filesIn, installedFiles } from './installed-files.ts';

/** What is installed, and the manual. Spec Kit heeds .extensionignore in a zip too, so the manual stays out of projects. */
export function releaseZip(): Uint8Array {
  const manual = ['README.md', 'CHANGELOG.md', ...filesIn('docs/'), ...filesIn('examples/', '.gitignore')];
  const files = [...installedFiles(), '.extensionignore', ...manual];
  // A fixed time, so that the same files give the same zip.
  const mtime = new Date(2026, 0, 1);
  return zipSync(Object.fromEntries(files.map((file) => [file, readFileSync(file)])), { level: 9, mtime });
}
