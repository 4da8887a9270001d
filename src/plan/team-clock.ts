// What the work takes by the clock once interfaces are agreed. docs/measurements.md has the races behind the constants.
import { isFile } from '../order/claims.ts';
import { writesUnknown } from '../order/position.ts';
import { isTestPath } from '../read/path-words.ts';
import type { Task } from '../read/task-list.ts';
import { NO_REPOSITORY, type Repository } from '../repository.ts';
import type { Settings } from '../settings/schema.ts';
import { sum } from '../solve/numbers.ts';
import { estimator } from './effort.ts';

export const SECONDS_PER_LINE = 0.04;
/** What one agent spends besides writing: it reads the documents and runs the checks. */
export const SOLO_SECONDS = 160;
/** What a team spends besides writing: the interfaces, the launch, the checks and the mending. */
export const TEAM_SECONDS = 85;
/** Each step of a lane after its first: it reports, and reads what it waited for. `SLOWEST_LANE` makes that about 20. */
export const STEP_SECONDS = 8;
/** A team waits for its slowest lane, which is slower than planned: estimates are off, and a lane writes more than one agent would. */
export const SLOWEST_LANE = 2.8;

/** For less work than this, in one agent's seconds, a team gains too little for its cost in tool calls. */
export const TEAM_PAYS_FROM = 210;

export const TOKENS_PER_LINE = 10;
export const WALKTHROUGH_LINES = 200;
const NEW_FILE_LINES = 100;
const NEW_TEST_LINES = 140;
/** For the first change to a file that exists, a file that only lists or configures things, or work in unknown files. */
const CHANGE_LINES = 40;
const SMALL_FILE = /(?:^|\/)(?:index\.[jt]s|__init__\.py|mod\.rs|\.[^/]+)$|\.(?:json|ya?ml|toml|txt|lock|config\.\w+)$/;
/** A further task on a file adds this part of the estimate for its verb: 10 lines for "add", 23 for "implement". */
const FURTHER = 1 / 15;

function firstLines(path: string, repository: Repository): number {
  if (repository.has(path) || SMALL_FILE.test(path)) return CHANGE_LINES;
  return isTestPath(path) ? NEW_TEST_LINES : NEW_FILE_LINES;
}

/** The lines that each task writes. They follow from the files, since ten small tasks on one file make one large file. */
export function linesOf(tasks: Task[], settings: Settings, repository = NO_REPOSITORY): number[] {
  const estimate = estimator(settings);
  const seen = new Set<string>();
  let named: Task | undefined;
  return tasks.map((task) => {
    const further = Math.ceil((estimate(task, undefined).tokens * FURTHER) / TOKENS_PER_LINE);
    if (task.checkOnly || task.manual) return further;
    if (task.writes.length > 0) named = task;
    else return writesUnknown(task) && named && named.section === task.section ? further : CHANGE_LINES;
    const lines = task.writes.map((path) => {
      if (!isFile(path)) return CHANGE_LINES;
      if (seen.has(path)) return further;
      seen.add(path);
      return firstLines(path, repository);
    });
    return sum(lines);
  });
}

/** How long one agent takes for these tasks. Size shows in their files, so a further task on a file adds nothing. */
export function soloSeconds(pending: Task[], repository = NO_REPOSITORY): number {
  const work = pending.filter((task) => !task.manual && !task.checkOnly);
  const files = [...new Set(work.flatMap(({ writes }) => writes.filter(isFile)))];
  const sections = new Set(work.filter(({ writes }) => writes.some(isFile)).map(({ section }) => section));
  // A task that names no file probably goes on with one of its section's files, if there is any.
  const unplaced = work.filter(({ writes, section }) => !writes.some(isFile) && !sections.has(section));
  const lines = sum(files.map((path) => firstLines(path, repository))) + unplaced.length * NEW_FILE_LINES;
  return Math.round(SOLO_SECONDS + SECONDS_PER_LINE * lines);
}

const secondsPerUnit = ({ token_unit }: Settings) => (SECONDS_PER_LINE * token_unit) / TOKENS_PER_LINE;
export const unitsOf = (seconds: number, settings: Settings) => Math.round(seconds / secondsPerUnit(settings));

/** The settings with this clock's costs in place of those for plans that wait for files. */
export const onTeamClock = (settings: Settings, fixedSeconds = TEAM_SECONDS): Settings => ({
  ...settings,
  round_overhead: unitsOf(fixedSeconds, settings),
  handover_cost: unitsOf(STEP_SECONDS, settings),
  seconds_per_unit: secondsPerUnit(settings),
});
