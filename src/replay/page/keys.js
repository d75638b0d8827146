// The keyboard, and the hint that lists it.

import { byId, make } from "./dom.js";
import { recording } from "./recording.js";
import { fitMap, toggleFollow, zoomMap } from "./map.js";
import { SPEEDS, goToEnd, jumpToMark, seek, select, setSpeed, stepBy, togglePlay, view } from "./playback.js";
import { selectNeighbour } from "./roster.js";
import { zoomTimeline } from "./timeline.js";

/** What each group of keys is for, and then each key as the hint shows it. @type {[string, Record<string, () => void>][]} */
const BINDINGS = [
  ["play", { Space: togglePlay }],
  ["step", { "←": () => stepBy(-1), "→": () => stepBy(1) }],
  ["5 s", { "Shift ←": () => seek(view.time - 5000), "Shift →": () => seek(view.time + 5000) }],
  ["ends", { Home: () => seek(recording.start), End: goToEnd }],
  ["marks", { "[": () => jumpToMark(-1), "]": () => jumpToMark(1) }],
  ["speed", { ",": () => setSpeed(SPEEDS.indexOf(view.speed) - 1), ".": () => setSpeed(SPEEDS.indexOf(view.speed) + 1) }],
  ["select", { "↑": () => selectNeighbour(-1), "↓": () => selectNeighbour(1) }],
  ["deselect", { Esc: () => select(null) }],
  ["zoom", { "-": () => zoomMap(1 / 1.4), "+": () => zoomMap(1.4) }],
  ["fit", { 0: fitMap }],
  ["follow", { F: toggleFollow }],
  ["zoom time", { Z: () => zoomTimeline(2), X: () => zoomTimeline(1 / 2) }],
];

const ACTIONS = new Map(BINDINGS.flatMap(([, keys]) => Object.entries(keys)));

/** @type {Record<string, string>} */
const KEY_NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc", "=": "+", f: "F", z: "Z", x: "X" };

/** Whether the element that has the focus has its own use for a key. @param {Element} focused @param {string} key */
function belongsTo(focused, key) {
  if (focused.matches("input, dialog *")) return true;
  if (key === "Space") return focused.matches("button, select");
  const scrolls = focused.matches("select") || focused.closest(".scroll:not(#roster)") !== null;
  return scrolls && ["↑", "↓", "Home", "End"].includes(key);
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  const { target } = event;
  // Many layouts need AltGr for the brackets, and Windows reports it as Ctrl and Alt.
  if ((event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph")) return;
  const name = KEY_NAMES[event.key] ?? event.key;
  if (target instanceof Element && belongsTo(target, name)) return;
  const action = (event.shiftKey && ACTIONS.get(`Shift ${name}`)) || ACTIONS.get(name);
  if (!action) return;
  event.preventDefault();
  action();
}

export function setUpKeys() {
  document.addEventListener("keydown", handleKey);
  for (const [purpose, keys] of BINDINGS) {
    byId("hint").append(make("span", "", ...Object.keys(keys).map((key) => make("kbd", "", key)), ` ${purpose}`));
  }
}
