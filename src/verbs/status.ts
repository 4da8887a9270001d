import { EXIT, Refusal } from '../diagnostic.ts';
import { statOf } from '../host/files.ts';
import { type Check, failed, installationChecks } from '../host/health.ts';
import { findPlanned } from '../host/plan-files.ts';
import { agentCommand, findRoot } from '../host/project.ts';
import { loadSettings } from '../host/settings-files.ts';
import { shorten } from '../render/escape.ts';
import { some, someLines } from '../wording.ts';
import { progressOf } from './progress.ts';
import type { Run } from './verb.ts';

const ALWAYS_SHOWN = ['workers', 'max_tasks_per_worker', 'round_overhead', 'ordering'];

const spelt = (value: unknown) => shorten(JSON.stringify(value ?? null), 100);
const settingRow = ({ key, value, source }: ReturnType<typeof settingsInForce>[number]) =>
  `${key}: ${spelt(value)} (${source})`;
const checkRow = ({ name, state, detail, fix }: Check) =>
  `  ${state.padEnd(8)}${name.padEnd(9)}${detail}${fix ? `\n${' '.repeat(19)}${fix}` : ''}`;

export const status: Run = async (call) => {
  const problems: Check[] = [];
  const attempt = async <Value>(name: string, work: () => Value) => {
    try {
      return await work();
    } catch (error) {
      // Having no feature yet is how every project starts.
      const harmless = error instanceof Refusal && error.diagnostics[0]!.code === 'no-feature' && !call.values.feature;
      problems.push({ ...failed(name, error), ...(harmless && { state: 'note' }) });
      return undefined;
    }
  };
  const planned = await attempt('feature', () => findPlanned(call.path, call.values.feature));
  const root = planned?.feature.root ?? findRoot();
  const settings = await attempt('settings', () => settingsInForce(root));
  const listed = planned && (statOf(planned.feature.tasks) || call.path);
  const progress = listed ? await attempt('feature', () => progressOf(call, planned)) : undefined;
  const all = [...(await installationChecks(root)), ...problems];
  const checks = all.filter(({ detail }, at) => all.findIndex((other) => other.detail === detail) === at);
  const healthy = checks.every((check) => check.state !== 'problem');
  const verbose = call.switches.has('verbose');
  const changed =
    settings?.flatMap(({ key, value, source }) => (source === 'default' ? [] : `${key} ${spelt(value)}`)) ?? [];
  return {
    exitCode: healthy ? EXIT.fine : EXIT.blocked,
    lines: [
      ...(progress?.lines ?? []),
      planned &&
        !listed &&
        `${planned.feature.name} has no tasks.md yet.\nNext: ${agentCommand(root, 'speckit.tasks')}`,
      planned && '',
      `${healthy ? 'Installation: healthy.' : 'Installation: needs attention.'}${changed.length > 0 && !verbose ? ` Settings: ${some(changed, 6)}.` : ''}`,
      ...checks.filter(({ state }) => verbose || state !== 'ok').map(checkRow),
      ...(verbose && settings ? ['Settings:', ...someLines(settings.map(settingRow), 40)] : []),
    ],
    json: {
      status: healthy ? 'healthy' : 'problems',
      checks,
      settings: settings ?? null,
      progress: progress?.json ?? null,
    },
  };
};

function settingsInForce(root: string) {
  const { settings, sources } = loadSettings(root);
  return [...new Set([...ALWAYS_SHOWN, ...Object.keys(sources)])].map((key) => ({
    key,
    value: key.split('.').reduce<unknown>((inner, step) => (inner as Record<string, unknown>)[step], settings) ?? 0,
    source: sources[key] ?? 'default',
  }));
}
