import { isTestPath } from './path-words.ts';

/** The kind of a task, as its words tell it. */
export type Traits = ReturnType<typeof traitsOf>;

/** The opening sentence from its verb on, all the paths that the task writes, and the single files among them. */
type Wording = { text: string; verb: string; paths: string[]; files: string[] };

const any = (...patterns: string[]) => new RegExp(patterns.join('|'), 'i');

const PREAMBLE =
  /^(?:\((?:skill\s*:|depends on|after)[^()]*\)|\P{L}|after T\d[^a-z]*(?:and T\d[^a-z]*)*,|(?:manually|finally|then|optionally)\b)+/iu;
const BUILDS = /^(?:create|write|implement|add|configure|set|setup|define|document|install|update|extend|author|wire)$/;

/** Commands that read or rewrite the whole tree unless they are given a file. Lower case only: Black is a colour. */
const TOOLS = [
  '(?:npm|pnpm|yarn|bun)(?: run)? (?:test|lint|build|format|typecheck|type-check|check)',
  'cargo (?:test|fmt|build)|go (?:fmt|vet|(?:test|build) \\./\\.\\.\\.)|dotnet (?:test|build|format)',
  '(?:flutter|dart) (?:test|analyze|format)|mvn (?:test|verify)|gradlew? (?:test|build|check)|(?:make|just) (?:test|check|lint|fmt|ci)',
  'pytest|ruff|mypy|pylint|flake8|isort|black|eslint|prettier|biome|tsc|clippy|rustfmt|gofmt|golangci-lint|rubocop',
].join('|');
export const TOOL = new RegExp(String.raw`(?<![\w./-])(?:${TOOLS})(?![\w./-])`);

/** In backticks a command is whole: without a path of its own it takes in the tree, whatever the text goes on to name. */
const BARE_TOOL = new RegExp(`^[Rr]un (?=\`).*\`(?:${TOOLS})(?: (?:check|format|\\.|--[\\w-]+))*\``);

const CHECKS = /^(?:(?:re-?)?verify|confirm|review|audit|inspect|investigate|smoke(?:-test)?|manual)$/;
/** These may as well describe what code is to do: "Check the token in src/auth.ts", "Validate the input in src/form.ts". */
const CHECKS_OR_BUILDS =
  /^(?:run|re-?run|execute|perform|check|validate|measure|analy[sz]e|profile|benchmark|read|walk|final|full|lint|typecheck)$/;
const CHECKS_IN_CJK = /(?:確認|検証|実行)(?:する)?[。\s]*(?:[(（].*[)）])?$|^(?:验证|驗證|运行|執行|检查|确认)/;
/** These build unless the task says that something is run: "Test that the cache expires" asks for a test. */
const BUILDS_OR_CHECKS = /^(?:test|ensure|build|format)$/;
const RUNS = any(
  String.raw`^(?:re-?)?(?:run|execute) (?:\x60|(?:\S+ ){0,3}(?:tests?|script)\b)|^build and\b|^(?:re)?format (?:all|the code|code)\b`,
  String.raw`\b(?:end-to-end|quickstart|by running|(?:tests?|build|lint|checks?|CI) (?:\w+ )?(?:pass|succeed))`,
);
const ALSO_BUILDS = any(
  String.raw`(?:\band|\bthen|[;,]) (?:write|add|create|implement|update|record|document|generate|remove|delete|extend|refactor)\b(?! (?:any|if|as needed))`,
  String.raw`^\w+ and (?:fix|correct|improve)\b(?! (?:any|if|as needed))`,
);

/** A wrong yes lets a box be ticked with no change, and a wrong no only asks the user. So doubt means no. */
function isCheck({ text, verb, files }: Wording): boolean {
  const runs = RUNS.test(text) || TOOL.test(text);
  // "Verify the limit in tests/limit.test.ts" asks for a test.
  if (files.length > 0 && files.every(isTestPath) && !/run|execute|pass|fail/i.test(text)) return false;
  if (CHECKS.test(verb) || TOOL.exec(text)?.index === 0) return true;
  if (CHECKS_OR_BUILDS.test(verb) || CHECKS_IN_CJK.test(text)) return runs || files.length === 0;
  return BUILDS_OR_CHECKS.test(verb) && runs && files.length === 0;
}

/** "Run `make report` and save the output to out.txt" leaves a file, whatever the second verb is. */
function leavesFile({ text, verb, files }: Wording): boolean {
  const target = CHECKS.test(verb) ? /\bto `?([^\s`]*\w)/g : /(?:\b(?:to|into|in|as) |^>+ ?)`?([^\s`]*\w)/g;
  const clauses = text.split(/\b(?:and|then) |[,;] |(?=>)/).slice(1);
  return clauses
    .flatMap((clause) => (CHECKS.test(clause.split(' ')[0]!) ? [] : [...clause.matchAll(target)]))
    .some(([, word]) => files.some((path) => word!.endsWith(path) && !isTestPath(path)));
}

const EVERYWHERE = any(
  String.raw`\b(?:entire|whole|across the|throughout the) (?:code ?base|repo(?:sitory)?|project|tree|workspace)\b`,
  String.raw`\b(?:repo|project|codebase|workspace)-wide\b|\bacross all (?:\w+ )?(?:stories|files|modules|packages|components)\b|\bin all (?:\w+ )?packages\b`,
  String.raw`\bglobal(?:ly)? (?:replace|rename)\b|^(?:update|fix|rename) all (?:\w+ )?imports\b`,
);
const WHOLE_SUITE =
  /\b(?:full|whole|entire|complete|existing) (?:\w+ ){0,2}(?:suite|gate)\b|\ball (?:existing |unit |the )?tests\b|全テスト|全体テスト|全量测试/i;
const SWEEPS = any(
  String.raw`^(?:(?:final|general|perform|do) )?(?:code )?clean[ -]?up\b(?! \w+ (?:job|handler|logic|task))|コード(?:の)?クリーンアップ|代码清理`,
  String.raw`(?:^|\b(?:to|and) )(?:re)?(?:format|lint) (?:all|every|the code|code)\b`,
  String.raw`^(?:run|verify|check|fix|apply) (?:the )?(?:code )?(?:test suite|linters?|linting|lint|formatters?|formatting|type[ -]?check\w*)\b`,
);

function isWholeTree({ text, verb, paths, files }: Wording, checks: boolean): boolean {
  if (BUILDS.test(verb)) return paths.length === 0 && EVERYWHERE.test(text);
  // A tool pointed at a source folder still sees half-written files; one pointed at a file does not.
  const aimed = files.length > 0 || paths.some((path) => isTestPath(path) && path.split('/').length > 2);
  if (
    EVERYWHERE.test(text) ||
    (WHOLE_SUITE.test(text) && !(aimed && files.every(isTestPath) && !/\b(?:full|entire|whole|existing)\b/i.test(text)))
  )
    return true;
  const runs = checks || /^run$|[^\p{Script=Latin}-]/u.test(verb);
  if (runs && BARE_TOOL.test(text)) return true;
  return !aimed && (SWEEPS.test(text) || (runs && TOOL.test(text)));
}

const MANUAL = any(
  String.raw`^\W*manual(?:ly)?\b(?! (?:override|mode|entry|trigger)|(?:/| or )automat)`,
  String.raw`(?<!\b(?:document|describe) (?:the )?)\bmanual(?:ly)? (?:\w+ )?(?:test|verif|check|QA|validat|review|inspect|walk|smoke|confirm)`,
  String.raw`\b(?:test|verify|check|validate|confirm|^run|^execute)\b.{0,80}\b(?:manually|by hand)\b`,
  String.raw`\bon (?:a |an )?(?:real|physical|actual) (?:\w+ )?(?:device|phone|hardware)`,
  '手動で?(?:テスト|確認|検証)|手动(?:测试|验证)|手動(?:測試|驗證)|実機',
);
/** Acts outside the working tree. With a source file, the same words describe a feature: "Publish the event in bus.ts". */
const OUTSIDE = any(
  String.raw`(?:^|\b(?:and|then) (?!commit))(?:(?:re-?)?deploy|publish|commit|push)(?:$|[\s,.;:](?!(?:\S+ )?(?:script|workflow|hook|message|notification|config|button|endpoint|event|transaction)))`,
  String.raw`^(?:merge|tag|release|cut|open|submit|create)\b.{0,20}\b(?:PR|pull request|(?:git|release) tag|(?:to|into) main|v\d+\.\d)\b(?! template)`,
  String.raw`^(?:final|\w+ (?:and|an?|an? git)) commit(?=$|[,.;:]| (?:with|for|all|changes)\b)`,
  String.raw`\b(?:in|on|to|against) (?:the )?(?:prod|production|staging|live)\b(?![ -](?:build|mode|code|bundle|config|preview|region))`,
  String.raw`^(?:get|obtain|request|await)\b.{0,40}\b(?:approval|sign-?off|decision)|\b(?:usability|user acceptance) test`,
);
const LIVE_COMMAND =
  /\b(?:[Gg]it (?:push|commit|tag)|(?:terraform|tofu|kubectl) (?:apply|destroy)|helm (?:install|upgrade)|gh (?:pr|release) (?:create|merge)|(?:docker|db) push|twine upload|(?:npm|pnpm|yarn|cargo) publish)\b|`[a-z][\w :-]*[ :]deploy\b(?![./])/;
/** Its author may have called it off, so a person decides. A correction ("~~old~~ Create the new") is still work. */
const CALLED_OFF =
  /^(?:~~)?(?:(?!~~).)+~~\s*(?:$|[(（[—–-])|(?:^|\s[-–—([*]+\s*)(?:SKIP(?:PED)?|DEFERRED|CANCELL?ED|DROPPED|OBSOLETE|N\/A|WON'?T \w+|NOT NEEDED|[Ss]kipped|[Dd]eferred|[Cc]ancell?ed)[*\])]*(?:$|\s*[:(—–-]| (?:to|until)\b)/;

function isManual({ text, verb, files }: Wording, summary: string): boolean {
  if (CALLED_OFF.test(summary)) return true;
  const codes = files.some((path) => !/\.(?:md|json|ya?ml|toml|sql|sh|tf)$/.test(path));
  if (BUILDS.test(verb)) return files.length === 0 && OUTSIDE.exec(text)?.index === 0;
  return (
    MANUAL.test(summary) ||
    ((files.length === 0 || /^(?:run|git)$/.test(verb)) && LIVE_COMMAND.test(text)) ||
    ((!codes || verb === 'deploy') && OUTSIDE.test(text))
  );
}

const INSTALLS =
  /^(?:un)?install\b|\band install\b|^(?:add|upgrade|bump|pin|remove|initiali[sz]e)\b.{0,80}\b(?:(?:dev)?dependenc(?:y|ies)(?![/-]| (?:\w+(?:ion|ing)|graph|check)\b)|(?:npm|nuget|pip) packages?)\b|インストール|安装/i;
const SAYS_TEST =
  /^(?:(?:write|add|create) (?:[\w-]+ ){0,3}tests?\b|(?:contract|unit|integration|e2e|component|regression) tests?\b)/i;

function isTest({ text, paths }: Wording): boolean {
  if (paths.length === 0) return SAYS_TEST.test(text);
  return SAYS_TEST.test(text) ? paths.some(isTestPath) : paths.every(isTestPath);
}

/** `summary` is the task's opening sentence; `paths` what it writes. */
export function traitsOf(summary: string, tags: string[], paths: string[]) {
  const text = summary.replace(PREAMBLE, '');
  const verb = /^[\p{L}-]*/u.exec(text)![0].toLowerCase();
  const wording = { text, verb, paths, files: paths.filter((path) => /\.\w+$/.test(path) && !path.includes('*')) };
  const checks = isCheck(wording);
  return {
    /** Its first word, in lower case. */
    verb,
    /** It only runs or checks something. */
    checkOnly: checks && !ALSO_BUILDS.test(text) && !leavesFile(wording),
    wholeTree: isWholeTree(wording, checks),
    /** Work for a person. */
    manual:
      tags.some((tag) => /^(?:manual|human|deferred|skipped|cancell?ed)$/i.test(tag)) || isManual(wording, summary),
    installs: INSTALLS.test(summary),
    /** It writes tests and nothing else. */
    test: !checks && isTest(wording),
  };
}
