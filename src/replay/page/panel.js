// The selected actor in words: its facts, its reasons and its blackboard.

import { byId, make, refill, setText, tinted } from "./dom.js";
import { linked } from "./links.js";
import { asTold, distanceText, pointText, seconds, stateColour } from "./look.js";
import { view } from "./playback.js";
import { actorOf, factionAt, indexAt, markText, npcAt, positionAt, recording, stateAt, stepAt, targetAt, wordsOf } from "./recording.js";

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

/** @param {HTMLElement} element @param {string} text */
function setLinkedText(element, text) {
  refill(element, text, () => (text ? linked(text) : []));
}

function showFacts() {
  const { selected: actor, time } = view;
  const at = positionAt(actor, time);
  const state = actor && stateAt(actor, time);
  const health = at && stepAt(actor?.health, time);
  const look = actor?.looks[indexAt(actor.looks, time)];
  setText(byId("name"), actor?.name ?? view.awaited ?? "No selection");
  setText(byId("about"), actor ? [stepAt(actor.npc?.definition, time) ?? actor.objectKind,  factionAt(actor, time)].filter(Boolean).join(" · ") : "");
  setText(tinted(byId("state"), stateColour(state ?? "")), state ?? "");
  byId("state").hidden = !state;
  setText(byId("health"), health === null ? "–" : `${health}%`);
  setLinkedText(byId("target"), targetAt(actor, time)?.name ?? "–");
  setText(byId("position"), at ? pointText(at) : "–");
  setText(byId("strayed"), distanceFromHome());
  setLinkedText(byId("ties"), tiesText());
  setText(byId("as-of"), look === undefined ? "" : `As of ${seconds(look)} s`);
}

/** @param {number} time @param {string} text */
function timed(time, text) {
  return `At ${seconds(time)} s, ${text}.`;
}

function deathText() {
  const death = recording.marks.findLast(([time, kind, actor]) => actor === view.selected?.id && kind === "death" && time <= view.time);
  return death && timed(death[0], markText(death));
}

/** The last change from one target to another in this fight. It is read from the targets, so that every cause counts. */
function switchText() {
  const { selected, time } = view;
  const npc = npcAt(selected, time);
  if (!selected || !npc) return undefined;
  const { t, v } = npc.target;
  const pulledAt = npc.state.t[indexAt(npc.state.t, time)];
  const [first, now] = [Math.max(indexAt(t, pulledAt), 0), indexAt(t, time)];
  const targets = v.map((target, index) => ({ target, since: t[index] })).slice(first, now + 1).filter(({ target }) => target !== null);
  const last = targets.findLast(({ target }, index) => index > 0 && target !== targets[index - 1].target);
  if (!last) return undefined;
  /** @param {string} wanted */
  const markOf = (wanted) => recording.marks.findLast(([at, kind, actor]) => at === last.since && actor === selected.id && kind === wanted);
  const mark = markOf("switch") ?? markOf("taunt");
  return timed(last.since, mark ? markText(mark) : `${selected.name} turns to ${actorOf(last.target)?.name}`);
}

/** @param {string} title @param {string | undefined} text */
function toldEvent(title, text) {
  return text ? [make("h2", "", title), make("div", "event", ...linked(text))] : [];
}

/** What to say when there are no reasons to give. */
function excuseText() {
  const { selected, time, awaited } = view;
  if (!selected && awaited !== null) return `No actor called “${awaited}” is ${view.isLive ? "being watched: it may not be in the game" : "in this recording"}.`;
  if (!selected?.npc) return "Select an NPC to see why it does what it does.";
  const state = stateAt(selected, time);
  if (state === "Gone") return `It was removed at ${seconds(selected.gone ?? 0)} s.`;
  return state === "Not spawned" ? "It is not on the map at this time." : "It was not being watched at this time.";
}

/** @param {number | null} list @param {number} part */
function toldReasons(list, part) {
  const words = wordsOf(list);
  const reasons = [];
  for (let index = 0; index < words.length; index += 2) {
    const place = words[index + 1];
    reasons.push(make("p", "", ...linked(words[index]), ...(place ? [" ", make("cite", "", place)] : [])));
  }
  return reasons.length > 0 ? [make("h2", "", WHY_TITLES[part]), ...reasons] : [];
}

function showWhy() {
  const { selected, time } = view;
  const lists = npcAt(selected, time)?.why.map((steps) => stepAt(steps, time));
  const state = selected && stateAt(selected, time);
  const death = state === "Dead" || state === "Gone" ? deathText() : undefined;
  const lastSwitch = state === "Combat" ? switchText() : undefined;
  const excuse = excuseText();
  const key = JSON.stringify([selected?.name, lists?.map(wordsOf) ?? excuse, death, lastSwitch]);
  refill(byId("why"), key, () => {
    const [target, ...rest] = lists?.map(toldReasons) ?? [[make("p", "quiet", excuse)]];
    return [...toldEvent("Death", death), ...target, ...toldEvent("Last switch", lastSwitch), ...rest.flat()];
  });
}

function showBlackboard() {
  const npc = npcAt(view.selected, view.time);
  const values = wordsOf(stepAt(npc?.values, view.time));
  const keys = recording.trees[stepAt(npc?.tree, view.time) ?? -1]?.keys ?? [];
  /** @param {string} tag @param {string} text */
  const cell = (tag, text) => Object.assign(make(tag, "", ...(tag === "dd" ? linked(text) : [text])), { title: text });
  refill(byId("keys"), JSON.stringify([keys, values]), () => values.flatMap((value, index) => [cell("dt", keys[index]), cell("dd", value)]));
}

export function showPanel() {
  showFacts();
  showWhy();
  showBlackboard();
}
