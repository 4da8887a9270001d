// Compares the solver with brute force: npx tsx bench/solver-brute-force.ts [problems] [first seed] [most tasks]
import { disagreements } from '../test/solve/disagreements.ts';
import { smallProblem } from '../test/solve/small-problems.ts';

const [count = 2000, first = 1000, maxSize = 10] = process.argv.slice(2).map(Number);
let wrong = 0;
for (let seed = first; seed < first + count; seed++) {
  const found = await disagreements(smallProblem(seed, maxSize));
  if (found.length === 0) continue;
  wrong++;
  process.exitCode = 1;
  console.log(`seed ${seed}: ${found.join('; ')}`);
}
console.log(`${count} problems, ${wrong} with a disagreement`);
