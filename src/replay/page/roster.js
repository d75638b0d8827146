// The list of actors: those on the map now, or all that match the search.

import { byId, make, setText, swatch, tinted, typed } from "./dom.js";
import { factionAt, film, isPresent, stateAt } from "./film.js";
import { INK, factionColour, stateColour } from "./look.js";
import { select, view } from "./playback.js";

const search = typed("search", HTMLInputElement);

const rosterRows = film.actors.map((life) => {
  const [dot, status] = [swatch(INK.quiet), make("small", "")];
  const button = make("button", "actor", dot, make("span", "", life.name), status);
  button.title = life.name;
  button.addEventListener("click", () => select(life));
  return { life, button, dot, status, shown: "" };
});

export function showRoster() {
  const wanted = search.value.toLowerCase();
  let count = 0;
  for (const row of rosterRows) {
    const { life, button, dot, status } = row;
    const isListed = wanted ? life.name.toLowerCase().includes(wanted) : isPresent(life, view.time);
    if (button.hidden === isListed) button.hidden = !isListed;
    if (!isListed) continue;
    count += 1;
    const [state, colour] = [stateAt(life, view.time), factionColour(factionAt(life, view.time))];
    const shown = [state, colour, life === view.selected].join();
    if (shown === row.shown) continue;
    row.shown = shown;
    tinted(dot, colour);
    setText(tinted(status, stateColour(state)), state);
    button.ariaPressed = String(life === view.selected);
  }
  setText(byId("headcount"), `${count} of ${film.actors.length}`);
}

/** Selects the next or previous actor in the list. @param {1 | -1} direction */
export function selectNeighbour(direction) {
  const listed = rosterRows.filter(({ button }) => !button.hidden);
  const place = listed.findIndex(({ life }) => life === view.selected);
  const row = listed.at(place < 0 ? Math.min(direction, 0) : (place + direction) % listed.length);
  if (!row) return;
  select(row.life);
  row.button.scrollIntoView({ block: "nearest" });
}

export function setUpRoster() {
  for (const { button } of rosterRows) byId("roster").append(button);
  search.addEventListener("input", showRoster);
}
