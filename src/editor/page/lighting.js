// What the run says of each node. A node is known by where it is written, so each use of a subtree counts for it.

import { served } from "../../replay/page/live.js";
import { select, stopAt, view } from "../../replay/page/playback.js";
import { endOf, npcAt, recording, stepAt } from "../../replay/page/recording.js";
import { desk } from "./desk.js";
import { allNodes } from "./layout.js";
/** @import { ActorTracks } from "../../replay/page/recording.js" */
/** @typedef {{time: number, letter: string, count: number, actor: ActorTracks}} NodeRun */

/** @type {{key: unknown[], runners: ActorTracks[], actors: ActorTracks[], runs: Map<string, NodeRun[]>}} */
let tally = { key: [], runners: [], actors: [], runs: new Map() };

/** Whether the run is of the text that is shown. If not, its places may be those of other nodes. */
export function isRunCurrent() {
  return served.outcome?.revision === desk.revision && isScenarioShown();
}

/** False while another scenario is being played for the first time. */
export function isScenarioShown() {
  return recording.title === desk.look?.scenario;
}

/**
 * The nodes that a result counts for. A subtree is entered to ask its root's guards, and starts only when its root does.
 * @param {typeof recording.trees[number]["nodes"]} nodes @param {number} index @param {string} letter
 */
function countedAs(nodes, index, letter) {
  /** @param {number | null} at */
  const isSubtree = (at) => at !== null && nodes[at]?.label.startsWith("Subtree(");
  if (letter !== "R") return nodes.slice(index, index + 1);
  const started = isSubtree(index) ? [] : nodes.slice(index, index + 1);
  for (let at = started.at(0)?.parent ?? null; at !== null && isSubtree(at); at = nodes[at].parent) started.push(nodes[at]);
  return started;
}

/** The NPCs that run the open item, those of them that are counted, and the results of each of their nodes. */
export function tallyRun() {
  const graph = desk.look?.graph;
  const key = [recording.revision, desk.look?.scenario, view.selected, desk.revision, graph?.place];
  if (key.every((part, index) => part === tally.key[index])) return tally;
  const places = new Set(graph && isRunCurrent() ? allNodes(graph).map(({ place }) => place) : []);
  const hasIt = recording.trees.map(({ nodes }) => nodes.some(({ place }) => places.has(place)));
  const runners = recording.actors.filter(({ npc }) => npc?.tree.v.some((tree) => hasIt[tree]));
  const actors = view.selected && runners.includes(view.selected) ? [view.selected] : runners;
  /** @type {Map<string, NodeRun[]>} */
  const runs = new Map();
  for (const actor of actors) {
    for (const { place } of actor.npc?.tree.v.flatMap((tree) => recording.trees[tree].nodes) ?? []) {
      if (places.has(place) && !runs.has(place)) runs.set(place, []);
    }
    for (const [time, node, letter, count] of actor.npc?.runs ?? []) {
      const nodes = recording.trees[stepAt(actor.npc?.tree, time) ?? -1]?.nodes ?? [];
      for (const { place } of countedAs(nodes, node, letter)) runs.get(place)?.push({ time, letter, count, actor });
    }
  }
  tally = { key, runners, actors, runs };
  return tally;
}

/** How often a node had a result. @param {string} place @param {string} letter */
export function countOf(place, letter) {
  return (tallyRun().runs.get(place) ?? []).reduce((total, run) => total + (run.letter === letter ? run.count : 0), 0);
}

/** The letter of the selected NPC's last result at each place, where running wins over the rest. */
export function lettersNow() {
  const { selected, time } = view;
  const npc = selected && endOf(selected, time) !== null ? selected.npc : npcAt(selected, time);
  const letters = recording.words[stepAt(npc?.results, time) ?? -1] ?? "";
  /** @type {Map<string, string>} */
  const byPlace = new Map();
  recording.trees[stepAt(npc?.tree, time) ?? -1]?.nodes.forEach(({ place }, node) => {
    if (letters[node] === "R" || (byPlace.get(place) ?? "-") === "-") byPlace.set(place, letters[node]);
  });
  return byPlace;
}

/** Goes to the next time that a node has a result, or else to the first. @param {string} place @param {string} letter */
export function jumpToNext(place, letter) {
  const runs = (tallyRun().runs.get(place) ?? []).filter((run) => run.letter === letter).sort((a, b) => a.time - b.time);
  const next = runs.find(({ time }) => time > view.time) ?? runs.at(0);
  if (!next) return;
  select(next.actor);
  stopAt(next.time);
}
