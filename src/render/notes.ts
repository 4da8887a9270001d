// Sentences that schedule.md and schedule.html share.
import type { Schedule } from '../plan/schedule.ts';
import { hasHandovers, laterTasks, type Slot } from '../plan/timeline.ts';
import { count, some } from '../wording.ts';

export function roundsNote({ rounds, format, walkthrough }: Schedule, slots: Slot[]): string {
  const agreed = format === 3;
  const start = agreed
    ? 'The subagents write at once, against the agreed interfaces. Then the checks run, and each mends its own files.'
    : 'The subagents of a round start together, and each works through its tasks from top to bottom.';
  return [
    rounds.some(({ lanes }) => lanes.length > 1) ? start : 'One agent works through the tasks from top to bottom.',
    hasHandovers(slots) &&
      `One waits where it needs another's task${agreed ? '' : ', or takes over a task that is ready'}.`,
    walkthrough && 'The walk-through is written meanwhile, and runs with the checks.',
    rounds.length > 1 && 'The next round starts when all of them have ended.',
  ]
    .filter(Boolean)
    .join(' ');
}

export function scopeNote(schedule: Schedule): string {
  if (!schedule.scope) return '';
  const { only, added } = schedule.scope;
  const later = laterTasks(schedule).length;
  return [
    `This plan is for "${only}"${added.length > 0 ? `, which also needs ${some(added)}` : ''}.`,
    later > 0 ? ` It leaves ${count(later, 'task')} for later.` : '',
  ].join('');
}
