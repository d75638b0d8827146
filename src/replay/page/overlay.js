// The selected NPC on the map: its ranges, its room, its waypoints, its target, its destination and its casts.

import { camera, toScreen } from "./camera.js";
import { fill, stroke, traceCircle, traceLine, write } from "./canvas.js";
import { castsUnderway } from "./casts.js";
import { actorOf, npcAt, placeAt, positionAt, stateAt, stepAt, targetAt } from "./recording.js";
import { INK, distanceText } from "./look.js";
import { view } from "./playback.js";
/** @import { Pen } from "./canvas.js" */
/** @import { Point } from "./recording.js" */

/**
 * @param {Pen} pen @param {Point} centre @param {number} radius
 * @param {{name: string, colour: string, dashes?: number[], side: 1 | -1}} style `side` is 1 for a label below.
 */
function drawRange(pen, centre, radius, { name, colour, dashes, side }) {
  const [[x, y], pixels] = [toScreen(centre), radius * camera.scale];
  traceCircle(pen, [x, y], pixels);
  if (!dashes) fill(pen, `${colour}0b`);
  stroke(pen, `${colour}a0`, 1, dashes);
  if (pixels < 45) return;
  // The label slides round the ring to where it is in view.
  const spots = [0, 0.5, -0.5, 1, -1, 1.5, -1.5, 2, -2, Math.PI].map((angle) => ({
    across: x + Math.sin(angle) * (pixels - 48),
    down: y + side * Math.cos(angle) * (pixels - 11),
  }));
  const spot = spots.find(({ across, down }) => across > 110 && across < camera.width - 50 && down > 40 && down < camera.height - 20);
  if (spot) write(pen, `${name} ${distanceText(radius)}`, [spot.across, spot.down], colour);
}

/** @param {Pen} pen @param {Point} at @param {number} radius @param {[facing: number, width: number]} cone In degrees. */
function drawCone(pen, at, radius, [facing, width]) {
  const [x, y] = toScreen(at);
  // The screen's y runs down.
  const [from, to] = [facing + width / 2, facing - width / 2].map((degrees) => (-degrees * Math.PI) / 180);
  traceLine(pen, [[x, y]]);
  pen.arc(x, y, radius * camera.scale, from, to);
  pen.closePath();
  fill(pen, `${INK.aggro}14`);
  stroke(pen, `${INK.aggro}a0`, 1);
}

/** @param {Pen} pen @param {Point} at @param {string} colour */
function drawDiamond(pen, at, colour) {
  const [x, y] = toScreen(at);
  traceLine(pen, [[x - 4, y], [x, y - 4], [x + 4, y], [x, y + 4]]);
  pen.closePath();
  stroke(pen, colour, 1.5);
}

/** A line and a ring for each cast that is under way, by the selected actor or on it. @param {Pen} pen */
export function drawCasts(pen) {
  for (const [, , caster, , cast] of castsUnderway()) {
    const from = positionAt(actorOf(caster), view.time);
    const to = placeAt(cast?.aim, view.time);
    if (!from || !to) continue;
    const body = typeof cast?.aim === "number" ? actorOf(cast.aim) : null;
    traceLine(pen, [from, to].map(toScreen));
    stroke(pen, INK.cast, 2);
    traceCircle(pen, toScreen(to), Math.max((body?.radius ?? 0) * camera.scale, 3) + 6);
    stroke(pen, INK.cast, 2);
  }
}

/** @param {Pen} pen */
export function drawOverlay(pen) {
  const { selected, time } = view;
  const [npc, at] = [npcAt(selected, time), positionAt(selected, time)];
  const ranges = stepAt(npc?.ranges, time);
  if (!selected || !npc || !ranges || !at || stateAt(selected, time) === "Dead") return;
  const home = stepAt(npc.home, time);
  if (home && ranges.leash) {
    const [soft, hard] = ranges.leash;
    drawRange(pen, home, hard, { name: "leash", colour: INK.leash, side: -1 });
    if (soft > 0 && soft < hard) drawRange(pen, home, soft, { name: "soft leash", colour: INK.leash, dashes: [5, 5], side: 1 });
    drawDiamond(pen, home, INK.leash);
  }
  if (ranges.room.length > 0) {
    traceLine(pen, ranges.room.map(toScreen));
    pen.closePath();
    fill(pen, `${INK.leash}12`);
    stroke(pen, INK.leash, 2);
  }
    drawRange(pen, at, ranges.aggro, { name: "aggro", colour: INK.aggro, dashes: ranges.cone && [5, 5], side: -1 });
  if (ranges.cone) drawCone(pen, at, ranges.aggro, ranges.cone);
  traceLine(pen, ranges.waypoints.map(toScreen));
  stroke(pen, "#5fd39a70", 1, [2, 4]);
  for (const waypoint of ranges.waypoints) drawDiamond(pen, waypoint, "#5fd39a");

  const target = positionAt(targetAt(selected, time), time);
  if (target) {
    traceLine(pen, [at, target].map(toScreen));
    stroke(pen, INK.target, 2.5);
  }
  const destination = placeAt(stepAt(npc.destination, time), time);
  if (destination) {
    traceLine(pen, [at, destination].map(toScreen));
    stroke(pen, INK.walk, 1.5, [4, 6]);
    drawDiamond(pen, destination, INK.walk);
  }
}
