export const one = (selector: string) => document.querySelector<HTMLElement>(selector)!;
export const all = (selector: string, root: ParentNode = document) => [...root.querySelectorAll<HTMLElement>(selector)];

/** Leaves the same text alone, which the reader may have selected. */
export function setText(element: Element | null, text: string): void {
  if (element && element.textContent !== text) element.textContent = text;
}

export const taskAt = ({ target }: Event) => (target as Element).closest?.<HTMLElement>('button[data-task]');
