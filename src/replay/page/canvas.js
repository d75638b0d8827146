// Drawing that the map, the timeline and the chart share.

/** @import { Point } from "./recording.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

/** Clears a canvas, and returns a pen that works in CSS pixels. @param {HTMLCanvasElement} canvas */
export function freshPen(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.font = "11px Inter, system-ui, sans-serif";
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  return { pen, width, height };
}

/** @param {Pen} pen @param {Point[]} points */
export function traceLine(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
}

/** @param {Pen} pen @param {Point} centre @param {number} radius */
export function traceCircle(pen, [x, y], radius) {
  pen.beginPath();
  pen.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
}

/** @param {Pen} pen @param {string} colour @param {number} [width] @param {number[]} [dashes] */
export function stroke(pen, colour, width = 1, dashes = []) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.setLineDash(dashes);
  pen.stroke();
}

/** @param {Pen} pen @param {string} colour */
export function fill(pen, colour) {
  pen.fillStyle = colour;
  pen.fill();
}

/** @param {Pen} pen @param {string} text @param {Point} at @param {string} colour @param {CanvasTextAlign} [align] */
export function write(pen, text, [x, y], colour, align = "center") {
  pen.textAlign = align;
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

/** The least of 1, 2, 5, 10, 20… that is at least `rough`. @param {number} rough */
export function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
}

/** The multiples of `step` from `low` to `high`. @param {number} low @param {number} high @param {number} step */
export function multiples(low, high, step) {
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length: Number.isFinite(length) ? length : 0 }, (_, index) => (first + index) * step);
}
