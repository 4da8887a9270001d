/** What the project holds. Paths are from its root. */
export interface Repository {
  has(path: string): boolean;
  /** Where a path leads by symbolic links; itself if there are none. */
  target(path: string): string;
}
export const NO_REPOSITORY: Repository = { has: () => false, target: (path) => path };
