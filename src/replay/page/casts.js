// What the selected actor has cast, and what was cast on it.

import { byId, make } from "./dom.js";
import { linked } from "./links.js";
import { seconds } from "./look.js";
import { stopAt, view } from "./playback.js";
import { markText, recording } from "./recording.js";
/** @import { ActorTracks, Mark } from "./recording.js" */

/** @type {{actor: ActorTracks | null, marks: Mark[]}} */
let ownCasts = { actor: null, marks: [] };

/** Those that have begun by now, oldest first. */
function castsSoFar() {
  const actor = view.selected;
  if (ownCasts.actor !== actor) {
    const marks = recording.marks.filter(([, kind, id, , cast]) => kind === "cast" && actor && (id === actor.id || cast?.aim === actor.id));
    ownCasts = { actor, marks };
  }
  return ownCasts.marks.filter(([time]) => time <= view.time);
}

/** @param {Mark} mark */
function isUnderway([, , , , cast]) {
  return view.time <= (cast?.end ?? Infinity);
}

export function castsUnderway() {
  return castsSoFar().filter(isUnderway);
}

/** @param {number} time @param {string} text */
function castRow(time, text) {
  const row = make("div", "row", make("button", "quiet", seconds(time)), make("span", "", ...linked(text)));
  row.addEventListener("click", () => stopAt(time));
  return row;
}

/** By what each says. A row outlives a seek and a load, so that a long list is cheap and a click on it lands. @type {Map<string, HTMLElement>} */
let castRows = new Map();

export function showCasts() {
  const before = castRows;
  castRows = new Map();
  for (const mark of castsSoFar()) {
    const isCancelled = mark[4]?.cancelled && view.time >= (mark[4].end ?? Infinity);
    const words = mark[2] === view.selected?.id ? recording.words[mark[3]].replace(/^casts /, "") : markText(mark);
    const text = words + (isCancelled ? " (cancelled)" : "");
    let key = `${mark[0]} ${text}`;
    while (castRows.has(key)) key += " again";
    const row = before.get(key) ?? castRow(mark[0], text);
    row.classList.toggle("underway", isUnderway(mark));
    castRows.set(key, row);
  }
  for (const [key, row] of before) {
    if (!castRows.has(key)) row.remove();
  }
  /** @type {HTMLElement | null} */
  let earlier = null;
  for (const row of castRows.values()) {
    if (!row.isConnected) byId("casts").insertBefore(row, earlier);
    earlier = row;
  }
}
