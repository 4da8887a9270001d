import type { Task } from '../read/task-list.ts';

/** Each package manager's install commands, with the manifest and lockfile that they write. */
const MANAGERS: [RegExp, string[]][] = [
  [/\bnpm (?:install|i|add|uninstall|update)\b/, ['package.json', 'package-lock.json']],
  [/\bpnpm (?:--?\S+ \S+ )?(?:install|i|add|remove|update)\b/, ['package.json', 'pnpm-lock.yaml']],
  [/\byarn (?:install|add|remove|upgrade)\b/, ['package.json', 'yarn.lock']],
  [/\bbun (?:install|add|remove)\b/, ['package.json', 'bun.lock']],
  [/\bnpx \S+ (?:add|init)\b/, ['package.json']],
  [/\buv (?:add|remove|sync|lock)\b/, ['pyproject.toml', 'uv.lock']],
  [/\bpoetry (?:add|remove|install|lock)\b/, ['pyproject.toml', 'poetry.lock']],
  [/\bpipenv install\b/, ['Pipfile', 'Pipfile.lock']],
  [/\bpip3? install\b/, ['requirements.txt']],
  [/\bcargo (?:add|remove|update)\b/, ['Cargo.toml', 'Cargo.lock']],
  [/\bgo (?:get|mod tidy)\b/, ['go.mod', 'go.sum']],
  [/\bbundle (?:add|install)\b/, ['Gemfile', 'Gemfile.lock']],
  [/\bcomposer (?:require|install|update)\b/, ['composer.json', 'composer.lock']],
  [/\b(?:flutter|dart) pub (?:add|get)\b/, ['pubspec.yaml', 'pubspec.lock']],
  [/\bdotnet add (?:\S+ )?package\b/, ['*.csproj']],
];
const ONLY_TELLS = /^(?:document|describe|explain|write)\b|\b(?:README|instructions|guide)\b/i;

const MANIFESTS = [...new Set(MANAGERS.flatMap(([, files]) => files))];
export const isManifest = (path: string) => MANIFESTS.some((name) => `/${path}`.endsWith(`/${name}`.replace('/*', '')));

/** A task that runs a package manager writes its files. "In backend/" says where they are. */
export function withInstall(task: Task): Task {
  const { sentence, details, writes, installs } = task;
  const files = [...new Set(MANAGERS.flatMap(([command, own]) => (command.test(`${sentence} ${details}`) ? own : [])))];
  if (files.length === 0 || (!installs && ONLY_TELLS.test(sentence))) return task;
  const isPlace = writes.length === 1 && writes[0]!.endsWith('/') && /^(?:run|install)$/.test(task.verb);
  // A task with other files may only quote the command, so the manifest is not demanded of it.
  return {
    ...task,
    installs: true,
    writes: isPlace ? files.map((name) => writes[0] + name) : writes.length > 0 ? writes : files,
  };
}

const ECOSYSTEMS: [RegExp, RegExp][] = [
  [/\b(?:npm|pnpm|yarn|bun|node|typescript|javascript|react|vue|vite)\b|\.[jt]sx?\b/i, /^package\.json/],
  [/\b(?:python|pip|uv|poetry|django|fastapi|flask|pytest)\b|\.py\b/i, /^(?:pyproject|requirements|Pipfile$)/],
  [/\b(?:rust|cargo|crates?)\b|\.rs\b/i, /^Cargo\.toml/],
];

/** The manifests that an install may write when it names none: those of its language, as far as it tells. */
export function manifestsOf({ description, details, writes }: Task): string[] {
  if (writes.some(isManifest)) return [];
  const kinds = ECOSYSTEMS.filter(([words]) => words.test(`${description} ${details}`)).map(([, names]) => names);
  return MANIFESTS.filter((name) => kinds.length === 0 || kinds.some((kind) => kind.test(name)));
}
