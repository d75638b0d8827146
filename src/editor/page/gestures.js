// The mouse and the keyboard in the graph.

import { byId, make, typed, wheelPixels } from "../../replay/page/dom.js";
import { COMMANDS, MOVES, enterSubtree, spotBeside, spotInside, takesKind } from "./commands.js";
import { changeAndSelect, desk, request, selectPath, whenSettled } from "./desk.js";
import { actionButton } from "./dialogs.js";
import { fitGraph, graph, graphBox, panGraph, selectCell, zoomGraph } from "./graph.js";
import { isWithin } from "./paths.js";
/** @import { Command } from "./commands.js" */
/** @import { Cell } from "./layout.js" */
/** @import { Spot } from "./paths.js" */
/** @typedef {{to: Spot, cell: Cell, side: string}} Drop */

/** Pixels that a press may stray and still be a click. */
export const CLICK_SLACK = 4;

/** @type {Record<string, string>} */
const SHORT_KEYS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };

/** As the table of commands writes it. @param {KeyboardEvent} event */
function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const isLetter = key.length === 1 && key.toUpperCase() !== key.toLowerCase();
  // Some layouts need Shift for a digit or a sign.
  const held = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && (isLetter || key.length > 1) && "Shift"];
  return [...held, SHORT_KEYS[key] ?? (isLetter ? key.toUpperCase() : key)].filter(Boolean).join(" ");
}

/** @param {EventTarget | null} target */
function cellOf(target) {
  const key = target instanceof Element ? target.closest("[data-key]")?.getAttribute("data-key") : null;
  return graph.cells.find((cell) => cell.key === key);
}

/** Over the middle of a branch a node goes in it, and over an edge or a leaf it goes beside. @param {Cell} dragged @param {PointerEvent} event @returns {Drop | undefined} */
function dropUnder(dragged, { clientX, clientY }) {
  const under = cellOf(document.elementFromPoint(clientX, clientY));
  const cell = under?.isPin && under.socket.takes !== dragged.socket.takes ? under.parent : under;
  const box = graph.elements.get(cell?.key ?? "")?.getBoundingClientRect();
  if (!cell || !box || isWithin(cell.node.path, dragged.node.path)) return undefined;
  const share = (clientY - box.top) / box.height;
  const inside = !cell.isPin && spotInside(cell.node, dragged.socket.takes);
  const beside = takesKind(cell.socket.takes, dragged.node.kind) && spotBeside(cell, Math.round(share));
  if (inside && (!beside || dragged.isPin || Math.abs(share - 0.5) < 0.25)) return { to: inside, cell, side: "inside" };
  return beside ? { to: beside, cell, side: share < 0.5 ? "before" : "after" } : undefined;
}

/** Follows one press until its release. @param {PointerEvent} press @param {(event: PointerEvent) => void} move @param {(hasMoved: boolean) => void} end */
export function followPress(press, move, end) {
  const stop = new AbortController();
  let hasMoved = false;
  addEventListener("pointermove", (event) => {
    hasMoved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > CLICK_SLACK;
    if (hasMoved) move(event);
  }, stop);
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      stop.abort();
      end(hasMoved && type === "pointerup");
    }, stop);
  }
}

/** @param {PointerEvent} press @param {Cell} cell */
function dragCell(press, cell) {
  const since = desk.foreignChanges;
  const ghost = make("div", "ghost", cell.node.title ?? (cell.node.word || "reaction"));
  /** @type {Drop | undefined} */
  let drop;
  const unmark = () => graphBox.querySelector("[data-drop]")?.removeAttribute("data-drop");
  followPress(press, (event) => {
    document.body.append(ghost);
    Object.assign(ghost.style, { left: `${event.clientX + 12}px`, top: `${event.clientY + 8}px` });
    // Past the box's edge, the graph slides along.
    const { left, right, top, bottom } = graphBox.getBoundingClientRect();
    const past = (/** @type {number[]} */ ...[at, low, high]) => 12 * (Number(at < low) - Number(at > high));
    panGraph(graph.x + past(event.clientX, left, right), graph.y + past(event.clientY, top, bottom));
    drop = dropUnder(cell, event);
    unmark();
    if (drop) graph.elements.get(drop.cell.key)?.setAttribute("data-drop", drop.side);
  }, (hasMoved) => {
    ghost.remove();
    unmark();
    if (hasMoved && drop) changeAndSelect([{ move: { from: cell.node.path, to: drop.to } }], since);
    else selectCell(cell);
  });
}

/** @param {PointerEvent} press */
function dragGround(press) {
  const [x, y] = [graph.x - press.clientX, graph.y - press.clientY];
  followPress(press, (event) => panGraph(x + event.clientX, y + event.clientY), (hasMoved) => {
    if (!hasMoved && desk.look?.graph) selectPath(desk.look.graph.path);
  });
}

/** @param {Command} command */
function runCommand({ run }) {
  graphBox.focus();
  whenSettled(run);
}

/** @param {Command} command */
function menuRow(command) {
  const menu = typed("commands", HTMLDialogElement);
  const row = actionButton(command.about, "", () => [menu.close(), runCommand(command)], "command");
  row.append(make("kbd", "", command.keys[0]));
  return row;
}

/** @param {KeyboardEvent} event */
function handleUndoKey(event) {
  const ask = { "Ctrl Z": "undo", "Ctrl Shift Z": "redo", "Ctrl Y": "redo" }[chordOf(event)];
  // A box that is being typed in undoes its own typing.
  const isTyping = event.target instanceof HTMLInputElement && event.target.value !== event.target.defaultValue;
  if (!ask || isTyping || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  request(ask);
}

export function setUpGestures() {
  graphBox.addEventListener("pointerdown", (event) => {
    const cell = cellOf(event.target);
    if (event.target instanceof HTMLButtonElement) return;
    if (event.button === 0 && cell) dragCell(event, cell);
    else if (event.button === 2) selectCell(cell);
    else dragGround(event);
  });
  graphBox.addEventListener("dblclick", ({ target }) => {
    const cell = cellOf(target);
    if (cell) enterSubtree(cell);
  });
  graphBox.addEventListener("wheel", (event) => {
    event.preventDefault();
    const [[across, down], { left, top }] = [wheelPixels(event), graphBox.getBoundingClientRect()];
    // A pinch on a touchpad comes as a wheel with Ctrl.
    if (event.ctrlKey || event.metaKey) zoomGraph(Math.exp(-down / 300), [event.clientX - left, event.clientY - top]);
    else panGraph(graph.x - across, graph.y - down);
  }, { passive: false });
  graphBox.addEventListener("keydown", (event) => {
    const command = [...COMMANDS, ...MOVES].find(({ keys }) => keys.includes(chordOf(event)));
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    runCommand(command);
  });
  document.addEventListener("keydown", handleUndoKey);

  const menu = typed("commands", HTMLDialogElement);
  byId("command-list").append(...[...COMMANDS, ...MOVES].map(menuRow));
  graphBox.addEventListener("contextmenu", (event) => [event.preventDefault(), menu.showModal()]);
  const buttons = COMMANDS.flatMap((each) => (each.button ? [actionButton(each.button, `${each.about} (${each.keys[0]})`, () => runCommand(each))] : []));
  byId("graph-commands").append(...buttons, actionButton("More…", "Every command, with its key", () => menu.showModal()));
  const zooms = [actionButton("−", "Zoom out", () => zoomGraph(0.8)), actionButton("+", "Zoom in", () => zoomGraph(1.25))];
  byId("graph-zoom").append(...zooms, actionButton("Fit", "Fit the whole tree (0)", () => fitGraph()));
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  }
}
