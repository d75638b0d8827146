// What is being watched: the time, the speed and the selected actor.

import { film, isPresent } from "./film.js";
/** @import { Life, Mark } from "./film.js" */

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];

export const view = {
  time: film.start,
  speed: 1,
  playing: false,
  /** @type {Life | null} */
  selected: null,
};

/** @type {(() => void)[]} */
const watchers = [];
let frameRequest = 0;

/** @param {() => void} watcher */
export function onChange(watcher) {
  watchers.push(watcher);
}

export function announce() {
  for (const watcher of watchers) watcher();
}

/** @param {number} time */
export function seek(time) {
  view.time = Math.min(Math.max(time, film.start), film.end);
  announce();
}

/** Pauses and seeks. @param {number} time */
export function stopAt(time) {
  cancelAnimationFrame(frameRequest);
  view.playing = false;
  seek(Math.round(time));
}

/** @param {number} ticks */
export function stepBy(ticks) {
  const tick = Math.max(film.tick, 1);
  stopAt(film.start + (Math.round((view.time - film.start) / tick) + ticks) * tick);
}

export function togglePlay() {
  if (view.playing) return stopAt(view.time);
  view.playing = true;
  seek(view.time < film.end ? view.time : film.start);
  let before = performance.now();
  const advance = () => {
    // Capped, so that a hidden tab goes on from where it was left.
    const time = view.time + Math.min(performance.now() - before, 250) * view.speed;
    before = performance.now();
    if (time >= film.end) return stopAt(film.end);
    frameRequest = requestAnimationFrame(advance);
    seek(time);
  };
  frameRequest = requestAnimationFrame(advance);
}

/** Ignores a speed past either end of `SPEEDS`. @param {number} index */
export function setSpeed(index) {
  view.speed = SPEEDS[index] ?? view.speed;
  announce();
}

/** Selects an actor, and goes to its first moment if it is not on the map. @param {Life | null} life */
export function select(life) {
  view.selected = life;
  seek(life && !isPresent(life, view.time) ? life.born : view.time);
}

/** Goes to the selected actor's next or previous mark, or anyone's if no one is selected. @param {1 | -1} direction */
export function jumpToMark(direction) {
  /** @param {Mark} mark */
  const isAhead = ([time, , actor]) => (time - view.time) * direction > 0 && (!view.selected || film.actors[actor] === view.selected);
  const mark = direction > 0 ? film.marks.find(isAhead) : film.marks.findLast(isAhead);
  if (mark) stopAt(mark[0]);
}
