import './fewer-gits.ts';
import './no-sync.ts';
import { simulate } from '../test/run/simulation.ts';

/** The part of the simulation benchmark that is bundled, since the product's source imports its templates as text. */
const [scratch, first, runs] = [process.argv[2]!, Number(process.argv[3]), Number(process.argv[4])];
/** A run sleeps while a command waits for the checks, so a second one keeps the core busy. */
const AT_ONCE = 2;
const totals = { runs: 0, calm: 0, rounds: 0, handovers: 0, interfaces: 0, alone: 0, calls: 0, faulty: 0 };
let next = first;
/** The solver silences `console.log` while it works for the other run. */
const print = (text: string) => process.stdout.write(`${text}\n`);

async function playOn(): Promise<void> {
  while (next < first + runs) {
    const seed = next++;
    const { calm, mode, faults, story } = await simulate(scratch, seed);
    totals.calm += Number(calm);
    totals[mode]++;
    totals.calls += story.filter((line) => line.includes(' -> ')).length;
    totals.faulty += Number(faults.length > 0);
    if (faults.length > 0) print(`seed ${seed}: ${faults.join('; ')}${runs <= 500 ? `\n  ${story.join('\n  ')}` : ''}`);
    if (++totals.runs % 20 === 0 || totals.runs === runs) print(JSON.stringify(totals));
  }
}

await Promise.all(Array.from({ length: AT_ONCE }, playOn));
process.exitCode = totals.faulty > 0 ? 1 : 0;
