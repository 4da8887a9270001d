// What the page knows, and the elements that show it. Text reaches the page only as text nodes, never as markup.

export const one = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
export const all = (/** @type {string} */ selector, /** @type {ParentNode} */ root = document) =>
  /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
export const withValue = (/** @type {string} */ key, value = '') => `[data-${key}="${CSS.escape(value)}"]`;

export const page = {
  /** @type {import('../src/render/page-data.ts').Live} */
  live: JSON.parse(one('#live-data').textContent),
  /** Read once the whole page has loaded. */
  plan: /** @type {import('../src/render/page-data.ts').PlanData} */ ({}),
  /** @type {Map<string | undefined, number>} */
  positions: new Map(),
  /** @type {string | undefined} */
  selected: undefined,
};

export const positionOf = (/** @type {string | undefined} */ id) => page.positions.get(id) ?? -1;

/** @param {EventTarget | null} target @returns {HTMLElement | undefined} */
export function taskAt(target) {
  return (target instanceof Element && /** @type {HTMLElement} */ (target.closest('button[data-task]'))) || undefined;
}

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
export function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** An element that shows the id and the state of a task. @param {string} tag @param {string} id */
export function badge(tag, id) {
  const mark = Object.assign(make('span', 'mark'), { ariaHidden: 'true' });
  const element = make(tag, tag === 'button' ? 'chip' : '', mark, id, ' ', make('span', 'word'));
  element.dataset.task = id;
  showState(element);
  return element;
}

/** @param {HTMLElement} element */
export function showState(element) {
  const state = page.live.tasks[positionOf(element.dataset.task)]?.state;
  if (!state || element.dataset.state === state) return;
  element.dataset.state = state;
  for (const part of /** @type {const} */ (['mark', 'word'])) {
    element.querySelector(`.${part}`)?.replaceChildren(page.plan.states[state][part]);
  }
}

/** @param {HTMLElement} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
