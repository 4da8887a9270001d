import { join } from 'node:path';
import type { Check } from '../settings/schema.ts';
import { statOf } from './files.ts';
import type { Feature } from './project.ts';
import { loadSettings } from './settings-files.ts';
import { storedReview } from './task-files.ts';
/**
 * The project's checks, each once: `test_command`, the setting, the review's, and the walk-through.
 * A command can hold a password, so checks are read afresh and never copied into a plan. `flags` are the plan's.
 */
export function loadChecks(feature: Feature, flags: Record<string, string> = {}): Check[] {
  const { test_command: tests, checks, ordering, checkpoints } = loadSettings(feature, flags).settings;
  const review = storedReview(feature);
  const { walkthrough } = review;
  // Only a plan with interfaces has anybody write the walk-through, and with checkpoints only in the last round.
  const walks =
    walkthrough && ((ordering === 'interfaces' && !checkpoints) || statOf(join(feature.root, walkthrough.file)));
  const all: Check[] = [
    ...(tests?.length ? [{ run: tests }] : []),
    ...checks,
    ...review.checks,
    ...(walks ? [walkthrough] : []),
  ];
  const distinct = new Map<string, Check>();
  for (const { run, in: given = '.', beside } of all) {
    const folder = given.replace(/\/$/, '');
    const key = JSON.stringify([[run].flat().join(' ').split(/\s+/), folder]);
    if (!distinct.has(key))
      distinct.set(key, { run, ...(folder !== '.' && { in: folder }), ...(beside !== undefined && { beside }) });
  }
  return [...distinct.values()];
}
