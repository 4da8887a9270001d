import { isMap, isSeq } from 'yaml';
import { ensureMapping, parseYaml } from '../yaml-file.ts';
import type { Change } from './calibration.ts';

/** A settings file with new values in it, and its comments where they were. */
export function withChanges(text: string, file: string, changes: Change[]): string {
  const { document } = parseYaml(text, file);
  // A file of nothing but comments has no node to hold them, so the values go below.
  const onlyComments = !isMap(document.contents);
  const target = onlyComments ? parseYaml('', file).document : document;
  for (const { path, new: value } of changes) {
    const steps: (string | number)[] = [...path];
    const agents = target.get('agents');
    if (path[0] === 'agents' && isSeq(agents))
      steps[1] = agents.items.findIndex((agent) => isMap(agent) && String(agent.get('id')) === path[1]);
    if (isMap(target.getIn(steps))) steps.push('mean');
    if (path[0] === 'token_estimates' && target.has(path[0])) ensureMapping(target, [path[0]]);
    target.setIn(steps, value);
  }
  const edited = target.toString({ lineWidth: 0 });
  const whole = onlyComments && text.trim() ? `${text.trimEnd().replaceAll('\r\n', '\n')}\n\n${edited}` : edited;
  return text.includes('\r\n') ? whole.replaceAll('\n', '\r\n') : whole;
}
