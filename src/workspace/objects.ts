import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { git, gitBytes } from '../host/git.ts';
import { blobOf } from '../run/tree.ts';
import { prefixOf } from './listing.ts';

export const blobId = (bytes: Buffer) =>
  createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');

export const withUnixLineEnds = (bytes: Buffer) =>
  Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');

/**
 * Contents by blob id. The repository lends those that are committed. All that a run names, writes or replaces is copied
 * here, since the repository may prune what it lends.
 */
export class Objects {
  constructor(
    private readonly folder: string,
    private readonly root: string,
  ) {
    mkdirSync(folder, { recursive: true });
  }

  private pathOf = (version: string) => join(this.folder, blobOf(version));

  owns = (version: string) => existsSync(this.pathOf(version));

  add(version: string, bytes: Buffer, anew = false): void {
    if (this.owns(version) && !anew) return;
    const partial = join(this.folder, 'partial');
    writeFileSync(partial, bytes, { mode: 0o600 });
    renameSync(partial, this.pathOf(version));
  }

  /** What is lent comes as git would check it out at `path`. */
  read(version: string, path?: string): Buffer | undefined {
    if (this.owns(version)) return readFileSync(this.pathOf(version));
    const form =
      path === undefined || version.endsWith('@')
        ? ['blob']
        : ['--filters', `--path=${posix.join(prefixOf(this.root), path)}`];
    return gitBytes(this.root, ['cat-file', ...form, blobOf(version)], { lenient: true });
  }

  /** The file that holds a version, which is copied first if it is only lent. */
  copyOf(version: string, path: string): string | undefined {
    const bytes = this.read(version, path);
    if (bytes) this.add(version, bytes);
    return bytes && this.pathOf(version);
  }

  /** Whether what was read is still what a version names, as it is or as git would store it at `path`. Git checks what it lends. */
  verifies(version: string, bytes: Buffer, path: string): boolean {
    const id = blobOf(version);
    if (!this.owns(version) || blobId(bytes) === id || blobId(withUnixLineEnds(bytes)) === id) return true;
    return git(this.root, ['hash-object', `--path=${path}`, this.pathOf(version)], { lenient: true }).trim() === id;
  }

  keepOnly(versions: string[]): void {
    const wanted = new Set(versions.map(blobOf));
    for (const name of readdirSync(this.folder))
      if (!wanted.has(name)) rmSync(join(this.folder, name), { force: true });
  }
}
