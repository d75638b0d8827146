// Elements. Text only ever enters the page as text nodes.

/** @template {HTMLElement} T @param {string} id @param {new () => T} type @returns {T} */
export function typed(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/** @param {string} id */
export function byId(id) {
  return typed(id, HTMLElement);
}

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {HTMLElement} element @param {string} colour */
export function tinted(element, colour) {
  element.style.color = colour;
  return element;
}

/** @param {string} colour */
export function swatch(colour) {
  return tinted(make("i", "swatch"), colour);
}

/** Leaves text that has not changed alone, which spares a layout. @param {HTMLElement} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<HTMLElement, unknown>} */
const filledFor = new WeakMap();

/**
 * Rebuilds an element's children if `key` is not what it was last time.
 * @param {HTMLElement} element @param {unknown} key @param {() => (Node | string)[]} build
 */
export function refill(element, key, build) {
  if (filledFor.get(element) === key) return;
  filledFor.set(element, key);
  element.replaceChildren(...build());
}

/** Scrolls a list until its row shows. Unlike `scrollIntoView`, it leaves the page where it is. @param {Element} list @param {Element} row */
export function revealRow(list, row) {
  const [outer, inner] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  list.scrollTop += Math.min(inner.top - outer.top, Math.max(inner.bottom - outer.bottom, 0));
}

/** Calls `move` on a press, and then until the release. @param {HTMLElement} element @param {(event: PointerEvent) => void} move */
export function onDrag(element, move) {
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    move(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (element.hasPointerCapture(event.pointerId)) move(event);
  });
}

/** How far a wheel has turned, across and down. @param {WheelEvent} event */
export function wheelPixels({ deltaX, deltaY, deltaMode }) {
  return [deltaX, deltaY].map((delta) => delta * (deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30));
}
