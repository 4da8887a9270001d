import type { Tree } from './tree.ts';

/**
 * A change that shows no work, although the file's bytes have moved.
 * layout: only what a formatter changes. back: the file has returned from newer contents to older ones.
 */
export type Standstill = 'layout' | 'back';

const LAYOUT = /[\s;,'"]+/g;

/** What is hollow about the changes to a file since a mark, if anything. Contents are as old as their first appearance. */
export function standstillOf(tree: Tree, path: string, mark: number): Standstill | undefined {
  const [before, now] = [tree.at(path, mark), tree.now(path)];
  const since = tree.versionsOf(path, mark).filter((version) => version !== null);
  if (now === null || since.length < 2) return undefined;
  const versions = [...new Set(tree.versionsOf(path).filter((version) => version !== null))];
  const texts = new Map(versions.map((version) => [version, tree.text(version)]));
  const bare = versions.map((version) => texts.get(version)?.replace(LAYOUT, '') ?? version);
  const rankOf = (version: string) => bare.indexOf(bare[versions.indexOf(version)]!);
  if (since.some((version) => rankOf(version) > rankOf(now))) return 'back';
  // With the same text, the change is to the file's mode.
  const relaid = before !== null && rankOf(before) === rankOf(now) && texts.get(before) !== texts.get(now);
  return relaid ? 'layout' : undefined;
}
