// What the selected actor has cast, and what was cast on it.

import { byId, make, refill } from "./dom.js";
import { seconds } from "./look.js";
import { stopAt, view } from "./playback.js";
import { markText, recording } from "./recording.js";
/** @import { ActorTracks, Mark } from "./recording.js" */

const MOST_CASTS = 50;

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

/** @param {Mark} mark */
function castRow(mark) {
  const isCancelled = mark[4]?.cancelled && view.time >= (mark[4].end ?? Infinity);
  const words = mark[2] === view.selected?.id ? recording.words[mark[3]].replace(/^casts /, "") : markText(mark);
  const text = words + (isCancelled ? " (cancelled)" : "");
  const row = make("button", isUnderway(mark) ? "row underway" : "row", make("time", "quiet", seconds(mark[0])), make("span", "", text));
  row.addEventListener("click", () => stopAt(mark[0]));
  return row;
}

export function showCasts() {
  const latest = castsSoFar().slice(-MOST_CASTS).reverse();
  const key = `${view.selected?.name} ${latest.map((mark) => [mark[0], recording.words[mark[3]], Math.sign(view.time - (mark[4]?.end ?? Infinity))])}`;
  refill(byId("casts"), key, () => latest.map(castRow));
}
