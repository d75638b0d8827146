// The list of actors: those on the map now, or all that match the search.

import { byId, make, setText, swatch, tinted, typed } from "./dom.js";
import { INK, factionColour, seconds, stateColour } from "./look.js";
import { select, view } from "./playback.js";
import { actorOf, endOf, factionAt, isPresent, recording, stateAt } from "./recording.js";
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
  const found = recording.actors.filter(({ name, npc }) => [name, npc?.definition].some((text) => text?.toLowerCase().includes(wanted)));
  // In a running game, one that was watched twice is listed once.
  return found.filter((actor) => actor.left || actor.gone === null || isPresent(actor, view.time) || found.findLast(({ name }) => name === actor.name) === actor);
}

/** From its birth to its death. @param {ActorTracks} actor */
function lifetimeText(actor) {
  const end = endOf(actor);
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
  byId("no-match").hidden = !isSearch || listed.size > 0;
  setText(byId("headcount"), `${listed.size} of ${recording.actors.length}`);
}

/** @param {ActorTracks | undefined} actor @param {boolean} takesFocus */
function selectRow(actor, takesFocus) {
  if (!actor) return;
  select(actor);
  const button = rosterRows.get(actor.id)?.button;
  button?.scrollIntoView({ block: "nearest" });
  if (takesFocus) button?.focus();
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
    const listed = listedActors();
    const best = listed.find(({ name }) => name.toLowerCase() === searchText()) ?? listed.at(0);
    selectRow(best, false);
    if (best) search.blur();
  } else if (event.key === "ArrowDown") {
    selectRow(listedActors().at(0), true);
  } else if (event.key === "Escape") {
    search.value = "";
    search.blur();
    showRoster();
  } else {
    return;
  }
  event.preventDefault();
}

export function setUpRoster() {
  search.addEventListener("input", showRoster);
  search.addEventListener("keydown", handleSearchKey);
}
