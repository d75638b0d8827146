// The selected NPC's threat over time, and its table now.

import { fill, freshPen, multiples, roundStep, stroke, traceCircle, traceLine, write } from "./canvas.js";
import { byId, make, onDrag, refill, swatch, tinted, typed } from "./dom.js";
import { curveAt, film, isPresent } from "./film.js";
import { INK, SERIES, figure } from "./look.js";
import { seek, view } from "./playback.js";
/** @import { Life, Point, Stretch } from "./film.js" */

const chartCanvas = typed("chart", HTMLCanvasElement);
const MARGIN = { left: 44, right: 16, top: 6, bottom: 18 };
const chartSize = { width: 0, height: 0 };

/** @param {Life | null} life */
function planChart(life) {
  const stretches = life?.mind?.threat ?? [];
  const sources = [...new Set(stretches.map(({ source }) => source))].filter((source) => source !== null);
  const lines = stretches.map((stretch) => ({
    ...stretch,
    until: stretch.until ?? life?.gone ?? film.end + 1,
    name: stretch.source === null ? "melee threshold" : film.actors[stretch.source].name,
    colour: stretch.source === null ? INK.text : SERIES[sources.indexOf(stretch.source) % SERIES.length],
  }));
  // The time axis covers only its fights, which may be seconds of a long film.
  const from = lines.reduce((least, { t }) => Math.min(least, t[0]), Infinity);
  const to = lines.reduce((most, { until }) => Math.max(most, until), from + 1000);
  const peak = lines.flatMap(({ v }) => v).reduce((most, value) => Math.max(most, value), 1);
  return { life, lines, from, to, top: peak * 1.05 };
}

let plan = planChart(null);

/** @param {number} time @param {number} value @returns {Point} */
function plotted(time, value) {
  const [across, down] = [chartSize.width - MARGIN.left - MARGIN.right, chartSize.height - MARGIN.top - MARGIN.bottom];
  return [MARGIN.left + ((time - plan.from) / (plan.to - plan.from)) * across, MARGIN.top + (1 - value / plan.top) * down];
}

/** @param {CanvasRenderingContext2D} pen */
function drawAxes(pen) {
  for (const value of multiples(0, plan.top, roundStep(plan.top / 5))) {
    const start = plotted(plan.from, value);
    traceLine(pen, [start, plotted(plan.to, value)]);
    stroke(pen, INK.rule);
    write(pen, value >= 1e4 ? `${figure(value / 1000)}k` : figure(value), [start[0] - 7, start[1]], INK.quiet, "right");
  }
  for (const time of multiples(plan.from, plan.to, roundStep(((plan.to - plan.from) * 60) / chartSize.width))) {
    write(pen, `${figure(time / 1000)} s`, [plotted(time, 0)[0], chartSize.height - 6], INK.quiet);
  }
}

/** @param {Stretch & {until: number}} line @returns {number | null} */
function threatNow(line) {
  return view.time < line.until ? (curveAt(line, view.time)?.[0] ?? null) : null;
}

/** The lines that have a value now: the threshold, and then the sources from the highest. */
function tableNow() {
  if (!plan.life || !isPresent(plan.life, view.time)) return [];
  const rows = plan.lines.flatMap((line) => {
    const value = threatNow(line);
    return value === null ? [] : [{ ...line, value }];
  });
  return rows.sort((a, b) => Number(b.source === null) - Number(a.source === null) || b.value - a.value);
}

export function drawChart() {
  if (plan.life !== view.selected) plan = planChart(view.selected);
  const { pen, width, height } = freshPen(chartCanvas);
  Object.assign(chartSize, { width, height });
  const table = tableNow();
  refill(byId("sources"), table.map(({ source, colour, value }) => [source, colour, figure(value)]).join(), () =>
    table.flatMap(({ source, name, colour, value }) => [
      source === null ? make("dt", "threshold", tinted(make("span", "", "╌ "), colour), name) : make("dt", "", swatch(colour), name),
      make("dd", "", figure(value)),
    ]),
  );
  if (plan.lines.length === 0) {
    const text = view.selected?.mind ? "No one is ever on its threat table." : "Select an NPC to see its threat.";
    return write(pen, text, [width / 2, height / 2], INK.quiet);
  }
  drawAxes(pen);
  for (const { t, v, until, source, colour } of plan.lines) {
    traceLine(pen, [...t.map((time, index) => plotted(time, v[index])), plotted(until, v[v.length - 1])]);
    stroke(pen, colour, source === null ? 1 : 1.5, source === null ? [4, 3] : []);
  }
  if (view.time < plan.from || view.time > plan.to) return;
  traceLine(pen, [plotted(view.time, 0), plotted(view.time, plan.top)]);
  stroke(pen, "#ffffff");
  for (const { value, colour } of table) {
    traceCircle(pen, plotted(view.time, value), 3);
    fill(pen, colour);
  }
}

export function setUpChart() {
  onDrag(chartCanvas, (event) => {
    const share = (event.offsetX - MARGIN.left) / (chartSize.width - MARGIN.left - MARGIN.right);
    if (plan.lines.length > 0) seek(Math.round(plan.from + share * (plan.to - plan.from)));
  });
}
