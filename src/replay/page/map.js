// The map: its layers, its legend, and panning, zooming and picking.

import { bodiesInView, drawBodies } from "./bodies.js";
import { camera, fitCamera, pinCamera, toWorld, zoomCamera } from "./camera.js";
import { freshPen } from "./canvas.js";
import { byId, make, onDrag, refill, setText, swatch, tinted, typed, wheelPixels } from "./dom.js";
import { positionAt, recording } from "./recording.js";
import { INK, STATE_COLOURS, factionColours, pointText } from "./look.js";
import { drawCasts, drawOverlay } from "./overlay.js";
import { announce, select, view } from "./playback.js";
import { drawScaleBar, drawScenery } from "./scenery.js";
/** @import { Point } from "./recording.js" */

const mapCanvas = typed("map", HTMLCanvasElement);

/** Pixels that a press may stray and still be a click, or miss a body by and still pick it. */
const SLACK = 6;

export function drawMap() {
  const { pen, width, height } = freshPen(mapCanvas);
  if (width === 0 || height === 0) return;
  Object.assign(camera, { width, height });
  if (camera.fitted) fitCamera();
  if (camera.follows) camera.centre = positionAt(view.selected, view.time) ?? camera.centre;
  byId("follow").ariaPressed = String(camera.follows);
  drawScenery(pen);
  drawOverlay(pen);
  drawCasts(pen);
  drawBodies(pen);
  drawScaleBar(pen);
  showLegend();
}

export function fitMap() {
  Object.assign(camera, { fitted: true, follows: false });
  announce();
}

export function toggleFollow() {
  Object.assign(camera, { fitted: false, follows: !camera.follows });
  announce();
}

/** @param {number} factor @param {Point} [pixel] */
export function zoomMap(factor, pixel) {
  zoomCamera(factor, pixel);
  announce();
}

/** @param {MouseEvent} event @returns {Point} */
function pixelOf(event) {
  return [event.offsetX, event.offsetY];
}

/** @param {Point} pixel */
function actorUnder([x, y]) {
  const misses = bodiesInView().map(({ actor, at, radius }) => ({ actor, radius, miss: Math.hypot(at[0] - x, at[1] - y) }));
  return misses.filter(({ miss, radius }) => miss <= radius + SLACK).sort((a, b) => a.miss - b.miss)[0]?.actor ?? null;
}

function legendRows() {
  const present = new Set(recording.actors.flatMap(({ faction }) => faction.v));
  const factions = [...factionColours].filter(([name]) => present.has(name)).map(([name, colour]) => make("p", "", swatch(colour), name ?? ""));
  /** @param {string} shape @param {Record<string, string>} colours */
  const group = (shape, colours) =>
    Object.entries(colours).map(([name, colour], index) => make("p", index ? "" : "break", tinted(make("i", `swatch ${shape}`), colour), name));
  return [...factions, ...group("ring", STATE_COLOURS), ...group("line", { target: INK.target, cast: INK.cast, walk: INK.walk, follows: INK.quiet })];
}

function showLegend() {
  refill(byId("legend"), recording.revision, legendRows);
}

export function setUpMap() {
  /** @type {{pixel: Point, point: Point, pans: boolean} | null} */
  let press = null;
  onDrag(mapCanvas, (event) => {
    const pixel = pixelOf(event);
    if (event.type === "pointerdown" || !press) press = { pixel, point: toWorld(pixel), pans: false };
    press.pans ||= Math.hypot(pixel[0] - press.pixel[0], pixel[1] - press.pixel[1]) > SLACK;
    if (!press.pans) return;
    camera.follows = false;
    pinCamera(press.point, pixel);
    announce();
  });
  mapCanvas.addEventListener("click", (event) => press?.pans || select(actorUnder(pixelOf(event))));
  mapCanvas.addEventListener("pointermove", (event) => {
    mapCanvas.title = actorUnder(pixelOf(event))?.name ?? "";
    setText(byId("pointer"), pointText(toWorld(pixelOf(event))));
  });
  mapCanvas.addEventListener("pointerleave", () => setText(byId("pointer"), ""));
  mapCanvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoomMap(Math.exp(-wheelPixels(event)[1] / 400), pixelOf(event));
  }, { passive: false });
  byId("fit").addEventListener("click", fitMap);
  byId("follow").addEventListener("click", toggleFollow);
}
