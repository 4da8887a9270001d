import { calibrationOf } from '../../src/calibrate/calibration.ts';
import { samplesOf } from '../../src/calibrate/samples.ts';
import { combine, fromFile } from '../../src/settings/layers.ts';

export const calibrated = (events: object[], config = '') =>
  calibrationOf(samplesOf(events), combine([fromFile(config, 'config.yml')]).settings);

/** The new values, by setting, class or agent. */
export function learn(events: object[], config = '') {
  const calibration = calibrated(events, config);
  if (typeof calibration === 'string') throw new Error(`Declined: ${calibration}`);
  const learnt = Object.fromEntries(calibration.changes.map(({ path, new: value }) => [path[1] ?? path[0]!, value]));
  return { learnt, outliers: calibration.outliers };
}
