// Prints the size of the MOBA replay, and how fast it scrubs. It asserts nothing.

import { statSync } from "node:fs";
import { Viewer, launch, record, spread } from "./harness.js";

const FRAMES = 600;

const { file } = record("moba");
const browser = await launch();
const viewer = await Viewer.create(browser);
await viewer.open({ file });
const { page } = viewer;

// A second of the run to each frame, as when the whole timeline is dragged through in ten seconds.
const { opened, work, gaps } = await page.evaluate(async (frames) => {
  const clock = document.querySelector("#clock");
  const timings = { opened: performance.getEntriesByType("navigation")[0].duration, work: [], gaps: [] };
  let last = await new Promise(requestAnimationFrame);
  for (let second = 1; second <= frames; second += 1) {
    const started = performance.now();
    clock.value = second;
    clock.dispatchEvent(new Event("blur"));
    document.body.getBoundingClientRect();
    timings.work.push(performance.now() - started);
    const now = await new Promise(requestAnimationFrame);
    timings.gaps.push(now - last);
    last = now;
  }
  return timings;
}, FRAMES);
await browser.close();

console.log(`size: ${statSync(file).size} bytes`);
console.log(`opens in: ${opened.toFixed(0)} ms`);
console.log(`script and layout for a seek: ${spread(work)}`);
console.log(`between frames while scrubbing: ${spread(gaps)}`);
