// Which part of the world the map shows. The world's y runs up the screen.

import { view } from "./playback.js";
import { isPresent, recording } from "./recording.js";
/** @import { ActorTracks, Point } from "./recording.js" */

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

/** The box round everywhere that these actors go, or else round the scenery and everyone. @param {ActorTracks[] | null} only */
function measureScene(only) {
  const low = [Infinity, Infinity];
  const high = [-Infinity, -Infinity];
  const { obstacles, routes, paths, spawners } = recording.map;
  const scenery = [...obstacles, ...[routes, paths, spawners].flatMap((named) => Object.values(named))];
  for (const point of [...(only ? [] : scenery), ...(only ?? recording.actors).map(({ path }) => path.v)].flat()) {
    for (const axis of [0, 1]) {
      low[axis] = Math.min(low[axis], point[axis]);
      high[axis] = Math.max(high[axis], point[axis]);
    }
  }
  return low[0] <= high[0] ? { low, high } : { low: [0, 0], high: [0, 0] };
}

let scene = { key: "", ...measureScene(null) };

export function fitCamera() {
  // A running game's map may be far larger than the part that is watched.
  const isPartial = recording.actors.some(({ looks }) => looks.length > 0);
  const watched = isPartial ? recording.actors.filter((actor) => isPresent(actor, view.time)) : null;
  const key = `${recording.revision} ${watched?.map(({ id }) => id)}`;
  if (scene.key !== key) scene = { key, ...measureScene(watched) };
  const { low, high } = scene;
  const [across, down] = [0, 1].map((axis) => Math.max(high[axis] - low[axis], 30 * recording.metre) * 1.1);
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
  camera.scale = Math.min(Math.max(camera.scale * factor, 0.01 / recording.metre), 400 / recording.metre);
  pinCamera(point, pixel);
}
