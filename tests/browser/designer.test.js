// The jobs that a designer does with the page.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { CONTENT, SCENARIOS, aggro, assertNear, newFolder, once, pageTest, quickPageTest, record, recordFrom } from "./harness.js";

const CAST_COLOUR = [233, 143, 216];
const dungeon = once(() => record("dungeon"));
/** Today's dungeon, whose boss has reactions. */
const shippedDungeon = once(() => recordFrom("trees", "dungeon"));
const moba = once(() => record("short-moba", SCENARIOS));

const focused = ({ page }) => page.evaluate(() => document.activeElement.id || document.activeElement.title);
const listed = (viewer) => viewer.texts("#roster .actor:not([hidden]) span");

pageTest("the bar that the mage had to pass is on the chart and in Why, and no figure is between two", async (viewer) => {
  await viewer.open(dungeon(), "#t=51.95&actor=morvane");
  assert.equal((await viewer.threat()).mage[0], "2,420");
  await viewer.press("ArrowRight");
  assert.deepEqual((await viewer.threat()).mage, ["4,130", "3,912"]);
  assert.equal(await viewer.page.getAttribute("#chart", "aria-label"), "Threat over time: mage must pass 3,912");
  await viewer.press("ArrowRight");
  assert.equal(await viewer.page.getAttribute("#chart", "aria-label"), "Threat over time: passed 3,912");
  assert.equal(await viewer.text("#why .event"), "At 52.05 s, morvane turns to mage, whose 4,130 passed the bar of 3,912.");
});

pageTest("a cast is in its lane, in the list, and on the map at its own target", async (viewer) => {
  await viewer.open(dungeon(), "#t=30.2&actor=knight");
  const starts = dungeon().events.filter(({ event, phase }) => event === "ability" && phase === "start");
  assert.equal(await viewer.text("#lanes .cast .quiet"), String(starts.length));
  assert.deepEqual(await viewer.texts("#casts .underway span"), ["morvane casts lich.curse on knight"]);
  const knight = await viewer.point("#position");
  await viewer.choose("morvane");
  assert.equal(await viewer.text("#target"), "tank");
  assert.equal(await viewer.text("#casts span"), "lich.curse on knight");
  const [x, y] = await viewer.pixelOf(knight);
  const ring = [x - 10, y];
  assert.ok(await viewer.hasColour("#map", ring, CAST_COLOUR));
  await viewer.goTo(29);
  assert.ok(!(await viewer.hasColour("#map", ring, CAST_COLOUR)));
});

pageTest("a reload, a copied address and Back give the same moment, actor and view", async (viewer) => {
  const { page } = viewer;
  await viewer.open(dungeon());
  await viewer.choose("mage");
  await viewer.goTo(52.05);
  // One step of zoom, so that the first view to reach the address is the final one.
  await viewer.press("+");
  const shown = async () => {
    // Firefox tells of no move to the place where the pointer already is.
    await page.mouse.move(400, 200);
    return [await viewer.time(), await viewer.text("#name"), await viewer.text("#position"), await viewer.worldAt(500, 300)];
  };
  const before = await shown();
  await page.waitForFunction(() => /t=52.05&actor=mage&view=/.test(location.hash));
  const address = await page.evaluate(() => location.href);
  await page.reload();
  assert.deepEqual(await shown(), before, "reload");
  await page.goto("about:blank");
  await page.evaluate(() => setTimeout(() => history.back()));
  await page.waitForFunction(() => document.querySelector("#name")?.textContent);
  assert.deepEqual(await shown(), before, "Back");
  await page.goto("about:blank");
  await page.goto(address);
  assert.deepEqual(await shown(), before, "copy");
  await page.evaluate(() => (location.hash = "#t=soon&actor=nobody&view=1_2_0"));
  await viewer.waitForText("#why", "No actor called “nobody” is in this recording.");
  assert.equal(await viewer.time(), 0);
});

pageTest("in a crowd, a click on an actor's own mark keeps it, and its event leads the caption", async (viewer) => {
  assert.ok(statSync(moba().file).size < 1e6, `${statSync(moba().file).size} bytes`);
  const pulls = moba().events.filter(({ event, state }) => event === "state" && state === "Combat");
  const second = pulls.find(({ t }, index) => pulls[index - 1]?.t === t);
  await viewer.open(moba(), `#t=${second.t}&actor=${encodeURIComponent(second.npc)}`);
  assert.ok((await viewer.texts("#caption > span")).length > 1);
  assert.equal(await viewer.text("#caption > span"), `${second.npc} is pulled`);

  // A creep that dies a tick after another, which is less than a pixel.
  const deaths = moba().events.filter(({ event }) => event === "death");
  const death = deaths.find(({ t }, index) => t - deaths[index - 1]?.t < 0.06);
  const { who } = death;
  await viewer.choose(who);
  const { x, y, width } = await viewer.page.locator("#timeline").boundingBox();
  for (const miss of [-2, 0, 2]) {
    await viewer.page.mouse.click(x + (width * death.t) / 70 + miss, y + 18 + 4 * 14 + 7);
    assert.equal(await viewer.text("#name"), who);
    assertNear(await viewer.time(), death.t, 0.005, "death");
  }

  await viewer.press("End");
  assert.equal(await viewer.text("#state"), "Gone");
  assert.ok((await viewer.text("#why .event")).endsWith(`is killed by ${death.by}.`));
  assert.ok((await viewer.texts("#tree [data-result=last]")).length > 0);

  const spawn = moba().events.findLast(({ event }) => event === "spawn");
  await viewer.press("Home");
  await viewer.page.fill("#search", spawn.npc);
  await viewer.press("Enter");
  assertNear(await viewer.time(), spawn.t, 0.005, "spawn");
});

pageTest("the search takes Enter, ↓, Esc, spaces and display names, and tells of births, deaths and no match", async (viewer) => {
  const search = (text) => viewer.page.fill("#search", text);
  await viewer.open(dungeon(), "#actor=morvane");
  const displayName = (await viewer.text("#about")).split(" · ")[0];
  await search("Rattle ");
  assert.deepEqual(await listed(viewer), ["rattle"]);
  const death = dungeon().events.find((each) => each.event === "death" && (each.npc ?? each.who) === "rattle");
  assert.equal(await viewer.text("#roster .actor:not([hidden]) small"), `0.00–${death.t.toFixed(2)} s`);
  await viewer.press("Enter");
  assert.equal(await viewer.text("#name"), "rattle");
  await search(displayName);
  await viewer.press("ArrowDown");
  assert.deepEqual([await viewer.text("#name"), await focused(viewer)], ["morvane", "morvane"]);
  assert.ok(await viewer.page.isHidden("#no-match"));
  await search("zzz");
  assert.ok(await viewer.page.isVisible("#no-match"));
  await viewer.press("Escape");
  assert.deepEqual([(await listed(viewer)).length, await viewer.text("#name"), await focused(viewer)], [9, "morvane", ""]);
});

pageTest("the clock is replaced by typing, left by Enter and put back by Esc", async (viewer) => {
  await viewer.open(dungeon(), "#t=10");
  await viewer.page.click("#clock");
  await viewer.press("5", "2", "Enter", "ArrowRight");
  assert.equal(await viewer.time(), 52.05);
  await viewer.page.click("#clock");
  await viewer.press("7", "Escape", "ArrowRight");
  assert.equal(await viewer.time(), 52.1);
  await viewer.page.click("#clock");
  await viewer.press("Enter", "ArrowRight");
  assert.equal(await viewer.time(), 52.15);
  for (const [typed, time] of [["1:05", 65], ["1:02,5 s", 62.5], ["7up", 62.5]]) {
    await viewer.page.click("#clock");
    await viewer.page.keyboard.type(`${typed}\n`);
    assert.equal(await viewer.time(), time, typed);
  }
  await viewer.page.click("#clock");
  await viewer.press("3");
  await viewer.page.click("#timeline", { position: { x: 0, y: 5 } });
  assert.equal(await viewer.time(), 0);
});

pageTest("keys do what the focus implies", async (viewer) => {
  const { page } = viewer;
  await viewer.open(dungeon(), "#t=40&actor=tank");
  await page.dispatchEvent("#speed", "pointerdown");
  await page.focus("#speed");
  await page.selectOption("#speed", "4×");
  await viewer.press("ArrowDown");
  assert.deepEqual([await page.inputValue("#speed"), await viewer.text("#name")], ["4×", "healer"]);
  await page.focus("#speed");
  await viewer.press("ArrowDown");
  assert.deepEqual([await page.inputValue("#speed"), await viewer.text("#name")], ["8×", "healer"]);

  await page.focus("#roster [title=morvane]");
  await viewer.press("Space");
  assert.deepEqual([await viewer.text("#name"), await viewer.text("#play")], ["morvane", "Play"]);
  await page.click("#tree");
  await page.$eval("#tree", (tree) => (tree.scrollTop = 0));
  await viewer.press("ArrowDown");
  await page.waitForFunction(() => document.querySelector("#tree").scrollTop > 0);
  assert.equal(await viewer.text("#name"), "morvane");
});

pageTest("at 720 px, which is also 200% zoom, the caption, the health and the tree can be read", async (viewer) => {
  await viewer.page.setViewportSize({ width: 720, height: 450 });
  await viewer.open(dungeon(), "#t=52.05&actor=morvane");
  for (const part of ["html", "#caption", "#health", "#target"]) {
    assert.ok(await viewer.page.$eval(part, (box) => box.scrollWidth <= box.clientWidth), part);
  }
  assert.ok(await viewer.page.$eval("#caption", (box) => box.scrollHeight <= box.clientHeight));
  const freeRows = await viewer.page.$eval("#tree", (tree) => tree.clientHeight / 19 - tree.querySelectorAll(".pinned").length);
  assert.ok(freeRows >= 10, `${freeRows} rows`);
  await viewer.press("ArrowUp");
  assert.deepEqual([await viewer.text("#name"), await viewer.page.evaluate(() => scrollY)], ["acolyte", 0]);
});

pageTest("a dead NPC shows its killer and its last tree, and a resumed run dims nothing", async (viewer) => {
  await viewer.open(dungeon(), "#t=90&actor=morvane");
  const death = dungeon().events.find((each) => each.event === "death" && (each.npc ?? each.who) === "morvane");
  assert.equal(await viewer.text("#why .event"), `At ${death.t.toFixed(2)} s, morvane is killed by ${death.by}.`);
  assert.ok((await viewer.texts("#tree [data-result=last] b")).includes("fight"));

  const save = join(newFolder(), "dungeon.save");
  aggro("run", CONTENT, "--scenario", "dungeon", "--save-at", "55", "--save", save);
  await viewer.open(record("dungeon", "--resume", save), "#actor=morvane");
  assert.ok((await viewer.texts("#tree .node")).length > 10);
  assert.deepEqual(await viewer.texts("#tree [data-result=unreached]"), []);
});

pageTest("the tree has a key, and its dim rows have a contrast of 4.5 to 1", async (viewer) => {
  await viewer.open(dungeon(), "#t=10&actor=morvane");
  const key = await viewer.page.$$eval("#tree-key span", (all) => all.map((each) => getComputedStyle(each, "::before").content + each.textContent));
  assert.deepEqual(key.slice(1), ['"✓"succeeded', '"✕"failed', '"■"aborted', "nonedim: not reached yet"]);
  const [ink, paper, opacity] = await viewer.page.$eval("#tree [data-result=unreached]", (row) => [
    getComputedStyle(row).color,
    getComputedStyle(row.closest("section")).backgroundColor,
    getComputedStyle(row).opacity,
  ]);
  const luminance = (colour) => {
    const [red, green, blue] = colour.match(/\d+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  assert.equal(opacity, "1");
  assert.ok((luminance(ink) + 0.05) / (luminance(paper) + 0.05) >= 4.5);
});

quickPageTest("at its end, an NPC's tree dims no task or branch that the trace tells of", async (viewer) => {
  await viewer.open(shippedDungeon(), "#t=90");
  for (const [who, last] of [["morvane", "I will return"], ["servant#1", "Despawn"]]) {
    await viewer.page.evaluate((name) => (location.hash = `#t=90&actor=${encodeURIComponent(name)}`), who);
    await viewer.waitForText("#name", who);
    const reached = (await viewer.texts("#tree .node:not([data-result=unreached])")).join("\n");
    const told = shippedDungeon().events.filter(({ npc, event }) => npc === who && (event === "task" || event === "branch"));
    assert.ok(told.length > 0 && reached.includes(last), last);
    for (const { node, name } of told) assert.ok(reached.includes((node ?? name).replace(/^on /, "")), node ?? name);
  }
});

quickPageTest("the last switch may be a taunt, a name is a link, and the timeline zooms", async (viewer) => {
  await viewer.open(shippedDungeon(), "#t=64.5&actor=morvane");
  assert.equal(await viewer.text("#why .event"), "At 64.00 s, morvane is taunted by tank.");
  for (const part of ["#why .event", "#target", "#sources", "#keys", "#casts"]) {
    await viewer.choose("morvane");
    await viewer.page.click(`${part} a:text-is("tank")`);
    assert.deepEqual([await viewer.text("#name"), await viewer.time()], ["tank", 64.5], part);
  }
  await viewer.press("z", "z");
  await viewer.page.click("#timeline", { position: { x: 0, y: 5 } });
  assertNear(await viewer.time(), 64.5 * 0.75, 0.1, "the zoomed timeline's start");
  await viewer.page.click("#whole-run");
  await viewer.page.click("#timeline", { position: { x: 0, y: 5 } });
  assert.equal(await viewer.time(), 0);
});

quickPageTest("every cast is listed, and a search finds a definition, a kind and a tree", async (viewer) => {
  const run = record("many casts", SCENARIOS);
  await viewer.open(run, "#t=60&actor=tom");
  const casts = run.events.filter(({ event, phase }) => event === "ability" && phase === "start").length;
  assert.ok(casts > 100);
  assert.equal((await viewer.texts("#casts .row")).length, casts);
  for (const word of ["drummer", "musician", "beat"]) {
    await viewer.page.fill("#search", word);
    assert.deepEqual(await listed(viewer), ["tom"], word);
  }
});

quickPageTest("at 1024 by 700 no sentence is cut, and panels resize and fold", async (viewer) => {
  const { page } = viewer;
  await page.setViewportSize({ width: 1024, height: 700 });
  const isWhole = (part) => page.$eval(part, (box) => box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight);
  await viewer.open(dungeon(), "#t=52.05&actor=morvane");
  assert.ok((await viewer.text("#caption")).includes("3,912") && (await isWhole("#caption")));
  await viewer.open(record("signals", SCENARIOS), "#actor=crier");
  assert.ok((await viewer.text("#no-threat")).startsWith("No one") && (await isWhole("#no-threat")));

  const width = () => page.$eval("#map", (map) => map.width);
  const before = await width();
  await page.focus("aside > .splitter");
  await viewer.press("ArrowRight");
  assert.equal(await width(), before + 20);
  await viewer.press("Enter");
  assert.ok((await page.isHidden("#why")) && (await width()) > before + 300);
  await page.click(".fold:text-is('Actors')");
  assert.ok(await page.isHidden("#roster"));
});
