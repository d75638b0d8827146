// Starts the page.

import { goToFragment, setUpAddress, writeAddress } from "./address.js";
import { showCasts } from "./casts.js";
import { drawChart, setUpChart } from "./chart.js";
import { byId, setText } from "./dom.js";
import { setUpKeys } from "./keys.js";
import { followServer } from "./live.js";
import { assignFactionColours } from "./look.js";
import { drawMap, setUpMap } from "./map.js";
import { showPanel } from "./panel.js";
import { setUpPanels } from "./panels.js";
import { announce, load, onChange, select, view } from "./playback.js";
import { isPresent, recording } from "./recording.js";
import { setUpRoster, showRoster } from "./roster.js";
import { drawTimeline, setUpTimeline } from "./timeline.js";
import { setUpTransport, showTransport } from "./transport.js";
import { showTree } from "./tree.js";
/** @import { Recording } from "./recording.js" */

/** Of the NPCs that are there now, the one with the most marks other than casts. */
function busiestNpc() {
  const counts = new Map();
  for (const [, kind, actor] of recording.marks) {
    if (kind !== "cast") counts.set(actor, (counts.get(actor) ?? 0) + 1);
  }
  const first = recording.actors.filter((actor) => actor.npc && isPresent(actor, view.time));
  return first.sort((a, b) => (counts.get(b.id) ?? 0) - (counts.get(a.id) ?? 0)).at(0) ?? null;
}

let hasOpened = false;
let wantsSelection = false;

/** @param {Recording} data */
function showRecording(data) {
  load(data);
  assignFactionColours();
  document.title = `${recording.title} · aggro`;
  setText(byId("title"), recording.title);
  if (!hasOpened) {
    hasOpened = true;
    const wanted = location.hash || recording.opensAt;
    onChange(writeAddress);
    if (wanted) goToFragment(wanted);
    wantsSelection = !wanted;
  }
  // A running game's first answer may come before it has begun to record.
  const first = wantsSelection && !view.selected && busiestNpc();
  if (first || view.selected) wantsSelection = false;
  if (first) select(first);
  else announce();
}

for (const setUp of [setUpTransport, setUpRoster, setUpMap, setUpChart, setUpTimeline, setUpKeys, setUpAddress, setUpPanels]) setUp();
// The timeline's height sets the others'. The canvases read their sizes, which would force a layout after the text changed.
[drawTimeline, drawMap, drawChart, showTransport, showRoster, showPanel, showCasts, showTree].forEach(onChange);
addEventListener("resize", announce);

/** @type {Recording | null} */
const embedded = JSON.parse(byId("recording").textContent ?? "");
if (embedded) showRecording(embedded);
else followServer(showRecording);
