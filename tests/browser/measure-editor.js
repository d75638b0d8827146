// Prints how soon the editor shows the run of a change, and how fast a large tree pans. It asserts nothing.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Designer } from "./editing.js";
import { BINARY, Viewer, launch, newFolder, spread, start } from "./harness.js";

const CHANGES = 30;
const FRAMES = 600;

/** A tree of 201 cards and 50 guards. */
function largeTree() {
  const branch = (number) => `Sequence(name: "branch ${number}", when: [Chance(probability: 0.1)], children: [Wait(seconds: 1), Emit(name: "line ${number}"), Wait(seconds: 2)])`;
  return `Tree(name: "large", root: Selector(children: [${Array.from({ length: 50 }, (_, number) => branch(number))}]))
Npc(name: "large", tree: "large")
Scenario(name: "large", duration: 90, npcs: [(name: "large", npc: "large", at: (0, 0, 0))])`;
}

const folder = newFolder();
cpSync(new URL("../../trees", import.meta.url), folder, { recursive: true });
writeFileSync(join(folder, "large.ron"), largeTree());
const server = await start(BINARY, "edit", folder, "--scenario", "dungeon", "--listen", "127.0.0.1:0");
const browser = await launch();
const viewer = await Viewer.create(browser);
const designer = await Designer.open(viewer, server, folder);
const { page } = viewer;

/** The time from `change` to the frame after the one in which the graph has the new range, lit by the new run. */
async function timeUntilShown(range, change) {
  await page.evaluate((text) => {
    const isShown = () => document.querySelector(".card").textContent.includes(text) && document.querySelector("#lit-by").textContent.startsWith("Counts");
    window.shown = (async () => {
      while (!isShown()) await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      return Date.now();
    })();
  }, `range: ${range}`);
  const began = Date.now();
  await change();
  return (await page.evaluate(() => window.shown)) - began;
}

await page.click(".item:text-is('lich.melee')");
await designer.pick("Attack");
await viewer.goTo(53);
const [typed, saved] = [[], []];
for (let range = 200; range < 200 + CHANGES; range += 1) {
  await page.fill("[aria-label=range]", String(range));
  typed.push(await timeUntilShown(range, () => viewer.press("Enter")));
}
for (let range = 300; range < 300 + CHANGES; range += 1) {
  const file = join(folder, "boss.ron");
  const text = readFileSync(file, "utf8").replace(/range: \d+/, `range: ${range}`);
  // Saves fall anywhere between two of the page's looks.
  await page.waitForTimeout((range * 37) % 100);
  saved.push(await timeUntilShown(range, () => writeFileSync(file, text)));
}
console.log(`a change in a form, until its run shows: ${spread(typed)}`);
console.log(`a save in another program, until its run shows: ${spread(saved)}`);

await page.click(".item[title^=Tree]:text-is('large')");
await page.click("#play-other");
await viewer.waitForText("#lit-by", "Counts are for large");
for (const [view, key] of [["as it opens", "Escape"], ["all in view", "0"]]) {
  await page.focus("#graph");
  await viewer.press(key);
  const gaps = await page.evaluate(async (frames) => {
    const times = [await new Promise(requestAnimationFrame)];
    const graph = document.querySelector("#graph");
    const step = graph.querySelector(".card").getBoundingClientRect().height / 2;
    for (let frame = 0; frame < frames; frame += 1) {
      graph.dispatchEvent(new WheelEvent("wheel", { deltaY: frame % 300 < 150 ? step : -step }));
      times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - times[index]);
  }, FRAMES);
  const rate = (1000 * FRAMES) / gaps.reduce((total, gap) => total + gap);
  console.log(`panning ${await page.locator(".card").count()} cards, ${view}: ${rate.toFixed(1)} frames a second, ${spread(gaps)}`);
}
await browser.close();
await server.stop();
