// The selected actor in words: its facts, its reasons and its blackboard.

import { byId, make, refill, setText, tinted } from "./dom.js";
import { asTold, distanceText, pointText, seconds, stateColour } from "./look.js";
import { view } from "./playback.js";
import { actorOf, factionAt, indexAt, markText, npcAt, positionAt, recording, stateAt, stepAt, targetAt, wordsOf } from "./recording.js";
/** @import { Mark } from "./recording.js" */

const WHY_TITLES = ["Why this target", "Why this branch", "Last abort"];

function tiesText() {
  const ties = stepAt(npcAt(view.selected, view.time)?.ties, view.time);
  if (!ties) return "";
  const named = Object.entries({ "owned by": ties.owner, "led by": ties.leader, follows: ties.following });
  return [...ties.controls, ...named.flatMap(([words, id]) => (id === null ? [] : [`${words} ${actorOf(id)?.name}`]))].join(" · ");
}

function distanceFromHome() {
  const npc = npcAt(view.selected, view.time);
  // While it leashes, this is the figure of its last think, which the reasons give too.
  const toGo = stepAt(npc?.toGo, view.time);
  if (toGo !== null) return asTold(toGo);
  const at = positionAt(view.selected, view.time);
  const home = stepAt(npc?.home, view.time);
  return at && home ? distanceText(Math.hypot(at[0] - home[0], at[1] - home[1])) : "–";
}

function showFacts() {
  const { selected: actor, time } = view;
  const at = positionAt(actor, time);
  const state = actor && stateAt(actor, time);
  const health = at && stepAt(actor?.health, time);
  const look = actor?.looks[indexAt(actor.looks, time)];
  setText(byId("name"), actor?.name ?? "No selection");
  setText(byId("about"), actor ? [actor.npc?.definition, factionAt(actor, time)].filter(Boolean).join(" · ") : "");
  setText(tinted(byId("state"), stateColour(state ?? "")), state ?? "");
  byId("state").hidden = !state;
  setText(byId("health"), health === null ? "–" : `${health}%`);
  setText(byId("target"), targetAt(actor, time)?.name ?? "–");
  setText(byId("position"), at ? pointText(at) : "–");
  setText(byId("strayed"), distanceFromHome());
  setText(byId("ties"), tiesText());
  setText(byId("as-of"), look === undefined ? "" : `As of ${seconds(look)} s`);
}

/** The selected actor's latest mark of a kind. @param {string} kind */
function latestMark(kind) {
  return recording.marks.findLast(([time, each, actor]) => actor === view.selected?.id && each === kind && time <= view.time);
}

/** @param {string} title @param {Mark | undefined} mark */
function toldMark(title, mark) {
  return mark ? [make("h2", "", title), make("div", "event", `At ${seconds(mark[0])} s, ${markText(mark)}.`)] : [];
}

/** @param {number | null} list @param {number} part */
function toldReasons(list, part) {
  const words = wordsOf(list);
  const reasons = [];
  for (let index = 0; index < words.length; index += 2) {
    const place = words[index + 1];
    reasons.push(make("p", "", words[index], ...(place ? [" ", make("cite", "", place)] : [])));
  }
  return reasons.length > 0 ? [make("h2", "", WHY_TITLES[part]), ...reasons] : [];
}

function showWhy() {
  const { selected, time } = view;
  const lists = npcAt(selected, time)?.why.map((steps) => stepAt(steps, time));
  const state = selected && stateAt(selected, time);
  const death = state === "Dead" || state === "Gone" ? latestMark("death") : undefined;
  const lastSwitch = state === "Combat" ? latestMark("switch") : undefined;
  let excuse = selected?.npc ? "It is not on the map at this time." : "Select an NPC to see why it does what it does.";
  if (state === "Gone") excuse = `It was removed at ${seconds(selected?.gone ?? 0)} s.`;
  const key = JSON.stringify([selected?.name, lists?.map(wordsOf) ?? excuse, death?.[0], lastSwitch?.[0]]);
  refill(byId("why"), key, () => {
    const [target, ...rest] = lists?.map(toldReasons) ?? [[make("p", "quiet", excuse)]];
    return [...toldMark("Death", death), ...target, ...toldMark("Last switch", lastSwitch), ...rest.flat()];
  });
}

function showBlackboard() {
  const npc = npcAt(view.selected, view.time);
  const values = wordsOf(stepAt(npc?.values, view.time));
  const keys = recording.trees[stepAt(npc?.tree, view.time) ?? -1]?.keys ?? [];
  /** @param {string} tag @param {string} text */
  const cell = (tag, text) => Object.assign(make(tag, "", text), { title: text });
  refill(byId("keys"), JSON.stringify([keys, values]), () => values.flatMap((value, index) => [cell("dt", keys[index]), cell("dd", value)]));
}

export function showPanel() {
  showFacts();
  showWhy();
  showBlackboard();
}
