import { resolve } from 'node:path';
import { drift, settingsDrift } from '../plan/changes.ts';
import type { Schedule } from '../plan/schedule.ts';
import type { TaskList } from '../read/task-list.ts';
import { statOf } from './files.ts';
import type { Feature } from './project.ts';
import { loadSettings } from './settings-files.ts';
import { storedReview } from './task-files.ts';
/** Why the plan no longer fits the feature's files or the settings, if it does not. Its own flags still apply. */
export function driftOf(
  feature: Feature,
  schedule: Schedule,
  list: TaskList,
  flags = schedule.settings.flags,
): string | undefined {
  const changed = drift(schedule, list, storedReview(feature).sha256);
  // A file that was given with --config and is gone leaves nothing to compare with.
  if (changed || (flags.config !== undefined && !statOf(resolve(feature.root, flags.config)))) return changed;
  return settingsDrift(schedule, loadSettings(feature, flags).settings);
}
