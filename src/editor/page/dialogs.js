// The palette, and the small forms that ask for a name.

import { byId, make, revealRow, setText, typed } from "../../replay/page/dom.js";
import { desk } from "./desk.js";
/** @import { Manifest } from "./desk.js" */

/** @param {string} text @param {string} title @param {() => unknown} act */
export function actionButton(text, title, act, className = "") {
  const button = Object.assign(make("button", className, text), { title, type: "button" });
  if (text.length === 1) button.ariaLabel = title;
  button.addEventListener("click", act);
  return button;
}

/** Text in which backticks mark code, as the manifests and the diagnostics have it. @param {string} text */
export function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 === 1 ? make("code", "", part) : part));
}

/** @param {Manifest} manifest */
function paletteDocs({ name, kind, about, settings }) {
  const rows = settings.flatMap((each) => [make("dt", "", each.name), make("dd", "", each.default ?? (each.required ? "required" : "optional"))]);
  return [make("h3", "", name, make("small", `kind ${kind}`, kind)), make("p", "", ...withCode(about)), make("dl", "", ...rows)];
}

/** Names that start with the text come first, then those that have it, and then those whose docs do. @param {Manifest[]} offered @param {string} text */
function paletteMatches(offered, text) {
  /** @param {Manifest} manifest */
  const rank = ({ name, about }) => {
    const lower = name.toLowerCase();
    return [lower === text, lower.startsWith(text), lower.includes(text), about.toLowerCase().includes(text)].indexOf(true);
  };
  return offered.filter((each) => rank(each) >= 0).sort((a, b) => rank(a) - rank(b));
}

/** Has the user pick a node. It does not call back if the palette is closed. @param {string} title @param {(manifest: Manifest) => boolean} fits @param {(manifest: Manifest) => void} use */
export function pickNode(title, fits, use) {
  const [dialog, box, list] = [typed("palette", HTMLDialogElement), typed("palette-search", HTMLInputElement), byId("palette-list")];
  /** @type {Manifest[]} */
  let matches = [];
  let current = 0;
  /** @param {number} index */
  const highlight = (index) => {
    current = Math.max(Math.min(index, matches.length - 1), 0);
    [...list.children].forEach((row, at) => (row.ariaSelected = String(at === current)));
    box.setAttribute("aria-activedescendant", `choice-${current}`);
    byId("palette-docs").replaceChildren(...(matches[current] ? paletteDocs(matches[current]) : ["No node matches."]));
    if (matches[current]) revealRow(list, list.children[current]);
  };
  const choose = () => {
    if (!matches[current]) return;
    dialog.close();
    use(matches[current]);
  };
  box.oninput = () => {
    matches = paletteMatches(desk.manifests.filter(fits), box.value.trim().toLowerCase());
    list.replaceChildren(...matches.map(({ name, kind }, index) => {
      const row = make("div", "choice", name, make("small", `kind ${kind}`, kind));
      return Object.assign(row, { id: `choice-${index}`, role: "option", onpointermove: () => highlight(index), onclick: () => [highlight(index), choose()] });
    }));
    highlight(0);
  };
  box.onkeydown = (event) => {
    if (event.key === "Enter" && !event.isComposing) choose();
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") highlight(current + (event.key === "ArrowDown" ? 1 : -1));
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  };
  setText(byId("palette-title"), title);
  box.value = "";
  dialog.showModal();
  box.dispatchEvent(new Event("input"));
}

/** @param {string} title @param {Record<string, () => unknown>} actions */
export function offer(title, actions) {
  const dialog = typed("question", HTMLDialogElement);
  const buttons = Object.entries(actions).map(([name, act]) => actionButton(name, "", () => [dialog.close(), act()], "command"));
  byId("question-form").replaceChildren(make("h3", "", title), ...buttons);
  dialog.showModal();
}

/**
 * Asks for a few things. One with choices is a menu, and any other is a box that must be filled.
 * @param {string} title @param {Record<string, string[] | null>} questions @param {(answers: Record<string, string>) => void} use
 */
export function askFor(title, questions, use) {
  const [dialog, form] = [typed("question", HTMLDialogElement), typed("question-form", HTMLFormElement)];
  const rows = Object.entries(questions).map(([name, choices]) => {
    const control = choices ? make("select", "", ...choices.map((choice) => new Option(choice, choice))) : make("input", "");
    return make("label", "", make("span", "quiet", name), Object.assign(control, { name, required: !choices, autocomplete: "off" }));
  });
  const buttons = make("p", "buttons", actionButton("Cancel", "", () => dialog.close()), make("button", "primary", "OK"));
  form.replaceChildren(make("h3", "", title), ...rows, buttons);
  form.onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    use(Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)])));
  };
  dialog.showModal();
}
