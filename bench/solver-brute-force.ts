// Compares the solver with brute force: npx tsx bench/solver-brute-force.ts [problems] [first seed] [most tasks]
import { disagreements } from '../test/solve/disagreements.ts';
import { OBJECTIVES, smallPortfolio, smallWorkerProblem } from '../test/solve/small-problems.ts';

const [count = 6000, first = 1000, maxSize = 10] = process.argv.slice(2).map(Number);
let wrong = 0;
for (let seed = first; seed < first + count; seed++) {
  const objective = OBJECTIVES[seed % OBJECTIVES.length]!;
  const problem = seed % 3 === 0 ? smallPortfolio(seed, maxSize - 2, objective) : smallWorkerProblem(seed, maxSize);
  const found = await disagreements(problem);
  if (found.length === 0) continue;
  wrong++;
  console.log(`seed ${seed}, ${problem.objective.kind}: ${found.join('; ')}`);
}
console.log(`${count} problems, ${wrong} with a disagreement`);
process.exitCode = wrong > 0 ? 1 : 0;
