// The selected NPC's tree, with what each node last did.

import { byId, make, refill, setText } from "./dom.js";
import { endOf, npcAt, recording, stepAt } from "./recording.js";
import { seconds } from "./look.js";
import { view } from "./playback.js";
/** @import { Tree } from "./recording.js" */

/** By the letters that the recorder writes. @type {Record<string, string>} */
export const RESULTS = { "-": "unreached", R: "running", S: "succeeded", F: "failed", A: "aborted" };

/** @type {Record<string, string>} */
const PREFIXES = { decorator: "when", service: "service" };

const MOST_PINNED = 6;

const treeBox = byId("tree");
let litFor = "";
/** A later recording has a copy of the same tree, which must not lose its scroll. @type {{tree: Tree | null, key: string}} */
let shownTree = { tree: null, key: "" };

/** @param {Tree} tree */
function treeRows({ nodes }) {
  /** @type {number[]} */
  const depths = [];
  return nodes.map(({ label, name, kind, parent, place }) => {
    const depth = parent === null ? 0 : depths[parent] + 1;
    depths.push(depth);
    const row = make("div", `node ${kind}`, make("span", "", label));
    if (name) row.prepend(make("b", "", name));
    if (parent === null && depths.length > 1) row.prepend(make("em", "", "reaction"));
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
  // They may cover a third of the box, and no more.
  const room = Math.floor(treeBox.clientHeight / 3 / (branches[0]?.offsetHeight || 1));
  branches.slice(0, Math.min(room, MOST_PINNED)).forEach((row, rank) => {
    row.classList.add("pinned");
    row.style.setProperty("--rank", String(rank));
  });
}

function revealRunningTask() {
  const row = treeBox.querySelector(".task[data-result=running], .task[data-result=last]");
  if (!(row instanceof HTMLElement)) return;
  const top = row.offsetTop - treeBox.scrollTop;
  const covered = treeBox.querySelectorAll(".pinned").length * row.offsetHeight;
  if (top < covered || top + row.offsetHeight > treeBox.clientHeight) {
    const rowsAbove = Math.floor((treeBox.clientHeight * 0.75) / row.offsetHeight);
    treeBox.scrollTop = row.offsetTop - rowsAbove * row.offsetHeight;
  }
}

export function showTree() {
  const { selected } = view;
  // One that has died or left shows its tree as its last tick left it, and what it was running when that came.
  const end = selected && endOf(selected, view.time);
  const npc = end === null ? npcAt(selected, view.time) : selected?.npc;
  const tree = recording.trees[stepAt(npc?.tree, view.time) ?? -1];
  /** @param {number} time */
  const lettersAt = (time) => recording.words[stepAt(npc?.results, time) ?? -1] ?? "";
  const [letters, before] = [lettersAt(view.time), end === null ? "" : lettersAt(end - 1)];
  setText(byId("tree-name"), tree ? tree.name + (end === null ? "" : `, as it ended at ${seconds(end)} s`) : "");
  if (tree !== shownTree.tree) shownTree = { tree, key: JSON.stringify(tree ?? null) };
  refill(treeBox, shownTree.key, () => {
    litFor = "";
    return tree ? treeRows(tree) : [];
  });
  const wanted = [letters, end, selected?.wholeHistory, innerWidth, innerHeight].join();
  if (litFor === wanted) return;
  litFor = wanted;
  treeBox.querySelectorAll("div").forEach((row, node) => {
    let result = RESULTS[letters[node]];
    if (end !== null && (result === "running" || before[node] === "R")) result = "last";
    if (result === "unreached" && !selected?.wholeHistory) result = "unknown";
    if (row.dataset.result !== result) row.dataset.result = result;
  });
  pinRunningBranches();
  revealRunningTask();
}
