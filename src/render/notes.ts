// Sentences that schedule.md and schedule.html share.
import type { Schedule } from '../plan/schedule.ts';
import { count, some } from '../wording.ts';
import { hasHandovers, laterTasks, type Slot } from './timeline.ts';

export function roundsNote({ rounds }: Schedule, slots: Slot[]): string {
  return [
    'The subagents of a round start together, and each works through its tasks from top to bottom.',
    hasHandovers(slots) && "One waits where it needs another's task, or takes over a task that is ready.",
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
