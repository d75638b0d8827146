// The live view and `aggro serve`, each started here on loopback. The game is the example `live`.

import assert from "node:assert/strict";
import { once as event } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { BINARY, get, newFolder, pageTest, quickPageTest, start } from "./harness.js";

const GAME = join(dirname(BINARY), "examples/live");

const listed = (viewer) => viewer.texts("#roster .actor:not([hidden]) span");
const recordingUrl = (url) => url.replace("/?", "/recording?");
const clockPasses = ({ page }, time) => page.waitForFunction((least) => document.querySelector("#clock").value > least, time);

pageTest("a designer finds an NPC, pauses, scrubs back, saves, and goes on after the game restarts", async (viewer) => {
  const { page } = viewer;
  const tokenFile = join(newFolder(), "token");
  let game = await start(GAME, "127.0.0.1:0", tokenFile);
  try {
    assert.equal(statSync(tokenFile).mode & 0o077, 0);
    await viewer.visit(game.url);
    await viewer.waitForText("#limit", "At most 100 NPCs");
    assert.ok(!(await viewer.text("#roster")).includes("wolf 377"));
    await page.fill("#search", "wolf 377");
    await viewer.waitForText("#roster", "wolf 377");
    await viewer.press("Enter", "Escape");
    await viewer.choose("wolf 377");
    await viewer.waitForText("#why", "Running Patrol");
    assert.match(await viewer.text("#as-of"), /^As of [\d.]+ s$/);

    const found = { time: await viewer.time(), at: await viewer.text("#position") };
    await clockPasses(viewer, found.time + 3);
    await page.click("#play");
    const paused = [await viewer.time(), await viewer.text("#length"), await viewer.text("#position")];
    for (let asked = 0; asked < 2; asked += 1) await page.waitForResponse((response) => response.status() === 204);
    assert.deepEqual([await viewer.time(), await viewer.text("#length"), await viewer.text("#position")], paused);
    await viewer.goTo(found.time);
    assert.equal(await viewer.time(), found.time);
    assert.notEqual(await viewer.text("#position"), paused[2]);
    const scrubbed = [found.time, "wolf 377", await viewer.text("#position"), await viewer.text("#why")];

    // The two browsers tell of a download in different ways, so this reads the file from the link.
    await page.evaluate(() => {
      const create = URL.createObjectURL;
      URL.createObjectURL = (blob) => create((window.saved = blob));
    });
    await page.click("#save");
    const file = join(newFolder(), "saved.html");
    writeFileSync(file, await page.evaluate(() => window.saved.text()));
    assert.ok(!readFileSync(file, "utf8").includes(readFileSync(tokenFile, "utf8").trim()));

    await page.click("#live");
    await clockPasses(viewer, paused[0]);
    await game.stop();
    await viewer.waitForText("#connection", "The connection is lost");
    const last = await viewer.time();
    game = await start(GAME, new URL(game.url).host, tokenFile);
    await page.waitForFunction((old) => document.querySelector("#clock").value < old, last);
    await viewer.waitForText("#name", "wolf 377");
    await viewer.waitForText("#why", "Running Patrol");
    assert.equal(await viewer.text("#connection"), "");

    await game.stop();
    game = await start(GAME, new URL(game.url).host);
    await viewer.waitForText("#connection", "Wrong token");

    await viewer.open({ file });
    assert.deepEqual([await viewer.time(), await viewer.text("#name"), await viewer.text("#position"), await viewer.text("#why")], scrubbed);
    assert.ok(await page.isHidden("#live"));
    // Chromium logs the requests that failed while the game was away.
    viewer.faults = viewer.faults.filter((fault) => !/Failed to load resource|\/recording\?/.test(fault));
  } finally {
    await game.stop();
  }
});

pageTest("a designer watches an area, searches beyond it, and reloads", async (viewer) => {
  const game = await start(GAME, "127.0.0.1:0");
  try {
    // Wolf 210 is in the middle of the meadow, and its neighbours are 20 m away.
    await viewer.visit(`${game.url}#view=20000_20000_0.4`);
    await viewer.waitForText("#limit", "At most 100 NPCs");
    await viewer.page.click("#area");
    await viewer.page.waitForFunction(() => /^1 of/.test(document.querySelector("#headcount").textContent));
    assert.deepEqual(await listed(viewer), ["wolf 210"]);
    await viewer.page.waitForFunction(() => location.hash.includes("area="));
    const closing = viewer.page.url();
    await viewer.page.reload();
    await viewer.page.waitForSelector("#area[aria-pressed=true]");
    assert.deepEqual(await listed(viewer), ["wolf 210"]);
    await viewer.page.fill("#search", "wolf 399");
    await viewer.press("Enter");
    await viewer.waitForText("#name", "wolf 399");
    await viewer.page.goto("about:blank");

    // A page that has closed watches no one, long before it would lapse.
    await viewer.visit(closing.replace(/area=[^&]*/, "area=-9000_-9000_-8000_-8000").replace(/actor=[^&]*/, ""));
    await viewer.page.waitForFunction(() => /^0 of [1-9]/.test(document.querySelector("#headcount").textContent), null, { timeout: 30_000 });
    await viewer.page.goto("about:blank");
  } finally {
    await game.stop();
  }
});

quickPageTest("a typo, a pause and a second tab cost no NPC's past, and the page says what it is doing", async (viewer) => {
  const { page } = viewer;
  const game = await start(GAME, "127.0.0.1:0");
  try {
    await viewer.visit(game.url);
    await viewer.waitForText("#limit", "At most 100 NPCs");
    await clockPasses(viewer, (await viewer.time()) + 0.3);
    const before = await viewer.time();
    // Wolf 30 is watched already, and wolf 300 has to be found.
    await page.fill("#search", "wolf 300");
    await viewer.waitForText("#roster", "wolf 300");
    const found = await viewer.time();
    await page.fill("#search", "wofl 30");
    await viewer.waitForText("#no-match", "No match.");
    await page.fill("#search", "wolf 30");
    await viewer.waitForText("#roster", "wolf 309");
    assert.equal(new Set(await listed(viewer)).size, 11);
    assert.equal((await listed(viewer)).length, 11);
    for (const [name, time] of [["wolf 30", before], ["wolf 300", found]]) {
      await viewer.choose(name);
      await viewer.goTo(time);
      assert.deepEqual([await viewer.text("#name"), /Running /.test(await viewer.text("#why"))], [name, true]);
    }
    assert.match(await viewer.text("#status"), /^Paused/);

    await viewer.goTo(before);
    await viewer.choose("wolf 30");
    await page.click("#fit");
    const [[left, top], [right, bottom]] = [await viewer.worldAt(250, 60), await viewer.worldAt(990, 560)];
    const [x, y] = await viewer.point("#position");
    assert.ok(left < x && x < right && bottom < y && y < top, "Fit shows those who were watched then");

    await page.fill("#search", "wolf 250");
    assert.match(await viewer.text("#no-match"), /paused. Press Enter/);
    await viewer.press("Enter");
    await viewer.waitForText("#name", "wolf 250");
    assert.equal(await viewer.text("#status"), "");

    for (const fragment of ["", "#t=99999"]) {
      await page.goto("about:blank");
      await viewer.visit(game.url + fragment);
      await page.waitForSelector("#live[aria-pressed=true]");
      await clockPasses(viewer, await viewer.time());
    }
    await page.goto("about:blank");
  } finally {
    await game.stop();
  }
});

test("a wrong token, Origin or Host is refused, and so is anything but reading", async (context) => {
  const { url, stop } = await start(GAME, "127.0.0.1:0");
  context.after(stop);
  const { origin, port } = new URL(url);
  for (const address of [url, recordingUrl(url)]) {
    assert.equal((await get(address))[0], 200);
    assert.equal((await get(address, { headers: { origin } }))[0], 200);
    assert.equal((await get(address, { headers: { host: `localhost:${port}` } }))[0], 200);
    const refusals = [
      ["token", address.replace(/\?.*/, ""), {}],
      ["token", address.slice(0, -1), {}],
      ["token", address.replace(/=.*/, `=${"0".repeat(32)}`), {}],
      ["Origin", address, { origin: "http://example.test" }],
      ["Origin", address, { origin: "null" }],
      ["Host", address, { host: `example.test:${port}` }],
      ["Host", address, { host: `localhost.example.test:${port}`, origin: `http://localhost.example.test:${port}` }],
    ];
    for (const [cause, wrong, headers] of refusals) {
      const [status, body] = await get(wrong, { headers });
      assert.deepEqual([status, body.split(":")[0]], [403, `Wrong ${cause}`]);
    }
    assert.equal((await get(address, { method: "POST" }))[0], 405);
  }
});

test("clients that stall are dropped, and the game and other clients go on", { timeout: 120_000 }, async (context) => {
  const { url, stop } = await start(GAME, "127.0.0.1:0");
  context.after(stop);
  const { host, port, search } = new URL(url);
  const stall = async (text) => {
    const socket = connect(Number(port), "127.0.0.1").on("error", () => {});
    context.after(() => socket.destroy());
    await event(socket, "connect");
    socket.write(text);
    return socket;
  };
  const ticks = async () => JSON.parse((await get(recordingUrl(url)))[1]).recording.gaps;
  await ticks();
  const closings = [];
  for (let count = 0; count < 20; count += 1) {
    await stall(`GET /recording${search} HTTP/1.1\r\nHost: ${host}\r\n\r\n`);
    const unfinished = await stall("GET / HTTP/1.1\r\n");
    closings.push(new Promise((resolve) => unfinished.resume().on("close", resolve)));
  }
  await ticks();
  await Promise.all(closings);
  // One run of equal gaps: no tick was lost.
  const [[gap, count], ...others] = await ticks();
  assert.deepEqual([gap, others], [50, []]);
  assert.ok(count > 0);
});

pageTest("`aggro serve` shows each save at the same moment and actor, or its mistakes over the last good run", async (viewer) => {
  const file = join(newFolder(), "idle.ron");
  const content = (task) => `[
    Tree(name: "idle", root: ${task}),
    Npc(name: "idler", tree: "idle", abilities: ["nod"]),
    Scenario(name: "yard", duration: 9, npcs: [(name: "a", npc: "idler", at: (0, 0, 0)), (name: "b", npc: "idler", at: (500, 0, 0))]),
  ]`;
  writeFileSync(file, content("Wait(seconds: 20)"));
  const server = await start(BINARY, "serve", dirname(file), "--listen", "127.0.0.1:0");
  try {
    await viewer.visit(server.url);
    await viewer.waitForText("#why", "Running Wait(seconds: 20)");
    await viewer.choose("b");
    await viewer.goTo(4.5);
    writeFileSync(file, content("Wiat(seconds: 30) /* <b> */"));
    await viewer.waitForText("#mistakes", "Wiat(seconds: 30) /* <b> */");
    assert.match(await viewer.text("#why"), /Running Wait\(seconds: 20\)/);
    writeFileSync(file, content("Wait(seconds: 30)"));
    await viewer.waitForText("#why", "Running Wait(seconds: 30)");
    assert.deepEqual([await viewer.time(), await viewer.text("#name"), await viewer.text("#mistakes")], [4.5, "b", ""]);

    writeFileSync(file, content('PlayAbility(ability: "nodd")'));
    await viewer.waitForText("#mistakes", "nodd");
    assert.ok(await viewer.page.isVisible("#mistakes.warnings"));
    writeFileSync(file, content("Wait(seconds: 40)").replace("duration: 9", "duration: 25000000"));
    await viewer.waitForText("#status", "Playing the scenario");
    writeFileSync(file, content("Wait(seconds: 50)"));
    await viewer.waitForText("#why", "Running Wait(seconds: 50)");
    await viewer.page.waitForSelector("#status", { state: "hidden" });
    await viewer.page.goto("about:blank");
  } finally {
    await server.stop();
  }
});
