import type { Version } from './state.ts';
import { blobOf, type Tree } from './tree.ts';

/**
 * A change that shows no work, although the file's bytes have moved.
 * mode: only its permissions. layout: only what a formatter changes. back: the file has returned from newer contents to older ones.
 */
export type Standstill = 'mode' | 'layout' | 'back';

const LAYOUT = /[\s;,'"]+/g;

const withoutLayout = (tree: Tree, version: Version) =>
  version && (tree.text(version)?.replace(LAYOUT, '') ?? blobOf(version));

/** Whether two versions differ in no more than layout and permissions. */
export const areAlike = (tree: Tree, one: Version, other: Version) =>
  withoutLayout(tree, one) === withoutLayout(tree, other);

/** Why the changes to a file since a moment show no work, if they do not. Contents are as old as their first appearance. */
export function standstillOf(tree: Tree, path: string, moment: number): Standstill | undefined {
  const [before, now] = [tree.at(path, moment), tree.now(path)];
  const since = tree.versionsOf(path, moment).filter((version) => version !== null);
  if (now === null || since.length < 2) return undefined;
  const versions = [...new Set(tree.versionsOf(path).filter((version) => version !== null))];
  const bare = versions.map((version) => withoutLayout(tree, version));
  const rankOf = (version: string) => bare.indexOf(bare[versions.indexOf(version)]!);
  if (since.some((version) => rankOf(version) > rankOf(now))) return 'back';
  if (before === null || before === now) return undefined;
  if (blobOf(before) === blobOf(now)) return 'mode';
  return rankOf(before) === rankOf(now) ? 'layout' : undefined;
}
