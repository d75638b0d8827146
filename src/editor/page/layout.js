// Where each node of the graph goes. The tree runs from left to right, and a parent is level with its first child, so
// that a change moves only what is below it.

import { keyOf } from "./paths.js";
/** @import { GraphNode, Socket } from "./desk.js" */

/**
 * @typedef {object} Cell A card, or a guard or a service on one.
 * @property {GraphNode} node
 * @property {string} key
 * @property {Cell | null} parent
 * @property {Socket & {nodes: GraphNode[]}} socket What holds it.
 * @property {number} index Its place there.
 * @property {boolean} isPin Whether it is a line on its parent's card.
 * @property {string[]} lines Its settings.
 * @property {Cell[]} pins
 * @property {Cell[]} children None while it is folded.
 * @property {number} x
 * @property {number} y
 * @property {number} height
 */

// The style sheet has the same sizes.
export const CARD = { width: 224, head: 24, line: 16, foot: 4, across: 30, down: 7 };
const LINE_LETTERS = 33;

/** Short settings share a line. @param {string[]} settings */
function packed(settings) {
  /** @type {string[]} */
  const lines = [];
  for (const setting of settings) {
    const joined = `${lines.at(-1)}, ${setting}`;
    if (lines.length > 0 && joined.length <= LINE_LETTERS) lines[lines.length - 1] = joined;
    else lines.push(setting);
  }
  return lines;
}

/** @param {Socket} socket */
export function holdsCards({ takes }) {
  return takes === "child" || takes === "reaction";
}

/** Every cell that shows, each before those that it holds. @param {GraphNode} item @param {Set<string>} folded */
export function layOut(item, folded) {
  /** @type {Cell[]} */
  const cells = [];
  /** Lays out what a node holds, from `top` down, and returns where that ends. @param {GraphNode} owner @param {Cell | null} parent @param {number} x @param {number} top */
  const place = (owner, parent, x, top) => {
    let y = top;
    for (const socket of owner.sockets.filter(holdsCards)) {
      socket.nodes.forEach((node, index) => {
        const card = cellFor(node, parent, socket, index, x, y);
        parent?.children.push(card);
        cells.push(card, ...card.pins);
        const end = folded.has(card.key) ? y : place(node, card, x + CARD.width + CARD.across, y);
        y = Math.max(end, y + card.height + CARD.down);
      });
    }
    return y;
  };
  place(item, null, 0, 0);
  return cells;
}

/** @param {GraphNode} node @param {Cell | null} parent @param {Cell["socket"]} socket @param {number} index @param {number} x @param {number} y @returns {Cell} */
function cellFor(node, parent, socket, index, x, y) {
  const isPin = !holdsCards(socket);
  // A subtree with no name of its own has its tree for a title.
  const lines = isPin ? [] : packed(node.settings.filter((setting) => node.title !== null || node.tree === null || !setting.startsWith("tree: ")));
  /** @type {Cell} */
  const cell = { node, key: keyOf(node.path), parent, socket, index, isPin, lines, pins: [], children: [], x, y, height: CARD.line };
  if (isPin) return cell;
  cell.height = CARD.head + lines.length * CARD.line;
  for (const inner of node.kind === "decorator" ? [] : node.sockets.filter((each) => !holdsCards(each))) {
    inner.nodes.forEach((pin, place) => {
      cell.pins.push(cellFor(pin, cell, inner, place, x, y + cell.height));
      cell.height += CARD.line;
    });
  }
  if (cell.height > CARD.head) cell.height += CARD.foot;
  return cell;
}

/** A node and all that it holds. @param {GraphNode} node @returns {GraphNode[]} */
export function allNodes(node) {
  return [node, ...node.sockets.flatMap(({ nodes }) => nodes.flatMap(allNodes))];
}
