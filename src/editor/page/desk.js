// Talks to the server, one request at a time, and holds what it last said. `session.rs` is the other end.

import { byId, setText } from "../../replay/page/dom.js";
import { askNow, pageToken } from "../../replay/page/live.js";
import { allNodes } from "./layout.js";
import { isWithin, keyOf } from "./paths.js";
/** @import { Point } from "../../replay/page/recording.js" */
/** @import { Path, Spot } from "./paths.js" */

/** @typedef {{name: string, kind: unknown, required: boolean, default: string | null, min: number | null, excludes_min: boolean, max: number | null}} Setting */
/** @typedef {{name: string, kind: string, about: string, settings: Setting[]}} Manifest */
/** @typedef {"child" | "guard" | "service" | "reaction"} Takes */
/** @typedef {{name: string, takes: Takes, add: Spot | null}} Socket A setting that holds nodes. */
/** @typedef {{path: Path, word: string, kind: string | null, title: string | null, settings: string[], tree: string | null, place: string, sockets: (Socket & {nodes: GraphNode[]})[]}} GraphNode */
/** @typedef {{way: string, choices: string[]}} Mode */
/** @typedef {{way: string, parts: string[]}} Leaf */
/** @typedef {{word: string, name: string, path: Path, abilities: string[]}} Item */
/** @typedef {{isError: boolean, message: string, cure: string, place?: string | null, path?: Path | null, fix?: string | null}} Problem */
/** @typedef {{path: Path, at: Point, kind: string, name: string, owner: Path}} Handle */
/** @typedef {{progress: [count: number, percent: number], error?: string, runs?: number, findings?: {name: string, text: string}[]}} Playtest */

/**
 * @typedef {object} Field See `form.rs`.
 * @property {string} name
 * @property {Path} path
 * @property {boolean} isWritten
 * @property {Setting | null} setting
 * @property {Mode[]} modes
 * @property {Leaf | null} value
 * @property {string[]} blanks
 * @property {{from: string, path: Path, summary: string, value: Leaf} | null} inherited
 * @property {string | null} summary
 * @property {Field[]} fields
 * @property {Socket | null} socket
 * @property {Mode | null} keys
 * @property {string | null} blank
 */

/**
 * @typedef {object} Look See `look.rs`.
 * @property {string} tag
 * @property {string} news
 * @property {string[]} files
 * @property {string[]} unsaved
 * @property {string[]} folders
 * @property {boolean} loads
 * @property {string | null} writeError
 * @property {[undo: boolean, redo: boolean]} history
 * @property {Item[]} items
 * @property {Problem[]} problems
 * @property {string | null} scenario
 * @property {string | null} finding
 * @property {Playtest | null} playtest
 * @property {{handles: Handle[], lists: Record<string, Path>, up: "Y" | "Z", metre: number}} map
 * @property {Path} at
 * @property {string | null} playedIn A scenario that runs the open item.
 * @property {GraphNode | null} graph
 * @property {Field | null} form
 */

const LOOK_EVERY = 100;
const NOTICE_LASTS = 6000;
/** The longest that a press of the pointer holds the page still. */
const PRESS_LASTS = 600;

export const desk = {
  /** @type {Look | null} */
  look: null,
  /** What is selected. @type {Path} */
  at: [],
  /** @type {Manifest[]} */
  manifests: [],
  /** Of the text that `look` shows. */
  revision: 0,
  /** How often another tab or program has changed the text. A gesture that began before such a change is dropped. */
  foreignChanges: 0,
  /** While such a change is being shown: where the selection was before it. */
  followedFrom: "",
};

/** A reload keeps the tab's number, and so its undo. It is stored only in between, or a duplicated tab would share it. */
const tabNumber = Number(sessionStorage.getItem("aggro-tab")) || crypto.getRandomValues(new Uint32Array(1))[0];
/** @type {(() => void)[]} */
const lookers = [];
let queue = Promise.resolve();
let waiting = 0;
let selections = 0;
let changesUnderway = 0;
let noticeTimer = 0;
let pressedAt = -Infinity;

/** @param {() => void} looker */
export function onLook(looker) {
  lookers.push(looker);
}

/** Bad news stays until it is dismissed, or the next change. @param {string} text */
export function say(text, isBad = false) {
  setText(byId("notice-text"), text.replaceAll("`", ""));
  Object.assign(byId("notice"), { hidden: text === "", className: isBad ? "bad" : "" });
  clearTimeout(noticeTimer);
  if (!isBad) noticeTimer = setTimeout(() => (byId("notice").hidden = true), NOTICE_LASTS);
}

export function openItem() {
  return desk.look?.items.find((item) => isWithin(desk.at, item.path));
}

/** @param {unknown} ask @returns {Promise<{result?: any, revision: number, error?: string}>} */
async function post(ask) {
  const body = JSON.stringify({ tab: tabNumber, revision: desk.revision, ask });
  try {
    const response = await fetch(`editor?token=${encodeURIComponent(pageToken())}`, { method: "POST", body });
    return response.ok ? await response.json() : { revision: desk.revision, error: await response.text() };
  } catch {
    return { revision: desk.revision, error: "the connection is lost, so this may not have been done" };
  }
}

/**
 * Where what was selected has gone in another's change: its item may have moved, and so may a node in that.
 * @param {Look} before @param {Look} after
 */
function movedSelection(before, after) {
  const item = before.items.find(({ path }) => isWithin(before.at, path));
  const moved = item && after.items.find(({ word, name }) => word === item.word && name === item.name);
  if (!moved) return after.at;
  if (!isWithin(after.at, moved.path)) return [...moved.path, ...before.at.slice(item.path.length)];
  const [olds, nows] = [before, after].map(({ graph }) => (graph ? allNodes(graph).slice(1) : []));
  const old = olds.find(({ path }) => keyOf(path) === keyOf(before.at));
  if (!old) return after.at;
  /** @param {GraphNode} top */
  const textOf = (top) => JSON.stringify(allNodes(top).map(({ word, title, settings }) => [word, title, settings]));
  const [oldTwins, twins] = [olds, nows].map((nodes) => nodes.filter((node) => node.word === old.word && textOf(node) === textOf(old)));
  if (twins.length >= oldTwins.length) return twins[oldTwins.indexOf(old)].path;
  // It has been changed where it stands, or else it has gone. Then no other node may take its place, as the next key would act on that.
  const inItem = old.path.slice(item.path.length);
  const [oldList, list] = [olds, nows].map((nodes, side) => nodes.filter(({ path }) => keyOf(path.slice([item, moved][side].path.length, -1)) === keyOf(inItem.slice(0, -1))));
  const now = list[oldList.indexOf(old)];
  return list.length === oldList.length && now.word === old.word ? now.path : moved.path;
}

async function lookAgain() {
  const [at, before] = [desk.at, desk.look];
  const has = before && keyOf(before.at) === keyOf(at) ? before.tag : null;
  let answer = await post({ look: { at, has } });
  // At most once for its item, and once for its node.
  for (let tries = 0; tries < 2 && before && has && answer.result && answer.revision !== desk.revision; tries += 1) {
    const next = movedSelection(before, answer.result);
    if (keyOf(next) !== keyOf(answer.result.at)) answer = await post({ look: { at: next } });
  }
  /** @type {Look | undefined} */
  const look = answer.result;
  if (!look) return;
  // A box that is left by a click is saved at the press. The button under the pointer must still be there at the release.
  while (performance.now() - pressedAt < PRESS_LASTS) await new Promise((resolve) => setTimeout(resolve, 10));
  if (before && answer.revision !== desk.revision) {
    desk.foreignChanges += 1;
    desk.followedFrom = keyOf(before.at);
    say(look.news, look.news.includes("unsaved"));
    askNow();
  }
  Object.assign(desk, { look, revision: answer.revision, at: desk.at === at ? look.at : desk.at });
  for (const looker of lookers) looker();
  desk.followedFrom = "";
}

/** Tells a screen reader that the panels are about to change. @template T @param {() => Promise<T>} work */
function busyWith(work) {
  waiting += 1;
  byId("details").ariaBusy = "true";
  // What follows on from one request, in the same turn, is a part of it.
  return inTurn(work).finally(() => setTimeout(() => (byId("details").ariaBusy = String((waiting -= 1) > 0))));
}

/** @template T @param {() => Promise<T>} work */
function inTurn(work) {
  const done = queue.then(work);
  queue = done.then(() => {}, reportError);
  return done;
}

/** @param {Path} path */
export function selectPath(path) {
  desk.at = path;
  selections += 1;
  return busyWith(lookAgain);
}

/**
 * Resolves to the server's result once the page shows its effect, or to undefined if it was refused.
 * @param {unknown} ask @param {(result: any) => Path | null | undefined} [next] Hears the result first, and says what to select.
 */
export function request(ask, next, since = desk.foreignChanges) {
  changesUnderway += 1;
  const selectionsThen = selections;
  return busyWith(async () => {
    const isStale = since !== desk.foreignChanges;
    const answer = isStale ? { revision: 0, result: undefined, error: `${desk.look?.news} So this was not done` } : await post(ask);
    if (answer.error === undefined) {
      desk.revision = answer.revision;
      say("");
      const wanted = next?.(answer.result);
      // What the user has selected since then stays selected.
      if (wanted && selections === selectionsThen) desk.at = wanted;
      askNow();
    }
    await lookAgain().finally(() => (changesUnderway -= 1));
    if (answer.error !== undefined) say(`${answer.error[0].toUpperCase()}${answer.error.slice(1).replace(/\.?$/, ".")}`, true);
    return answer.result;
  });
}

/** Makes a change, and selects what it wrote. @param {object[]} ops See `ops.rs`. @param {number} [since] */
export function changeAndSelect(ops, since) {
  return request({ change: ops }, (focus) => focus, since);
}

/** Runs a command once the page shows every change before it, so that quick keys act on what they will see. @param {() => void} command */
export function whenSettled(command) {
  if (changesUnderway === 0) command();
  else queue.then(() => whenSettled(command));
}

/** Never returns. */
export async function followDesk() {
  sessionStorage.removeItem("aggro-tab");
  addEventListener("pagehide", () => sessionStorage.setItem("aggro-tab", String(tabNumber)));
  addEventListener("pointerdown", ({ target }) => target instanceof HTMLSelectElement || (pressedAt = performance.now()), true);
  addEventListener("pointerup", () => setTimeout(() => (pressedAt = -Infinity)), true);
  byId("dismiss").addEventListener("click", () => say(""));
  for (;;) {
    if (desk.manifests.length === 0) desk.manifests = (await post("manifests")).result ?? [];
    await inTurn(lookAgain).catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY));
  }
}
