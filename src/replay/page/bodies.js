// The actors on the map.

import { camera, toScreen } from "./camera.js";
import { fill, stroke, traceCircle, traceLine, write } from "./canvas.js";
import { factionAt, npcAt, placeAt, positionAt, recording, stateAt, stepAt, targetAt } from "./recording.js";
import { INK, MARK_COLOURS, STATE_COLOURS, factionColour } from "./look.js";
import { view } from "./playback.js";
/** @import { Pen } from "./canvas.js" */
/** @import { ActorTracks, Point } from "./recording.js" */
/** @typedef {{actor: ActorTracks, at: Point, radius: number, state: string}} Body In pixels. */

/** With more bodies than this in view, only those that matter to the selection are named. */
const CROWD = 30;

/** The bodies in view, the dead first so that the living cover them. @returns {Body[]} */
export function bodiesInView() {
  const bodies = [];
  for (const actor of recording.actors) {
    const position = positionAt(actor, view.time);
    if (!position) continue;
    const [at, radius] = [toScreen(position), Math.max(actor.radius * camera.scale, 3)];
    const isInView = [camera.width, camera.height].every((size, axis) => at[axis] > -radius && at[axis] < size + radius);
    if (isInView) bodies.push({ actor, at, radius, state: stateAt(actor, view.time) });
  }
  return bodies.sort((a, b) => Number(b.state === "Dead") - Number(a.state === "Dead"));
}

/** @param {Pen} pen @param {Body} body */
function drawBody(pen, { actor, at, radius, state }) {
  const [[x, y], colour] = [at, factionColour(factionAt(actor, view.time))];
  if (state === "Dead") {
    const arm = Math.min(radius, 6);
    traceLine(pen, [[x - arm, y - arm], [x + arm, y + arm], at, [x - arm, y + arm], [x + arm, y - arm]]);
    return stroke(pen, `${colour}80`, 1.5);
  }
  traceCircle(pen, at, radius);
  stroke(pen, INK.ground, 2);
  fill(pen, colour);
  if (actor.player) stroke(pen, "#ffffff", 1.25);
  const controls = stepAt(npcAt(actor, view.time)?.ties, view.time)?.controls ?? [];
  if (controls.length > 0) {
    traceCircle(pen, at, radius + 8);
    stroke(pen, MARK_COLOURS.control, 2.5, [3, 3]);
  }
  if (state in STATE_COLOURS) {
    traceCircle(pen, at, radius + 2);
    stroke(pen, STATE_COLOURS[state], 1);
  }
}

/** @param {Pen} pen @param {Body} body */
function drawHealth(pen, { actor, at: [x, y], radius, state }) {
  const health = stepAt(actor.health, view.time) ?? 100;
  if (state === "Dead" || (health === 100 && radius < 5)) return;
  const width = Math.min(Math.max(radius * 2.4, 12), 60);
  const top = y - radius - (actor === view.selected ? 11 : 7);
  pen.fillStyle = INK.edge;
  pen.fillRect(x - width / 2, top, width, 2.5);
  pen.fillStyle = health > 30 ? "#5fd39a" : INK.target;
  pen.fillRect(x - width / 2, top, (width * health) / 100, 2.5);
}

/** Names bodies in order of interest, leaving out a name that would cover another. @param {Pen} pen @param {Body[]} bodies */
function drawNames(pen, bodies) {
  const chief = [targetAt(view.selected, view.time), view.selected];
  /** @param {Body} body */
  const interest = ({ actor }) => 2 * (chief.indexOf(actor) + 1) + Number(actor.player);
  const named = bodies.filter((body) => interest(body) > 0 || (bodies.length <= CROWD && body.state !== "Dead"));
  const taken = bodies.filter(({ state }) => state !== "Dead").map(({ at: [x, y], radius }) => ({ x, y, half: radius }));
  for (const { actor, at, radius } of named.sort((a, b) => interest(b) - interest(a))) {
    const [half, gap] = [pen.measureText(actor.name).width / 2, radius + 13];
    const spots = [[0, gap], [0, -gap - 4], [half + gap - 3, 0], [3 - half - gap, 0]].map(([dx, dy]) => ({ x: at[0] + dx, y: at[1] + dy, half }));
    const free = spots.find(({ x, y }) => taken.every((other) => Math.abs(other.x - x) > other.half + half + 2 || Math.abs(other.y - y) > 12));
    const spot = free ?? (chief.includes(actor) ? spots[actor === view.selected ? 0 : 1] : null);
    if (!spot) continue;
    taken.push(spot);
    pen.fillStyle = `${INK.ground}b0`;
    pen.fillRect(spot.x - half - 2, spot.y - 7, 2 * half + 4, 13);
    write(pen, actor.name, [spot.x, spot.y], chief.includes(actor) ? "#ffffff" : "#aab5c5");
  }
}

/** A line to whom it follows, or else to its owner. @param {Pen} pen @param {Body} body */
function drawTie(pen, { actor, at, state }) {
  const ties = stepAt(npcAt(actor, view.time)?.ties, view.time);
  const other = placeAt(ties?.following ?? ties?.owner, view.time);
  if (!other || state === "Dead") return;
  traceLine(pen, [at, toScreen(other)]);
  stroke(pen, INK.quiet, 1.5, [2, 3]);
}

/** @param {Pen} pen */
export function drawBodies(pen) {
  const bodies = bodiesInView();
  for (const body of bodies) drawTie(pen, body);
  for (const body of bodies) drawBody(pen, body);
  for (const { at, radius } of bodies.filter(({ actor }) => actor === view.selected)) {
    traceCircle(pen, at, radius + 5);
    stroke(pen, "#ffffff", 1.5);
  }
  for (const body of bodies) drawHealth(pen, body);
  drawNames(pen, bodies);
}
