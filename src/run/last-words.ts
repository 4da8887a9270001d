import { groupBy } from '../collections.ts';
import { isTestPath } from '../read/path-words.ts';
import { count, some } from '../wording.ts';
import { checksStanding, resultsOf } from './checks.ts';
import { takesAway } from './false-work.ts';
import type { Scene } from './scene.ts';
import type { RunState, Version } from './state.ts';
import { linesAdded } from './trace.ts';
import { unrunTests } from './unrun-tests.ts';

/** What a run that is done must still own up to. */

const SKIP =
  /\.(?:skip|todo|only)\b|\bx(?:it|test|describe)\(|\bskip: ?true|\bxfail\b|@(?:Disabled|Ignore)\b|#\[ignore|\.Skip(?:Now|f)?\(|\bSkip ?=/g;
const TEST = /\b(?:it|test)(?:\.\w+)*\s*\(|\b(?:def|func|fn) [tT]est|@Test\b|#\[test|\[(?:Fact|Test)\b/g;

/** What the receipts say beyond "done". Tasks with the same remark share a line. */
export function remarksOnTasks({ receipts }: RunState): string[] {
  const all = Object.entries(receipts).flatMap(([id, { remarks }]) => remarks.map((remark) => ({ id, remark })));
  return [...groupBy(all, ({ remark }) => remark)].map(
    ([remark, same]) => `${some(same.map(({ id }) => id))}: ${remark}`,
  );
}

/** Tests that were switched off or taken out, and files that went although no task asked for that. */
function subtractions({ state: { began }, tree, live }: Scene): string[] {
  if (!tree || !began) return [];
  const changed = tree.changedSince(began.moment);
  const tests = changed.filter((path) => tree.now(path) !== null && isTestPath(path) && tree.visible.has(path));
  const hits = (version: Version, pattern: RegExp) => (version && tree.text(version)?.match(pattern)?.length) || 0;
  const growth = (path: string, of: RegExp) => hits(tree.now(path), of) - hits(tree.at(path, began.moment), of);
  const isAskedFor = (path: string) => [...live.values()].some(({ description }) => takesAway(description, path));
  const told = {
    'Tests were switched off in': tests.filter((path) => growth(path, SKIP) > 0),
    'Tests were taken out of': tests.filter((path) => growth(path, SKIP) <= 0 && growth(path, TEST) < 0),
    'Deleted, though no task says so': changed.filter((path) => tree.now(path) === null && !isAskedFor(path)),
  };
  return Object.entries(told).flatMap(([text, paths]) => (paths.length > 0 ? [`${text}: ${some(paths, 30)}`] : []));
}

/** Tasks that were reported together on the same change. Passing checks tell them apart, unless the change is too small for all. */
function indistinct(scene: Scene): string[] {
  const { state, tree } = scene;
  const blobsOf = (id: string) => state.receipts[id]!.blobs ?? {};
  const reported = Object.keys(state.receipts).filter((id) => state.receipts[id]!.by === 'collect');
  const isChecked = checksStanding(scene) === 'passed';
  return [...groupBy(reported, (id) => JSON.stringify(blobsOf(id))).values()].flatMap((ids) => {
    const blobs = blobsOf(ids[0]!);
    if (ids.length < 2 || !tree || Object.keys(blobs).length === 0) return [];
    const lines = Object.values(blobs).flatMap((edit) => linesAdded(tree, edit)).length;
    const text = `${some(ids)}: share one change of ${count(lines, 'line')} to ${some(Object.keys(blobs), 3)}, which does not show that each is done`;
    return isChecked && lines >= ids.length ? [] : [text];
  });
}

/** The weightiest first. */
export function lastWords(scene: Scene): string[] {
  const { remarks, check_output } = scene.state;
  const empty = resultsOf(scene).filter(({ result }) => result?.found_no_tests);
  const unrun = unrunTests(scene);
  return [
    ...remarks,
    ...empty.map(({ number }) => `Check ${number} passed, but found no tests.`),
    ...(unrun.length > 0 ? [`The checks list the tests that they ran, but not these: ${some(unrun, 30)}`] : []),
    ...subtractions(scene),
    ...(check_output.length > 0 ? [`Made while the checks ran, and not ignored by git: ${some(check_output, 6)}`] : []),
    ...remarksOnTasks(scene.state),
    ...indistinct(scene),
  ];
}
