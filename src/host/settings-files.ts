import { join, resolve } from 'node:path';
import { INTERFACES_FILE } from '../review/file-name.ts';
import { AGENT_SOURCE, combine, fromEnvironment, fromFile, fromText } from '../settings/layers.ts';
import { AGENT_DEFAULTS, SCALAR_KEYS } from '../settings/schema.ts';
import { readIfThere, readText, shown, statOf } from './files.ts';
import { EXTENSION, type Feature, integrationOf } from './project.ts';

export const PROJECT_SETTINGS = '.specify/schedule/schedule-config.yml';
const SETTINGS_FILES = [`${EXTENSION}/schedule-config.yml`, PROJECT_SETTINGS, `${EXTENSION}/local-config.yml`];

/**
 * Defaults, then `--agent-defaults`, the project's files, `--config`, variables and the other flags.
 * `flags.config` is relative to the root. Only with a feature can the ordering default to its interfaces.
 */
export function loadSettings(place: string | Feature, flags: Record<string, string> = {}) {
  const root = typeof place === 'string' ? place : place.root;
  const files = SETTINGS_FILES.flatMap((name) => {
    const text = readIfThere(join(root, name));
    return text === undefined ? [] : [fromFile(text, shown(join(root, name)))];
  });
  if (flags.config !== undefined) {
    const path = resolve(root, flags.config);
    const fix = 'Check the path after --config. If the last plan was made with it, `plan` starts afresh.';
    files.push(fromFile(readText(path, fix), shown(path)));
  }
  // A flag sets the setting of its name, as --time-limit does solver.time_limit.
  const given = SCALAR_KEYS.flatMap((key) => {
    const flag = key.replace(/.*\./, '').replaceAll('_', '-');
    return flag in flags ? fromText(`--${flag}`, key, flags[flag]!) : [];
  });
  const agreed = typeof place !== 'string' && hasInterfaces(place);
  const layer = { ...AGENT_DEFAULTS, ...(agreed && { ordering: 'interfaces' as const }) };
  const defaults = 'agent-defaults' in flags ? [{ name: AGENT_SOURCE, layer }] : [];
  return combine([...defaults, ...files, ...fromEnvironment(process.env), ...given], integrationOf(root).agent);
}

export const interfacesPathOf = ({ folder }: Feature) => join(folder, INTERFACES_FILE);
export const hasInterfaces = (feature: Feature) => statOf(interfacesPathOf(feature))?.isFile() === true;

/** Whether a review is for the plan that the agent commands would make with interfaces. */
export const answersWithInterfaces = (feature: Feature, flags: Record<string, string>) =>
  loadSettings(feature, { ...flags, 'agent-defaults': 'true' }).settings.ordering === 'interfaces';
