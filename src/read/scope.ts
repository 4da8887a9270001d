import { type Phase, storiesIn } from './phases.ts';
import type { IdIndex } from './references.ts';

/** What the names in a note or statement can refer to. */
export interface Scope {
  index: IdIndex;
  /** The phase and the story of each task. */
  tasks: { phase: Phase; story: string | null }[];
  file: string;
}

/** The file's own word that some tasks come before others. Tasks are positions in the task list. */
export interface Declaration {
  before: number[];
  after: number[];
  line: number;
  /**
   * note: on a task, and a cycle of these is an error. statement: it gives way to notes.
   * hint: an order that is not understood. It holds until a review says more.
   */
  kind: 'note' | 'statement' | 'hint';
  /** The words that it was guessed from, if a review may overrule it. */
  prose?: string;
}

/** `whole` says that it names whole stories, not single tasks. */
export type Side = { tasks: number[]; unknown: string[]; whole: boolean };

/** Tasks if the text names any, else stories, else story phases. Other phases are in order anyway. */
export function tasksMeant(text: string, { index, tasks }: Scope): Side {
  const { named, ranged, unknown } = index.resolve(text);
  if (named.length + ranged.length + unknown.length > 0)
    return { tasks: [...new Set([...named, ...ranged])], unknown, whole: false };
  const spread = (_: string, low: string, high: string) =>
    Array.from({ length: Math.min(+high - +low + 1, 100) }, (_, step) => `US${+low + step}`).join(' ');
  const stories = storiesIn(text.replace(/US(\d+)\s*[-–]\s*US(\d+)/g, spread));
  const numbers = [...text.matchAll(/\bPhase (\d+(?:\.\d+)*)/gi)].map((match) => match[1]);
  if (stories.length + numbers.length === 0) return { tasks: [], unknown: [], whole: true };
  const inStoryPhase = new Set(tasks.flatMap(({ phase }) => phase.stories));
  const meant = ({ phase, story }: Scope['tasks'][number]) =>
    stories.length === 0
      ? phase.stories.length > 0 && numbers.includes(phase.number)
      : // A polish task tagged with a story is no part of what the next story waits for.
        stories.includes(story ?? '') && (phase.stories.length > 0 || !inStoryPhase.has(story!));
  return { tasks: tasks.flatMap((task, position) => (meant(task) ? [position] : [])), unknown: [], whole: true };
}
