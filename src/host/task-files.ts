import { existsSync, readlinkSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { readTaskList, type TaskList } from '../read/task-list.ts';
import type { Repository } from '../repository.ts';
import { parseReview, readReview } from '../review/review.ts';
import { isLink, readIfThere, readText, shown, slashed, statOf } from './files.ts';
import { git, nulSeparated } from './git.ts';
import { agentCommand, type Feature, statePathOf } from './project.ts';

export function loadTasks(feature: Feature): { markdown: string; list: TaskList } {
  const fix = statOf(statePathOf(feature.runs))
    ? 'It was there in an earlier round. If a stash or clean took it, bring it back with the verb `restore`.'
    : `Check the path, or generate it with ${agentCommand(feature.root, 'speckit.tasks')}.`;
  const markdown = readText(feature.tasks, fix);
  return { markdown, list: readTaskList(markdown, shown(feature.tasks), repositoryAt(feature.root)) };
}

/** The project's files apart from specs and dot folders, or undefined if git cannot list them. For the worksheet only. */
export function sourceFiles(root: string): string[] | undefined {
  const listed = git(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { lenient: true });
  return listed ? nulSeparated(listed).filter((path) => !/^specs\/|(?:^|\/)\.[^/]*\//.test(path)) : undefined;
}

/** As many links in a row as Linux follows. */
const MAX_LINKS = 40;

/** Looks only at the paths that it is asked about, since every `step` reads the task list. */
export function repositoryAt(root: string): Repository {
  const follow = (path: string, hops: number): string => {
    if (path === root || path === dirname(path) || hops > MAX_LINKS) return path;
    const real = join(follow(dirname(path), hops), relative(dirname(path), path));
    // A link may point to a file that a task is yet to write, which `realpath` refuses.
    return isLink(real) ? follow(resolve(dirname(real), readlinkSync(real)), hops + 1) : real;
  };
  return {
    has: (path) => existsSync(join(root, path)),
    target(path) {
      const target = slashed(relative(root, follow(resolve(root, path), 0)));
      return target === '' || /^(?:\.\.|\w:)(?:\/|$)/.test(target) ? path : target + (path.endsWith('/') ? '/' : '');
    },
  };
}

/** A missing review reads as an empty one. */
export const loadReview = ({ review }: Feature, list: TaskList, peopleOnly = false) =>
  readReview(readIfThere(review) ?? '', shown(review), list, peopleOnly);

export const storedReview = ({ review }: Feature) => parseReview(readIfThere(review) ?? '', shown(review));
