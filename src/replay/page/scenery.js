// The parts of the map that stand still.

import { camera, toScreen, toWorld } from "./camera.js";
import { fill, multiples, roundStep, stroke, traceCircle, traceLine, write } from "./canvas.js";
import { recording } from "./recording.js";
import { view } from "./playback.js";
import { INK, distanceText, figure } from "./look.js";
/** @import { Pen } from "./canvas.js" */
/** @import { Point } from "./recording.js" */

function gridStep() {
  return roundStep(45 / camera.scale);
}

/** @param {Pen} pen */
function drawGrid(pen) {
  const { width, height } = camera;
  const [[left, top], [right, bottom]] = [toWorld([0, 0]), toWorld([width, height])];
  pen.fillStyle = INK.grid;
  for (const x of multiples(left, right, gridStep())) pen.fillRect(Math.round(toScreen([x, 0])[0]), 0, 1, height);
  for (const y of multiples(bottom, top, gridStep())) pen.fillRect(0, Math.round(toScreen([0, y])[1]), width, 1);
}

/** @param {Pen} pen @param {Point[]} corners @param {number} margin */
function addBox(pen, corners, margin) {
  const [[x, y], [u, v]] = corners.map(toScreen);
  pen.rect(Math.min(x, u) - margin, Math.min(y, v) - margin, Math.abs(u - x) + 2 * margin, Math.abs(v - y) + 2 * margin);
}

/** @param {Pen} pen */
export function drawScenery(pen) {
  drawGrid(pen);
  for (const route of Object.values(recording.map.routes)) {
    const points = route.map(toScreen);
    traceLine(pen, points);
    stroke(pen, "#1b2430", 9);
    stroke(pen, INK.edge);
    for (const point of points) {
      traceCircle(pen, point, 2.5);
      fill(pen, INK.edge);
    }
  }
  for (const [name, path] of Object.entries(recording.map.paths)) {
    const points = path.map(toScreen);
    traceLine(pen, points);
    stroke(pen, INK.path, 1.5, [6, 4]);
    for (const point of points) {
      traceCircle(pen, point, 3);
      fill(pen, INK.path);
    }
    if (points.length > 0) write(pen, name, [points[0][0], points[0][1] - 22], INK.path);
  }
  if (view.area) {
    pen.beginPath();
    addBox(pen, view.area, -2);
    stroke(pen, INK.aggro, 1, [8, 4]);
  }
  // Filled after the outline, so that boxes that overlap read as one wall.
  pen.beginPath();
  for (const corners of recording.map.obstacles) addBox(pen, corners, 0);
  stroke(pen, INK.edge, 2);
  fill(pen, INK.wall);
  for (const [name, corners] of Object.entries(recording.map.spawners)) {
    pen.beginPath();
    addBox(pen, corners, 6);
    fill(pen, "#5fd39a0d");
    stroke(pen, "#5fd39a80", 1, [3, 2]);
    const [[x, y], [u, v]] = corners.map(toScreen);
    if (camera.scale * recording.metre > 7) write(pen, name, [(x + u) / 2, Math.min(y, v) - 14], "#5fd39ab0");
  }
}

/** One square of the grid. @param {Pen} pen */
export function drawScaleBar(pen) {
  const [step, y] = [gridStep(), camera.height - 12];
  const end = 14 + step * camera.scale;
  traceLine(pen, [[14, y - 4], [14, y], [end, y], [end, y - 4]]);
  stroke(pen, INK.quiet);
  const metres = `${figure(step / recording.metre, 2)} m`;
  write(pen, recording.metre === 1 ? metres : `${distanceText(step)} (${metres})`, [14, y - 13], INK.quiet, "left");
}
