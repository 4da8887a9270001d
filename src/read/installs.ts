/** Each package manager's install commands, with the manifest and lockfile that they write. */
const MANAGERS: [RegExp, string[]][] = [
  [/\bnpm (?:install|i|add|uninstall|update)\b|\bnpx shadcn\S* (?:add|init)\b/, ['package.json', 'package-lock.json']],
  [/\bpnpm (?:--?\S+ \S+ )?(?:install|i|add|remove|update)\b/, ['package.json', 'pnpm-lock.yaml']],
  [/\byarn (?:install|add|remove|upgrade)\b/, ['package.json', 'yarn.lock']],
  [/\bbun (?:install|add|remove)\b/, ['package.json', 'bun.lock']],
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
const IN_PROSE =
  /^(?:install|uninstall)\b|\band install\b|^(?:add|upgrade|bump|pin|remove|initiali[sz]e)\b.{0,80}\b(?:(?:dev[ -]?)?dependenc(?:y|ies)(?![/-]| (?:inject|install|graph|check|resol|track|valid|order|cycle))|(?:npm|nuget|pip) packages?)\b|インストール|安装/i;
const ONLY_TELLS = /^(?:document|describe|explain|write)\b|\b(?:README|instructions|guide)\b/i;

export const MANIFESTS = [...new Set(MANAGERS.flatMap(([, files]) => files))];

/** The files that a task's package install writes: none if it names no manager, undefined if it installs nothing. */
export function installedFiles(summary: string, text: string): string[] | undefined {
  const inProse = IN_PROSE.test(summary);
  if (!inProse && ONLY_TELLS.test(summary)) return undefined;
  const files = MANAGERS.flatMap(([command, written]) => (command.test(text) ? written : []));
  return files.length > 0 || inProse ? files : undefined;
}
