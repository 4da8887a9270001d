import { join, resolve } from 'node:path';
import { type Change, calibrationOf, MIN_SAMPLES, WHY_NOT } from '../calibrate/calibration.ts';
import { withChanges } from '../calibrate/edit.ts';
import { samplesOf } from '../calibrate/samples.ts';
import { groupBy } from '../collections.ts';
import { readIfThere, shown, statOf, writeText } from '../host/files.ts';
import { findFeature, findRoot } from '../host/project.ts';
import { readLog, runFolders } from '../host/run-store.ts';
import { loadSettings, PROJECT_SETTINGS } from '../host/settings-files.ts';
import { fromFile } from '../settings/layers.ts';
import { count, percent } from '../wording.ts';
import { planFlags } from './plan-flags.ts';
import type { Run } from './verb.ts';

export const calibrate: Run = async (call) => {
  const root = findRoot();
  const { settings, sources } = loadSettings(root, planFlags(call, root));
  const folders = call.values.feature ? [findFeature(undefined, call.values.feature).runs] : runFolders(root);
  const samples = samplesOf(folders.flatMap(readLog));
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
    return resolve(source && statOf(source) ? source : (call.values.config ?? join(root, PROJECT_SETTINGS)));
  };
  const edits = [...groupBy(call.switches.has('write') ? changes : [], fileOf)].map(([file, own]) => {
    const text = withChanges(readIfThere(file) ?? '', shown(file), own);
    // Every new text must read as settings before any is written.
    fromFile(text, shown(file));
    return [file, text] as const;
  });
  for (const [file, text] of edits) writeText(file, text);
  const written = edits.map(([file]) => shown(file));

  const rows = changes.map(({ path, ...rest }) => ({ key: path.join('.'), ...rest }));
  const width = Math.max(...rows.map(({ key }) => key.length));
  const again = ['feature', 'config'].flatMap((flag) => (call.values[flag] ? [`--${flag}`, call.values[flag]] : []));
  return {
    lines: [
      `From ${timings} of tasks${counts.launches > 0 ? ` and ${counts.launches} of launches` : ''}, ${count(outliers, 'outlier')} set aside. A time is typically within ${percent(Math.exp(spread) - 1)} of the new estimate.`,
      ...rows.map(
        (row) => `  ${row.key.padEnd(width)}  ${row.old ?? 'unset'} → ${row.new}  (${count(row.lanes, 'timing')})`,
      ),
      written.length > 0 ? `Wrote ${written.join(', ')}.` : 'Nothing was written.',
      `Next: ${written.length > 0 ? call.command('replan') : call.command('calibrate', ...again, '--write')}`,
    ],
    json: { status: 'calibrated', ...counts, outliers, changes: rows, written },
  };
};
