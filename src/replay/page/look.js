// The colours of things, and how figures are written.

import { recording } from "./recording.js";
/** @import { Point } from "./recording.js" */

export const INK = {
  ground: "#0e1218",
  grid: "#181f29",
  rule: "#283142",
  wall: "#252e3d",
  edge: "#3d4a60",
  quiet: "#8f9bad",
  text: "#dfe5ee",
  aggro: "#ffd166",
  leash: "#b79cff",
  target: "#ff7b72",
  walk: "#6fd6e8",
  cast: "#e98fd8",
  path: "#6486b4",
};

export const SERIES = ["#5aa9ff", "#5fd39a", "#ffa35c", "#e98fd8", "#6fd6e8", "#d9d26a", "#b79cff", "#ff6b6b"];

/** @type {Record<string, string>} */
export const STATE_COLOURS = { Patrol: "#5fd39a", Combat: "#ff7b72", Leashing: INK.leash, Resetting: INK.walk };

/** In the order of the timeline's lanes. @type {Record<string, string>} */
export const MARK_COLOURS = {
  pull: "#ffa35c",
  taunt: INK.aggro,
  switch: INK.walk,
  leash: INK.leash,
  death: INK.target,
  cast: INK.cast,
  signal: "#5fd39a",
  control: "#5aa9ff",
  note: "#ffffff",
};

/** A team that is named for a colour is drawn in it. */
const NAMED_COLOURS = new Map([["blue", SERIES[0]], ["green", SERIES[1]], ["red", SERIES[7]]]);

/** @type {Map<string | null, string>} */
export const factionColours = new Map();

/** A faction keeps its colour when a later recording brings more. */
export function assignFactionColours() {
  const playersFirst = [...recording.actors].sort((a, b) => Number(b.player) - Number(a.player));
  const all = new Set([...factionColours.keys(), ...playersFirst.flatMap((actor) => actor.faction.v)]);
  const names = [...all].filter((name) => name !== null);
  const spare = [0, 2, 1, 3, 4, 5, 6, 7].map((index) => SERIES[index]).filter((colour) => names.every((name) => NAMED_COLOURS.get(name) !== colour));
  names.forEach((name, index) => factionColours.set(name, NAMED_COLOURS.get(name) ?? spare[index % spare.length]));
}

/** @param {string | null} faction */
export function factionColour(faction) {
  return factionColours.get(faction) ?? INK.quiet;
}

/** @param {string} state */
export function stateColour(state) {
  return STATE_COLOURS[state] ?? INK.quiet;
}

/** @param {number} time */
export function seconds(time) {
  return (time / 1000).toFixed(2);
}

/** With no more decimals than it needs. @param {number} value @param {number} [decimals] */
export function figure(value, decimals = 1) {
  return String(Number(value.toFixed(decimals)));
}

/** A number that the recorder has rounded, written as `aggro why` writes it. @param {number} value */
export function asTold(value) {
  return value < 1e15 ? value.toLocaleString("en-US") : value.toExponential(2).replace("+", "");
}

/** In the world's units, to about a centimetre. @param {number} value */
export function distanceText(value) {
  return figure(value, Math.max(0, 2 - Math.floor(Math.log10(recording.metre))));
}

/** @param {Point} point */
export function pointText(point) {
  return point.map(distanceText).join(", ");
}
