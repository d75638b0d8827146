// An actor's name is a link that selects it, wherever it appears.

import { make } from "./dom.js";
import { select, view } from "./playback.js";
import { actorNamed, recording } from "./recording.js";

/** @type {{revision: number, names: RegExp | null}} */
let linkPattern = { revision: -1, names: null };

/** A name counts only as a whole word, and not as a part of a tag or in a node's quotation marks. */
function namePattern() {
  if (linkPattern.revision === recording.revision) return linkPattern.names;
  const names = [...new Set(recording.actors.map(({ name }) => name))].filter(Boolean).sort((a, b) => b.length - a.length);
  const choices = names.map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|");
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}_#."])(${choices})(?![\\p{L}\\p{N}_#"]|\\.\\p{L})`, "u");
  linkPattern = { revision: recording.revision, names: names.length > 0 ? pattern : null };
  return linkPattern.names;
}

/** @param {string} name */
function actorLink(name) {
  const link = Object.assign(make("a", "actor-link", name), { href: `#${new URLSearchParams({ actor: name })}` });
  link.addEventListener("click", (event) => {
    event.preventDefault();
    event.stopPropagation();
    select(actorNamed(name, view.time));
  });
  return link;
}

/** The text, with a link for each name in it. @param {string} text */
export function linked(text) {
  const pattern = namePattern();
  return pattern ? text.split(pattern).map((part, index) => (index % 2 === 1 ? actorLink(part) : part)) : [text];
}
