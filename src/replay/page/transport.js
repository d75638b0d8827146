// The play, step, speed and time controls.

import { byId, setText, typed } from "./dom.js";
import { seconds } from "./look.js";
import { SPEEDS, setSpeed, stepBy, stopAt, togglePlay, view } from "./playback.js";
import { recording } from "./recording.js";

const clock = typed("clock", HTMLInputElement);
const speedMenu = typed("speed", HTMLSelectElement);

/** The time that the clock last showed. When the time moves, that wins over whatever is being typed. */
let clockTime = NaN;

export function showTransport() {
  setText(byId("play"), view.playing || view.keepsUp ? "Pause" : "Play");
  setText(byId("length"), `of ${seconds(recording.end)} s`);
  speedMenu.selectedIndex = SPEEDS.indexOf(view.speed);
  if (document.activeElement !== clock || view.time !== clockTime) clock.value = seconds(view.time);
  clockTime = view.time;
}

/** Reads `65`, `65.5 s`, `1:05` or `1:01:05` as seconds. A comma serves as a decimal point. @param {string} text */
function readClock(text) {
  const parts = text.replace(",", ".").match(/^\s*((?:\d+:){0,2}(?:\d+\.?\d*|\.\d+))\s*s?\s*$/)?.[1].split(":");
  return parts?.reduce((total, part) => total * 60 + Number(part), 0) ?? NaN;
}

/** Goes to the time that was typed, if it is one. */
function applyClock() {
  const typedTime = readClock(clock.value);
  const isChanged = Number.isFinite(typedTime) && clock.value !== seconds(view.time);
  stopAt(isChanged ? typedTime * 1000 : view.time);
}

function setUpClock() {
  clock.addEventListener("focus", () => {
    stopAt(view.time);
    clock.select();
  });
  // The browser would put a caret where the click fell, and so undo the selection.
  clock.addEventListener("mousedown", (event) => {
    if (document.activeElement === clock) return;
    event.preventDefault();
    clock.focus();
  });
  clock.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") clock.value = seconds(view.time);
    if (key === "Escape" || key === "Enter") clock.blur();
  });
  clock.addEventListener("blur", applyClock);
}

export function setUpTransport() {
  speedMenu.append(...SPEEDS.map((speed) => new Option(`${speed}×`)));
  speedMenu.addEventListener("change", () => {
    setSpeed(speedMenu.selectedIndex);
    // After a choice with the mouse, the arrow keys are the page's again.
    if (speedMenu.dataset.by === "mouse") speedMenu.blur();
  });
  speedMenu.addEventListener("pointerdown", () => (speedMenu.dataset.by = "mouse"));
  speedMenu.addEventListener("keydown", () => (speedMenu.dataset.by = "keys"));
  byId("play").addEventListener("click", togglePlay);
  byId("back").addEventListener("click", () => stepBy(-1));
  byId("forward").addEventListener("click", () => stepBy(1));
  setUpClock();
}
