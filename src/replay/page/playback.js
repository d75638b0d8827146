// What is being watched: the time, the speed and the selected actor.

import { actorNamed, arrivalOf, indexAt, isPresent, nearestTick, recording, setRecording } from "./recording.js";
/** @import { ActorTracks, Mark, Point, Recording } from "./recording.js" */

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];

export const view = {
  /** Always the time of a tick, so that no figure is one that never existed. */
  time: 0,
  speed: 1,
  playing: false,
  /** Whether it shows a running game. */
  isLive: false,
  /** Whether it keeps up with that game. */
  keepsUp: false,
  /** The two corners of the part of a running game that is watched. @type {Point[] | null} */
  area: null,
  /** @type {ActorTracks | null} */
  selected: null,
  /** The name to select when a later recording has it, as after a game restarts. @type {string | null} */
  awaited: null,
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

/** Shows another recording, at the same moment and actor. @param {Recording} data */
export function load(data) {
  view.awaited = view.selected?.name ?? view.awaited;
  setRecording(data);
  view.time = view.keepsUp ? recording.end : nearestTick(view.time);
  view.selected = actorNamed(view.awaited, view.time);
}

/** @param {number} time */
export function seek(time) {
  view.keepsUp = false;
  view.time = nearestTick(time);
  announce();
}

/** Pauses and seeks. @param {number} time */
export function stopAt(time) {
  cancelAnimationFrame(frameRequest);
  view.playing = false;
  seek(time);
}

/** Goes to the end, and in a running game stays there. */
export function goToEnd() {
  stopAt(recording.end);
  view.keepsUp = view.isLive;
  announce();
}

/** @param {number} ticks */
export function stepBy(ticks) {
  stopAt(recording.ticks[indexAt(recording.ticks, view.time) + ticks] ?? view.time);
}

export function togglePlay() {
  if (view.playing || view.keepsUp) return stopAt(view.time);
  if (view.isLive && view.time >= recording.end) return goToEnd();
  view.playing = true;
  seek(view.time < recording.end ? view.time : recording.start);
  let before = performance.now();
  // How far the play has gone past the tick that is shown.
  let spare = 0;
  const advance = () => {
    // Capped, so that a hidden tab goes on from where it was left.
    const time = view.time + spare + Math.min(performance.now() - before, 250) * view.speed;
    before = performance.now();
    if (time >= recording.end) return goToEnd();
    frameRequest = requestAnimationFrame(advance);
    seek(time);
    spare = time - view.time;
  };
  frameRequest = requestAnimationFrame(advance);
}

/** Ignores a speed past either end of `SPEEDS`. @param {number} index */
export function setSpeed(index) {
  view.speed = SPEEDS[index] ?? view.speed;
  announce();
}

/** Selects an actor, and goes to its arrival if it is not on the map. One that is still in a running game is watched again instead. @param {ActorTracks | null} actor */
export function select(actor) {
  view.selected = actor;
  view.awaited = null;
  if (actor && !isPresent(actor, view.time) && (actor.left || !view.keepsUp)) seek(arrivalOf(actor, view.time));
  else announce();
}

/** Goes to the selected actor's next or previous mark, or anyone's if no one is selected. It passes over casts. @param {1 | -1} direction */
export function jumpToMark(direction) {
  /** @param {Mark} mark */
  const isAhead = ([time, kind, actor]) =>
    (time - view.time) * direction > 0 && kind !== "cast" && (!view.selected || actor === null || actor === view.selected.id);
  const mark = direction > 0 ? recording.marks.find(isAhead) : recording.marks.findLast(isAhead);
  if (mark) stopAt(mark[0]);
}
