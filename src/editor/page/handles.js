// The places that the scenario is written with, as handles on the map.

import { camera, toScreen } from "../../replay/page/camera.js";
import { byId, make } from "../../replay/page/dom.js";
import { select, view } from "../../replay/page/playback.js";
import { actorNamed, positionAt, recording } from "../../replay/page/recording.js";
import { desk, request, whenSettled } from "./desk.js";
import { goToPath } from "./form.js";
import { followPress } from "./gestures.js";
import { isScenarioShown } from "./lighting.js";
import { isWithin, keyOf } from "./paths.js";
/** @import { Point } from "../../replay/page/recording.js" */
/** @import { Handle } from "./desk.js" */
/** @typedef {{key: string, at: Point, moves: Handle[], opposite?: Handle}} Grip What is dragged: one place, or both corners of a box. */

/** With more in view, zooming in shows the rest. */
const MOST_GRIPS = 400;
/** @type {Record<string, Point>} */
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Record<string, string>} */
const NOUNS = { actors: "player", objects: "object", npcs: "NPC", spawn_points: "spawn point", spawn_volumes: "spawn volume", factories: "factory", obstacles: "wall", bounds: "room", routes: "route", paths: "path", patrol_points: "patrol point", script: "step" };

/** @type {Map<string, Grip>} */
let grips = new Map();
/** A button outlives a change, so that it keeps the focus. @type {Map<string, HTMLElement>} */
const gripButtons = new Map();
let gripsPlacedFor = "";

/** A place as a person would write it: to a round number, which is a few pixels at this zoom. @param {number} value */
export function snapped(value) {
  const step = 10 ** Math.ceil(Math.log10(1 / camera.scale));
  return Number((Math.round(value / step) * step).toPrecision(9));
}

export function takeHandles() {
  const handles = desk.look?.map.handles ?? [];
  const byKey = new Map(handles.map((handle) => [keyOf(handle.path), handle]));
  grips = new Map();
  for (const [key, handle] of byKey) {
    const [box, corner] = [handle.path.slice(0, -1), handle.path.at(-1)];
    const opposite = corner === "min" || corner === "max" ? byKey.get(keyOf([...box, corner === "min" ? "max" : "min"])) : undefined;
    grips.set(key, { key, at: handle.at, moves: [handle], opposite });
    if (!opposite || corner !== "min") continue;
    grips.set(keyOf(box), { key: keyOf(box), at: [(handle.at[0] + opposite.at[0]) / 2, (handle.at[1] + opposite.at[1]) / 2], moves: [handle, opposite] });
  }
  gripsPlacedFor = "";
  placeHandles();
}

/** @param {Grip} grip @param {Point} by In the world. @param {number} [since] */
function moveGrip({ moves, opposite }, by, since) {
  const ops = moves.map(({ path, at }) => {
    const to = at.map((from, axis) => {
      const moved = by[axis] === 0 ? from : moves.length > 1 ? from + snapped(by[axis]) : snapped(from + by[axis]);
      // A corner stays on its own side of its box.
      const limit = opposite?.at[axis] ?? NaN;
      return (from - limit) * (moved - limit) < 0 ? limit : moved;
    });
    return { drag: { at: path, to } };
  });
  // The map stays as it is, though the scene's bounds change.
  camera.fitted = false;
  return request({ change: ops }, undefined, since);
}

/** @param {Grip} grip */
function selectGrip({ moves: [{ owner, name, kind }] }) {
  if (kind === "actors" || kind === "npcs") select(actorNamed(name, view.time));
  goToPath(owner);
}

/** @param {string} key */
function gripButton(key) {
  const button = make("button", "grip");
  button.addEventListener("pointerdown", (press) => {
    const [grip, since] = [grips.get(key), desk.foreignChanges];
    if (press.button !== 0 || !grip) return;
    let [across, down] = [0, 0];
    followPress(press, (event) => {
      [across, down] = [event.clientX - press.clientX, event.clientY - press.clientY];
      button.style.translate = `${across}px ${down}px`;
    }, async (hasMoved) => {
      if (hasMoved) await moveGrip(grip, [across / camera.scale, -down / camera.scale], since);
      else selectGrip(grip);
      button.style.translate = "";
    });
  });
  button.addEventListener("keydown", (event) => {
    const nudge = NUDGES[event.key];
    if (!nudge && event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    whenSettled(() => {
      const [grip, step] = [grips.get(key), 10 ** Math.ceil(Math.log10(1 / camera.scale)) * (event.shiftKey ? 10 : 1)];
      if (grip && nudge) moveGrip(grip, [nudge[0] * step, nudge[1] * step]);
      else if (grip) selectGrip(grip);
    });
  });
  gripButtons.set(key, button);
  byId("grips").append(button);
  return button;
}

/** The map draws only the selected NPC's room, and a corner needs its walls to be understood. */
function outlineRooms() {
  const corners = (desk.look?.map.handles ?? []).filter(({ kind }) => kind === "bounds");
  const rooms = Map.groupBy(corners, ({ path }) => keyOf(path.slice(0, -1)));
  const outlines = [...rooms.values()].map((room) => {
    const [[x, y], ...rest] = room.map(({ at }) => toScreen(at));
    return rest.length === 1 ? `M${x} ${y}H${rest[0][0]}V${rest[0][1]}H${x}Z` : `M${x} ${y}L${rest.flat().join(" ")}Z`;
  });
  document.getElementById("rooms")?.setAttribute("d", outlines.filter((outline) => !outline.includes("LZ")).join(""));
}

export function placeHandles() {
  const wanted = [camera.centre, camera.scale, camera.width, camera.height, view.time, recording.revision].join();
  document.body.classList.toggle("other-scenario", !!desk.look?.loads && desk.look.scenario !== null && !isScenarioShown());
  if (wanted === gripsPlacedFor) return;
  gripsPlacedFor = wanted;
  outlineRooms();
  const inView = [...grips.values()].filter(({ at }) => toScreen(at).every((pixel, axis) => pixel >= 0 && pixel <= [camera.width, camera.height][axis]));
  const shown = new Set(inView.slice(-MOST_GRIPS).map(({ key }) => key));
  for (const [key, button] of gripButtons) {
    if (shown.has(key)) continue;
    button.remove();
    gripButtons.delete(key);
  }
  for (const { key, at, moves, opposite } of inView.slice(-MOST_GRIPS)) {
    const [button, [x, y], { kind, name, owner, path }] = [gripButtons.get(key) ?? gripButton(key), toScreen(at), moves[0]];
    const part = opposite ? ", corner" : typeof path.at(-1) === "number" ? `, point ${Number(path.at(-1)) + 1}` : "";
    const label = `${[NOUNS[kind], name].filter(Boolean).join(" ")}${part}`;
    Object.assign(button, { className: `grip ${kind}${moves.length > 1 ? " whole" : ""}`, title: label, ariaLabel: label, ariaPressed: String(isWithin(desk.at, owner)) });
    // Where a body has walked off, its starting place says whose it is.
    const body = kind === "actors" || kind === "npcs" ? positionAt(actorNamed(name, view.time), view.time) : null;
    button.dataset.label = body && Math.hypot(body[0] - at[0], body[1] - at[1]) * camera.scale > 20 ? name : "";
    Object.assign(button.style, { left: `${x}px`, top: `${y}px` });
  }
}
