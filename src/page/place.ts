// Where the reader is. A new plan needs a new page, and the place crosses over in the history entry.
import { all, one, taskAt } from './dom.ts';
import { cardOf, select, selectedCard } from './selection.ts';

interface Place {
  card?: Address;
  focused?: Address;
  inPanel?: boolean;
  scrolls: ScrollToOptions[];
}

type Address = [task: string | undefined, section: string | undefined];

const addressOf = (card?: HTMLElement): Address | undefined => card && [card.dataset.task, card.closest('section')?.id];
const scrollers = () => [
  document.documentElement,
  one('aside'),
  ...all('#graph .scroller'),
  ...all('.round .scroller'),
];

export function reloadInPlace(): void {
  const place: Place = {
    card: addressOf(selectedCard()),
    focused: addressOf(taskAt(document.activeElement)),
    inPanel: Boolean(document.activeElement?.closest('#detail')),
    scrolls: scrollers().map(({ scrollLeft: left, scrollTop: top }) => ({ left, top })),
  };
  history.replaceState(place, '');
  location.reload();
}

export function takePlace(): void {
  // On a narrow screen the graph's top left corner is empty.
  const first = all('.canvas > div')[0];
  const graph = first?.closest('.scroller');
  if (first && graph) graph.scrollLeft = first.offsetLeft + (first.offsetWidth - graph.clientWidth) / 2;

  if (!history.state) return;
  const { card, focused, inPanel, scrolls }: Place = history.state;
  select(card && cardOf(...card));
  (inPanel ? all('#detail h2')[0] : focused && cardOf(...focused))?.focus({ preventScroll: true });
  for (const [index, scroller] of scrollers().entries()) scroller.scrollTo(scrolls[index]);
  history.replaceState(null, '');
}
