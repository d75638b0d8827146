// Asks a server for the recording again and again, and saves what is shown as an offline page.

import { fragment } from "./address.js";
import { camera, toWorld } from "./camera.js";
import { byId, make, setText } from "./dom.js";
import { announce, goToEnd, onChange, view } from "./playback.js";
import { recording } from "./recording.js";
import { searchText } from "./roster.js";
/** @import { Recording } from "./recording.js" */
/** @typedef {{recording: Recording | null, limit?: number, mistakes?: string}} Answer A running game gives a limit. */

const ASK_EVERY = 250;
const GIVE_UP_AFTER = 10_000;

/** The page before any script has changed it. */
const blankPage = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
const pageNumber = crypto.getRandomValues(new Uint32Array(1))[0];
let heldVersion = "";
let watchLimit = Infinity;

function isPaused() {
  return view.isLive && !view.keepsUp;
}

function recordingUrl() {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  const fields = new URLSearchParams({ token, page: String(pageNumber), has: isPaused() ? "any" : heldVersion, search: searchText() });
  const name = view.selected?.name ?? view.awaited;
  if (name !== null) fields.set("selected", name);
  const sides = view.area?.flat() ?? [];
  sides.forEach((side, index) => fields.set(["left", "bottom", "right", "top"][index], String(side)));
  return `recording?${fields}`;
}

/** Returns what to say of the connection. @param {(data: Recording) => void} show */
async function ask(show) {
  const response = await fetch(recordingUrl(), { signal: AbortSignal.timeout(GIVE_UP_AFTER) }).catch(() => null);
  const text = await response?.text().catch(() => undefined);
  if (!response || text === undefined) return "The connection is lost. Trying again…";
  if (response.status !== 200) return text;
  /** @type {Answer} */
  const answer = JSON.parse(text);
  // A pause that came while this was on its way keeps what it paused on.
  if (isPaused()) return "";
  heldVersion = response.headers.get("aggro-version") ?? "";
  watchLimit = answer.limit ?? Infinity;
  view.isLive = answer.limit !== undefined;
  view.keepsUp = view.isLive;
  setText(byId("mistakes"), answer.mistakes ?? "");
  if (answer.recording) show(answer.recording);
  return "";
}

function saveThis() {
  const copy = /** @type {HTMLElement} */ (blankPage.cloneNode(true));
  const data = JSON.stringify({ ...recording, ticks: undefined, revision: undefined, opensAt: `${fragment()}&t=${view.time / 1000}` });
  // With no `<` in it, no text of the user's can end the script element.
  copy.querySelector("#recording")?.replaceChildren(data.replaceAll("<", "\\u003c"));
  // eslint-disable-next-line no-restricted-properties -- It reads the markup, and parses none.
  const href = URL.createObjectURL(new Blob(["<!doctype html>\n", copy.outerHTML], { type: "text/html" }));
  Object.assign(make("a", ""), { href, download: `${recording.title || "replay"}.html` }).click();
  setTimeout(() => URL.revokeObjectURL(href), GIVE_UP_AFTER);
}

function toggleArea() {
  view.area = view.area ? null : [toWorld([0, camera.height]), toWorld([camera.width, 0])];
  if (view.area) camera.fitted = false;
  announce();
}

function showLiveControls() {
  const watched = recording.actors.filter(({ npc, gone }) => npc && gone === null).length;
  byId("live").hidden = !view.isLive;
  byId("live").ariaPressed = String(view.keepsUp);
  byId("area").hidden = !view.isLive;
  byId("area").ariaPressed = String(view.area !== null);
  setText(byId("limit"), watched >= watchLimit ? `At most ${watchLimit} NPCs are watched. Search, or watch an area, to find others.` : "");
}

/** Never returns. @param {(data: Recording) => void} show */
export async function followServer(show) {
  byId("save").hidden = false;
  byId("save").addEventListener("click", saveThis);
  byId("live").addEventListener("click", goToEnd);
  byId("area").addEventListener("click", toggleArea);
  onChange(showLiveControls);
  for (;;) {
    setText(byId("connection"), await ask(show));
    await new Promise((resolve) => setTimeout(resolve, ASK_EVERY));
  }
}
