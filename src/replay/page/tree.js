// The selected NPC's tree, with what each node last did.

import { byId, make, refill, setText } from "./dom.js";
import { film, mindAt, stepAt } from "./film.js";
import { view } from "./playback.js";
/** @import { Tree } from "./film.js" */

/** By the letters that the recorder writes. @type {Record<string, string>} */
const RESULTS = { "-": "unreached", R: "running", S: "succeeded", F: "failed", A: "aborted" };

/** @type {Record<string, string>} */
const PREFIXES = { decorator: "when", service: "service" };

const MOST_PINNED = 6;

const treeBox = byId("tree");
let litFor = "";

/** @param {Tree} tree */
function treeRows({ nodes }) {
  /** @type {number[]} */
  const depths = [];
  return nodes.map(({ label, name, kind, parent, place }) => {
    const depth = parent === null ? 0 : depths[parent] + 1;
    depths.push(depth);
    const row = make("div", `node ${kind}`, make("span", "", label));
    if (name) row.prepend(make("b", "", name));
    if (kind in PREFIXES) row.prepend(make("em", "", PREFIXES[kind]));
    row.style.paddingLeft = `${6 + depth * 12}px`;
    row.title = `${label}\n${place}`;
    return row;
  });
}

/** Pins the running branches to the top, so that the whole path shows however far the tree is scrolled. */
function pinRunningBranches() {
  const branches = [...treeBox.querySelectorAll("div")].filter((row) => row.matches("[data-result=running]:not(.task)"));
  treeBox.querySelectorAll(".pinned").forEach((row) => row.classList.remove("pinned"));
  branches.slice(0, MOST_PINNED).forEach((row, rank) => {
    row.classList.add("pinned");
    row.style.setProperty("--rank", String(rank));
  });
}

function revealRunningTask() {
  const row = treeBox.querySelector(".task[data-result=running]");
  if (!(row instanceof HTMLElement)) return;
  const top = row.offsetTop - treeBox.scrollTop;
  const covered = treeBox.querySelectorAll(".pinned").length * row.offsetHeight;
  if (top < covered || top + row.offsetHeight > treeBox.clientHeight) {
    const rowsAbove = Math.floor((treeBox.clientHeight * 0.75) / row.offsetHeight);
    treeBox.scrollTop = row.offsetTop - rowsAbove * row.offsetHeight;
  }
}

export function showTree() {
  const mind = mindAt(view.selected, view.time);
  const [index, results] = [stepAt(mind?.tree, view.time), stepAt(mind?.results, view.time)];
  const tree = index === null ? null : film.trees[index];
  setText(byId("tree-name"), tree?.name ?? "");
  refill(treeBox, tree, () => (tree ? treeRows(tree) : []));
  if (litFor === `${index} ${results}`) return;
  litFor = `${index} ${results}`;
  if (results === null) return;
  treeBox.querySelectorAll("div").forEach((row, node) => {
    const result = RESULTS[film.words[results][node]];
    if (row.dataset.result !== result) row.dataset.result = result;
  });
  pinRunningBranches();
  revealRunningTask();
}
