// Paths into the content, and the little RON that the page writes.

/** @typedef {string | number | {key: string} | {word: string}} Step */
/** @typedef {Step[]} Path It starts with a file's name. */
/** @typedef {{at: Path, before?: undefined} | {before: Path, at?: undefined}} Spot Where a value goes: in a place, or into a list. */

/** @param {Path} path */
export function keyOf(path) {
  return JSON.stringify(path);
}

/** Whether a path leads to `outer`, or into it. @param {Path | null | undefined} path @param {Path} outer */
export function isWithin(path, outer) {
  return !!path && path.length >= outer.length && keyOf(path.slice(0, outer.length)) === keyOf(outer);
}

/** Text as RON writes it. @param {string} text */
export function quote(text) {
  const escaped = text.toWellFormed().replace(/["\\]/g, "\\$&");
  return `"${escaped.replace(/\p{Cc}/gu, (control) => `\\u{${control.charCodeAt(0).toString(16)}}`)}"`;
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
