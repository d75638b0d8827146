// Asks a server for the recording again and again, and saves what is shown as an offline page.

import { fragment, watchAsInFragment } from "./address.js";
import { camera, toWorld } from "./camera.js";
import { byId, make, setText } from "./dom.js";
import { announce, goToEnd, onChange, view } from "./playback.js";
import { recording } from "./recording.js";
import { searchText } from "./roster.js";
/** @import { Recording } from "./recording.js" */
/** @typedef {{time: number, text: string, place: string, failure: string | null}} Verdict How an expectation fared. */
/** @typedef {{revision: number | null, verdicts: Verdict[]}} Outcome */
/** @typedef {{recording: Recording | null, limit?: number, mistakes?: string, warnings?: string, outcome?: Outcome | null}} Answer A running game gives a limit. */

const ASK_EVERY = 250;
/** While the server has just begun to play a scenario, which is mostly soon over. */
const ASK_SOON = 10;
const GIVE_UP_AFTER = 10_000;
/** A run that is over sooner is not worth a word. */
const TELL_OF_WORK_AFTER = 400;

/** What the server has said beside the recording. */
export const served = {
  /** @type {Outcome | null} */
  outcome: null,
  /** How far it has come with the next run, in percent. @type {number | null} */
  progress: null,
  /** When it began that run. */
  since: 0,
};

/** The page before any script has changed it. */
const blankPage = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
const pageNumber = crypto.getRandomValues(new Uint32Array(1))[0];
let heldVersion = "";
let watchLimit = Infinity;
let isHurried = false;
let endWait = () => {};

function isPaused() {
  return view.isLive && !view.keepsUp;
}

export function pageToken() {
  return new URLSearchParams(location.search).get("token") ?? "";
}

function recordingUrl() {
  const fields = new URLSearchParams({ token: pageToken(), page: String(pageNumber), has: isPaused() ? "any" : heldVersion, search: searchText() });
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
  const progress = response.headers.get("aggro-progress");
  if (served.progress === null) served.since = performance.now();
  served.progress = progress === null ? null : Number(progress);
  if (response.status !== 200) return text;
  /** @type {Answer} */
  const answer = JSON.parse(text);
  // A pause that came while this was on its way keeps what it paused on.
  if (isPaused()) return "";
  heldVersion = response.headers.get("aggro-version") ?? "";
  watchLimit = answer.limit ?? Infinity;
  view.isLive = answer.limit !== undefined;
  view.keepsUp = view.isLive;
  served.outcome = answer.outcome ?? null;
  setText(byId("mistakes"), answer.mistakes || answer.warnings || "");
  byId("mistakes").classList.toggle("warnings", !answer.mistakes);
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

function isLongAtWork() {
  return served.progress !== null && performance.now() - served.since > TELL_OF_WORK_AFTER;
}

function showStatus() {
  const work = isLongAtWork() ? `Playing the scenario: ${served.progress}%` : "";
  setText(byId("status"), isPaused() ? "Paused. The game goes on: press Live to catch up." : work);
}

function showLiveControls() {
  showStatus();
  const watched = recording.actors.filter(({ npc, gone }) => npc && gone === null).length;
  byId("live").hidden = !view.isLive;
  byId("live").ariaPressed = String(view.keepsUp);
  byId("area").hidden = !view.isLive;
  byId("area").ariaPressed = String(view.area !== null);
  setText(byId("limit"), watched >= watchLimit ? `At most ${watchLimit} NPCs are watched. Search, or watch an area, to find others.` : "");
}

/** Asks at once, for there is news. */
export function askNow() {
  isHurried = true;
  endWait();
}

/** Never returns. @param {(data: Recording) => void} show */
export async function followServer(show) {
  byId("save").hidden = false;
  byId("save").addEventListener("click", saveThis);
  byId("live").addEventListener("click", goToEnd);
  byId("area").addEventListener("click", toggleArea);
  onChange(showLiveControls);
  watchAsInFragment(location.hash);
  byId("search").addEventListener("input", askNow);
  addEventListener("pagehide", () => view.isLive && fetch(`${recordingUrl()}&closes=true`, { keepalive: true }).catch(() => null));
  for (;;) {
    isHurried = false;
    setText(byId("connection"), await ask(show));
    showStatus();
    const isDueSoon = isHurried || (served.progress !== null && !isLongAtWork());
    await new Promise((resolve) => {
      endWait = () => resolve(null);
      setTimeout(resolve, isDueSoon ? ASK_SOON : ASK_EVERY);
    });
  }
}
