// The timeline, with a lane for each kind of mark, and the caption that reads out the latest.

import { freshPen, multiples, roundStep, write } from "./canvas.js";
import { byId, make, onDrag, refill, swatch, tinted, typed, wheelPixels } from "./dom.js";
import { linked } from "./links.js";
import { actorOf, indexAt, markText, recording } from "./recording.js";
import { INK, MARK_COLOURS, figure, seconds } from "./look.js";
import { announce, seek, select, stopAt, view } from "./playback.js";
/** @import { Mark } from "./recording.js" */

// `#lanes` in the style sheet lines up with these.
const RULER_HEIGHT = 18;
const LANE_HEIGHT = 14;

/** The other lanes are left out while they are empty. */
const FIXED_LANES = ["pull", "taunt", "switch", "leash", "death", "cast"];
const timeline = byId("timeline");

function planLanes() {
  const counts = new Map(Object.keys(MARK_COLOURS).map((kind) => [kind, 0]));
  for (const [, kind] of recording.marks) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const kinds = [...counts.keys()].filter((kind) => FIXED_LANES.includes(kind) || counts.get(kind));
  return { counts, kinds, times: recording.marks.map(([time]) => time), revision: recording.revision };
}

let lanes = planLanes();

function showLanes() {
  lanes = planLanes();
  timeline.ariaValueMin = seconds(recording.start);
  timeline.ariaValueMax = seconds(recording.end);
  const rows = lanes.kinds.map((kind) =>
    make("p", kind, tinted(make("span", "", kind), MARK_COLOURS[kind]), make("span", "quiet", String(lanes.counts.get(kind)))),
  );
  byId("lanes").replaceChildren(...rows);
}

/** What the marks were last drawn for. They are many, and do not change with the time. @type {unknown[]} */
let marksDrawnFor = [];

/** The shortest stretch that can fill the timeline, in milliseconds. */
const SHORTEST_SPAN = 500;

/** The stretch that is shown, and the time that was last seen in it. */
const span = { from: 0, length: 1, isZoomed: false, time: 0 };

/** Keeps the stretch within the recording, and turns the page when the time leaves it. */
function placeSpan() {
  const whole = recording.end - recording.start || 1000;
  span.isZoomed &&= span.length < whole;
  if (!span.isZoomed) span.length = whole;
  const hasLeft = view.time !== span.time && (view.time < span.from || view.time > span.from + span.length);
  if (hasLeft) span.from = view.time - span.length / 2;
  span.from = Math.max(Math.min(span.from, recording.end - span.length), recording.start);
  span.time = view.time;
}

/** @param {number} factor @param {number} [still] The time that stays where it is. */
export function zoomTimeline(factor, still = view.time) {
  const length = Math.max(span.length / factor, SHORTEST_SPAN);
  Object.assign(span, { from: still - shareOf(still) * length, length, isZoomed: true });
  announce();
}

/** @param {number} time */
function shareOf(time) {
  return (time - span.from) / span.length;
}

/** @param {Mark} mark */
function isOwn([, , actor]) {
  return actor === null || actor === view.selected?.id;
}

function drawMarks() {
  const { pen, width, height } = freshPen(typed("marks", HTMLCanvasElement));
  pen.fillStyle = INK.ground;
  lanes.kinds.forEach((_, lane) => pen.fillRect(0, RULER_HEIGHT + lane * LANE_HEIGHT + 1, width, LANE_HEIGHT - 2));
  for (const time of multiples(span.from, span.from + span.length, roundStep((span.length * 70) / width))) {
    const x = Math.round(shareOf(time) * width);
    pen.fillStyle = INK.rule;
    pen.fillRect(x, 3, 1, height);
    if (x < width - 40) write(pen, `${figure(time / 1000, 2)} s`, [x + 5, 9], INK.quiet, "left");
  }
  // In a crowd, everyone else's marks are faint enough for the selected actor's to show.
  const opacity = view.selected && recording.marks.length > width / 4 ? "28" : "b0";
  for (const mark of [...recording.marks.filter((each) => !isOwn(each)), ...recording.marks.filter(isOwn)]) {
    const [time, kind] = mark;
    const [across, inset] = isOwn(mark) ? [kind === "cast" ? 2 : 4, 1] : [2, 4];
    pen.fillStyle = MARK_COLOURS[kind] + (isOwn(mark) ? "" : opacity);
    pen.fillRect(shareOf(time) * width - across / 2, RULER_HEIGHT + lanes.kinds.indexOf(kind) * LANE_HEIGHT + inset, across, LANE_HEIGHT - 2 * inset);
  }
}

/** The marks of the latest tick that has any, the selected actor's first. A cast is told only if it is its own, and begins now. */
function captionMarks() {
  /** @param {Mark} mark */
  const isTold = (mark) => mark[1] !== "cast" || (isOwn(mark) && mark[0] === view.time);
  let last = indexAt(lanes.times, view.time);
  while (last >= 0 && !isTold(recording.marks[last])) last -= 1;
  if (last < 0) return [];
  const marks = recording.marks.slice(indexAt(lanes.times, lanes.times[last] - 1) + 1, last + 1).filter(isTold);
  return marks.sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
}

function showCaption() {
  const marks = captionMarks();
  const text = marks.map(markText).join("\n");
  byId("caption").title = text;
  refill(byId("caption"), `${marks[0]?.[0]} ${text}`, () => {
    if (marks.length === 0) return [];
    const told = marks.map((mark) => make("span", mark[1], swatch(MARK_COLOURS[mark[1]]), ...linked(markText(mark))));
    return [make("time", "quiet", `${seconds(marks[0][0])} s`), ...told];
  });
}

export function drawTimeline() {
  if (lanes.revision !== recording.revision) showLanes();
  placeSpan();
  byId("whole-run").hidden = !span.isZoomed;
  byId("playhead").hidden = Math.abs(shareOf(view.time) - 0.5) > 0.5;
  const wanted = [recording.revision, view.selected, span.from, span.length, timeline.clientWidth, devicePixelRatio];
  if (wanted.some((part, index) => part !== marksDrawnFor[index])) drawMarks();
  marksDrawnFor = wanted;
  byId("playhead").style.left = `${shareOf(view.time) * 100}%`;
  timeline.ariaValueNow = seconds(view.time);
  showCaption();
}

/** @param {MouseEvent} event */
function timeUnder(event) {
  const { left, width } = timeline.getBoundingClientRect();
  return span.from + Math.min(Math.max((event.clientX - left) / width, 0), 1) * span.length;
}

/** @param {MouseEvent} event @returns {Mark | undefined} */
function markUnder(event) {
  const { top, width } = timeline.getBoundingClientRect();
  const [lane, time] = [lanes.kinds[Math.floor((event.clientY - top - RULER_HEIGHT) / LANE_HEIGHT)], timeUnder(event)];
  /** @param {Mark} mark */
  const miss = (mark) => (Math.abs(mark[0] - time) / span.length) * width;
  const near = recording.marks.filter((mark) => mark[1] === lane && miss(mark) <= 4);
  // The selected actor's marks are drawn on top, so they are picked first.
  return near.sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)) || miss(a) - miss(b))[0];
}

export function setUpTimeline() {
  let pressedAt = 0;
  onDrag(timeline, (event) => {
    if (event.type === "pointerdown") pressedAt = event.clientX;
    seek(timeUnder(event));
  });
  timeline.addEventListener("click", (event) => {
    const mark = Math.abs(event.clientX - pressedAt) < 3 && markUnder(event);
    if (!mark) return;
    select(actorOf(mark[2]) ?? view.selected);
    stopAt(mark[0]);
  });
  timeline.addEventListener("wheel", (event) => {
    event.preventDefault();
    const [across, down] = wheelPixels(event);
    span.from += ((event.shiftKey ? across + down : across) / timeline.clientWidth) * span.length;
    zoomTimeline(event.shiftKey ? 1 : Math.exp(-down / 400), timeUnder(event));
  }, { passive: false });
  byId("whole-run").addEventListener("click", () => {
    span.isZoomed = false;
    announce();
  });
  timeline.addEventListener("pointermove", (event) => {
    const mark = event.buttons === 0 && markUnder(event);
    timeline.title = mark ? `${seconds(mark[0])} s: ${markText(mark)}` : "";
  });
}
