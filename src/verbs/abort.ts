import type { Version } from '../run/state.ts';
import { some } from '../wording.ts';
import { withoutEdits } from '../workspace/restore.ts';
import { kindsOf, replaceFiles } from './restore.ts';
import { inSession } from './session.ts';

const row = (label: string, items: string[]) => items.length > 0 && `  ${label}: ${some(items, 60)}`;

export const abort = inSession((call, session) => {
  const { hasBegun, wasInFlight, edits, boxes, others } = session.perform('abort', { isSure: false });
  if (!hasBegun) return { lines: ['No run has begun, so there is nothing to throw away.'], json: { status: 'idle' } };
  const { tree } = session;
  const versions = new Map<string, Version>();
  const mixed: string[] = [];
  for (const [path, own] of tree ? edits : []) {
    const version = withoutEdits(tree!, path, own);
    if (version === undefined) mixed.push(path);
    else if (version !== tree!.now(path)) versions.set(path, version);
  }
  const isSure = call.switches.has('yes');
  // The files go first: if that is cut short, the run is still there to be thrown away again.
  const done = isSure && tree ? replaceFiles(session, versions, 'before-abort') : undefined;
  if (isSure) session.perform('abort', { isSure });
  const { restored, deleted } = done ?? kindsOf(versions);
  const status = isSure ? 'aborted' : 'preview';
  return {
    lines: [
      isSure ? 'The run is thrown away.' : 'Nothing is changed yet. Throwing the run away would do this:',
      row('Put back', restored),
      row('Deleted', deleted),
      row('Boxes cleared', boxes),
      row("Left, since the run's changes are mixed with later edits", mixed),
      row('Left, since no subagent reported them and they may be yours', others),
      !tree && '  This is not a git repository, so no file can be put back.',
      ...(done?.lines ?? []),
      wasInFlight && 'Stop any subagent that is still running: it may go on writing.',
      !isSure && `Next, on the user's word: ${call.command('abort', '--yes')}`,
    ],
    json: { status, restored, deleted, boxes, mixed, others, unable: done?.unable ?? [], saved: done?.saved ?? null },
  };
});
