import { isTestPath } from './path-words.ts';

/** What kind of work a task is, as far as its words tell. */
export interface Traits {
  /** Its first word, in lower case. */
  verb: string;
  /** It only runs or checks something. */
  checkOnly: boolean;
  wholeTree: boolean;
  /** Work for a person. */
  manual: boolean;
  /** It writes tests and nothing else. */
  test: boolean;
}

interface Wording {
  /** The opening sentence, from its verb on. */
  text: string;
  verb: string;
  /** Everything that it names. */
  paths: string[];
  /** Of those, the single files. */
  files: string[];
}

const any = (...patterns: string[]) => new RegExp(patterns.join('|'), 'i');

const PREAMBLE = /^(?:\P{L}|after T\d[^a-z]*(?:and T\d[^a-z]*)*,|(?:manually|finally|then|optionally)\b)+/iu;
const BUILDS = /^(?:create|write|implement|add|configure|set|setup|define|document|install|update|extend|author|wire)$/;

/** Commands that read or rewrite the whole tree unless they are given a file. Lower case only: Black is a colour. */
const TOOLS = [
  '(?:npm|pnpm|yarn|bun)(?: run)? (?:test|lint|build|format|typecheck|type-check|check)',
  'cargo (?:test|fmt|build|nextest)|go (?:fmt|vet|(?:test|build) \\./\\.\\.\\.)|dotnet (?:test|build|format)',
  '(?:flutter|dart) (?:test|analyze|format)|mvn (?:test|verify)|gradlew? (?:test|build|check)|(?:make|just) (?:test|check|lint|fmt|ci)',
  'pytest|ruff|mypy|pylint|flake8|isort|black|eslint|prettier|biome|oxlint|oxfmt|tsc|clippy|rustfmt|gofmt|golangci-lint|rubocop',
].join('|');
const TOOL = new RegExp(String.raw`(?<![\w./-])(?:${TOOLS})(?![\w./-])`);

/** In backticks a command is whole: without a path of its own it takes in the tree, whatever the text goes on to name. */
const runsBareTool = (text: string) =>
  [...text.matchAll(/`([^`]+)`/g)].some(
    ([, command]) =>
      TOOL.exec(command!)?.index === 0 && /^(?:\s+(?:check|format|\.|--[\w-]+))*$/.test(command!.replace(TOOL, '')),
  );

const CHECKS = /^(?:verify|re-?verify|confirm|review|audit|inspect|investigate|smoke(?:-test)?|spot-check|manual)$/;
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
  String.raw`(?:\band|\bthen|[;,]) (?:write|add|create|implement|update|record|document|generate|produce|promote|remove|delete|extend|refactor)\b(?! (?:any|if|as needed))`,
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
  // A tool pointed at a source folder still sees every lane's half-written files; one pointed at a file does not.
  const aimed = files.length > 0 || paths.some((path) => isTestPath(path) && path.split('/').length > 2);
  if (
    EVERYWHERE.test(text) ||
    (WHOLE_SUITE.test(text) && !(aimed && files.every(isTestPath) && !/\b(?:full|entire|whole|existing)\b/i.test(text)))
  )
    return true;
  const runs = checks || /^run$|[^\p{Script=Latin}-]/u.test(verb);
  if (runs && /^(?:re-?)?run `/i.test(text) && runsBareTool(text)) return true;
  return !aimed && (SWEEPS.test(text) || (runs && TOOL.test(text)));
}

const MANUAL = any(
  String.raw`^\W*manual(?:ly)?\b(?! (?:override|mode|entry|trigger)|(?:/| or )automat)`,
  String.raw`(?<!\b(?:document|describe) (?:the )?)\bmanual(?:ly)? (?:\w+ )?(?:test|verif|check|QA|validat|review|inspect|walk|smoke|confirm)`,
  String.raw`\b(?:test|verify|check|validate|confirm)\b.{0,80}\b(?:manually|by hand)\b`,
  String.raw`\bon (?:a |an )?(?:real|physical|actual) (?:\w+ )?(?:device|phone|hardware)`,
  String.raw`\b(?:get|obtain|request|await)\b.{0,40}\b(?:approval|sign-?off|maintainer's|owner's)|\b(?:usability|user acceptance) test`,
  '手動で?(?:テスト|確認|検証|スモーク)|手动(?:测试|验证)|手動(?:測試|驗證)|実機',
);
/** Its author may have called it off, so a person decides. A correction ("~~old~~ Create the new") is still work. */
const STRUCK_OUT = /^(?:~~)?(?:(?!~~).)+~~\s*(?:$|[(（[—–-])/;
const SAYS_TEST =
  /^(?:(?:write|add|create) (?:[\w-]+ ){0,3}tests?\b|(?:contract|unit|integration|e2e|component|regression) tests?\b)/i;

const OPENING_NOTES = /^(?:\((?:skill\s*:|depends on|after)[^()]*\)\s*)+/i;

function isTest({ text, paths }: Wording): boolean {
  if (paths.length === 0) return SAYS_TEST.test(text);
  return SAYS_TEST.test(text) ? paths.some(isTestPath) : paths.every(isTestPath);
}

/** `summary` is the task's opening sentence; `paths` what it writes. */
export function traitsOf(summary: string, tags: string[], paths: string[]): Traits {
  const text = summary.replace(OPENING_NOTES, '').replace(PREAMBLE, '');
  const verb = /^[\p{L}-]*/u.exec(text)![0].toLowerCase();
  const wording = { text, verb, paths, files: paths.filter((path) => /\.\w+$/.test(path) && !path.includes('*')) };
  const checks = isCheck(wording);
  const checkOnly = checks && !ALSO_BUILDS.test(text);
  return {
    verb,
    checkOnly,
    wholeTree: isWholeTree(wording, checks),
    manual:
      STRUCK_OUT.test(summary) ||
      tags.some((tag) => /^(?:manual|human|deferred|skipped|cancell?ed)$/i.test(tag)) ||
      (!BUILDS.test(verb) && MANUAL.test(summary)),
    test: !checks && isTest(wording),
  };
}
