// The selected NPC's threat over time, and its table now.

import { fill, freshPen, multiples, roundStep, stroke, traceCircle, traceLine, write } from "./canvas.js";
import { byId, make, onDrag, refill, setText, swatch, typed } from "./dom.js";
import { linked } from "./links.js";
import { INK, SERIES, asTold, figure } from "./look.js";
import { seek, view } from "./playback.js";
import { actorOf, npcAt, recording, stepAt } from "./recording.js";
/** @import { Pen } from "./canvas.js" */
/** @import { ActorTracks, Point, ThreatRow } from "./recording.js" */

const chartCanvas = typed("chart", HTMLCanvasElement);
const MARGIN = { left: 44, right: 16, top: 6, bottom: 18 };
const chartSize = { width: 0, height: 0 };

/** @param {ActorTracks | null} actor */
function planChart(actor) {
  const { t, v } = actor?.npc?.threat ?? { t: [], v: [] };
  const spans = v
    .map((rows, index) => ({ rows, from: Math.max(t[index], recording.start), to: t[index + 1] ?? actor?.gone ?? recording.end }))
    .filter(({ rows, from, to }) => rows.length > 0 && from <= to);
  const all = spans.flatMap(({ rows }) => rows);
  const sources = [...new Set(all.map(([source]) => source))];
  const switches = recording.marks.filter(([, , id, , details]) => id === actor?.id && details?.bar !== undefined);
  // The time axis covers only its fights, which may be seconds of a long recording.
  const from = spans.at(0)?.from ?? 0;
  const to = Math.max(spans.at(-1)?.to ?? 0, from + 1000);
  const peak = all.reduce((most, [, value, bar]) => Math.max(most, value, bar ?? 0), 1);
  return { actor, spans, sources, switches, from, to, top: peak * 1.05 };
}

let plan = planChart(null);

/** @param {number} source */
function sourceColour(source) {
  return SERIES[plan.sources.indexOf(source) % SERIES.length];
}

/** @param {number} time @param {number} value @returns {Point} */
function plotted(time, value) {
  const across = chartSize.width - MARGIN.left - MARGIN.right;
  const down = chartSize.height - MARGIN.top - MARGIN.bottom;
  return [MARGIN.left + ((time - plan.from) / (plan.to - plan.from)) * across, MARGIN.top + (1 - value / plan.top) * down];
}

/** @param {Pen} pen */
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

/** Traces a value that holds until it changes, with gaps where there is none. @param {Pen} pen @param {(rows: ThreatRow[]) => number | null | undefined} pick */
function traceSteps(pen, pick) {
  pen.beginPath();
  let reached = NaN;
  for (const { rows, from, to } of plan.spans) {
    const value = pick(rows);
    if (typeof value !== "number") continue;
    if (from !== reached) pen.moveTo(...plotted(from, value));
    pen.lineTo(...plotted(from, value));
    pen.lineTo(...plotted(to, value));
    reached = to;
  }
}

/** The row of the source that is nearest to taking over. @param {ThreatRow[]} rows */
function challenger(rows) {
  /** @param {ThreatRow} row */
  const share = ([, value, bar]) => value / Math.max(bar ?? 0, 1e-9);
  return rows.filter(([, , bar]) => bar !== null).sort((a, b) => share(b) - share(a)).at(0);
}

/** @param {Pen} pen @param {string} text @param {Point} at */
function labelBar(pen, text, [x, y]) {
  const width = pen.measureText(text).width;
  const beside = x - width - 10 > MARGIN.left ? x - width - 8 : x + 8;
  // Where there is no room, it is the end that stays, for the figure is there.
  const left = Math.min(beside, chartSize.width - width - 2);
  const middle = Math.max(y - 9, 7);
  pen.fillStyle = `${INK.ground}d0`;
  pen.fillRect(left - 2, middle - 7, width + 4, 13);
  write(pen, text, [left, middle], INK.text, "left");
}

/** @param {ThreatRow[]} rows */
function showTable(rows) {
  refill(byId("sources"), `${recording.revision} ${plan.actor?.id} ${rows.join()}`, () =>
    rows.flatMap(([source, value, bar]) => [
      make("dt", "", swatch(sourceColour(source)), ...linked(actorOf(source)?.name ?? "")),
      make("dd", "value", asTold(value)),
      make("dd", "bar quiet", bar === null ? "" : asTold(bar)),
    ]),
  );
}

export function drawChart() {
  if (plan.actor !== view.selected) plan = planChart(view.selected);
  const { pen, width, height } = freshPen(chartCanvas);
  Object.assign(chartSize, { width, height });
  const rows = stepAt(npcAt(view.selected, view.time)?.threat, view.time) ?? [];
  showTable(rows);
  chartCanvas.ariaLabel = "Threat over time";
  const excuse = view.selected?.npc ? "No one is on its threat table in this recording." : "Select an NPC to see its threat.";
  setText(byId("no-threat"), plan.spans.length === 0 ? excuse : "");
  if (plan.spans.length === 0 || width === 0) return;
  drawAxes(pen);
  for (const source of plan.sources) {
    traceSteps(pen, (each) => each.find((row) => row[0] === source)?.[1]);
    stroke(pen, sourceColour(source), 1.5);
  }
  traceSteps(pen, (each) => challenger(each)?.[2]);
  stroke(pen, INK.text, 1, [4, 3]);
  for (const [time, , , , details] of plan.switches) {
    traceCircle(pen, plotted(time, details?.bar ?? 0), 3.5);
    stroke(pen, INK.text, 1.5);
  }
  if (view.time < plan.from || view.time > plan.to) return;
  traceLine(pen, [plotted(view.time, 0), plotted(view.time, plan.top)]);
  stroke(pen, "#ffffff");
  for (const [source, value] of rows) {
    traceCircle(pen, plotted(view.time, value), 3);
    fill(pen, sourceColour(source));
  }
  const passed = plan.switches.find(([time]) => time === view.time)?.[4]?.bar;
  const next = challenger(rows);
  const bar = passed ?? next?.[2];
  if (typeof bar !== "number") return;
  const label = passed === undefined ? `${actorOf(next?.[0])?.name} must pass ${asTold(bar)}` : `passed ${asTold(bar)}`;
  labelBar(pen, label, plotted(view.time, bar));
  chartCanvas.ariaLabel = `Threat over time: ${label}`;
}

export function setUpChart() {
  onDrag(chartCanvas, (event) => {
    const share = (event.offsetX - MARGIN.left) / (chartSize.width - MARGIN.left - MARGIN.right);
    if (plan.spans.length > 0) seek(plan.from + share * (plan.to - plan.from));
  });
}
