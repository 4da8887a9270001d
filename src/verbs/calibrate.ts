import { join, resolve } from 'node:path';
import { type Change, calibrationOf, MIN_LANES, samplesOf } from '../calibrate/calibration.ts';
import { withChanges } from '../calibrate/edit.ts';
import type { Run } from '../cli/verb.ts';
import { readIfThere, shown, statOf, writeText } from '../host/files.ts';
import { findFeature, findRoot } from '../host/project.ts';
import { projectLog, readLog } from '../host/run-store.ts';
import { loadSettings, PROJECT_SETTINGS } from '../host/settings-files.ts';
import { fromFile } from '../settings/layers.ts';
import { count, percent } from '../wording.ts';
import { planFlags } from './plan-flags.ts';

export const calibrate: Run = async (call) => {
  const root = findRoot();
  const { settings, sources } = loadSettings(root, planFlags(call, root));
  const samples = samplesOf(
    call.values.feature ? readLog(findFeature(undefined, call.values.feature).runs) : projectLog(root),
  );
  if (samples.length < MIN_LANES) {
    return {
      lines: [
        `Too little data: ${count(samples.length, 'lane')} finished at the first attempt, and calibration needs ${MIN_LANES}. Nothing was changed.`,
        'Run more rounds; they are logged by themselves.',
      ],
      json: { status: 'declined', lanes: samples.length, needed: MIN_LANES, changes: [], written: [] },
    };
  }
  const { changes, outliers, spread } = calibrationOf(samples, settings);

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
      `From ${count(samples.length, 'lane')}, ${count(outliers, 'outlier')} set aside. A lane is typically within ${percent(Math.exp(spread) - 1)} of the new estimate.`,
      ...changes.map(
        (change) =>
          `  ${change.path.join('.').padEnd(width)}  ${change.old ?? 'unset'} → ${change.new}  (${count(change.lanes, 'lane')})`,
      ),
      files.length > 0 ? `Wrote ${files.map(shown).join(', ')}.` : 'Nothing was written.',
      `Next: ${files.length > 0 ? call.command('replan') : call.command('calibrate', ...again, '--write')}`,
    ],
    json: {
      status: 'calibrated',
      lanes: samples.length,
      outliers,
      changes: changes.map(({ path, ...rest }) => ({ key: path.join('.'), ...rest })),
      written: files.map(shown),
    },
  };
};
