import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TASKS } from '../support/project.ts';
import { Steps } from '../support/steps.ts';

const RUNS = '.specify/schedule/runs/001-demo';
const REFS = 'refs/worktree/speckit-schedule';

/** A run as format 1 stored it: T001 is accepted, T002 is in flight and has reported, T003 has failed once. */
async function begun() {
  const run = new Steps({ T001: {}, T002: { needs: ['T001'] }, T003: { needs: ['T002'] } });
  const { tasks } = await run.call('plan', '--max-tasks-per-worker', '1');
  run.write('.specify/schedule/runs/.gitignore', '*\n');
  const snapshot = (name: string) => {
    run.git('add', '-A');
    const tree = run.git('write-tree').trim();
    run.git('update-ref', `${REFS}/${name}`, tree);
    run.git('reset');
    return { name, tree, marks: { head: null, stash: null, reflog_bytes: 0 } };
  };
  snapshot('1-next');
  run.write('src/T001.ts', 'accepted');
  run.edit(TASKS, '[ ] T001', '[X] T001');
  snapshot('2-collect');
  const [start, at] = [snapshot('3-next'), new Date(Date.now() - 5000).toISOString()];
  const task = {
    id: 'T002',
    hash: tasks[1].hash,
    files: ['src/T002.ts'],
    check_only: false,
    removes: false,
    after: [],
    retry: false,
    complexity: 'given',
    tokens: 1,
  };
  const lane = {
    agent_id: 'worker-1',
    provider: null,
    model: null,
    tasks: [task],
    brief_path: `${RUNS}/brief.md`,
    report_path: `${RUNS}/report.txt`,
    settled: false,
  };
  const receipt = {
    hash: tasks[0].hash,
    by: 'collect',
    lane: 'worker-1',
    files: ['src/T001.ts'],
    started_at: at,
    finished_at: at,
    checked: true,
    notes: 'a note',
  };
  const state = {
    ...{ format: 1, serial: 2, skipped: {}, doubted: {}, gated: false, gate: { round: 1, status: 'passed', note: '' } },
    claim: {
      round: 2,
      total_rounds: 3,
      started_at: at,
      lanes: [lane],
      snapshot: start,
      absent: ['src/T002.ts'],
      ticked: ['T001'],
      questions: [],
      disturbed: false,
      rewound: [],
    },
    sound: { ...start, ticked: ['T001'] },
    setbacks: { T003: { kind: 'failed', reason: 'no driver', files: [], failures: 1 } },
    receipts: { T001: receipt },
  };
  run.write(`${RUNS}/state.json`, JSON.stringify(state));
  run.write('src/T002.ts', 'in flight');
  run.write(lane.report_path, 'DONE: T002\nTOUCHED: src/T002.ts');
  return run;
}

test('a round in flight is collected, and notes and setbacks carry over', async () => {
  const run = await begun();
  expect(await run.call('collect')).toMatchObject({ code: 0, round: 2, ticked: ['T002'] });
  expect((await run.call('next')).lanes[0].brief).toMatch(/Last time: no driver[\s\S]*T001: `a note`/);
});

test('its snapshots leave the repository, and outlive a gc', async () => {
  const run = await begun();
  const { snapshots } = await run.call('restore', '--list');
  expect([snapshots.map(({ name }: { name: string }) => name), run.git('for-each-ref', REFS)]).toEqual([
    ['1-next', '2-collect', '3-next'],
    '',
  ]);
  run.git('gc', '--prune=now');
  run.write('src/T001.ts', 'later');
  await run.call('restore', '--from', '2', 'src/T001.ts');
  expect(run.read('src/T001.ts')).toBe('accepted');
});

test('work that it had accepted is missed, even if it went before the upgrade', async () => {
  const run = await begun();
  rmSync(run.path('src/T001.ts'));
  expect((await run.call('collect')).questions).toEqual([expect.stringContaining('T001 (src/T001.ts)')]);
  await run.call('restore');
  expect([run.read('src/T001.ts'), (await run.call('collect')).ticked]).toEqual(['accepted', ['T002']]);
});
