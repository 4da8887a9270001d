// Text reaches the page only as text nodes, never as markup.
import { codeSpans } from './code-spans.ts';

export const one = (selector: string) => document.querySelector<HTMLElement>(selector)!;
export const all = (selector: string, root: ParentNode = document) => [...root.querySelectorAll<HTMLElement>(selector)];
export const withValue = (key: string, value = '') => `[data-${key}="${CSS.escape(value)}"]`;

export function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

export const prose = (line: string) => codeSpans(line).map(({ text, code }) => (code ? make('code', '', text) : text));

/** Leaves the same text alone, which the reader may have selected. */
export function setText(element: Element | null, text: string): void {
  if (element && element.textContent !== text) element.textContent = text;
}

export function taskAt(target: EventTarget | null): HTMLElement | undefined {
  return (target instanceof Element && target.closest<HTMLElement>('button[data-task]')) || undefined;
}
