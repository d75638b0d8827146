// The live view and `aggro serve`, each started here on loopback. The game is the example `live`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once as event } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { BINARY, newFolder, pageTest } from "./harness.js";

const GAME = join(dirname(BINARY), "examples/live");

/** Starts a program, and waits for the address that it prints. @param {string} program @param {string[]} args */
async function start(program, ...args) {
  const child = spawn(program, args);
  const exited = event(child, "exit");
  const url = await new Promise((resolve, reject) => {
    let printed = "";
    const read = (text) => {
      printed += text;
      const found = printed.match(/(http:\S+)\n/);
      if (found) resolve(found[1]);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    exited.then(() => reject(new Error(printed)), reject);
  });
  const stop = () => {
    child.kill();
    return exited;
  };
  return { url, stop };
}

/** @param {string | URL} url @returns {Promise<[status: number, body: string]>} */
async function get(url, options = {}) {
  const [response] = await event(request(url, options).end(), "response");
  return [response.statusCode, (await response.toArray()).join("")];
}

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

pageTest("a designer watches an area", async (viewer) => {
  const game = await start(GAME, "127.0.0.1:0");
  try {
    // Wolf 210 is in the middle of the meadow, and its neighbours are 20 m away.
    await viewer.visit(`${game.url}#view=20000_20000_0.4`);
    await viewer.waitForText("#limit", "At most 100 NPCs");
    await viewer.page.click("#area");
    await viewer.page.waitForFunction(() => /^1 of/.test(document.querySelector("#headcount").textContent));
    assert.deepEqual(await viewer.texts("#roster .actor:not([hidden]) span"), ["wolf 210"]);
    await viewer.page.goto("about:blank");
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
    Npc(name: "idler", tree: "idle"),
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
    await viewer.page.goto("about:blank");
  } finally {
    await server.stop();
  }
});
