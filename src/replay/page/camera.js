// Which part of the world the map shows. The world's y runs up the screen.

import { film } from "./film.js";
/** @import { Point } from "./film.js" */

export const camera = {
  /** @type {Point} */
  centre: [0, 0],
  /** Pixels to a unit. */
  scale: 1,
  width: 1,
  height: 1,
  follows: false,
  /** Until it is moved, it keeps the whole scene in view as the window changes. */
  fitted: true,
};

/** The box round the scenery and everywhere that anyone goes. */
function measureScene() {
  const [low, high] = [[Infinity, Infinity], [-Infinity, -Infinity]];
  const scenery = [...film.obstacles, ...Object.values(film.routes), ...Object.values(film.spawners)].flat(2);
  for (const numbers of [scenery, ...film.actors.map((life) => life.path.v)]) {
    numbers.forEach((value, index) => {
      low[index % 2] = Math.min(low[index % 2], value);
      high[index % 2] = Math.max(high[index % 2], value);
    });
  }
  return low[0] <= high[0] ? { low, high } : { low: [0, 0], high: [0, 0] };
}

const scene = measureScene();

export function fitCamera() {
  const { low, high } = scene;
  const [across, down] = [0, 1].map((axis) => Math.max(high[axis] - low[axis], 30 * film.metre) * 1.1);
  camera.centre = [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2];
  camera.scale = Math.min(camera.width / across, camera.height / down);
}

/** @param {Point} point @returns {Point} */
export function toScreen([x, y]) {
  const { centre, scale, width, height } = camera;
  return [width / 2 + (x - centre[0]) * scale, height / 2 - (y - centre[1]) * scale];
}

/** @param {Point} pixel @returns {Point} */
export function toWorld([x, y]) {
  const { centre, scale, width, height } = camera;
  return [centre[0] + (x - width / 2) / scale, centre[1] - (y - height / 2) / scale];
}

/** Moves the camera so that `point` is under `pixel`. @param {Point} point @param {Point} pixel */
export function pinCamera(point, pixel) {
  const under = toWorld(pixel);
  camera.centre = [camera.centre[0] + point[0] - under[0], camera.centre[1] + point[1] - under[1]];
  camera.fitted = false;
}

/** @param {number} factor @param {Point} [pixel] The place that stays still. */
export function zoomCamera(factor, pixel = [camera.width / 2, camera.height / 2]) {
  const point = toWorld(pixel);
  camera.scale = Math.min(Math.max(camera.scale * factor, 0.01 / film.metre), 400 / film.metre);
  pinCamera(point, pixel);
}
