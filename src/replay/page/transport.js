// The play, step, speed and time controls.

import { byId, setText, typed } from "./dom.js";
import { film } from "./film.js";
import { seconds } from "./look.js";
import { SPEEDS, setSpeed, stepBy, stopAt, togglePlay, view } from "./playback.js";

const clock = typed("clock", HTMLInputElement);
const speedMenu = typed("speed", HTMLSelectElement);

export function showTransport() {
  setText(byId("play"), view.playing ? "Pause" : "Play");
  speedMenu.selectedIndex = SPEEDS.indexOf(view.speed);
  clock.value = seconds(view.time);
}

export function setUpTransport() {
  setText(byId("length"), `of ${seconds(film.end)} s`);
  speedMenu.append(...SPEEDS.map((speed) => new Option(`${speed}×`)));
  speedMenu.addEventListener("change", () => setSpeed(speedMenu.selectedIndex));
  byId("play").addEventListener("click", togglePlay);
  byId("back").addEventListener("click", () => stepBy(-1));
  byId("forward").addEventListener("click", () => stepBy(1));
  clock.addEventListener("focus", () => view.playing && togglePlay());
  clock.addEventListener("change", () => {
    stopAt(Number.isNaN(clock.valueAsNumber) ? view.time : clock.valueAsNumber * 1000);
    clock.blur();
  });
}
