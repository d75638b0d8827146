// The timeline, with a lane for each kind of mark, and the caption that reads out the latest.

import { freshPen, multiples, roundStep, write } from "./canvas.js";
import { byId, make, onDrag, refill, swatch, tinted, typed } from "./dom.js";
import { film, indexAt } from "./film.js";
import { INK, MARK_COLOURS, figure, seconds } from "./look.js";
import { seek, select, stopAt, view } from "./playback.js";
/** @import { Mark } from "./film.js" */

// `#lanes` in the style sheet lines up with these.
const RULER_HEIGHT = 18;
const LANE_HEIGHT = 14;

const LANES = Object.keys(MARK_COLOURS);
const timeline = byId("timeline");
const filmLength = Math.max(film.end - film.start, 1);
const markTimes = film.marks.map(([time]) => time);

/** What the marks were last drawn for. They are many, and do not change with the time. @type {unknown[]} */
let marksDrawnFor = [];

/** @param {number} time */
function shareOf(time) {
  return (time - film.start) / filmLength;
}

/** @param {Mark} mark */
function markText([, , actor, text]) {
  return `${film.actors[actor].name} ${film.words[text]}`;
}

function drawMarks() {
  const { pen, width, height } = freshPen(typed("marks", HTMLCanvasElement));
  pen.fillStyle = INK.ground;
  LANES.forEach((_, lane) => pen.fillRect(0, RULER_HEIGHT + lane * LANE_HEIGHT + 1, width, LANE_HEIGHT - 2));
  for (const time of multiples(film.start, film.end, roundStep((filmLength * 70) / width))) {
    const x = Math.round(shareOf(time) * width);
    pen.fillStyle = INK.rule;
    pen.fillRect(x, 3, 1, height);
    if (x < width - 40) write(pen, `${figure(time / 1000, 2)} s`, [x + 5, 9], INK.quiet, "left");
  }
  // In a crowd, everyone else's marks are faint enough for the selected actor's to show.
  const opacity = view.selected && film.marks.length > width / 4 ? "28" : "b0";
  for (const [time, kind, actor] of film.marks) {
    const isOwn = film.actors[actor] === view.selected;
    const [across, inset] = isOwn ? [4, 1] : [2, 4];
    pen.fillStyle = MARK_COLOURS[kind] + (isOwn ? "" : opacity);
    pen.fillRect(shareOf(time) * width - across / 2, RULER_HEIGHT + LANES.indexOf(kind) * LANE_HEIGHT + inset, across, LANE_HEIGHT - 2 * inset);
  }
}

function showCaption() {
  const last = indexAt(markTimes, view.time);
  refill(byId("caption"), last, () => {
    if (last < 0) return [];
    const marks = film.marks.slice(indexAt(markTimes, markTimes[last] - 1) + 1, last + 1);
    const told = marks.map((mark) => make("span", mark[1], swatch(MARK_COLOURS[mark[1]]), markText(mark)));
    return [make("time", "quiet", `${seconds(markTimes[last])} s`), ...told];
  });
}

export function drawTimeline() {
  const wanted = [view.selected, timeline.clientWidth, devicePixelRatio];
  if (wanted.some((part, index) => part !== marksDrawnFor[index])) drawMarks();
  marksDrawnFor = wanted;
  byId("playhead").style.left = `${shareOf(view.time) * 100}%`;
  timeline.ariaValueNow = seconds(view.time);
  showCaption();
}

/** @param {MouseEvent} event */
function timeUnder(event) {
  const { left, width } = timeline.getBoundingClientRect();
  return film.start + ((event.clientX - left) / width) * filmLength;
}

/** @param {MouseEvent} event @returns {Mark | undefined} */
function markUnder(event) {
  const { top, width } = timeline.getBoundingClientRect();
  const [lane, time] = [LANES[Math.floor((event.clientY - top - RULER_HEIGHT) / LANE_HEIGHT)], timeUnder(event)];
  /** @param {Mark} mark */
  const miss = (mark) => (Math.abs(mark[0] - time) / filmLength) * width;
  return film.marks.filter((mark) => mark[1] === lane && miss(mark) <= 4).sort((a, b) => miss(a) - miss(b))[0];
}

export function setUpTimeline() {
  [timeline.ariaValueMin, timeline.ariaValueMax] = [seconds(film.start), seconds(film.end)];
  for (const [kind, colour] of Object.entries(MARK_COLOURS)) {
    const count = film.marks.filter((mark) => mark[1] === kind).length;
    byId("lanes").append(make("p", kind, tinted(make("span", "", kind), colour), make("span", "quiet", String(count))));
  }
  let pressedAt = 0;
  onDrag(timeline, (event) => {
    if (event.type === "pointerdown") pressedAt = event.clientX;
    seek(Math.round(timeUnder(event)));
  });
  timeline.addEventListener("click", (event) => {
    const mark = Math.abs(event.clientX - pressedAt) < 3 && markUnder(event);
    if (!mark) return;
    select(film.actors[mark[2]]);
    stopAt(mark[0]);
  });
  timeline.addEventListener("pointermove", (event) => {
    const mark = event.buttons === 0 && markUnder(event);
    timeline.title = mark ? `${seconds(mark[0])} s: ${markText(mark)}` : "";
  });
}
