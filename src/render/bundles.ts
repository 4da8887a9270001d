/** Every target waits for every source, and for nothing else. */
export interface Bundle {
  sources: string[];
  targets: string[];
}

/** Groups the edges among `ids` by the tasks that wait for the very same tasks. Both sides keep the order of `ids`. */
export function bundles(ids: string[], edges: [string, string][]): Bundle[] {
  const position = new Map(ids.map((id, index) => [id, index]));
  const sourcesOf = ids.map((): number[] => []);
  for (const [from, to] of edges) {
    const source = position.get(from);
    const target = position.get(to);
    if (source !== undefined && target !== undefined) sourcesOf[target]!.push(source);
  }
  const bySources = new Map<string, Bundle>();
  sourcesOf.forEach((sources, target) => {
    if (sources.length === 0) return;
    const key = sources.sort((a, b) => a - b).join();
    const bundle = bySources.get(key) ?? { sources: sources.map((index) => ids[index]!), targets: [] };
    bundle.targets.push(ids[target]!);
    bySources.set(key, bundle);
  });
  return [...bySources.values()];
}

/** Whether one dot between the two sides takes fewer lines than joining every pair. */
export function needsJunction({ sources, targets }: Bundle): boolean {
  return sources.length * targets.length > sources.length + targets.length;
}
