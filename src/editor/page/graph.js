// The open tree as cards and lines: drawing it, lighting it, and moving about in it.

import { byId, make, setText, typed } from "../../replay/page/dom.js";
import { RESULTS } from "../../replay/page/tree.js";
import { desk, selectPath } from "./desk.js";
import { actionButton } from "./dialogs.js";
import { CARD, allNodes, holdsCards, layOut } from "./layout.js";
import { countOf, isRunCurrent, lettersNow, tallyRun } from "./lighting.js";
import { counted, isWithin, keyOf } from "./paths.js";
/** @import { GraphNode } from "./desk.js" */
/** @import { Cell } from "./layout.js" */

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 16;
/** A tree opens no smaller than this, so that it can be read. */
const READABLE_SCALE = 0.72;
const SMALLEST_SCALE = 0.05;
/** The sockets whose name goes without saying. */
const USUAL_SOCKETS = ["root", "on", "child", "children"];

export const graphBox = byId("graph");
const findBox = typed("find-node", HTMLInputElement);

export const graph = {
  /** @type {Cell[]} */
  cells: [],
  /** @type {Map<string, HTMLElement>} */
  elements: new Map(),
  /** The line into each card. @type {Map<string, SVGElement>} */
  edges: new Map(),
  /** @type {Set<string>} */
  folded: new Set(),
  /** Where the graph's corner is in its box, and its scale. */
  x: MARGIN,
  y: MARGIN,
  scale: 1,
};

let drawnFor = "";
let placedFor = "";
let revealedFor = "";
let countedFor = {};

/** The cell that is selected, or that holds what is. */
export function selectedCell() {
  return graph.cells.findLast(({ node }) => isWithin(desk.at, node.path));
}

/** @param {GraphNode} node */
function nodeText({ word, settings }) {
  return settings.length > 0 ? `${word}(${settings.join(", ")})` : word;
}

/** A guard has one short line, so a first setting that it must have goes without its name. @param {GraphNode} node */
function pinText(node) {
  const first = desk.manifests.find(({ name }) => name === node.word)?.settings.find(({ required }) => required);
  return nodeText(node).replace(`(${first?.name}: `, "(");
}

/** @param {Cell} cell */
function cellElement(cell) {
  const { node, socket } = cell;
  const label = socket.takes === "service" ? "service" : socket.name;
  const tag = USUAL_SOCKETS.includes(label) || (label === "then" && cell.parent?.node.word === "") ? [] : [make("em", "", label)];
  const title = [node.title ?? node.tree].filter((text) => text !== null).map((text) => make("b", "", text));
  const word = make("span", "word", cell.isPin ? pinText(node) : node.word || "reaction");
  const element = make("div", cell.isPin ? "pin" : `card ${node.kind ?? "reaction"}`, make("p", "head", ...tag, ...title, word, make("small", "count")));
  Object.assign(element, { id: `cell-${graph.elements.size}`, role: "treeitem", ariaLevel: String(cell.x / (CARD.width + CARD.across) + (cell.isPin ? 2 : 1)), title: nodeText(node) });
  element.dataset.key = cell.key;
  graph.elements.set(cell.key, element);
  if (cell.isPin) return element;
  Object.assign(element.style, { left: `${cell.x}px`, top: `${cell.y}px`, height: `${cell.height}px` });
  element.append(...cell.lines.map((line) => make("p", "setting", line)), ...cell.pins.map(cellElement));
  const inside = node.sockets.filter(holdsCards).flatMap(({ nodes }) => nodes.flatMap(allNodes)).length;
  if (inside > 0) {
    const isFolded = graph.folded.has(cell.key);
    element.ariaExpanded = String(!isFolded);
    const button = actionButton(isFolded ? `+${inside}` : "−", isFolded ? "Unfold" : "Fold", () => toggleFold(cell), "folder");
    element.append(Object.assign(button, { tabIndex: -1 }));
  }
  return element;
}

/** @param {Cell} cell @param {Cell} parent */
function edgeElement(cell, parent) {
  const [from, to] = [parent.y + CARD.head / 2, cell.y + CARD.head / 2];
  const trunk = cell.x - CARD.across / 2 + 2;
  const bend = to === from ? "" : `H${trunk - 6}q6 0 6 6V${to - 6}q0 6 6 6`;
  const edge = document.createElementNS(SVG, "path");
  edge.setAttribute("d", `M${parent.x + CARD.width} ${from}${bend}H${cell.x}`);
  graph.edges.set(cell.key, edge);
  return edge;
}

/** @param {GraphNode} item */
function drawCells(item) {
  Object.assign(graph, { cells: layOut(item, graph.folded), elements: new Map(), edges: new Map() });
  const cards = graph.cells.filter(({ isPin }) => !isPin);
  const lines = document.createElementNS(SVG, "svg");
  lines.append(...cards.flatMap((cell) => (cell.parent ? [edgeElement(cell, cell.parent)] : [])));
  byId("graph-world").replaceChildren(lines, ...cards.map(cellElement));
  for (const { path, isError, message, cure } of desk.look?.problems ?? []) {
    const element = graph.elements.get(graph.cells.findLast(({ node }) => isWithin(path, node.path))?.key ?? "");
    element?.classList.add(isError ? "error" : "warning");
    if (element) element.title += `\n${message}: ${cure}`;
  }
  countedFor = {};
  markMatches();
}

export function showGraph() {
  const item = desk.look?.graph;
  const hasGraph = !!item && (item.word === "Tree" || item.sockets.some(({ nodes }) => nodes.length > 0));
  document.body.classList.toggle("with-graph", hasGraph);
  if (!item || !hasGraph) {
    [graph.cells, drawnFor] = [[], ""];
    return;
  }
  for (const { path, sockets } of allNodes(item)) {
    if (isWithin(desk.at, path) && sockets.some(holdsSelection)) graph.folded.delete(keyOf(path));
  }
  const wanted = JSON.stringify([desk.revision, item.path, desk.look?.problems.length, ...graph.folded]);
  if (wanted !== drawnFor) drawCells(item);
  drawnFor = wanted;
  if (placedFor !== keyOf(item.path)) fitGraph(false);
  placedFor = keyOf(item.path);
  showSelection();
  lightGraph();
}

/** @param {GraphNode["sockets"][number]} socket */
function holdsSelection(socket) {
  return holdsCards(socket) && socket.nodes.some(({ path }) => isWithin(desk.at, path));
}

export function showSelection() {
  const cell = selectedCell();
  graphBox.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  const element = graph.elements.get(cell?.key ?? "");
  element?.setAttribute("aria-selected", "true");
  graphBox.setAttribute("aria-activedescendant", element?.id ?? "");
  if (cell && cell.key !== revealedFor) reveal(cell);
  revealedFor = cell?.key ?? "";
}

/** @param {Cell | null | undefined} cell */
export function selectCell(cell) {
  if (!cell) return;
  selectPath(cell.node.path);
  showSelection();
}

/** @param {Cell} cell */
export function toggleFold(cell) {
  if (!graph.folded.delete(cell.key)) graph.folded.add(cell.key);
  if (isWithin(desk.at, cell.node.path)) selectCell(cell);
  showGraph();
}

export function lightGraph() {
  if (graph.cells.length === 0) return;
  const tallied = tallyRun();
  const letters = isRunCurrent() ? lettersNow() : new Map();
  for (const { key, node, socket } of graph.cells) {
    const [element, result] = [graph.elements.get(key), RESULTS[letters.get(node.place)] ?? "unknown"];
    const head = element?.firstElementChild;
    if (!element || !(head instanceof HTMLElement)) continue;
    if (head.dataset.result !== result) {
      head.dataset.result = result;
      element.classList.toggle("running", result === "running");
      const edge = graph.edges.get(key);
      edge?.classList.toggle("running", result === "running");
      // Lines share their trunk, so a lit one goes on top.
      if (edge && result === "running") edge.parentNode?.append(edge);
    }
    if (countedFor === tallied) continue;
    const count = countOf(node.place, holdsCards(socket) ? "R" : "S");
    const isNever = tallied.runs.has(node.place) && count === 0;
    element.classList.toggle("never", isNever);
    head.lastElementChild?.replaceChildren(isNever ? "never" : holdsCards(socket) && count > 0 ? `×${count}` : "");
  }
  countedFor = tallied;
  setText(byId("lit-by"), litByText());
  const other = desk.look?.playedIn;
  setText(byId("play-other"), `Play ${other}`);
  byId("play-other").hidden = !other || other === desk.look?.scenario || !isRunCurrent() || tallied.actors.length > 0;
}

function litByText() {
  const { actors } = tallyRun();
  if (!desk.look?.loads) return "The errors keep this text from being played.";
  if (!desk.look.scenario) return "Make a scenario to see it run.";
  if (!isRunCurrent()) return "Playing…";
  if (actors.length === 0) return `No NPC in ${desk.look.scenario} runs this.`;
  return `Counts are for ${actors.length === 1 ? actors[0].name : counted(actors.length, "NPC")}, over the whole run.`;
}

/** @param {number} x @param {number} y */
export function panGraph(x, y, scale = graph.scale) {
  Object.assign(graph, { x, y, scale });
  byId("graph-world").style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${scale})`;
}

/** @param {number} factor @param {number[]} [still] The pixel of the box that stays where it is. */
export function zoomGraph(factor, [x, y] = [graphBox.clientWidth / 2, graphBox.clientHeight / 2]) {
  const ratio = Math.min(Math.max(graph.scale * factor, SMALLEST_SCALE), 2) / graph.scale;
  panGraph(x + (graph.x - x) * ratio, y + (graph.y - y) * ratio, graph.scale * ratio);
}

/** Shows all of it, or else as much of its width as can be read. */
export function fitGraph(isWhole = true) {
  const width = graph.cells.reduce((most, { x }) => Math.max(most, x + CARD.width), 1);
  const height = graph.cells.reduce((most, cell) => Math.max(most, cell.y + cell.height), 1);
  const [across, down] = [(graphBox.clientWidth - 2 * MARGIN) / width, (graphBox.clientHeight - 2 * MARGIN) / height];
  panGraph(MARGIN, MARGIN, Math.min(isWhole ? Math.max(Math.min(across, down), SMALLEST_SCALE) : Math.max(across, READABLE_SCALE), 1));
}

/** Pans no further than it must for a cell to show. @param {Cell} cell */
function reveal(cell) {
  /** @param {number} offset @param {number} start @param {number} size @param {number} room */
  const along = (offset, start, size, room) => Math.max(Math.min(offset, room - MARGIN - (start + size) * graph.scale), MARGIN - start * graph.scale);
  panGraph(along(graph.x, cell.x, CARD.width, graphBox.clientWidth), along(graph.y, cell.y, cell.height, graphBox.clientHeight));
}

/** The nodes that the search finds, folded ones too. */
function foundNodes() {
  const wanted = findBox.value.trim().toLowerCase();
  const nodes = wanted && desk.look?.graph ? allNodes(desk.look.graph).slice(1) : [];
  return nodes.filter((node) => `${node.title ?? ""} ${nodeText(node)}`.toLowerCase().includes(wanted));
}

function markMatches() {
  const found = new Set(foundNodes().map(({ path }) => keyOf(path)));
  for (const [key, element] of graph.elements) element.classList.toggle("match", found.has(key));
  setText(byId("found-count"), findBox.value.trim() ? `${found.size} found` : "");
}

export function setUpGraphSearch() {
  findBox.addEventListener("input", markMatches);
  findBox.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") graphBox.focus();
    const found = key === "Enter" ? foundNodes() : [];
    const next = found[(found.findIndex(({ path }) => keyOf(path) === keyOf(desk.at)) + 1) % found.length];
    if (next) selectPath(next.path);
  });
}
