// The boxes for one value. They write RON, so that the user never has to.

import { make } from "../../replay/page/dom.js";
import { request } from "./desk.js";
import { keyOf, quote } from "./paths.js";
/** @import { Field, Mode } from "./desk.js" */

/** For each way to give a value: what to call it, its boxes, and its RON. @type {Record<string, {label: string, boxes: string[], ron: (parts: string[]) => string}>} */
const WAYS = {
  number: { label: "number", boxes: [""], ron: ([number]) => number },
  text: { label: "text", boxes: [""], ron: ([text]) => quote(text) },
  word: { label: "choice", boxes: [""], ron: ([word]) => word },
  range: { label: "range", boxes: ["from", "to"], ron: (parts) => `(${parts.join(", ")})` },
  pair: { label: "pair", boxes: ["x", "y"], ron: (parts) => `(${parts.join(", ")})` },
  place: { label: "place", boxes: ["x", "y", "z"], ron: (parts) => `(${parts.join(", ")})` },
  key: { label: "key", boxes: [""], ron: ([name]) => `Key(${quote(name)})` },
  expr: { label: "formula", boxes: [""], ron: ([text]) => `Expr(${quote(text)})` },
  ron: { label: "RON", boxes: [""], ron: ([ron]) => ron },
};
const NUMERIC_WAYS = ["number", "range", "pair", "place"];

let listsMade = 0;

/** A box whose text is not yet the file's has a `value` that is not its `defaultValue`. @param {string} text @param {string[]} choices @param {() => void} commit */
export function textBox(text, choices, commit) {
  const input = Object.assign(document.createElement("input"), { defaultValue: text, autocomplete: "off", spellcheck: false });
  const list = Object.assign(make("datalist", "", ...choices.map((choice) => new Option(choice, choice))), { id: `choices-${(listsMade += 1)}` });
  if (choices.length > 0) input.setAttribute("list", list.id);
  input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && commit());
  // A choice from the list is whole at once.
  input.addEventListener("input", (event) => (!(event instanceof InputEvent) || event.inputType === "insertReplacementText") && choices.includes(input.value) && commit());
  return { input, parts: [input, list] };
}

/** @param {Field} field @param {string} ron */
function writeField(field, ron) {
  request({ change: [{ write: { to: { at: field.path }, ron } }] });
}

/** @param {Field} field */
function fallbackText({ inherited, setting }) {
  return inherited?.summary.replace(/^"(.*)"$/, "$1") ?? setting?.default?.replace(/^"(.*)"$/, "$1") ?? (setting?.required ? "required" : "");
}

/** @param {Field} field @param {Mode} mode */
function wordMenu(field, { choices }) {
  const current = field.value?.way === "word" ? field.value.parts[0] : "";
  const words = current === "" || choices.includes(current) ? choices : [current, ...choices];
  const menu = document.createElement("select");
  const canBeUnset = current === "" || typeof field.path.at(-1) === "string";
  menu.append(...(canBeUnset ? [new Option(fallbackText(field) && `(${fallbackText(field)})`, "")] : []), ...words.map((word) => new Option(word, word)));
  menu.value = current;
  menu.classList.toggle("unset", current === "");
  menu.addEventListener("change", () => {
    if (menu.value !== "") writeField(field, field.blanks.find((blank) => blank.startsWith(`${menu.value}(`)) ?? menu.value);
    else if (field.isWritten) request({ change: [{ remove: field.path }] });
  });
  return menu;
}

/** @param {Field} field @param {Mode} mode @returns {HTMLElement} */
function boxesFor(field, mode) {
  if (mode.way === "word" && mode.choices.length > 0) return make("span", "boxes", wordMenu(field, mode));
  const way = WAYS[mode.way];
  const isNumeric = NUMERIC_WAYS.includes(mode.way);
  const texts = field.value?.way === mode.way ? field.value.parts : [];
  const commit = () => {
    const inputs = boxes.map(({ input }) => input);
    if (inputs.every((input) => input.value === input.defaultValue && !input.validity.badInput) || !inputs.every((input) => input.reportValidity())) return;
    const isCleared = inputs.every((input) => input.value === "");
    for (const input of inputs) input.defaultValue = input.value;
    if (!isCleared || (mode.way === "text" && typeof field.path.at(-1) !== "string")) {
      writeField(field, way.ron(inputs.map(({ value }) => (isNumeric && value === "" ? "0" : value))));
    } else if (field.isWritten && typeof field.path.at(-1) === "string") {
      request({ change: [{ remove: field.path }] });
    }
  };
  const boxes = way.boxes.map((hint, index) => {
    const box = textBox(texts[index] ?? "", mode.choices, commit);
    const inherited = field.inherited?.value.way === mode.way ? field.inherited.value.parts[index] : undefined;
    box.input.placeholder = inherited ?? (hint || (mode === field.modes[0] ? fallbackText(field) : ""));
    // RON has numbers, such as 1_000, that a number's box would not show.
    if (isNumeric && /^(-?\d+(\.\d+)?)?$/.test(box.input.value)) {
      const { min = null, max = null } = mode.way === "number" || mode.way === "range" ? field.setting ?? {} : {};
      Object.assign(box.input, { type: "number", step: "any", min: min ?? "", max: max ?? "" });
    }
    return box;
  });
  const group = make("span", "boxes", ...boxes.flatMap(({ parts }) => parts));
  group.addEventListener("focusout", ({ relatedTarget }) => {
    // A form that is being drawn again takes its typing with it.
    if (!group.closest(".redrawing") && !(relatedTarget instanceof Node && group.contains(relatedTarget))) commit();
  });
  return group;
}

/** Names each control, for a screen reader and so that the focus can find it in the next form. @param {HTMLElement} holder @param {Field} field @param {string} way */
function named(holder, field, way) {
  holder.querySelectorAll("input, select").forEach((control, index) => {
    control.ariaLabel = `${field.name || "value"} ${WAYS[way].boxes[index]}`.trim();
    control.setAttribute("data-focus", `${keyOf(field.path)} ${way} ${index}`);
  });
  return holder;
}

/** The way that each field is being given, where that is not yet the file's. @type {Map<string, string>} */
export const chosenWays = new Map();

/** @param {Field} field */
export function leafControls(field) {
  const wanted = chosenWays.get(keyOf(field.path)) ?? field.value?.way ?? field.inherited?.value.way;
  const mode = field.modes.find(({ way }) => way === wanted) ?? field.modes[0];
  let boxes = named(boxesFor(field, mode), field, mode.way);
  if (field.modes.length === 1) return [boxes];
  const menu = Object.assign(document.createElement("select"), { className: "way", ariaLabel: `How ${field.name || "the value"} is given` });
  menu.append(...field.modes.map(({ way }) => new Option(WAYS[way].label, way)));
  menu.value = mode.way;
  menu.addEventListener("change", () => {
    chosenWays.set(keyOf(field.path), menu.value);
    const next = named(boxesFor(field, field.modes[menu.selectedIndex]), field, menu.value);
    boxes.replaceWith(next);
    boxes = next;
  });
  return [boxes, menu];
}
