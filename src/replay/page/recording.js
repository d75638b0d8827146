// The recording, as `export.rs` writes it, and its values at any time. Times are in milliseconds.

/** @typedef {[number, number]} Point */
/** @typedef {Point | number | null} Place A point, or an actor's id. */
/** @template T @typedef {{t: number[], v: T[]}} Steps A value that holds until it changes. */
/** @typedef {[source: number, value: number, bar: number | null]} ThreatRow */
/** @typedef {{aim?: Place, end?: number | null, cancelled?: boolean, bar?: number}} MarkDetails */
/** @typedef {[time: number, kind: string, actor: number | null, text: number, details?: MarkDetails]} Mark */
/** @typedef {{label: string, name: string | null, kind: string, parent: number | null, place: string}} TreeNode */
/** @typedef {{name: string, nodes: TreeNode[], keys: string[]}} Tree */
/** @typedef {{aggro: number, cone?: [facing: number, width: number], leash: [soft: number, hard: number] | null, waypoints: Point[], room: Point[]}} Ranges */
/** @typedef {{controls: string[], owner: number | null, leader: number | null, following: number | null}} Ties */
/** @typedef {{obstacles: Point[][]} & Record<"routes" | "paths" | "spawners", Record<string, Point[]>>} Scenery */

/**
 * @typedef {object} NpcTracks
 * @property {Steps<string>} definition
 * @property {number} terms The list of what else a search finds it by.
 * @property {[time: number, node: number, letter: string, count: number][]} runs Each result of each node, in the editor.
 * @property {Steps<Ranges>} ranges
 * @property {Steps<string>} state
 * @property {Steps<number | null>} target
 * @property {Steps<Place>} destination
 * @property {Steps<Point>} home
 * @property {Steps<number | null>} toGo
 * @property {Steps<Ties>} ties
 * @property {Steps<ThreatRow[]>} threat
 * @property {Steps<number>} tree
 * @property {Steps<number>} results
 * @property {Steps<number>} values
 * @property {Steps<number>[]} why
 */

/**
 * @typedef {object} ActorTracks
 * @property {number} id
 * @property {string} name
 * @property {boolean} player
 * @property {string | null} objectKind
 * @property {boolean} wholeHistory Whether a node with no result was never reached.
 * @property {number} born
 * @property {number | null} gone
 * @property {boolean} left False if it was only no longer watched.
 * @property {Steps<"nothing" | "body" | "mind">} seen How much of it was being recorded.
 * @property {number} radius
 * @property {number[]} looks When it was looked at, if that was not on every tick.
 * @property {Steps<string | null>} faction
 * @property {Steps<Point>} path It moves straight from each point to the next.
 * @property {Steps<number>} health
 * @property {NpcTracks | null} npc
 */

/**
 * @typedef {object} Recording
 * @property {string} title
 * @property {number} start
 * @property {[gap: number, count: number][]} gaps The times between ticks.
 * @property {number} metre
 * @property {Scenery} map
 * @property {Tree[]} trees
 * @property {ActorTracks[]} actors
 * @property {Mark[]} marks
 * @property {string[]} searched The searches of a running game whose finds are all here.
 * @property {string[]} words
 * @property {number[][]} lists
 * @property {string} [opensAt] In a page that was saved from another, the address's fragment at that moment.
 */

/** What is being shown, with what follows from it. @type {Recording & {end: number, ticks: number[], revision: number}} */
export const recording = {
  title: "",
  start: 0,
  gaps: [],
  metre: 1,
  map: { obstacles: [], routes: {}, paths: {}, spawners: {} },
  trees: [],
  actors: [],
  marks: [],
  searched: [],
  words: [],
  lists: [],
  end: 0,
  ticks: [0],
  revision: 0,
};

/** @type {Map<number | null | undefined, ActorTracks>} */
let actorsById = new Map();

/** @param {Recording} data */
export function setRecording(data) {
  const ticks = [data.start];
  for (const [gap, count] of data.gaps) {
    for (let done = 0; done < count; done += 1) ticks.push(ticks[ticks.length - 1] + gap);
  }
  Object.assign(recording, data, { ticks, end: ticks.at(-1), revision: recording.revision + 1 });
  actorsById = new Map(data.actors.map((actor) => [actor.id, actor]));
}

/** @param {number | null | undefined} id */
export function actorOf(id) {
  return actorsById.get(id) ?? null;
}

/** A name can come back, so this prefers the one who is there at `time`. @param {string | null | undefined} name @param {number} time */
export function actorNamed(name, time) {
  const named = recording.actors.filter((actor) => actor.name === name);
  return named.findLast((actor) => actor.born <= time) ?? named.at(0) ?? null;
}

/**
 * The place of the last of `times` that is not after `time`, or -1.
 * @param {number[]} times @param {number} time
 */
export function indexAt(times, time) {
  let low = 0;
  let high = times.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** @param {number} time */
export function nearestTick(time) {
  const index = Math.max(indexAt(recording.ticks, time), 0);
  const [before, after = Infinity] = recording.ticks.slice(index, index + 2);
  return after - time <= time - before ? after : before;
}

/** @template T @param {Steps<T> | undefined} steps @param {number} time @returns {T | null} */
export function stepAt(steps, time) {
  return steps?.v[indexAt(steps.t, time)] ?? null;
}

/** @param {ActorTracks} actor @param {number} time */
export function isPresent(actor, time) {
  return (stepAt(actor.seen, time) ?? "nothing") !== "nothing";
}

/** The start of the stretch on the map that is nearest before `time`, or else of its first. @param {ActorTracks} actor @param {number} time */
export function arrivalOf({ seen, born }, time) {
  const arrivals = seen.t.filter((_, index) => seen.v[index] !== "nothing");
  return arrivals.findLast((each) => each <= time) ?? arrivals.at(0) ?? born;
}

/** @param {ActorTracks | null} actor @param {number} time @returns {Point | null} */
export function positionAt(actor, time) {
  if (!actor || !isPresent(actor, time)) return null;
  const { t, v } = actor.path;
  const index = indexAt(t, time);
  if (index < 0 || index === t.length - 1) return v[index] ?? null;
  const share = (time - t[index]) / (t[index + 1] - t[index]);
  const [[x, y], [toX, toY]] = v.slice(index, index + 2);
  return [x + (toX - x) * share, y + (toY - y) * share];
}

/** @param {Place | undefined} place @param {number} time */
export function placeAt(place, time) {
  return typeof place === "number" ? positionAt(actorOf(place), time) : (place ?? null);
}

/** An NPC's state, or the nearest thing to one for any other actor. @param {ActorTracks} actor @param {number} time */
export function stateAt(actor, time) {
  if (time < actor.born) return actor.looks.length > 0 ? "Not watched" : "Not spawned";
  if (!isPresent(actor, time)) return actor.left && time >= (actor.gone ?? 0) ? "Gone" : "Not watched";
  const plain = actor.player ? "Player" : actor.objectKind === null ? "Actor" : "Object";
  return stepAt(npcAt(actor, time)?.state, time) ?? (stepAt(actor.health, time) === 0 ? "Dead" : plain);
}

/** When an NPC died or an actor left the game, if it is dead or gone at `time`. @param {ActorTracks} actor @param {number} time */
export function endOf(actor, time) {
  const { t, v } = actor.npc?.state ?? { t: [], v: [] };
  const index = indexAt(t, time);
  if (v[index] === "Dead") return t[index];
  return stateAt(actor, time) === "Gone" ? actor.gone : null;
}

/** @param {ActorTracks} actor @param {number} time */
export function factionAt(actor, time) {
  return stepAt(actor.faction, Math.max(time, actor.born));
}

/** @param {ActorTracks | null} actor @param {number} time */
export function npcAt(actor, time) {
  return actor && stepAt(actor.seen, time) === "mind" ? actor.npc : null;
}

/** @param {ActorTracks | null} actor @param {number} time */
export function targetAt(actor, time) {
  return actorOf(stepAt(npcAt(actor, time)?.target, time));
}

/** The texts in one of the recording's lists. @param {number | null} list */
export function wordsOf(list) {
  return list === null ? [] : recording.lists[list].map((word) => recording.words[word]);
}

/** @param {Mark} mark */
export function markText([, , actor, text]) {
  return [actorOf(actor)?.name, recording.words[text]].filter(Boolean).join(" ");
}
