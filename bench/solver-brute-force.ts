// Compares the solver with brute force:
//   npx tsx bench/solver-brute-force.ts [rounds | handovers | middling] [problems] [first seed] [most tasks]
// `middling` has hand-overs and too many tasks for brute force, so its bounds are compared with the best plan found.
import { disagreements } from '../test/solve/disagreements.ts';
import {
  handoverDisagreements,
  middlingDisagreements,
  smallHandoverProblem,
} from '../test/solve/handover-disagreements.ts';
import { OBJECTIVES, smallPortfolio, smallWorkerProblem } from '../test/solve/small-problems.ts';

const CHECKS: Record<string, (seed: number, maxSize?: number) => Promise<string[]>> = {
  rounds(seed, maxSize = 10) {
    const objective = OBJECTIVES[seed % OBJECTIVES.length]!;
    return disagreements(
      seed % 3 === 0 ? smallPortfolio(seed, maxSize - 2, objective) : smallWorkerProblem(seed, maxSize),
    );
  },
  handovers: (seed, maxSize = 6) => handoverDisagreements(smallHandoverProblem(seed, maxSize)),
  middling: middlingDisagreements,
};

const [only, ...numbers] = process.argv.slice(2);
const [count = 2000, first = 1000, maxSize] = numbers.map(Number);
for (const name of only ? [only] : Object.keys(CHECKS)) {
  let wrong = 0;
  for (let seed = first; seed < first + count; seed++) {
    const found = await CHECKS[name]!(seed, maxSize);
    if (found.length === 0) continue;
    wrong++;
    process.exitCode = 1;
    console.log(`seed ${seed}: ${found.join('; ')}`);
  }
  console.log(`${name}: ${count} problems, ${wrong} with a disagreement`);
}
