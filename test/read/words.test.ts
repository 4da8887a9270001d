import { describe, expect, test } from 'vitest';
import { graphOf, list, read } from '../support/lists.ts';

const task = (text: string) => read(`T001 ${text}`).tasks[0]!;

describe('written paths', () => {
  test.each([
    ['Edit ./src/a.py:12-20, `src\\b.py` and src/c.py::add.', ['src/a.py', 'src/b.py', 'src/c.py']],
    [
      'Create src/pkg/__init__.py, src/lib/\\_\\_main\\_\\_.py and **src/x.py**',
      ['src/pkg/__init__.py', 'src/lib/__main__.py', 'src/x.py'],
    ],
    ['Create src\\pkg\\__init__.py', ['src/pkg/__init__.py']],
    ['Create app/(shop)/[id]/page.tsx (the page)', ['app/(shop)/[id]/page.tsx']],
    ['Add the parser (src/parse.ts) and [docs](docs/a.md)', ['src/parse.ts', 'docs/a.md']],
    ['Create src/{a, b}.ts', ['src/a.ts', 'src/b.ts']],
    ['Update docs/*.md, src/**/*.css and tests/unit/', ['docs/*.md', 'src/**/*.css', 'tests/unit/']],
    ['Add Dockerfile, .gitignore and .env.example', ['Dockerfile', '.gitignore', '.env.example']],
    ['Create `Assets/My Scripts/Door.cs` and docs/résumé.md', ['Assets/My Scripts/Door.cs', 'docs/résumé.md']],
    ['src/loans.tsに実装（docs/設計.md）', ['src/loans.ts', 'docs/設計.md']],
    ['Create User.cs and Role.cs in src/Models/', ['src/Models/User.cs', 'src/Models/Role.cs']],
    ['Create src/index.ts in server/', ['server/src/index.ts']],
    ['Create user.py in src/models/user.py', ['src/models/user.py']],
    [
      'Serve POST /api/login and GET /feed.xml with Node.js and/or Vue.js, e.g. res.json() at https://example.com/a.html',
      [],
    ],
    ['Send application/json to the client/server pair with @scope/name', []],
    ['Build src/a.ts per plan.md and contracts/api.yaml, following the pattern in deps.py', ['src/a.ts']],
    ['Implement the retry pattern in src/retry.ts', ['src/retry.ts']],
    ['Document the API with examples in README.md', ['README.md']],
    ['Create the following: a.ts', ['a.ts']],
    ['Apply the same pattern in src/b.py', ['src/b.py']],
    ['Create bin/deploy and src/door.h/.cpp', ['bin/deploy', 'src/door.h', 'src/door.cpp']],
    ['Remove unused imports from src/a.ts', ['src/a.ts']],
    ['Run quickstart.md validation', []],
    ['Update quickstart.md and research.md', ['quickstart.md', 'research.md']],
    ['Create a troubleshooting section in quickstart.md', ['quickstart.md']],
    ['Generate the .d.ts and .g.dart files for src/a.ts', ['src/a.ts']],
    ['Match `/^v\\d+\\.json$/i` and `/[a-z/]*.md/` in src/a.ts', ['src/a.ts']],
    [
      'Create `/src/app/[note-id]/page.tsx` and `/src/app/[note-id]/edit/`',
      ['src/app/[note-id]/page.tsx', 'src/app/[note-id]/edit/'],
    ],
    ['Create contracts/Token.sol', ['contracts/Token.sol']],
    ['Add a timer in `Desk Clock/Sources/Timer.swift`', ['Desk Clock/Sources/Timer.swift']],
    ['Edit "My App/Main Menu/" and run `node scripts/build.js`', ['My App/Main Menu/', 'scripts/build.js']],
    ['Draw the graph with Plotly.js from item.props in Header.js', ['Header.js']],
    ['Add dist/, .env and coverage.xml to .gitignore', ['.gitignore']],
    ['Create .gitignore and README.md, ignoring build/ and *.db', ['.gitignore', 'README.md']],
    [
      'Edit ../shared/x.ts, ../shared/lib and [this](../../docs/a.md)',
      ['../shared/x.ts', '../shared/lib', 'docs/a.md'],
    ],
    ['Edit src/cli/a.ts: import `run` from `../run.js`', ['src/cli/a.ts']],
    ['Create **tests**/pkg/**init**.py', ['__tests__/pkg/__init__.py']],
    ['Add a hint (see the table in docs/ui.md) with limits per user in README.md', ['README.md']],
    ['Add a hint (per the edge case in spec.md)', []],
    ['Add checks to src/a.ts for the rules in data-model.md, per a.md and b.md', ['src/a.ts']],
    ['Actualizar los tiempos in specs/001-a/research.md', ['specs/001-a/research.md']],
    ['Verify every scenario in specs/001-a/quickstart.md', []],
    ['Put `#include <net/if.h>` and `load("data/a.json")` in src/a.c', ['src/a.c']],
    ['Serve /feed.xml, s3://b/a.json, localhost:80/a.html and www.a.de/b.html from src/a.ts', ['src/a.ts']],
    ['Configure Passport.js for login in src/auth.js', ['src/auth.js']],
    ['Create Header.js in src/ui/', ['src/ui/Header.js']],
    ['Copy the types from shared/types.ts to src/types.ts', ['src/types.ts']],
  ])('%s', (text, writes) => {
    expect(task(text).writes).toEqual(writes);
  });
});

describe('kinds of work', () => {
  test.each([
    ['Run the full test suite', 'checkOnly wholeTree'],
    ['Run `npm run lint` and fix any issues', 'checkOnly wholeTree'],
    ['Run prettier to format all source files', 'checkOnly wholeTree'],
    ['Code cleanup and refactoring', 'wholeTree'],
    ['Run `pytest tests/unit/test_a.py`', 'checkOnly'],
    ['Verify that src/a.ts exports the type', 'checkOnly'],
    ['Run the benchmark and record the result in docs/speed.md', ''],
    ['Validate the input in src/form.ts', ''],
    ['Execute the hooks in order in src/up.rs', ''],
    ['Audit and fix the labels', ''],
    ['Validate ci.yml by running the parser', 'checkOnly'],
    ['`cargo test --release`, clean', 'checkOnly wholeTree'],
    ['Run `npm test` and see that tests/a.test.ts passes', 'checkOnly wholeTree'],
    ['Rename the logger in all backend packages', 'wholeTree'],
    ['Run clippy for code quality', 'checkOnly wholeTree'],
    ['Verify code formatting', 'checkOnly wholeTree'],
    ['Update all internal imports', 'wholeTree'],
    ['Run all tests in tests/a.test.ts', 'checkOnly'],
    ['Ensure the default colour is Black', ''],
    ['Test that the cache expires', ''],
    ['Verify the limit in tests/limit.test.ts', 'test'],
    ['Write unit tests for the parser', 'test'],
    ['Configure eslint for the project', ''],
    ['Test the upload by hand on a phone', 'manual'],
    ['Manually verify the print layout', 'checkOnly manual'],
    ['Document the manual check in docs/release.md', ''],
    ['Manual/automated pass over the login form', 'checkOnly'],
    ['~~Create src/cache.ts~~ (dropped)', 'manual'],
    ['~~Use Redis~~ Create src/cache.ts', ''],
    ['Add a manual override in src/a.ts', ''],
    ['Deploy the rules with `firebase deploy`', 'manual'],
    ['Run terraform apply', 'checkOnly manual'],
    ['Bump the version and publish to npm', 'manual'],
    ['Commit the finished work', 'manual'],
    ['Rotate the key in production', 'manual'],
    ['Regenerate schema.json and commit it', ''],
    ['Create a pull request', 'manual'],
    ['Write a workflow that runs `npm publish` in .github/workflows/release.yml', ''],
    ['Publish the event in src/bus.ts', ''],
    ['Push notification settings screen', ''],
    ['Request approval endpoint in src/approve.ts', ''],
    ['Create src/a.ts - SKIPPED', 'manual'],
    ['Create src/a.ts (deferred: not for this release)', 'manual'],
    ['Add the states OPEN, CANCELLED to src/order.ts', ''],
    ['Git commit with the message "mend a.ts"', 'manual'],
    ['Stage and commit all changes', 'manual'],
    ['Implement the commit log', ''],
    ['Run each scenario manually', 'checkOnly manual'],
    ['Run `make report` and keep the output as out/a.txt', ''],
    ['Run `make report > out/a.txt`', ''],
    ['Run `make docs` and verify the links in docs/a.md', 'checkOnly'],
    ['[DEFERRED] Create a.ts', 'manual'],
    ['Create a deferred job in a.ts', ''],
    ['Install zod and dayjs', 'installs'],
    ['Add dependency injection in src/app.ts', ''],
    ['Document `npm install` in README.md', ''],
  ])('%s', (text, kinds) => {
    const read = task(text);
    expect(
      (['checkOnly', 'wholeTree', 'manual', 'test', 'installs'] as const).filter((kind) => read[kind]).join(' '),
    ).toBe(kinds);
  });
});

test.each([
  ['Run `cargo add serde`', ['Cargo.toml', 'Cargo.lock']],
  ['Run `uv add rich` in api/', ['api/pyproject.toml', 'api/uv.lock']],
  ['Create ci.yml, which runs `npm install`', ['ci.yml']],
  ['Create the folders src/ and tests/', []],
])('the plan gives "%s" its files', (text, writes) => {
  expect(graphOf(list(`T001 ${text}`)).tasks[0]!.writes).toEqual(writes);
});
