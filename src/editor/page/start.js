// Rearranges the replay page round the editor, and starts it.

import { byId } from "../../replay/page/dom.js";
import { fitMap } from "../../replay/page/map.js";
import { addSplitter } from "../../replay/page/panels.js";
import { announce, onChange, stopAt, view } from "../../replay/page/playback.js";
import { recording } from "../../replay/page/recording.js";
import { desk, followDesk, onLook, openItem, say } from "./desk.js";
import { offer } from "./dialogs.js";
import { setUpForm, showForm, showJumps } from "./form.js";
import { setUpGestures } from "./gestures.js";
import { lightGraph, setUpGraphSearch, showGraph } from "./graph.js";
import { placeHandles, takeHandles } from "./handles.js";
import { isRunCurrent } from "./lighting.js";
import { selectRunner, setUpLists, showChecks, showItem, showLists } from "./lists.js";
import { keyOf } from "./paths.js";
import { MAP_ADDITIONS } from "./templates.js";

/** @param {string} selector */
function all(selector) {
  return [...document.querySelectorAll(selector)];
}

function rearrange() {
  document.body.classList.add("editing");
  byId("title").after(byId("scenario"));
  all("header")[0].append(byId("file-state"));
  all("footer")[0].append(byId("caption"));
  byId("pane-why").append(...all("aside > section:not(.grow)"), ...all(".threat"), ...all("nav > .board"));
  all("nav")[0].prepend(byId("content"));
  all("aside")[0].prepend(byId("details"));
  all("main")[0].before(byId("graph-panel"));
  byId("map").after(byId("grips"));
  all(".tools")[0].prepend(byId("add-to-map"));
  byId("keys-of-page").append(byId("hint"));
  addSplitter(all("main")[0], "bottom", "--map", "Height of the map");
  addSplitter(byId("roster").parentElement, "top", "--roster", "Height of the list of actors");
}

function setUpTabs() {
  const tabs = all("[role=tab]");
  for (const tab of tabs) {
    tab.addEventListener("click", () => {
      for (const each of tabs) {
        each.ariaSelected = String(each === tab);
        byId(each.getAttribute("aria-controls") ?? "").hidden = each !== tab;
      }
      announce();
    });
  }
}

function setUpMapMenu() {
  byId("add-to-map").addEventListener("click", () => offer("Add to the scenario", MAP_ADDITIONS));
}

let scenarioShown = "";

/** Another scenario has other actors, in other places. */
function meetScenario() {
  if (scenarioShown === recording.title || !isRunCurrent()) return;
  const isFirst = scenarioShown === "";
  scenarioShown = recording.title;
  if (isFirst && !view.selected && view.awaited !== null) say(`There is no actor called ${view.awaited} in ${recording.title}.`);
  if (isFirst) return;
  fitMap();
  stopAt(recording.start);
  selectRunner();
}

let hasChosenItem = false;

/** The page opens on the tree of the NPC that the replay selects, or with no scenario on the first tree. */
function openFirstItem() {
  const { look } = desk;
  if (hasChosenItem || !look || (look.scenario !== null && look.loads && recording.revision === 0)) return;
  hasChosenItem = true;
  const trees = look.items.filter(({ word }) => word === "Tree");
  const lit = recording.trees[view.selected?.npc?.tree.v[0] ?? -1]?.name;
  const first = trees.find(({ name }) => name === lit) ?? trees.at(0);
  if (first && !openItem()) showItem(first);
}

desk.at = JSON.parse(sessionStorage.getItem("aggro-at") ?? "[]");
addEventListener("pagehide", () => sessionStorage.setItem("aggro-at", keyOf(desk.at)));
for (const setUp of [rearrange, setUpTabs, setUpMapMenu, setUpGestures, setUpGraphSearch, setUpForm, setUpLists]) setUp();
// The map's size depends on whether there is a graph, so the replay is drawn again before the handles go on it.
[showGraph, showForm, showLists, announce, takeHandles].forEach(onLook);
[lightGraph, showJumps, showChecks, placeHandles, openFirstItem, meetScenario].forEach(onChange);
followDesk();
