import { runInNewContext } from 'node:vm';
import loadGlpk, { type GLPK, type LP, type Result } from 'glpk.js/node';
import type { Budget } from './budget.ts';
import type { Solution } from './problem.ts';

/** Minimise Σ cost × column over columns ≥ 0. A column appears at most once in a row. */
interface LinearProgram {
  costs: number[];
  rows: Row[];
  /** The columns that must be whole. GLPK has no limit on branching but the clock, so they must be few. */
  integers?: number[];
}

export interface Row {
  terms: [column: number, coefficient: number][];
  relation: '=' | '>=';
  value: number;
}

/** Taken off a value before it is rounded up. Well above GLPK's tolerances, so that the result cannot pass the optimum. */
export const MARGIN = 1e-5;
const LONGEST_TIMEOUT = 2 ** 31 - 1;

/** A loaded GLPK that has never failed or been interrupted, kept for the next solve in this process. */
let sound: GLPK | undefined;

/** GLPK, kept quiet and inside the time limit. After one failure it stays off, since its memory may be spoilt. */
export class Glpk {
  /** Why GLPK is off, if it failed. */
  failure: string | undefined;
  private engine: GLPK | undefined;

  /** GLPK switched off. `load` gives one that works. */
  constructor(private readonly budget: Budget) {}

  static async load(budget: Budget): Promise<Glpk> {
    const glpk = new Glpk(budget);
    try {
      sound ??= await loadQuietly();
      glpk.engine = sound;
    } catch (error) {
      glpk.fail(error);
    }
    return glpk;
  }

  /** What kept the solve that has this budget from running to its end. */
  get warnings(): Solution['warnings'] {
    const failed = `GLPK failed (${this.failure}). The search went on without it; the plan and its bound are valid.`;
    const stopped = 'The time limit stopped the search. The plan is valid, but another run may give a different one.';
    return [
      ...(this.failure === undefined ? [] : [{ code: 'solver-failed', message: failed }]),
      ...(this.budget.timedOut ? [{ code: 'time-limit', message: stopped }] : []),
    ];
  }

  private fail(reason: unknown): undefined {
    this.engine = undefined;
    sound = undefined;
    this.failure = reason instanceof Error ? reason.message : String(reason);
  }

  /** The optimum of a program that has one; undefined if GLPK is off, fails or runs out of time. */
  minimise(program: LinearProgram): { value: number; columns: number[] } | undefined {
    const { engine, budget } = this;
    if (!engine || budget.timedOut) return undefined;
    const { costs, rows } = program;
    budget.count(20_000 + costs.length * (600 + 4 * rows.length) * (program.integers ? 5 : 1));
    try {
      const solve = () => engine.solve(describe(engine, program), { msglev: engine.GLP_MSG_OFF });
      // GLPK overruns its own time limit. A script's timeout stops even synchronous WebAssembly.
      const timeout = Math.min(LONGEST_TIMEOUT, Math.max(1, Math.ceil(budget.millisecondsLeft)));
      const { result }: Result = runInNewContext('solve()', { solve }, { timeout });
      if (result.status !== engine.GLP_OPT) return this.fail(`it ended with status ${result.status}`);
      return { value: result.z, columns: costs.map((_, column) => result.vars[`x${column}`]!) };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') return this.fail(error);
      budget.timedOut = true;
      sound = undefined;
      return undefined;
    }
  }
}

/** Loads GLPK, has it solve a trivial model and returns its version. Throws if either goes wrong. */
export async function glpkVersion(): Promise<string> {
  const engine = await loadQuietly();
  const program: LinearProgram = { costs: [3], rows: [{ terms: [[0, 2]], relation: '>=', value: 4 }] };
  const { result } = engine.solve(describe(engine, program), { msglev: engine.GLP_MSG_OFF });
  if (result.z !== 6) throw new Error('GLPK gave a wrong answer to a trivial model.');
  return engine.version;
}

/** glpk.js prints its errors through the console functions that it finds when it is called, before its first await. */
function loadQuietly(): Promise<GLPK> {
  const { log, error } = console;
  const discard = () => {};
  Object.assign(console, { log: discard, error: discard });
  return loadGlpk().finally(() => Object.assign(console, { log, error }));
}

function describe(engine: GLPK, { costs, rows, integers }: LinearProgram): LP {
  const term = (column: number, coef: number) => ({ name: `x${column}`, coef });
  return {
    name: 'schedule',
    objective: { direction: engine.GLP_MIN, name: 'value', vars: costs.map((cost, column) => term(column, cost)) },
    generals: integers?.map((column) => `x${column}`),
    subjectTo: rows.map(({ terms, relation, value }, row) => ({
      name: `r${row}`,
      vars: terms.map(([column, coefficient]) => term(column, coefficient)),
      bnds: { type: relation === '=' ? engine.GLP_FX : engine.GLP_LO, lb: value, ub: value },
    })),
  };
}
