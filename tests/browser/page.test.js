// Drives the page, and holds what it shows against the events of the same run.

import assert from "node:assert/strict";
import { CONTENT, SCENARIOS, aggro, assertNear, pageTest, record } from "./harness.js";

const KINDS = ["pull", "taunt", "switch", "leash", "death"];
const COLOURS = { leash: [183, 156, 255], aggro: [255, 209, 102], death: [255, 123, 114] };

const dungeon = record("probed-dungeon", SCENARIOS);
const camp = record("probed-camp", SCENARIOS);

function probesOf({ events }, who) {
  const probes = events.filter((each) => each.event === "probe" && each.who === who);
  assert.ok(probes.length > 5, `${who} is probed`);
  return probes;
}

function probeAt(replay, who, time) {
  return probesOf(replay, who).find(({ t }) => Math.abs(t - time) < 0.001);
}

function markKind({ event, state, old, target, reason }) {
  if (event === "state") return state === "Combat" ? "pull" : null;
  if (event === "target") return old && target && reason !== "Taunt" ? "switch" : null;
  return KINDS.includes(event) ? event : null;
}

function marksOf({ events }) {
  const marks = events.map((each) => ({ t: Number(each.t.toFixed(2)), kind: markKind(each), who: each.npc ?? each.who }));
  return marks.filter(({ kind }) => kind);
}

async function assertMarkCounts(viewer, replay) {
  const counts = KINDS.map((kind) => String(marksOf(replay).filter((mark) => mark.kind === kind).length));
  assert.deepEqual((await viewer.texts("#lanes .quiet")).slice(0, KINDS.length), counts);
}

for (const [replay, who] of [[dungeon, "morvane"], [camp, "grey"]]) {
  pageTest(`${who}'s state, target, position, health and threat are those of each probe`, async (viewer) => {
    await viewer.open(replay);
    await viewer.choose(who);
    for (const probe of probesOf(replay, who)) {
      const when = `at ${probe.t} s`;
      await viewer.goTo(probe.t);
      assert.equal(await viewer.text("#state"), probe.state, when);
      assert.equal(await viewer.text("#target"), probe.target ?? "–", when);
      (await viewer.point("#position")).forEach((part, axis) => assertNear(part, probe.at[axis], 5, `position ${when}`));
      assertNear(parseInt(await viewer.text("#health")), (100 * probe.health) / probe.max_health, 1.01, `health ${when}`);
      const threat = await viewer.threat();
      assert.deepEqual(Object.keys(threat).sort(), Object.keys(probe.threat).sort(), when);
      for (const [source, value] of Object.entries(probe.threat)) assertNear(Number(threat[source][0].replace(",", "")), value, 0.51, `${source} ${when}`);
    }
  });

  pageTest(`the marks round ${who} are the run's events, in order`, async (viewer) => {
    await viewer.open(replay);
    await assertMarkCounts(viewer, replay);
    await viewer.press("Escape");
    const shown = [];
    for (const time of new Set(marksOf(replay).map(({ t }) => t))) {
      // Emits have marks too.
      while ((await viewer.time()) < time) await viewer.press("]");
      assert.equal(await viewer.time(), time);
      const told = await viewer.page.$$eval("#caption > span", (all) => all.map((each) => [each.className, each.textContent]));
      shown.push(...told.filter(([kind]) => KINDS.includes(kind)).map(([kind, text]) => ({ t: time, kind, who: text.split(" ")[0] })));
    }
    assert.ok(shown.length >= 2);
    assert.deepEqual(shown, marksOf(replay));
  });
}

pageTest("a state or a target changes on the very tick of its event", async (viewer) => {
  await viewer.open(camp);
  const changes = camp.events.filter(({ event, t }) => t > 0 && ["state", "target"].includes(event));
  const lastOfTick = changes.filter((each) => each === changes.findLast(({ event, t }) => event === each.event && t === each.t));
  assert.ok(lastOfTick.length >= 4);
  for (const change of lastOfTick) {
    const wanted = change[change.event] ?? "–";
    await viewer.goTo(change.t);
    assert.equal(await viewer.text(`#${change.event}`), wanted);
    await viewer.press("ArrowLeft");
    assert.notEqual(await viewer.text(`#${change.event}`), wanted);
  }
});

pageTest("the reasons are those of `aggro why`, with the tree and the blackboard to match", async (viewer) => {
  await viewer.open(dungeon);
  await viewer.choose("morvane");
  await viewer.goTo(51);
  const told = aggro("why", CONTENT, "--scenario", "dungeon", "--npc", "morvane", "--at", "51").split("\n");
  const reasons = told.filter((line) => line.startsWith("  ")).map((line) => line.trim().replace(/ {2}\((.*)\)$/, " $1"));
  assert.match(reasons.join(), /boss\.ron:\d+/);
  assert.deepEqual(await viewer.texts("#why p"), reasons);

  const [task] = await viewer.texts(".task[data-result=running] span");
  assert.ok(reasons.some((reason) => reason.startsWith(`Running ${task}`)), task);
  assert.ok((await viewer.texts("#tree [data-result=running] b")).includes("fight"));
  assert.ok((await viewer.texts("#tree [data-result=unreached] span")).includes("ReturnToSpawn"));
  const { target } = probeAt(dungeon, "morvane", 51);
  assert.equal((await viewer.pairs("#keys")).TargetActor, target);

  await viewer.press("End");
  assert.equal(await viewer.text("#state"), "Dead");
  assert.deepEqual(await viewer.texts("#tree [data-result=running]"), []);
});

pageTest("a click selects the body under it, after a pan and a zoom too", async (viewer) => {
  await viewer.open(dungeon);
  const { mouse } = viewer.page;
  const { at } = probeAt(dungeon, "morvane", 12);
  await viewer.goTo(12);
  await viewer.choose("tank");
  const fitted = await viewer.pixelOf(at);
  await mouse.click(...fitted);
  assert.equal(await viewer.text("#name"), "morvane");

  await mouse.down();
  await mouse.move(fitted[0] - 200, fitted[1] + 50, { steps: 3 });
  await mouse.up();
  assert.equal(await viewer.text("#name"), "morvane");
  const panned = await viewer.pixelOf(at);
  assertNear(panned[0], fitted[0] - 200, 2, "pan");

  const [wide] = await viewer.pixelOf([at[0] + 1000, 0]);
  await mouse.move(...panned);
  const picture = await viewer.page.$eval("#map", (map) => map.toDataURL());
  await mouse.wheel(0, -300);
  await viewer.page.waitForFunction((old) => document.querySelector("#map").toDataURL() !== old, picture);
  assertNear((await viewer.pixelOf(at))[0], panned[0], 3, "the place under the wheel");
  assert.ok((await viewer.pixelOf([at[0] + 1000, 0]))[0] > wide + 50);
  await mouse.click(panned[0], panned[1] - 80);
  assert.equal(await viewer.text("#name"), "No selection");
  await mouse.click(...panned);
  assert.equal(await viewer.text("#name"), "morvane");

  await viewer.press("0");
  assertNear((await viewer.pixelOf(at))[0], fitted[0], 1, "fit");
  await viewer.press("f");
  const map = await viewer.page.locator("#map").boundingBox();
  assertNear((await viewer.pixelOf(at))[0], map.x + map.width / 2, 2, "follow");
});

pageTest("the leash is drawn round home and the aggro circle round the NPC, while it is selected", async (viewer) => {
  await viewer.open(camp);
  await viewer.goTo(12);
  await viewer.press("-", "-");
  const { at } = probeAt(camp, "grey", 12);
  const home = (await viewer.pairs("#keys")).HomeLocation.match(/-?[\d.]+/g).map(Number);
  const rings = [
    [await viewer.pixelOf([home[0], home[1] - 2500]), COLOURS.leash],
    [await viewer.pixelOf([at[0], at[1] - 1500]), COLOURS.aggro],
  ];
  for (const ring of rings) assert.ok(await viewer.hasColour("#map", ...ring), String(ring));
  await viewer.press("Escape");
  for (const ring of rings) assert.ok(!(await viewer.hasColour("#map", ...ring)), String(ring));
});

pageTest("dragging the timeline scrubs, and a click on a mark goes to it", async (viewer) => {
  await viewer.open(dungeon);
  const { mouse } = viewer.page;
  const { x, y, width } = await viewer.page.locator("#timeline").boundingBox();
  await mouse.move(x + width * 0.1, y + 5);
  await mouse.down();
  assertNear(await viewer.time(), 9, 0.1, "press");
  await mouse.move(x + width * 0.5, y - 200, { steps: 4 });
  await mouse.up();
  await mouse.move(x + width * 0.9, y + 5);
  assertNear(await viewer.time(), 45, 0.1, "release");

  const death = marksOf(dungeon).find(({ kind }) => kind === "death");
  const pixel = [x + (width * death.t) / 90 + 1, y + 18 + 4 * 14 + 7];
  await mouse.click(...pixel);
  assert.deepEqual([await viewer.time(), await viewer.text("#name"), await viewer.text("#state")], [death.t, death.who, "Dead"]);
  assert.ok(await viewer.hasColour("#marks", pixel, COLOURS.death));
});

pageTest("the keys step, jump, select and play", async (viewer) => {
  await viewer.open(dungeon);
  const moves = [["ArrowRight", 0.05], ["Shift+ArrowRight", 5.05], ["ArrowLeft", 5], ["End", 90], ["ArrowRight", 90], ["Shift+ArrowLeft", 85], ["Home", 0]];
  for (const [key, time] of moves) {
    await viewer.press(key);
    assert.equal(await viewer.time(), time, key);
  }
  await viewer.choose("tank");
  await viewer.press("ArrowDown", "ArrowDown", "ArrowUp");
  assert.equal(await viewer.text("#name"), "healer");
  await viewer.choose("morvane");
  await viewer.press("End", "[");
  assert.equal(await viewer.time(), marksOf(dungeon).findLast(({ who }) => who === "morvane").t);
  await viewer.press(".", ".", ",");
  assert.equal(await viewer.page.inputValue("#speed"), "2×");

  await viewer.page.focus("#timeline");
  await viewer.press("Home", "Space");
  await viewer.page.waitForFunction(() => document.querySelector("#clock").value > 0);
  assert.equal(await viewer.text("#play"), "Pause");
  await viewer.press("Space");
  assert.equal(await viewer.text("#play"), "Play");
  await viewer.goTo(89.9);
  await viewer.page.click("#play");
  await viewer.page.waitForFunction(() => document.querySelector("#play").textContent === "Play");
  assert.equal(await viewer.time(), 90);
});

pageTest("a user's text stays text", async (viewer) => {
  const title = '<!--<script> /* script */ "recording goes here"';
  await viewer.open(record(title, SCENARIOS));
  await viewer.goTo(2);
  await viewer.choose("</script><b>x");
  assert.equal(await viewer.text("#title"), title);
  assert.equal(await viewer.text("#name"), "</script><b>x");
  assert.equal(await viewer.text("#about"), "<img src=x> · <u>wolves");
  assert.equal(await viewer.text("#target"), "<s>ann &amp;");
  assert.equal(await viewer.text("#caption .taunt"), "</script><b>x is taunted by <s>ann &amp;");
  for (const part of ["#why", "#keys", "#sources", "#roster", "#casts"]) assert.ok((await viewer.text(part)).includes("<s>ann &amp;"), part);
  assert.equal(await viewer.page.locator("img, s, u, b:not(.node > b)").count(), 0);
});

pageTest("signals and emits are marked, and a reaction is a root of the tree", async (viewer) => {
  await viewer.open(record("signals", SCENARIOS));
  await viewer.goTo(1);
  assert.deepEqual(await viewer.texts("#caption .signal"), ["crier hears bell (ann, 3)", "crier emits rang"]);
  assert.deepEqual(await viewer.texts("#tree em"), ["reaction"]);
  assert.match(await viewer.text("#why"), /The reaction .* ran at 1.00 s/);
});

pageTest("paths, rooms, followers, crowd control and a failed expectation are shown", async (viewer) => {
  await viewer.open(record("yard", SCENARIOS), "#t=1&actor=rex");
  assert.equal(await viewer.text("#ties"), "owned by ann · follows ann");
  assert.ok(await viewer.hasColour("#map", await viewer.pixelOf([-300, 0]), [143, 155, 173]), "the line to its owner");
  assert.ok(await viewer.hasColour("#map", await viewer.pixelOf([800, 800]), [100, 134, 180]), "the path");
  const wall = await viewer.pixelOf([900, -600]);
  assert.ok(!(await viewer.hasColour("#map", wall, COLOURS.leash)));
  await viewer.choose("crier");
  assert.ok(await viewer.hasColour("#map", wall, COLOURS.leash), "the room");
  assert.equal(await viewer.text("#ties"), "stunned until 3.00 s");
  assert.equal(await viewer.text("#caption .control"), "crier is stunned until 3.00 s");
  await viewer.press("]");
  assert.equal(await viewer.time(), 2);
  assert.match(await viewer.text("#caption .note"), /^crier fails a check: expected .+, got .+/);
});

pageTest("a replay of no one opens, and takes every key", async (viewer) => {
  await viewer.open(record("no one", SCENARIOS));
  await viewer.press("ArrowDown", "ArrowUp", "]", "[", "+", "f", "0", "End");
  assert.deepEqual([await viewer.text("#headcount"), await viewer.time()], ["0 of 0", 1]);
});
