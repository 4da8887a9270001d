import { join, resolve } from 'node:path';
import {
  type Change,
  calibrationOf,
  type Declined,
  MAX_OVERHEAD,
  MIN_SAMPLES,
  MIN_SECONDS,
} from '../calibrate/calibration.ts';
import { withChanges } from '../calibrate/edit.ts';
import { samplesOf } from '../calibrate/samples.ts';
import { readIfThere, shown, statOf, writeText } from '../host/files.ts';
import { findFeature, findRoot } from '../host/project.ts';
import { projectLog, readLog } from '../host/run-store.ts';
import { loadSettings, PROJECT_SETTINGS } from '../host/settings-files.ts';
import { fromFile } from '../settings/layers.ts';
import { count, percent } from '../wording.ts';
import { planFlags } from './plan-flags.ts';
import type { Run } from './verb.ts';

const WHY_NOT: Record<Declined, string> = {
  'too-few': `Too little data: calibration needs ${MIN_SAMPLES} timings of tasks that were finished at the first attempt.`,
  'too-quick': `Most of the timings are under ${MIN_SECONDS} seconds, too short to be a subagent's real work.`,
  unrelated: 'The times hardly depend on the tasks, so they cannot show how long a task takes.',
  'too-long': `The times give a launch or a step a cost of over ${MAX_OVERHEAD} units, so subagents were probably kept waiting.`,
};

export const calibrate: Run = async (call) => {
  const root = findRoot();
  const { settings, sources } = loadSettings(root, planFlags(call, root));
  const samples = samplesOf(
    call.values.feature ? readLog(findFeature(undefined, call.values.feature).runs) : projectLog(root),
  );
  const logged = (event: string) => samples.filter((sample) => sample.event === event).length;
  const counts = { lanes: logged('lane'), steps: logged('step'), launches: logged('launch') };
  const timings = count(counts.lanes + counts.steps, 'timing');
  const calibration = calibrationOf(samples, settings);
  if (typeof calibration === 'string') {
    return {
      lines: [
        `${WHY_NOT[calibration]} The logs hold ${timings}. Nothing was changed.`,
        'Implement more tasks; they are timed by themselves.',
      ],
      json: { status: 'declined', reason: calibration, ...counts, needed: MIN_SAMPLES, changes: [], written: [] },
    };
  }
  const { changes, outliers, spread } = calibration;

  // Each value goes into the file that sets it now, or that file would go on overriding it.
  const fileOf = ({ path }: Change) => {
    const source = sources[path[0] === 'agents' ? 'agents' : path.join('.')];
    return source && statOf(source)
      ? resolve(source)
      : call.values.config
        ? resolve(call.values.config)
        : join(root, PROJECT_SETTINGS);
  };
  const files = call.switches.has('write') ? [...new Set(changes.map(fileOf))] : [];
  const edits = files.map((file) => {
    const text = withChanges(
      readIfThere(file) ?? '',
      shown(file),
      changes.filter((change) => fileOf(change) === file),
    );
    fromFile(text, shown(file));
    return [file, text] as const;
  });
  for (const [file, text] of edits) writeText(file, text);

  const width = Math.max(...changes.map(({ path }) => path.join('.').length));
  const again = [
    ...(call.values.feature ? ['--feature', call.values.feature] : []),
    ...(call.values.config ? ['--config', call.values.config] : []),
  ];
  return {
    lines: [
      `From ${timings} of tasks${counts.launches > 0 ? ` and ${counts.launches} of launches` : ''}, ${count(outliers, 'outlier')} set aside. A time is typically within ${percent(Math.exp(spread) - 1)} of the new estimate.`,
      ...changes.map(
        (change) =>
          `  ${change.path.join('.').padEnd(width)}  ${change.old ?? 'unset'} → ${change.new}  (${count(change.lanes, 'timing')})`,
      ),
      files.length > 0 ? `Wrote ${files.map((file) => shown(file)).join(', ')}.` : 'Nothing was written.',
      `Next: ${files.length > 0 ? call.command('replan') : call.command('calibrate', ...again, '--write')}`,
    ],
    json: {
      status: 'calibrated',
      ...counts,
      outliers,
      changes: changes.map(({ path, ...rest }) => ({ key: path.join('.'), ...rest })),
      written: files.map((file) => shown(file)),
    },
  };
};
