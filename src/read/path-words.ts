const set = (words: string) => new Set(words.trim().split(/\s+/));

export const EXTENSIONS = set(`
  adoc astro avsc bash bat bats bazel bicep bzl c cc cfg cjs clj cljs cmake cmd conf cpp cs cshtml csproj css csv cts cu
  cxx dart db dockerfile editorconfig ejs elm erb erl ex exs feature fish fs fsproj gd gemspec gif glsl go godot gql
  gradle graphql groovy h hbs hcl heex hpp hs htm html http ico ini ipynb j2 java jinja jpeg jpg jl js json json5 jsonc
  jsonl jsx kt kts less lock lua m md mdc mdx mjs mk ml mm mod mts nix njk pbxproj pdf php pl plist png po prisma
  properties props proto ps1 psd1 psm1 pug py pyi r razor rb rego resx rs rst sass sbt scala scss sh sln snap sol sql
  storyboard sum svelte svg swift targets tcss tex tf tfvars tmpl toml tpl tres ts tscn tsv tsx twig txt unity vb vue
  wasm webmanifest webp wgsl xaml xlsx xml yaml yml zig zsh`);

export const BARE_FILES =
  /^(?:(?:Docker|Container|Make|Gem|Proc|Rake|Jenkins|Vagrant|Brew|Pod|Pip|Caddy|Just|just)file(?:\.[\w-]+)?|LICENSE|CODEOWNERS|py\.typed|\.env(?:\.[\w.-]+)?|\.[a-z]+(?:ignore|rc|config|attributes|modules|keep|-version)(?:\.\w+)?)$/;

export const ROOT_FOLDERS = set(`
  __tests__ api app apps assets backend bench bin client cmd components config crates deploy doc docs e2e examples
  fixtures frontend include infra internal lib libs migrations modules packages pages pkg public scripts server services
  spec specs src static templates test tests web .github .specify`);

/** Spelt like files: the best-known libraries, fields such as `res.json` and `item.props`, and endings such as `.d.ts`. */
export const NOT_FILES =
  /^(?:(?:node|next|nuxt|vue|react|express|three|d3|chart)\.js|(?:res|req|response|request|this|self|ctx|process)\.\w+|(?!go\.)[a-z]+\.(?:props|sum|mod|targets)|[ap]\.m|\.(?:d|g|test|spec|stories|min)\.\w+)$/i;

/** By its name. Other files in a folder of tests are helpers and fixtures. */
export const holdsTests = (path: string) =>
  /(?:^|\/)test_[^/]+$|[._-](?:test|spec)s?\.\w+$/i.test(path) || /[a-z]Tests?\.\w+$/.test(path);

export const isTestPath = (path: string) =>
  /(?:^|\/)(?:tests?|__tests__|spec|e2e|[\w.]+\.tests?)\//i.test(path) || holdsTests(path);
