// Starts the page.

import { drawChart, setUpChart } from "./chart.js";
import { byId, setText } from "./dom.js";
import { film } from "./film.js";
import { setUpKeys } from "./keys.js";
import { drawMap, setUpMap } from "./map.js";
import { showPanel } from "./panel.js";
import { announce, onChange, select } from "./playback.js";
import { setUpRoster, showRoster } from "./roster.js";
import { drawTimeline, setUpTimeline } from "./timeline.js";
import { setUpTransport, showTransport } from "./transport.js";
import { showTree } from "./tree.js";

/** Of the NPCs that are there from the start, the one with the most marks. */
function busiestNpc() {
  const counts = film.actors.map(() => 0);
  for (const [, , actor] of film.marks) counts[actor] += 1;
  const ranked = film.actors.map((life, index) => ({ life, count: counts[index] })).sort((a, b) => b.count - a.count);
  return ranked.find(({ life }) => life.mind && life.born === film.start)?.life ?? null;
}

document.title = `${film.title} · aggro replay`;
setText(byId("title"), film.title);
for (const setUp of [setUpTransport, setUpRoster, setUpMap, setUpChart, setUpTimeline, setUpKeys]) setUp();
// The canvases come first: they read their sizes, which would force a layout after the text changed.
[drawMap, drawChart, drawTimeline, showTransport, showRoster, showPanel, showTree].forEach(onChange);
addEventListener("resize", announce);
select(busiestNpc());
