// Resizing and folding the page's panels.

import { make, onDrag } from "./dom.js";
import { announce } from "./playback.js";

const RESIZE_STEP = 20;

/** For each edge: whether it sets a width, and the sign of a move that makes its panel larger. @type {Record<string, [boolean, number]>} */
const EDGES = { left: [true, -1], right: [true, 1], top: [false, -1], bottom: [false, 1] };

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/**
 * Lets one edge of a panel be dragged, or moved by the arrow keys. A double click or Enter folds it away, and back.
 * @param {Element | null} panel @param {string} edge @param {string} variable The style's variable for its size. @param {string} label
 */
export function addSplitter(panel, edge, variable, label) {
  if (!panel) return;
  const [isWidth, sign] = EDGES[edge];
  const { style } = document.body;
  const splitter = make("div", `splitter ${edge}`);
  Object.assign(splitter, { role: "separator", tabIndex: 0, ariaLabel: label, ariaOrientation: isWidth ? "vertical" : "horizontal" });
  splitter.title = "Drag to resize. Double-click to fold.";
  const size = () => panel.getBoundingClientRect()[isWidth ? "width" : "height"];
  /** @param {number} pixels */
  const resize = (pixels) => {
    const allowed = Math.min(Math.max(pixels, 0), 0.6 * (isWidth ? innerWidth : innerHeight));
    style.setProperty(variable, `${allowed}px`);
    panel.classList.toggle("shut", allowed < RESIZE_STEP);
    splitter.ariaValueNow = String(Math.round(allowed));
    announce();
  };
  let unfolded = 200;
  const toggle = () => {
    if (panel.classList.contains("shut")) return resize(unfolded);
    unfolded = size();
    resize(0);
  };
  let offset = 0;
  onDrag(splitter, (event) => {
    const place = sign * (isWidth ? event.clientX : event.clientY);
    if (event.type === "pointerdown") offset = size() - place;
    else resize(place + offset);
  });
  splitter.addEventListener("dblclick", toggle);
  splitter.addEventListener("keydown", (event) => {
    if (event.key === "Enter") toggle();
    else if (event.key in ARROWS) resize(size() + sign * ARROWS[event.key] * RESIZE_STEP);
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
  panel.append(splitter);
}

/** A click on a section's title leaves only the title. @param {Element} heading */
function addFold(heading) {
  const title = heading.firstChild;
  const button = make("button", "fold", title?.textContent?.trim() ?? "");
  button.ariaExpanded = "true";
  button.addEventListener("click", () => {
    button.ariaExpanded = String(!heading.parentElement?.classList.toggle("folded"));
    announce();
  });
  title?.replaceWith(button);
}

export function setUpPanels() {
  document.querySelectorAll("section > h2").forEach(addFold);
  addSplitter(document.querySelector("nav"), "right", "--list", "Width of the lists");
  addSplitter(document.querySelector("aside"), "left", "--side", "Width of the details");
  addSplitter(document.querySelector(".threat"), "top", "--threat", "Height of the threat chart");
  addSplitter(document.querySelector(".reasons"), "bottom", "--reasons", "Height of the reasons");
}
