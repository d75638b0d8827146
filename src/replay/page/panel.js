// The selected actor in words: its facts, its reasons and its blackboard.

import { byId, make, refill, setText, tinted } from "./dom.js";
import { factionAt, mindAt, pairsOf, positionAt, stateAt, stepAt, targetAt } from "./film.js";
import { distanceText, pointText, stateColour } from "./look.js";
import { view } from "./playback.js";

const WHY_TITLES = ["Why this target", "Why this branch", "Last abort"];

function showFacts() {
  const { selected: life, time } = view;
  const [at, home] = [positionAt(life, time), stepAt(mindAt(life, time)?.home, time)];
  const [state, health] = [life && stateAt(life, time), at && stepAt(life?.health, time)];
  setText(byId("name"), life?.name ?? "No selection");
  setText(byId("about"), life ? [life.mind?.definition, factionAt(life, time)].filter(Boolean).join(" · ") : "");
  setText(tinted(byId("state"), stateColour(state ?? "")), state ?? "");
  byId("state").hidden = !state;
  setText(byId("health"), health === null ? "–" : `${health}%`);
  setText(byId("target"), targetAt(life, time)?.name ?? "–");
  setText(byId("position"), at ? pointText(at) : "–");
  setText(byId("strayed"), at && home ? distanceText(Math.hypot(at[0] - home[0], at[1] - home[1])) : "–");
}

function showWhy() {
  const lists = mindAt(view.selected, view.time)?.why.map((steps) => stepAt(steps, view.time));
  const excuse = view.selected?.mind ? "It is not on the map at this time." : "Select an NPC to see why it does what it does.";
  refill(byId("why"), lists?.join() ?? excuse, () => {
    if (!lists) return [make("p", "quiet", excuse)];
    return lists.flatMap((list, part) => {
      const reasons = pairsOf(list).map(([text, place]) => make("p", "", text, ...(place ? [" ", make("cite", "", place)] : [])));
      return reasons.length > 0 ? [make("h2", "", WHY_TITLES[part]), ...reasons] : [];
    });
  });
}

function showBlackboard() {
  const list = stepAt(mindAt(view.selected, view.time)?.keys, view.time);
  /** @param {string} text @param {number} side */
  const cell = (text, side) => Object.assign(make(side ? "dd" : "dt", "", text), { title: text });
  refill(byId("keys"), list, () => pairsOf(list).flatMap((pair) => pair.map(cell)));
}

export function showPanel() {
  showFacts();
  showWhy();
  showBlackboard();
}
