import { readFileSync } from 'node:fs';

/** `… | tsx scripts/floors.ts 'broken<=0' 'speedup>=1.6'` fails unless the JSON on the last line meets each limit. */
const figures = JSON.parse(readFileSync(0, 'utf8').trim().split('\n').at(-1)!);
for (const floor of process.argv.slice(2)) {
  const [name, relation, limit] = floor.split(/([<>]=)/);
  const figure = figures[name!];
  // A figure that could not be computed is null, which JavaScript would compare as 0.
  if (typeof figure === 'number' && (relation === '>=' ? figure >= Number(limit) : figure <= Number(limit))) continue;
  console.error(`${name} is ${figure}, and must be ${relation} ${limit}.`);
  process.exitCode = 1;
}
