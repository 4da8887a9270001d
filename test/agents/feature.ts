// The feature that each agent builds. It is small, but its texts are longer than any agent shows of one command.
export const FEATURE = 'specs/001-units';

const FACTORS = { inch: 0.0254, foot: 0.3048, yard: 0.9144, mile: 1609.344, chain: 20.1168, fathom: 1.8288 };

const rules = (unit: string, length: number) =>
  Array.from({ length }, (_, at) => `A length of ${at + 1} in the unit ${unit} is converted without rounding.`);

export const TASKS = Object.entries(FACTORS).map(([unit, factor], at) => ({
  id: `T00${at + 1}`,
  text: `Implement the ${unit} in src/${unit}.mjs. ${rules(unit, 420).join(' ')}`,
  file: `src/${unit}.mjs`,
  code: `export const toMetres = (length) => length * ${factor};\n`,
}));

/** The task that is first written wrongly, so that the checks fail. */
export const SLIP = { ...TASKS[3]!, wrong: 'export const toMetres = (length) => length * 1000;\n' };

export const INTERFACES = 'Each module under src exports `toMetres(length: number): number`, and nothing else.\n';

/** Like a real suite, it prints a lot. A failing run also outlasts the 10 s after which Codex returns from a command. */
const CHECK = `import { setTimeout } from 'node:timers/promises';
for (let at = 0; at < 2000; at++) console.log('ok', at, 'an older test of this project passes');
for (const [unit, factor] of Object.entries(${JSON.stringify(FACTORS)})) {
  const { toMetres } = await import(\`./src/\${unit}.mjs\`);
  if (toMetres(1) === factor) continue;
  await setTimeout(11_000);
  console.error(\`FAIL src/\${unit}.mjs: expected \${factor}, got \${toMetres(1)}\`);
  process.exitCode = 1;
}
`;

export const FILES = {
  '.specify/feature.json': JSON.stringify({ feature_directory: FEATURE }),
  '.gitignore': 'node_modules/\ndist/\n',
  'package.json': JSON.stringify({ name: 'units', private: true, scripts: { test: 'node check.mjs' } }),
  'check.mjs': CHECK,
  [`${FEATURE}/spec.md`]: '# Units\n\nLengths in six old units are converted to metres.\n',
  [`${FEATURE}/plan.md`]: '# Plan\n\nOne ES module for each unit. `npm test` checks them.\n',
  [`${FEATURE}/tasks.md`]: `# Tasks: Units\n\n${TASKS.map(({ id, text }) => `- [ ] ${id} [P] ${text}\n`).join('')}`,
};
