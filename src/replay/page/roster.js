// The list of actors: those on the map now, or all that match the search.

import { byId, make, revealRow, setText, swatch, tinted, typed } from "./dom.js";
import { INK, factionColour, seconds, stateColour } from "./look.js";
import { announce, goToEnd, select, view } from "./playback.js";
import { actorOf, endOf, factionAt, isPresent, recording, stateAt, wordsOf } from "./recording.js";
/** @import { ActorTracks } from "./recording.js" */

const search = typed("search", HTMLInputElement);

/** @param {ActorTracks} actor */
function rosterRow({ id, name }) {
  const dot = swatch(INK.quiet);
  const status = make("small", "");
  const button = make("button", "actor", dot, make("span", "", name), status);
  button.title = name;
  button.addEventListener("click", () => select(actorOf(id)));
  byId("roster").append(button);
  return { name, button, dot, status, shown: "" };
}

/** By id. A row outlives a load, so that it keeps the focus and a click on it lands. @type {Map<number, ReturnType<typeof rosterRow>>} */
const rosterRows = new Map();

export function searchText() {
  return search.value.trim().toLowerCase();
}

function listedActors() {
  const wanted = searchText();
  if (!wanted) return recording.actors.filter((actor) => isPresent(actor, view.time));
  return recording.actors.filter(({ name, npc }) => [name, ...wordsOf(npc?.terms ?? null)].some((text) => text.toLowerCase().includes(wanted)));
}

/** Whether all that the search can find is in the recording. A running game has to be asked first. */
function isSearchDone() {
  return !view.isLive || recording.searched.includes(searchText());
}

/** @param {number} found */
function searchStatus(found) {
  if (searchText() === "") return "";
  if (isSearchDone()) return found > 0 ? "" : "No match.";
  return view.keepsUp ? "Searching the game…" : "The view is paused. Press Enter to catch up, and search the whole game.";
}

/** The search whose best match is to be selected, as soon as that is known. @type {string | null} */
let enteredSearch = null;

function selectBestMatch() {
  const listed = listedActors();
  const exact = listed.findLast(({ name }) => name.toLowerCase() === searchText());
  if (!exact && !isSearchDone()) return;
  enteredSearch = null;
  const best = exact ?? listed.at(0);
  selectRow(best, false);
  if (best) search.blur();
}

/** From its birth to its death. @param {ActorTracks} actor */
function lifetimeText(actor) {
  const end = endOf(actor, recording.end);
  return end === null ? `from ${seconds(actor.born)} s` : `${seconds(actor.born)}–${seconds(end)} s`;
}

export function showRoster() {
  const listed = new Set(listedActors());
  const isSearch = searchText() !== "";
  for (const [id, row] of rosterRows) {
    if (actorOf(id)?.name === row.name) continue;
    row.button.remove();
    rosterRows.delete(id);
  }
  for (const actor of recording.actors) {
    const row = rosterRows.get(actor.id) ?? rosterRow(actor);
    rosterRows.set(actor.id, row);
    const { button, dot, status } = row;
    if (button.hidden === listed.has(actor)) button.hidden = !listed.has(actor);
    if (button.hidden) continue;
    const state = stateAt(actor, view.time);
    const text = isSearch && !view.isLive ? lifetimeText(actor) : state;
    const colour = factionColour(factionAt(actor, view.time));
    const shown = [state, text, colour, actor === view.selected].join();
    if (shown === row.shown) continue;
    row.shown = shown;
    tinted(dot, colour);
    setText(tinted(status, stateColour(state)), text);
    button.ariaPressed = String(actor === view.selected);
  }
  byId("roster").classList.toggle("found", isSearch && !view.isLive);
  setText(byId("no-match"), searchStatus(listed.size));
  byId("no-match").hidden = byId("no-match").textContent === "";
  setText(byId("headcount"), `${listed.size} of ${recording.actors.length}`);
  if (enteredSearch === searchText()) selectBestMatch();
  else enteredSearch = null;
}

/** @param {ActorTracks | undefined} actor @param {boolean} takesFocus */
function selectRow(actor, takesFocus) {
  if (!actor) return;
  select(actor);
  const button = rosterRows.get(actor.id)?.button;
  if (button) revealRow(byId("roster"), button);
  if (takesFocus) button?.focus({ preventScroll: true });
}

/** Selects the next or previous actor in the list. @param {1 | -1} direction */
export function selectNeighbour(direction) {
  const listed = listedActors();
  const place = listed.findIndex((actor) => actor === view.selected);
  const next = listed.at(place < 0 ? Math.min(direction, 0) : (place + direction) % listed.length);
  selectRow(next, byId("roster").contains(document.activeElement));
}

/** @param {KeyboardEvent} event */
function handleSearchKey(event) {
  if (event.isComposing) return;
  if (event.key === "Enter") {
    enteredSearch = searchText() || null;
    showRoster();
    if (enteredSearch !== null) goToEnd();
  } else if (event.key === "ArrowDown") {
    selectRow(listedActors().at(0), true);
  } else if (event.key === "Escape") {
    search.value = "";
    search.blur();
    announce();
  } else {
    return;
  }
  event.preventDefault();
}

export function setUpRoster() {
  search.addEventListener("input", announce);
  search.addEventListener("keydown", handleSearchKey);
}
