// What the selected NPC has in mind, on the map: its ranges, its waypoints, its target and its destination.

import { camera, toScreen } from "./camera.js";
import { fill, stroke, traceCircle, traceLine, write } from "./canvas.js";
import { film, mindAt, positionAt, stateAt, stepAt, targetAt } from "./film.js";
import { INK, distanceText } from "./look.js";
import { view } from "./playback.js";
/** @import { Pen } from "./canvas.js" */
/** @import { Point } from "./film.js" */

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

/** @param {Pen} pen @param {Point} at @param {string} colour */
function drawDiamond(pen, at, colour) {
  const [x, y] = toScreen(at);
  traceLine(pen, [[x - 4, y], [x, y - 4], [x + 4, y], [x, y + 4]]);
  pen.closePath();
  stroke(pen, colour, 1.5);
}

/** @param {Pen} pen */
export function drawOverlay(pen) {
  const { selected, time } = view;
  const [mind, at] = [mindAt(selected, time), positionAt(selected, time)];
  if (!selected || !mind || !at || stateAt(selected, time) === "Dead") return;
  const home = stepAt(mind.home, time);
  if (home && mind.leash) {
    const [soft, hard] = mind.leash;
    drawRange(pen, home, hard, { name: "leash", colour: INK.leash, side: -1 });
    if (soft > 0 && soft < hard) drawRange(pen, home, soft, { name: "soft leash", colour: INK.leash, dashes: [5, 5], side: 1 });
    drawDiamond(pen, home, INK.leash);
  }
  drawRange(pen, at, mind.aggro, { name: "aggro", colour: INK.aggro, side: -1 });
  traceLine(pen, mind.waypoints.map(toScreen));
  stroke(pen, "#5fd39a70", 1, [2, 4]);
  for (const waypoint of mind.waypoints) drawDiamond(pen, waypoint, "#5fd39a");

  const target = positionAt(targetAt(selected, time), time);
  if (target) {
    traceLine(pen, [at, target].map(toScreen));
    stroke(pen, INK.target, 2.5);
  }
  const goal = stepAt(mind.destination, time);
  const destination = typeof goal === "number" ? positionAt(film.actors[goal], time) : goal;
  if (destination) {
    traceLine(pen, [at, destination].map(toScreen));
    stroke(pen, INK.walk, 1.5, [4, 6]);
    drawDiamond(pen, destination, INK.walk);
  }
}
