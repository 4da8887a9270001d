import { simulate } from '../test/run/simulation.ts';

/** The part of the simulation benchmark that is bundled, since the product's source imports its templates as text. */
const [scratch, first, runs] = [process.argv[2]!, Number(process.argv[3]), Number(process.argv[4])];
const totals = { runs, calm: 0, calls: 0, faulty: 0 };
for (let seed = first; seed < first + runs; seed++) {
  const { calm, faults, story } = await simulate(scratch, seed);
  totals.calm += Number(calm);
  totals.calls += story.filter((line) => line.includes(' -> ')).length;
  if (faults.length === 0) continue;
  totals.faulty++;
  console.log(`seed ${seed}: ${faults.join('; ')}${runs === 1 ? `\n${story.join('\n')}` : ''}`);
}
console.log(JSON.stringify(totals));
process.exitCode = totals.faulty > 0 ? 1 : 0;
