// What new things start as. Each works as it is, and reads as the shipped content does.

import { camera } from "../../replay/page/camera.js";
import { figure } from "../../replay/page/look.js";
import { view } from "../../replay/page/playback.js";
import { npcAt, recording, stateAt, targetAt } from "../../replay/page/recording.js";
import { changeAndSelect, desk, openItem, request, say } from "./desk.js";
import { askFor } from "./dialogs.js";
import { snapped } from "./handles.js";
import { quote } from "./paths.js";
/** @import { Path } from "./paths.js" */

const NEW_FILE = "a new file";

/** @type {Record<string, string>} */
const FIRST_ROOTS = {
  "a fighter": `Selector(
        services: [UpdateThreat, CheckLeash],
        children: [
            Sequence(name: "go home", when: [IsLeashing], children: [ReturnToSpawn]),
            Selector(name: "fight", when: [HasThreat], children: [Attack(ability: "strike")]),
            Patrol,
        ],
    )`,
  "one node": "Patrol",
};

/** The open one comes first. @param {string} kind */
function namesOf(kind) {
  const items = (desk.look?.items ?? []).filter(({ word }) => word === kind);
  return items.sort((a, b) => Number(b === openItem()) - Number(a === openItem())).map(({ name }) => name);
}

/** @param {string} kind @param {string} wanted */
function abilitiesOf(kind, wanted) {
  return desk.look?.items.find(({ word, name }) => word === kind && name === wanted)?.abilities.map(quote) ?? [];
}

/** @param {string} word @param {(string | false)[]} fields */
function itemRon(word, fields) {
  return `${word}(\n${fields.filter(Boolean).map((field) => `    ${field},\n`).join("")})`;
}

/** The middle of the view, or else the first place on a spiral from there that no handle is near. */
function freeSpot() {
  const { handles = [], metre = 100 } = desk.look?.map ?? {};
  const room = Math.max(2.5 * metre, 24 / camera.scale);
  for (let turn = 0; ; turn += 1) {
    const spot = [Math.cos(turn), Math.sin(turn)].map((part, axis) => snapped(camera.centre[axis] + part * room * Math.sqrt(turn)));
    if (turn === 60 || handles.every(({ at }) => Math.hypot(at[0] - spot[0], at[1] - spot[1]) >= room)) return spot;
  }
}

/** A place that is so many metres from a point of the map, with only its two ground numbers if `isFlat`. @param {number} east @param {number} north */
function placeRon(east, north, isFlat = false, from = freeSpot()) {
  const { up = "Z", metre = 100 } = desk.look?.map ?? {};
  const [x, y] = [from[0] + east * metre, (from[1] + north * metre) * (up === "Y" ? -1 : 1)].map((part) => figure(part, 4));
  return `(${(isFlat ? [x, y] : up === "Y" ? [x, 0, y] : [x, y, 0]).join(", ")})`;
}

/** @param {number} metres Half of its side. @param {boolean} isFlat */
function boxRon(metres, isFlat, from = freeSpot()) {
  const north = desk.look?.map.up === "Y" ? -metres : metres;
  return `min: ${placeRon(-metres, -north, isFlat, from)}, max: ${placeRon(metres, north, isFlat, from)}`;
}

/** For each kind of item: its title, what to ask beside its name, and its RON. @type {Record<string, {title: string, questions: () => Record<string, string[]>, ron: (answers: Record<string, string>) => string}>} */
const NEW_ITEMS = {
  Tree: {
    title: "New tree",
    questions: () => ({ "start as": Object.keys(FIRST_ROOTS) }),
    ron: (answers) => itemRon("Tree", [`name: ${quote(answers.name)}`, `root: ${FIRST_ROOTS[answers["start as"]]}`]),
  },
  Npc: {
    title: "New definition",
    questions: () => ({ tree: [...namesOf("Tree"), ""], extends: ["", ...namesOf("Npc")] }),
    ron: ({ name, tree, extends: parent }) => itemRon("Npc", [
      [`name: ${quote(name)}`, parent && `extends: ${quote(parent)}`, tree && `tree: ${quote(tree)}`, !parent && 'faction: "monsters"'].filter(Boolean).join(", "),
      abilitiesOf("Tree", tree).length > 0 && `abilities: [${abilitiesOf("Tree", tree).join(", ")}]`,
      !parent && 'attributes: {"health": 1000}',
    ]),
  },
  Scenario: {
    title: "New scenario",
    questions: () => ({ "fight with": [...namesOf("Npc"), ""] }),
    ron: ({ name, "fight with": npc }) => itemRon("Scenario", [
      `name: ${quote(name)}`,
      "duration: 60",
      abilitiesOf("Npc", npc).length > 0 && `abilities: {${abilitiesOf("Npc", npc).map((tag) => `${tag}: (damage: 20)`).join(", ")}}`,
      `actors: [(name: "player", at: ${placeRon(8, 0, false, [0, 0])})]`,
      npc !== "" && `npcs: [(name: ${quote(npc)}, npc: ${quote(npc)}, at: (0, 0, 0))]`,
      npc !== "" && `script: [(1, Damage(from: "player", to: ${quote(npc)}, amount: 50, every: 1))]`,
    ]),
  },
  Other: {
    title: "New item",
    questions: () => ({ kind: ["SpawnTable", "Zone", "Pack", "Factions", "World"] }),
    ron: ({ name, kind }) => (kind === "World" ? `World(keys: {${quote(name)}: Int(0)})` : `${kind}(name: ${quote(name)})`),
  },
};

/** @param {string} kind */
export function newItem(kind) {
  const { title, questions, ron } = NEW_ITEMS[kind];
  const { files = [], folders = [] } = desk.look ?? {};
  const places = new Set([String(openItem()?.path[0] ?? ""), ...(folders.length > 0 ? [NEW_FILE] : []), ...files].filter(Boolean));
  askFor(title, { name: null, ...questions(), in: [...places] }, async (answers) => {
    const file = `${answers.name.replace(/[^\p{L}\p{N}_-]+/gu, "_")}.ron`;
    const place = answers.in === NEW_FILE ? { folder: folders[0], file } : { file: answers.in };
    const isMade = await changeAndSelect([{ create: { ...place, ron: ron(answers) } }]);
    if (isMade && kind === "Scenario" && desk.look?.loads) request({ play: answers.name });
  });
}

/** A name that nothing on the map has. @param {string} stem */
function freeName(stem) {
  const taken = new Set(desk.look?.map.handles.map(({ name }) => name));
  let count = 1;
  while (taken.has(count === 1 ? stem : `${stem} ${count}`)) count += 1;
  return count === 1 ? stem : `${stem} ${count}`;
}

/** Adds a record to one of the scenario's lists. @param {string} list @param {string} ron */
function append(list, ron) {
  const path = desk.look?.map.lists[list];
  return path ? changeAndSelect([{ write: { to: { before: [...path, 1e9] }, ron } }]) : say("Make a scenario first.");
}

/** @param {Path | undefined} at @param {string} ron */
function putAt(at, ron) {
  return at ? request({ change: [{ write: { to: { at }, ron } }] }) : say("Select an NPC that the scenario places.");
}

/** @param {string} title @param {string} kind @param {(name: string) => unknown} use */
function withItem(title, kind, use) {
  return namesOf(kind).length > 0 ? askFor(title, { of: namesOf(kind) }, ({ of }) => use(of)) : say(`Make a ${kind === "Npc" ? "definition" : kind} first.`);
}

/** Expects the selected actor to be as it is at this moment. */
function expectThis() {
  const { selected, time } = view;
  if (!selected) return say("Select an actor first.");
  const [state, target] = [stateAt(selected, time), targetAt(selected, time)];
  // A step runs before the thinks of its tick, so it is put in the next.
  const at = figure((recording.ticks.find((tick) => tick > time) ?? time) / 1000, 3);
  const isAlive = state !== "Dead" && state !== "Gone";
  const facts = npcAt(selected, time) && isAlive ? `state: ${state}, target: ${target ? quote(target.name) : "None"}` : `alive: ${isAlive}`;
  return append("script", `(${at}, Expect(npc: ${quote(selected.name)}, ${facts}))`);
}

/** What the map's menu adds, near the middle of the view. @type {Record<string, () => unknown>} */
export const MAP_ADDITIONS = {
  "NPC": () => withItem("Place an NPC", "Npc", (npc) => append("npcs", `(name: ${quote(freeName(npc))}, npc: ${quote(npc)}, at: ${placeRon(0, 0)})`)),
  "Player": () => append("actors", `(name: ${quote(freeName("player"))}, at: ${placeRon(0, 0)})`),
  "Object": () => append("objects", `(name: ${quote(freeName("object"))}, kind: "loot", at: ${placeRon(0, 0)})`),
  "Spawn point": () => withItem("Place a spawn point", "Npc", (npc) => append("spawn_points", `(name: ${quote(freeName(`${npc} den`))}, npc: ${quote(npc)}, at: ${placeRon(0, 0)})`)),
  "Spawn volume": () => withItem("Place a spawn volume", "SpawnTable", (table) => append("spawn_volumes", `(name: ${quote(freeName(table))}, table: ${quote(table)}, ${boxRon(5, false)})`)),
  "Wall": () => append("obstacles", `(${boxRon(1, true)})`),
  "Path": () => {
    const paths = desk.look?.map.lists.paths;
    return paths ? putAt([...paths, { key: freeName("path") }], `[${placeRon(-5, 0)}, ${placeRon(5, 0)}]`) : say("Make a scenario first.");
  },
  "Room for the selected NPC": () => {
    const placed = desk.look?.map.handles.find(({ kind, name }) => kind === "npcs" && name === view.selected?.name);
    return putAt(placed && [...placed.owner, "bounds"], `Box(${boxRon(12, true, placed?.at)})`);
  },
  "Expectation of this moment": expectThis,
};
