// What can be done to the selected node. The toolbar, the keys and the list of keys all come from one table.

import { byId } from "../../replay/page/dom.js";
import { changeAndSelect, desk, request, say, selectPath } from "./desk.js";
import { askFor, pickNode } from "./dialogs.js";
import { fitGraph, graph, selectCell, selectedCell, toggleFold, zoomGraph } from "./graph.js";
import { jumpToNext } from "./lighting.js";
/** @import { GraphNode, Manifest, Takes } from "./desk.js" */
/** @import { Cell } from "./layout.js" */
/** @import { Path, Spot } from "./paths.js" */

/** What leaves a node room for a guard or a sibling, where it has none of its own. */
const PLAIN_BRANCH = "Sequence";

/** @param {Takes} takes @param {string | null} kind Null for a reaction. */
export function takesKind(takes, kind) {
  return { child: kind !== null && kind !== "service", guard: kind === "decorator", service: kind === "service", reaction: kind === null }[takes];
}

/** Just before a cell, or with 1 just after, if it is in a list. @param {Cell} cell @param {number} offset @returns {Spot | undefined} */
export function spotBeside({ socket, index }, offset) {
  return socket.add?.before && { before: [...socket.add.before.slice(0, -1), index + offset] };
}

/** @param {GraphNode | null | undefined} node @param {Takes} takes */
export function spotInside(node, takes) {
  return node?.sockets.find((socket) => socket.takes === takes && socket.add && socket.name !== "where")?.add ?? undefined;
}

/** A node with none of its settings yet, but for the lists that it must have. @param {Manifest} manifest */
function blankNode({ name, settings }) {
  const lists = settings.filter(({ kind, required }) => required && kind === "Children");
  return lists.length > 0 ? `${name}(${lists.map((list) => `${list.name}: []`).join(", ")})` : name;
}

/** Where in a new node the one that it wraps goes. @param {Manifest} manifest @returns {Spot | undefined} */
function innerSpot({ kind, settings }) {
  const holder = settings.find((setting) => setting.kind === "Child" || setting.kind === "Children" || (kind === "decorator" && setting.name === "children"));
  const step = kind === "decorator" ? 0 : holder?.name ?? "";
  return holder && (holder.kind === "Child" ? { at: [step] } : { before: [step, 0] });
}

/** @param {Cell} cell */
function wrapInBranch({ node }) {
  return { wrap: { at: node.path, ron: PLAIN_BRANCH, inside: { before: ["children", 0] } } };
}

/**
 * Where something new goes: in the selected node if that has room, and else after it.
 * @param {Takes} takes @returns {{to: Spot, first: object[]} | undefined} `first` are the changes that make room.
 */
function placeFor(takes, mayGoInside = true) {
  const selected = selectedCell();
  const cell = selected?.isPin && selected.socket.takes !== takes ? selected.parent : selected;
  const item = desk.look?.graph;
  const to = cell && takes !== "reaction"
    ? (mayGoInside && !cell.isPin && spotInside(cell.node, takes)) || (cell.socket.takes === takes && spotBeside(cell, 1))
    : spotInside(item, takes) ?? spotInside(graph.cells.at(0)?.node, takes);
  if (to) return { to, first: [] };
  const wrapped = cell ?? graph.cells.at(0);
  if (!wrapped || wrapped.socket.takes !== "child") return undefined;
  const list = { child: "children", guard: "when", service: "services", reaction: "on" }[takes];
  return { to: { before: [...wrapped.node.path, list, takes === "child" ? 1 : 0] }, first: [wrapInBranch(wrapped)] };
}

/** After a node is added, the first setting that it lacks is ready to be typed. */
function focusWhatIsMissing() {
  const box = byId("form").querySelector(".missing :is(input, select):not(.way)");
  if (box instanceof HTMLElement) box.focus();
}

/** @param {Takes} takes @param {{to: Spot, first: object[]} | undefined} place */
export function addNode(takes, place) {
  if (!place) return say(`There is no place for a ${takes === "child" ? "node" : takes} here.`);
  const since = desk.foreignChanges;
  /** @param {string} ron */
  const add = (ron) => changeAndSelect([...place.first, { write: { to: place.to, ron } }], since).then(focusWhatIsMissing);
  if (takes === "reaction") return add("(then: [])");
  return pickNode(`Add a ${takes === "child" ? "node" : takes}`, ({ kind }) => takesKind(takes, kind), (manifest) => add(blankNode(manifest)));
}

/** @param {Cell} cell */
function wrap({ node, socket }) {
  const since = desk.foreignChanges;
  /** @param {Manifest} manifest */
  const fits = (manifest) => !!innerSpot(manifest) && takesKind(socket.takes, manifest.kind) && (manifest.kind !== "decorator" || node.kind === "decorator");
  pickNode(`Wrap ${node.word} in`, fits, (manifest) => {
    changeAndSelect([{ wrap: { at: node.path, ron: blankNode(manifest), inside: innerSpot(manifest) } }], since).then(focusWhatIsMissing);
  });
}

/** @param {Cell} cell */
function unwrap({ node }) {
  const held = node.sockets.filter(({ takes }) => takes === (node.kind === "decorator" ? "guard" : "child")).flatMap(({ nodes }) => nodes);
  if (held.length !== 1 || node.kind === null) return say("Only a node with one child can be unwrapped.");
  return changeAndSelect([{ move: { from: held[0].path, to: { at: node.path } } }]);
}

/** @param {Cell} cell */
function replace({ node }) {
  const since = desk.foreignChanges;
  pickNode(`Change ${node.word} to`, ({ kind }) => kind === node.kind, ({ name }) => {
    request({ change: [{ retitle: { at: node.path, word: name } }] }, undefined, since).then(focusWhatIsMissing);
  });
}

/** @param {Cell} cell */
function remove({ node, socket, index, parent }) {
  // The next in its list takes its path.
  const next = index + 1 < socket.nodes.length ? node : socket.nodes[index - 1] ?? parent?.node ?? desk.look?.graph;
  return request({ change: [{ remove: node.path }] }, () => next?.path);
}

/** It is kept where other tabs can paste it, and goes to the system's clipboard as RON. @param {Cell} cell */
function copy({ node, socket }) {
  /** @param {string} ron */
  const keep = (ron) => {
    localStorage.setItem("aggro-clipboard", JSON.stringify({ ron, takes: socket.takes }));
    navigator.clipboard?.writeText(ron).catch(() => {});
    say(`Copied ${node.title ?? (node.word || "the reaction")}.`);
    return null;
  };
  request({ copy: node.path }, keep);
}

/** @param {Cell} cell */
function cut(cell) {
  copy(cell);
  remove(cell);
}

function paste() {
  /** @type {{ron: string, takes: Takes} | null} */
  const held = JSON.parse(localStorage.getItem("aggro-clipboard") ?? "null");
  const place = held && placeFor(held.takes);
  if (!held || !place) return say(held ? "There is no place for that here." : "Copy a node first.");
  return changeAndSelect([...place.first, { write: { to: place.to, ron: held.ron } }]);
}

/** @param {Cell} cell */
function duplicate(cell) {
  const to = spotBeside(cell, 1);
  return to ? changeAndSelect([{ duplicate: { from: cell.node.path, to } }]) : say("Only a node in a list can be duplicated.");
}

/** @param {Cell} cell @param {Spot | false | null | undefined} to */
function moveTo(cell, to) {
  if (to) changeAndSelect([{ move: { from: cell.node.path, to } }]);
}

/** @param {Cell} cell */
function extract({ node, socket }) {
  if (socket.takes !== "child") return say("Only a branch or a task can become a subtree.");
  const since = desk.foreignChanges;
  return askFor("Extract a subtree", { name: null }, ({ name }) => changeAndSelect([{ extract: { at: node.path, name } }], since));
}

/** The places from which subtrees were entered. @type {Path[]} */
const callers = [];

/** @param {Cell} cell */
export function enterSubtree({ node }) {
  const tree = desk.look?.items.find(({ word, name }) => word === "Tree" && name === node.tree);
  if (!tree) return;
  callers.push(node.path);
  selectPath(tree.path);
}

/** The cell above or below, in the same column. @param {number} direction */
function selectNeighbourCell(direction) {
  const cell = selectedCell();
  const column = graph.cells.filter(({ x }) => x === (cell?.x ?? 0));
  selectCell(cell ? column[column.indexOf(cell) + direction] : column[0]);
}

/** @param {(cell: Cell) => unknown} act */
function onCell(act) {
  return () => {
    const cell = selectedCell();
    return cell ? act(cell) : say("Select a node first.");
  };
}

/** @typedef {{about: string, keys: string[], run: () => unknown, button?: string}} Command */

/** @type {Command[]} */
export const COMMANDS = [
  { button: "+ Node", about: "Add a node, in this one or else after it", keys: ["A"], run: () => addNode("child", placeFor("child")) },
  { about: "Add a node after this one", keys: ["Shift A"], run: () => addNode("child", placeFor("child", false)) },
  { button: "+ Guard", about: "Add a guard", keys: ["G"], run: () => addNode("guard", placeFor("guard")) },
  { button: "+ Service", about: "Add a service", keys: ["S"], run: () => addNode("service", placeFor("service")) },
  { button: "+ Reaction", about: "Add a reaction", keys: ["R"], run: () => addNode("reaction", placeFor("reaction")) },
  { button: "Wrap", about: "Wrap it in another node", keys: ["W"], run: onCell(wrap) },
  { about: "Unwrap its one child", keys: ["Shift W"], run: onCell(unwrap) },
  { about: "Change it to another node", keys: ["T"], run: onCell(replace) },
  { button: "Extract", about: "Extract it as a subtree", keys: ["E"], run: onCell(extract) },
  { about: "Copy", keys: ["Ctrl C"], run: onCell(copy) },
  { about: "Cut", keys: ["Ctrl X"], run: onCell(cut) },
  { about: "Paste", keys: ["Ctrl V"], run: paste },
  { about: "Duplicate", keys: ["Ctrl D"], run: onCell(duplicate) },
  { button: "Delete", about: "Delete", keys: ["Delete", "Backspace"], run: onCell(remove) },
  { about: "Move it up", keys: ["Alt ↑"], run: onCell((cell) => moveTo(cell, cell.index > 0 && spotBeside(cell, -1))) },
  { about: "Move it down", keys: ["Alt ↓"], run: onCell((cell) => moveTo(cell, cell.index + 1 < cell.socket.nodes.length && spotBeside(cell, 2))) },
  { about: "Open its subtree", keys: ["O"], run: onCell(enterSubtree) },
  { about: "Go back out of a subtree", keys: ["U"], run: () => selectPath(callers.pop() ?? desk.at) },
  { about: "Fold or unfold", keys: ["C"], run: onCell(toggleFold) },
  { about: "Go to its next start", keys: ["1"], run: onCell(({ node, isPin }) => jumpToNext(node.place, isPin ? "S" : "R")) },
  { about: "Go to its next failure", keys: ["2"], run: onCell(({ node }) => jumpToNext(node.place, "F")) },
  { about: "Go to its next abort", keys: ["3"], run: onCell(({ node }) => jumpToNext(node.place, "A")) },
];

/** Those that only move about, and so are in no menu. @type {Command[]} */
export const MOVES = [
  { about: "Select the node above", keys: ["↑"], run: () => selectNeighbourCell(-1) },
  { about: "Select the node below", keys: ["↓"], run: () => selectNeighbourCell(1) },
  { about: "Select its parent", keys: ["←"], run: () => selectCell(selectedCell()?.parent) },
  { about: "Select its first child", keys: ["→"], run: onCell((cell) => (graph.folded.has(cell.key) ? toggleFold(cell) : selectCell((cell.isPin ? cell.parent : cell)?.children[0]))) },
  { about: "Select the tree itself", keys: ["Esc"], run: () => selectPath(desk.look?.graph?.path ?? []) },
  { about: "Go to its settings, and back with Esc", keys: ["Enter"], run: () => [byId("tab-settings").click(), /** @type {HTMLElement | null} */ (byId("form").querySelector("input, select, button"))?.focus()] },
  { about: "Find a node", keys: ["/"], run: () => byId("find-node").focus() },
  { about: "Zoom in", keys: ["+", "="], run: () => zoomGraph(1.25) },
  { about: "Zoom out", keys: ["-"], run: () => zoomGraph(0.8) },
  { about: "Fit the whole tree", keys: ["0"], run: () => fitGraph() },
];
