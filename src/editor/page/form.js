// The settings of what is selected.

import { byId, make, refill } from "../../replay/page/dom.js";
import { figure } from "../../replay/page/look.js";
import { view } from "../../replay/page/playback.js";
import { addNode, enterSubtree } from "./commands.js";
import { changeAndSelect, desk, openItem, request, selectPath } from "./desk.js";
import { actionButton, withCode } from "./dialogs.js";
import { graphBox, selectedCell } from "./graph.js";
import { allNodes } from "./layout.js";
import { chosenWays, leafControls, textBox } from "./leaf.js";
import { countOf, jumpToNext, tallyRun } from "./lighting.js";
import { isWithin, keyOf } from "./paths.js";
/** @import { Field, Problem } from "./desk.js" */
/** @import { Path } from "./paths.js" */

const MANY_FIELDS = 8;

const formBox = byId("form");

/** The groups that the user has opened or closed. @type {Map<string, boolean>} */
const openGroups = new Map();
/** The problems that the form being drawn has yet to show. @type {Problem[]} */
let unshown = [];
let formFor = { path: "", word: "", text: "" };

/** @param {Problem} problem */
export function problemRow(problem) {
  const row = make("p", `problem ${problem.isError ? "error" : "warning"}`, ...withCode(`${problem.message}${problem.cure ? `: ${problem.cure}` : ""}`));
  const fix = () => request({ change: [{ fix: desk.look?.problems.indexOf(problem) }] });
  if (problem.fix) row.append(" ", actionButton("Fix", `Change it to ${problem.fix}`, fix, "small"));
  return row;
}

/** @param {Path} path */
function takeProblems(path) {
  const own = unshown.filter((problem) => isWithin(problem.path, path));
  unshown = unshown.filter((problem) => !own.includes(problem));
  return own.map(problemRow);
}

/** Selects the nearest thing round a path that has a form of its own. @param {Path} path */
export async function goToPath(path) {
  const item = desk.look?.items.find((each) => isWithin(path, each.path));
  if (!item) return;
  byId("tab-settings").click();
  await selectPath(item.path);
  const node = desk.look?.graph && allNodes(desk.look.graph).slice(1).findLast((each) => isWithin(path, each.path));
  const record = desk.look?.form?.fields.flatMap(({ fields }) => fields).find((each) => each.summary !== null && isWithin(path, each.path));
  await selectPath(node?.path ?? record?.path ?? item.path);
}

/** @param {Field} field */
function removeButton(field) {
  const isEntry = typeof field.path.at(-1) !== "string";
  const title = `${isEntry ? "Remove" : "Unset"} ${field.name || "this"}`;
  const button = actionButton("×", title, () => request({ change: [{ remove: field.path }] }), "remove");
  return Object.assign(button, { disabled: !field.isWritten, tabIndex: isEntry ? 0 : -1 });
}

/** A map's key can be changed, and any other name is a label. @param {Field} field */
function fieldName(field) {
  const step = field.path.at(-1);
  if (!(field.isWritten && typeof step === "object" && "key" in step)) {
    const { min = null, max = null, excludes_min: isAbove = false } = field.setting ?? {};
    const bounds = [min !== null && `${isAbove ? "above" : "from"} ${min}`, max !== null && `up to ${max}`].filter(Boolean).join(" ");
    return Object.assign(make("span", "name", field.name), { title: `${field.name} ${bounds}`.trim() });
  }
  const commit = () => {
    if (input.value === input.defaultValue || input.closest(".redrawing")) return;
    input.defaultValue = input.value;
    request({ change: [{ rekey: { at: field.path, key: input.value } }] });
  };
  const { input } = textBox(field.name, [], commit);
  input.addEventListener("blur", commit);
  return Object.assign(input, { className: "name", ariaLabel: `Name of ${field.name}` });
}

/** @param {Field} field */
function sourceNote({ inherited }) {
  return inherited ? [make("p", "source", "from ", actionButton(inherited.from, "Go there", () => goToPath(inherited.path), "link"))] : [];
}

/** @param {Field} field @param {boolean} isInList @returns {HTMLElement[]} */
function fieldRows(field, isInList = false) {
  const { inherited, summary } = field;
  const label = field.name || !isInList ? [fieldName(field)] : [];
  if (field.modes.length > 0) {
    const isRemovable = isInList || typeof field.path.at(-1) !== "number";
    const row = make("div", "field", ...label, ...leafControls(field), ...(isRemovable ? [removeButton(field)] : []));
    // Only a node's manifest tells what is required. For anything else, the load does.
    const isAskedFor = desk.look?.problems.some(({ message, path }) => message === `missing field \`${field.name}\`` && keyOf(path ?? []) === keyOf(field.path.slice(0, -1)));
    row.classList.toggle("missing", !field.isWritten && !!(field.setting?.required || isAskedFor));
    const inner = field.fields.flatMap((each) => fieldRows(each));
    return [row, ...sourceNote(field), ...(inner.length > 0 ? [make("div", "inner", ...inner)] : []), ...takeProblems(field.path)];
  }
  if (summary !== null) {
    const link = actionButton(summary, summary, () => selectPath(field.path), "record");
    return [make("div", "field", ...label, link, removeButton(field)), ...takeProblems(field.path)];
  }
  if (inherited) {
    const override = () => request({ change: [{ duplicate: { from: inherited.path, to: { at: field.path } } }] });
    const value = Object.assign(make("span", "record quiet", inherited.summary), { title: inherited.summary });
    return [make("div", "field", ...label, value, actionButton("Override", `Give this one its own ${field.name}`, override, "small")), ...sourceNote(field)];
  }
  const isLong = field.blank !== null && field.fields.length > MANY_FIELDS;
  const title = isLong ? `${field.name} (${field.fields.length})` : field.name;
  return [foldedGroup(keyOf(field.path), title, !isLong && (isInUse(field) || field.socket !== null), groupRows(field))];
}

/** @param {Field} field @returns {boolean} */
function isInUse(field) {
  return field.isWritten || field.inherited !== null || field.fields.some(isInUse);
}

/** @param {string} key @param {string} title @param {boolean} startsOpen @param {HTMLElement[]} rows */
function foldedGroup(key, title, startsOpen, rows) {
  const summary = make("summary", "", title);
  const group = Object.assign(document.createElement("details"), { open: openGroups.get(key) ?? startsOpen });
  group.append(summary, make("div", "inner", ...rows));
  summary.addEventListener("click", () => openGroups.set(key, !group.open));
  return group;
}

/** What holds nodes comes last. Of many settings, those that are not in use may be folded away. @param {Field} group @param {boolean} mayFold */
function settingRows({ fields, path }, mayFold) {
  /** @param {Field} field */
  const isRare = (field) => mayFold && fields.length > MANY_FIELDS && !isInUse(field);
  const ordered = fields.toSorted((a, b) => Number(a.socket !== null) - Number(b.socket !== null));
  const [usual, rare] = [false, true].map((wanted) => ordered.filter((field) => isRare(field) === wanted).flatMap((field) => fieldRows(field)));
  return rare.length > 0 ? [...usual, foldedGroup(`${keyOf(path)} more`, "more", false, rare)] : usual;
}

/** @param {Field} field */
function groupRows(field) {
  // A list has a way to add to it, and a tuple has none.
  const isList = field.socket !== null || field.blank !== null || field.fields.some(({ isWritten, name }) => !isWritten && name === "");
  return [...(isList ? field.fields.flatMap((each) => fieldRows(each, true)) : settingRows(field, isInUse(field))), ...adder(field), ...(field.socket ? [] : takeProblems(field.path))];
}

/** @param {Field} field @returns {HTMLElement[]} */
function adder({ socket, keys, blank, path, name, fields }) {
  const to = socket?.add;
  if (socket && to) return [actionButton("+ Add", `Add to ${name}`, () => addNode(socket.takes, { to, first: [] }), "small")];
  if (blank === null) return [];
  if (!keys) {
    // A step starts at the time that is shown.
    const add = () => changeAndSelect([{ write: { to: { before: [...path, fields.length] }, ron: name === "script" ? blank.replace("0", figure(view.time / 1000, 3)) : blank } }]);
    return [actionButton("+ Add", `Add to ${name}`, add, "small")];
  }
  const commit = () => {
    const key = input.value.trim();
    if (key === "" || input.closest(".redrawing") || fields.some((each) => each.name === key && each.isWritten)) return;
    input.value = "";
    const at = [...path, keys.way === "word" ? { word: key } : { key }];
    request({ change: [{ write: { to: { at }, ron: blank } }] }, () => (blank === "()" ? at : null));
  };
  const { input, parts } = textBox("", keys.choices.filter((choice) => fields.every((each) => each.name !== choice)), commit);
  Object.assign(input, { placeholder: "+ Add by name", ariaLabel: `Add to ${name}`, onblur: commit }).dataset.focus = `${keyOf(path)} add`;
  return [make("div", "field", make("span", "boxes", ...parts))];
}

/** The item, and the way down from it. @param {Field} form */
function heading(form) {
  const item = openItem();
  const manifest = desk.manifests.find(({ name }) => name === form.name);
  if (!item) return [];
  if (keyOf(item.path) === keyOf(form.path)) {
    const remove = actionButton("Delete", `Delete ${item.name} from its file`, () => request({ change: [{ remove: item.path }] }, () => []), "small");
    return [make("h3", "", make("span", "", item.name || item.word), make("small", "kind", item.word), remove), make("cite", "", String(item.path[0]))];
  }
  const up = actionButton(`${item.name} ›`, `Back to ${item.name}`, () => selectPath(item.path), "link");
  const title = form.name || (selectedCell() ? "reaction" : form.path.findLast((step) => typeof step === "string") ?? "");
  const kind = manifest && selectedCell() ? [make("small", `kind ${manifest.kind}`, manifest.kind)] : [];
  const about = manifest && selectedCell() ? [Object.assign(make("p", "about", ...withCode(manifest.about)), { title: manifest.about, tabIndex: 0 })] : [];
  const cell = selectedCell();
  const enter = cell?.node.tree ? [actionButton("Open", `Open ${cell.node.tree} (O)`, () => enterSubtree(cell), "small")] : [];
  return [make("h3", "", up, make("span", "", title), ...kind, ...enter), Object.assign(make("p", ""), { id: "jumps" }), ...about];
}

/** @param {Field} form */
function formRows(form) {
  unshown = (desk.look?.problems ?? []).filter(({ path }) => isWithin(path, form.path));
  if (form.modes.length > 0) return [...heading(form), ...fieldRows(form)];
  if (form.keys || form.blank !== null) return [...heading(form), ...groupRows(form)];
  const rows = settingRows(form, keyOf(openItem()?.path ?? []) === keyOf(form.path));
  // Those that no field has taken are about the whole.
  return [...heading(form), ...unshown.map(problemRow), ...rows];
}

export function showForm() {
  const form = desk.look?.form;
  const next = { path: keyOf(form?.path ?? []), word: form?.name ?? "", text: JSON.stringify([form, desk.look?.problems]) };
  if (next.text === formFor.text) return;
  const isSame = [next.path, desk.followedFrom].includes(formFor.path) && next.word === formFor.word;
  const focused = formBox.contains(document.activeElement) ? document.activeElement : null;
  const typing = focused instanceof HTMLInputElement && focused.value !== focused.defaultValue ? focused.value : null;
  const focusKey = focused?.getAttribute("data-focus")?.replace(formFor.path.slice(0, -1), () => next.path.slice(0, -1));
  if (!isSame || typing === null) chosenWays.clear();
  formFor = next;
  formBox.classList.add("redrawing");
  formBox.replaceChildren(...(form ? formRows(form) : [make("p", "quiet", "Open a tree, a definition or a scenario from the list, or make one with +.")]));
  formBox.classList.remove("redrawing");
  if (!isSame) formBox.scrollTop = 0;
  const again = [...formBox.querySelectorAll("[data-focus]")].find((each) => isSame && each.getAttribute("data-focus") === focusKey);
  if (again instanceof HTMLElement) again.focus();
  else if (focused) formBox.focus();
  if (again instanceof HTMLInputElement && typing !== null) again.value = typing;
  else if (again instanceof HTMLInputElement) again.select();
  showJumps();
}

/** How often the selected node had each result, as buttons that go to the next time. */
export function showJumps() {
  const [cell, holder] = [selectedCell(), document.getElementById("jumps")];
  if (!holder || !cell) return;
  const { place } = cell.node;
  const results = cell.isPin ? { S: "succeeds", F: "fails" } : { R: "starts", F: "fails", A: "is aborted" };
  const counts = Object.entries(tallyRun().runs.has(place) ? results : {}).map(([letter, verb]) => ({ letter, verb, count: countOf(place, letter) }));
  refill(holder, JSON.stringify([place, counts]), () => counts.map(({ letter, verb, count }) => {
    const button = actionButton(`${verb} ×${count}`, `Go to the next time that it ${verb}`, () => jumpToNext(place, letter), "small");
    return Object.assign(button, { disabled: count === 0 });
  }));
}

export function setUpForm() {
  formBox.addEventListener("keydown", (event) => {
    if (event.key === " ") event.stopPropagation();
    if (event.key !== "Escape") return;
    event.stopPropagation();
    if (event.target instanceof HTMLInputElement) event.target.value = event.target.defaultValue;
    graphBox.focus();
  });
}
