// The recording, as `film.rs` writes it, and its values at any time. Times are in milliseconds.

/** @typedef {[number, number]} Point */
/** @template T @typedef {{t: number[], v: T[]}} Steps A value that holds until it changes. */
/** @typedef {{t: number[], v: number[]}} Curve A value that runs straight between samples. */
/** @typedef {Curve & {source: number | null, until: number | null}} Stretch With no source, the switch threshold. */
/** @typedef {[time: number, kind: string, actor: number, text: number]} Mark */
/** @typedef {{label: string, name: string | null, kind: string, parent: number | null, place: string}} TreeNode */
/** @typedef {{name: string, nodes: TreeNode[]}} Tree */

/**
 * @typedef {object} Mind
 * @property {string} definition
 * @property {number} aggro
 * @property {[soft: number, hard: number] | null} leash
 * @property {Point[]} waypoints
 * @property {Steps<string>} state
 * @property {Steps<number | null>} target
 * @property {Steps<Point | number | null>} destination
 * @property {Steps<Point>} home
 * @property {Stretch[]} threat
 * @property {Steps<number>} tree
 * @property {Steps<number>} results
 * @property {Steps<number>} keys
 * @property {Steps<number>[]} why
 */

/**
 * @typedef {object} Life
 * @property {string} name
 * @property {boolean} player
 * @property {number} born
 * @property {number | null} gone
 * @property {number} radius
 * @property {Steps<number | null>} faction
 * @property {Curve} path
 * @property {Steps<number>} health
 * @property {Mind | null} mind
 */

/**
 * @typedef {object} Film
 * @property {string} title
 * @property {number} start
 * @property {number} end
 * @property {number} tick
 * @property {number} metre
 * @property {[Point, Point][]} obstacles
 * @property {Record<string, Point[]>} routes
 * @property {Record<string, [Point, Point]>} spawners
 * @property {Tree[]} trees
 * @property {Life[]} actors
 * @property {Mark[]} marks
 * @property {string[]} words
 * @property {[number, number][][]} lists
 */

/** @type {Film} */
export const film = JSON.parse(document.getElementById("film")?.textContent ?? "");
film.start ??= 0;

/**
 * The place of the last of `times` that is not after `time`, or -1.
 * @param {number[]} times @param {number} time
 */
export function indexAt(times, time) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** @template T @param {Steps<T> | undefined} steps @param {number} time @returns {T | null} */
export function stepAt(steps, time) {
  return steps?.v[indexAt(steps.t, time)] ?? null;
}

/** @param {Curve} curve @param {number} time @returns {number[] | null} */
export function curveAt({ t, v }, time) {
  const index = indexAt(t, time);
  if (index < 0) return null;
  const [width, next] = [v.length / t.length, Math.min(index + 1, t.length - 1)];
  const share = next === index ? 0 : (time - t[index]) / (t[next] - t[index]);
  return v.slice(index * width, (index + 1) * width).map((from, axis) => from + (v[next * width + axis] - from) * share);
}

/** @param {Life} life @param {number} time */
export function isPresent(life, time) {
  return life.born <= time && time < (life.gone ?? Infinity);
}

/** @param {Life | null} life @param {number} time */
export function positionAt(life, time) {
  return life && isPresent(life, time) ? /** @type {Point | null} */ (curveAt(life.path, time)) : null;
}

/** An NPC's state, or the nearest thing to one for any other actor. @param {Life} life @param {number} time */
export function stateAt(life, time) {
  if (!isPresent(life, time)) return time < life.born ? "Not spawned" : "Gone";
  const plain = life.player ? "Player" : "Actor";
  return stepAt(life.mind?.state, time) ?? (stepAt(life.health, time) === 0 ? "Dead" : plain);
}

/** @param {Life} life @param {number} time */
export function factionAt(life, time) {
  const word = stepAt(life.faction, Math.max(time, life.born));
  return word === null ? null : film.words[word];
}

/** @param {Life | null} life @param {number} time */
export function mindAt(life, time) {
  return life && isPresent(life, time) ? life.mind : null;
}

/** @param {Life | null} life @param {number} time */
export function targetAt(life, time) {
  const target = stepAt(mindAt(life, time)?.target, time);
  return target === null ? null : film.actors[target];
}

/** The pairs of texts in one of the film's lists. @param {number | null} list */
export function pairsOf(list) {
  return list === null ? [] : film.lists[list].map((pair) => pair.map((word) => film.words[word]));
}
