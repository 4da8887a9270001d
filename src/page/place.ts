// Where the reader is. A new plan needs a new page, and the place crosses over in the history entry.
import { all, taskAt } from './dom.ts';
import { cardOf, select, selectedCard } from './selection.ts';

type Address = [task: string | undefined, section: string | undefined];

const addressOf = (card?: HTMLElement): Address | undefined => card && [card.dataset.task, card.closest('section')?.id];
const scrollers = () => all('html, aside, #graph .scroller');

const place = () => ({
  card: addressOf(selectedCard()),
  focused: addressOf(taskAt(document.activeElement)),
  scrolls: scrollers().map(({ scrollLeft: left, scrollTop: top }) => ({ left, top })),
});

export function reloadInPlace(): void {
  history.replaceState(place(), '');
  location.reload();
}

export function takePlace(): void {
  // On a narrow screen the graph's top left corner is empty.
  const first = all('.canvas > div')[0];
  const graph = first?.closest('.scroller');
  if (first && graph) graph.scrollLeft = first.offsetLeft + (first.offsetWidth - graph.clientWidth) / 2;

  if (!history.state) return;
  const { card, focused, scrolls }: ReturnType<typeof place> = history.state;
  select(card && cardOf(...card));
  if (focused) cardOf(...focused)?.focus({ preventScroll: true });
  for (const [index, scroller] of scrollers().entries()) scroller.scrollTo(scrolls[index]);
  history.replaceState(null, '');
}
