// The list of the content, the header's state of saving, and the checks.

import { byId, make, refill, revealRow, setText, typed } from "../../replay/page/dom.js";
import { linked } from "../../replay/page/links.js";
import { served } from "../../replay/page/live.js";
import { seconds } from "../../replay/page/look.js";
import { select, stopAt, view } from "../../replay/page/playback.js";
import { recording } from "../../replay/page/recording.js";
import { changeAndSelect, desk, openItem, request, selectPath } from "./desk.js";
import { actionButton, withCode } from "./dialogs.js";
import { goToPath, problemRow } from "./form.js";
import { isRunCurrent, tallyRun } from "./lighting.js";
import { counted, isWithin } from "./paths.js";
import { newItem } from "./templates.js";
/** @import { Verdict } from "../../replay/page/live.js" */
/** @import { Item, Look } from "./desk.js" */

/** @type {Record<string, string>} */
const GROUPS = { Tree: "Trees", Npc: "Definitions", Scenario: "Scenarios", Other: "Other items" };

const itemSearch = typed("find-item", HTMLInputElement);
/** @type {Map<HTMLElement, Item>} */
const itemRows = new Map();
let whenOpen = Promise.resolve();

/** A scenario is played as it is opened, and a tree is lit by an NPC that runs it. @param {Item} item */
export async function showItem({ word, name, path }) {
  byId("tab-settings").click();
  await selectPath(path);
  if (word === "Scenario" && name !== desk.look?.scenario && desk.look?.loads) request({ play: name });
  selectRunner();
}

/** Selects an NPC that runs the open item, unless one is selected. With no one selected, any NPC will do. */
export function selectRunner() {
  const { runners } = tallyRun();
  const next = runners.at(0) ?? view.selected ?? recording.actors.find(({ npc }) => npc);
  if (next && next !== view.selected && !runners.some((actor) => actor === view.selected)) select(next);
}

/** @param {Look} look */
function showItems({ items, problems }) {
  const wanted = itemSearch.value.trim().toLowerCase();
  const listed = items.filter(({ name }) => name.toLowerCase().includes(wanted)).sort((a, b) => a.name.localeCompare(b.name));
  /** @param {Item} item */
  const trouble = ({ path }) => problems.filter((problem) => isWithin(problem.path, path)).map(({ isError }) => (isError ? "error" : "warning")).sort()[0] ?? "";
  refill(byId("items"), JSON.stringify(listed.map((item) => [item.name, item.word, item.path, trouble(item)])), () => {
    itemRows.clear();
    return Object.entries(GROUPS).flatMap(([kind, title]) => {
      const rows = listed.filter(({ word }) => (word in GROUPS ? word : "Other") === kind).map((item) => {
        const row = actionButton(item.name || item.word, `${item.word} in ${item.path[0]}`, () => (whenOpen = showItem(item)), `item ${trouble(item)}`);
        itemRows.set(row, item);
        // By a key, and not by a click, it goes on into the graph.
        row.addEventListener("click", (event) => event.detail === 0 && whenOpen.then(() => byId(desk.look?.graph && item.word === "Tree" ? "graph" : "form").focus()));
        return row;
      });
      return [make("h4", "", title, actionButton("+", `New ${title.toLowerCase().slice(0, -1)}`, () => newItem(kind), "small")), ...rows];
    });
  });
  for (const [row, { path }] of itemRows) {
    if (isWithin(desk.at, path) && row.ariaPressed !== "true") revealRow(byId("items"), row);
    row.ariaPressed = String(isWithin(desk.at, path));
  }
  // The list is one stop for Tab, and the arrows move in it.
  const rows = [...itemRows.keys()];
  const stop = rows.find(({ ariaPressed }) => ariaPressed === "true") ?? rows[0];
  for (const row of rows) row.tabIndex = row === stop ? 0 : -1;
}

/** @param {Look} look */
function showSaving({ unsaved, loads, writeError, problems, history }) {
  const errors = problems.filter(({ isError }) => isError).length;
  let text = loads ? "Saved" : `${counted(errors, "error")} in the files`;
  if (unsaved.length > 0) text = writeError ? `Not saved: ${writeError}` : loads ? "A draft is not saved yet" : `Kept as a draft until ${counted(errors, "error")} ${errors === 1 ? "is" : "are"} mended`;
  setText(Object.assign(byId("saving"), { title: text, className: writeError || !loads ? "error" : unsaved.length > 0 ? "warning" : "" }), text.replaceAll("`", ""));
  byId("save-now").hidden = unsaved.length === 0 || !(loads || writeError);
  byId("discard").hidden = unsaved.length === 0;
  ["undo", "redo"].forEach((id, index) => (typed(id, HTMLButtonElement).disabled = !history[index]));
}

/** @param {Look} look */
function showScenarios({ items, scenario }) {
  const menu = typed("scenario", HTMLSelectElement);
  const names = [...new Set([...items.filter(({ word }) => word === "Scenario").map(({ name }) => name), ...(scenario === null ? [] : [scenario])])].sort();
  refill(menu, JSON.stringify(names), () => (names.length > 0 ? names.map((name) => new Option(name, name)) : [new Option("no scenario", "")]));
  menu.value = scenario ?? "";
}

/** @param {Verdict} verdict */
function verdictRow({ time, text, place, failure }) {
  const told = make("span", "", make("code", "", ...linked(text)), ...(failure ? [make("p", "problem error", ...linked(failure))] : []));
  const row = Object.assign(make("div", "row verdict", make("button", "quiet", seconds(time * 1000)), told), { title: place });
  row.dataset.result = failure ? "failed" : "succeeded";
  row.addEventListener("click", () => stopAt(time * 1000));
  return row;
}

/** @param {Look} look */
function playtestRows({ playtest, finding, scenario, folders, files }) {
  const isUnderway = playtest !== null && playtest.progress[1] < 100;
  const start = actionButton(isUnderway ? `Playing… ${playtest.progress[1]}%` : "Playtest", "Send bots against this scenario", () => request("playtest"), "small");
  const rows = [make("h4", "", "Playtest", Object.assign(start, { disabled: isUnderway }))];
  if (playtest?.error) rows.push(make("p", "problem error", ...withCode(playtest.error)));
  if (playtest?.findings) rows.push(make("p", "quiet", `${counted(playtest.findings.length, "finding")} in ${counted(playtest.runs ?? 0, "run")}.`));
  playtest?.findings?.forEach(({ text }, index) => {
    const button = actionButton("", "Play this finding", () => request({ play_finding: index }), "finding");
    button.append(...text.split("\n").map((line) => make("span", "", ...withCode(line.trim().replace(/ {2,}/, ": ")))));
    rows.push(button);
  });
  const place = folders.length > 0 ? { folder: folders[0], file: `${scenario}.ron` } : { file: files[0] };
  if (finding) rows.push(actionButton(`Keep ${scenario} as a test`, "Write its scenario to a file", () => changeAndSelect([{ create: { ...place, ron: finding } }]), "small"));
  return rows;
}

export function showChecks() {
  const { look } = desk;
  if (!look) return;
  const verdicts = isRunCurrent() ? served.outcome?.verdicts ?? [] : [];
  refill(byId("checks"), `${look.tag} ${recording.revision} ${isRunCurrent()}`, () => {
    const failed = verdicts.filter(({ failure }) => failure).length;
    const errors = failed + look.problems.filter(({ isError }) => isError).length + (look.playtest?.findings?.length ?? 0);
    const warnings = look.problems.filter(({ isError }) => !isError).length;
    const [className, count] = errors > 0 ? ["error", `✕ ${errors}`] : warnings > 0 ? ["warning", `! ${warnings}`] : ["passed", verdicts.length > 0 ? `✓ ${verdicts.length}` : ""];
    setText(Object.assign(byId("check-count"), { className }), count);
    const noVerdicts = look.scenario !== null && !isRunCurrent() ? "Playing…" : "None yet: the map's Add menu makes one.";
    const problems = look.problems.map((problem) => {
      const { path, place } = problem;
      return make("div", "", problemRow(problem), path ? actionButton(place ?? "", "Go there", () => goToPath(path), "link") : make("cite", "", place ?? ""));
    });
    return [
      make("h4", "", "Errors and warnings"),
      ...(problems.length > 0 ? problems : [make("p", "quiet", "None.")]),
      make("h4", "", "Expectations", make("span", "", verdicts.length > 0 ? `${verdicts.length - failed} passed, ${failed} failed` : "")),
      ...(verdicts.length > 0 ? verdicts.map(verdictRow) : [make("p", "quiet", look.loads ? noVerdicts : "They are played once the errors are mended.")]),
      ...playtestRows(look),
    ];
  });
}

export function showLists() {
  if (!desk.look) return;
  showItems(desk.look);
  showSaving(desk.look);
  showScenarios(desk.look);
  showChecks();
  setText(byId("graph-title"), openItem()?.name ?? "");
}

export function setUpLists() {
  itemSearch.addEventListener("input", showLists);
  byId("items").addEventListener("keydown", (event) => {
    const rows = [...itemRows.keys()];
    const next = rows[rows.findIndex((row) => row === event.target) + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? NaN)];
    if (next) event.preventDefault();
    next?.focus();
  });
  const menu = typed("scenario", HTMLSelectElement);
  menu.addEventListener("change", () => request({ play: menu.value }));
  byId("play-other").addEventListener("click", () => request({ play: desk.look?.playedIn }));
  for (const [id, ask] of Object.entries({ undo: "undo", redo: "redo", "save-now": "save", discard: "discard" })) {
    byId(id).addEventListener("click", () => request(ask));
  }
}
