// Keeps the moment, the actor, the view, the search and the watched area in the address, so that a reload, a link or Back returns to them.

import { camera } from "./camera.js";
import { typed } from "./dom.js";
import { figure } from "./look.js";
import { goToEnd, stopAt, view } from "./playback.js";
import { actorNamed, nearestTick, recording } from "./recording.js";
import { searchText } from "./roster.js";

/** Browsers refuse changes of address that come too fast. */
const WRITE_EVERY = 200;

let writeTimer = 0;

export function fragment() {
  const fields = new URLSearchParams();
  if (!view.keepsUp) fields.set("t", figure(view.time / 1000, 3));
  const name = view.selected?.name ?? view.awaited;
  if (name !== null) fields.set("actor", name);
  if (!camera.fitted) fields.set("view", [...camera.centre, camera.scale].map((part) => Number(part.toPrecision(7))).join("_"));
  if (camera.follows) fields.set("follow", "1");
  if (view.area) fields.set("area", view.area.flat().map((side) => Number(side.toPrecision(7))).join("_"));
  if (searchText()) fields.set("find", searchText());
  return `#${fields}`;
}

/** Takes from a fragment whom to watch, which a running game must be told before it has anything to show. @param {string} text */
export function watchAsInFragment(text) {
  const fields = new URLSearchParams(text.slice(1));
  const [left, bottom, right, top] = (fields.get("area") ?? "").split("_").map(Number);
  view.area = [left, bottom, right, top].every(Number.isFinite) ? [[left, bottom], [right, top]] : null;
  view.awaited = fields.get("actor");
  typed("search", HTMLInputElement).value = fields.get("find") ?? "";
}

/** Goes to what a fragment says. What is missing or damaged in it is left as a fresh page has it. @param {string} text */
export function goToFragment(text) {
  const fields = new URLSearchParams(text.slice(1));
  const time = parseFloat(fields.get("t") ?? "") * 1000;
  const [x, y, scale] = (fields.get("view") ?? "").split("_").map(Number);
  camera.fitted = !([x, y, scale].every(Number.isFinite) && scale > 0);
  if (!camera.fitted) Object.assign(camera, { centre: [x, y], scale });
  camera.follows = fields.has("follow");
  // A moment that a running game no longer has is no reason to pause.
  const isNow = view.isLive && !(time >= recording.start && time <= recording.end);
  const moment = Number.isFinite(time) ? nearestTick(time) : recording.start;
  watchAsInFragment(text);
  view.selected = actorNamed(view.awaited, isNow ? recording.end : moment);
  if (isNow) goToEnd();
  else stopAt(moment);
}

export function writeAddress() {
  writeTimer ||= setTimeout(() => {
    writeTimer = 0;
    if (location.hash !== fragment()) history.replaceState(null, "", fragment());
  }, WRITE_EVERY);
}

export function setUpAddress() {
  addEventListener("hashchange", () => goToFragment(location.hash));
}
