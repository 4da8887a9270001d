/** Unwinds a search whose allowance is spent. One instance, since a stack trace would be wasted on it. */
const SPENT = new Error('The search ran out of steps.');
const STEPS_BETWEEN_CLOCK_READS = 100_000;

/** Counts search steps, so that the same input gets the same search on any machine. The clock is only a backstop. */
export class Budget {
  spent = 0;
  /** The clock ended the search, so another run may get further. */
  timedOut = false;
  private nextClockRead = 0;
  private readonly deadline: number;

  constructor(
    private stopAt: number,
    seconds = Infinity,
  ) {
    this.deadline = performance.now() + seconds * 1000;
  }

  get left(): number {
    return this.timedOut ? 0 : Math.max(0, this.stopAt - this.spent);
  }

  get millisecondsLeft(): number {
    return this.deadline - performance.now();
  }

  /** Counts steps of work that can stop by itself. */
  count(steps: number): void {
    this.spent += steps;
    if (this.spent < this.nextClockRead) return;
    this.nextClockRead = this.spent + STEPS_BETWEEN_CLOCK_READS;
    if (this.millisecondsLeft <= 0) this.timedOut = true;
  }

  /** Counts steps inside `attempt`, and abandons the attempt when its allowance is spent. */
  spend(steps: number): void {
    this.count(steps);
    if (this.spent > this.stopAt || this.timedOut) throw SPENT;
  }

  /** Allows some work at most this many steps. */
  attempt(steps: number, work: () => void): void {
    const outer = this.stopAt;
    this.stopAt = Math.min(outer, this.spent + steps);
    try {
      work();
    } catch (error) {
      if (error !== SPENT) throw error;
    } finally {
      this.stopAt = outer;
    }
  }
}
