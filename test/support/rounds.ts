import { list } from './lists.ts';
import { FEATURE, Project, TASKS } from './project.ts';

export interface Lane {
  agent_id: string;
  tasks: string[];
  brief: string;
  brief_path: string;
  report_path: string;
}

/** Three lanes in round 1, and in round 2. */
export const TWO_ROUNDS = list(
  '## Phase 1: Core',
  ...['T001', 'T002', 'T003'].map((id) => `${id} [P] Design src/${id}.ts`),
  '## Phase 2: Polish',
  ...['T004', 'T005', 'T006'].map((id) => `${id} [P] Design src/${id}.ts`),
);

/** A planned, committed project whose lanes the test plays. Task Tn works on src/Tn.ts. */
export class Run extends Project {
  constructor(tasks = TWO_ROUNDS, files: Record<string, string> = {}, inGit = true) {
    super({ [TASKS]: tasks, [`${FEATURE}/plan.md`]: '# Plan\n', 'src/index.ts': '// index\n', ...files });
    this.plan('--round-overhead', '10');
    if (inGit) this.commit();
  }

  /** Claims a round. The lanes come in the order of their first tasks. */
  claim(...flags: string[]): [Lane, Lane, Lane] {
    const answer = this.json('next', ...flags);
    if (answer.status !== 'round') throw new Error(`No round: ${JSON.stringify(answer)}`);
    return answer.lanes.sort((a: Lane, b: Lane) => a.tasks[0]!.localeCompare(b.tasks[0]!));
  }

  /** By default the lane does its tasks and says so. */
  play(
    lane: Lane,
    { files = lane.tasks.map((id) => `src/${id}.ts`), says = `DONE: ${lane.tasks.join(' ')}`, notes = '-' } = {},
  ): void {
    for (const file of files) this.write(file, `// ${lane.report_path}\n`);
    this.write(lane.report_path, `${says}\nTOUCHED: ${files.join(' ')}\nNOTES: ${notes}\n`);
  }

  playAll(...lanes: Lane[]): void {
    for (const lane of lanes) this.play(lane);
  }

  round() {
    this.playAll(...this.claim());
    return this.run('collect');
  }
}
