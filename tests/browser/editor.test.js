// `aggro edit`, on files of its own, by mouse and by keyboard.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Designer } from "./editing.js";
import { BINARY, Viewer, aggro, get, newFolder, pageTest, quickPageTest, start } from "./harness.js";

const GUARD = `// Keeps the <b>gate</b>.
Tree(
    name: "guard",
    root: Selector(services: [UpdateThreat], children: [
        // First things first.
        Sequence(name: "<i>fight", when: [HasThreat], children: [Attack(ability: "poke")]),
        Wait(seconds: 1), // Then it rests.
        Sequence(name: "never", children: [Succeed]),
    ]),
)
Npc(name: "guard", tree: "guard", faction: "watch", abilities: ["poke"], aggro_radius: 0)
Scenario(
    name: "gate",
    duration: 6,
    actors: [(name: "ann", at: (900, 0, 0))],
    npcs: [(name: "sam", npc: "guard", at: (0, 0, 0), bounds: Box(min: (-500, -500), max: (1200, 500)))],
    script: [(2.5, Damage(from: "ann", to: "sam", amount: 1)), (5, Expect(npc: "sam", target: "ann"))],
)
`.replaceAll("\n", "\r\n");

/** Runs `drive` on a folder with these files. @param {Viewer} viewer @param {Record<string, string>} files @param {(designer: Designer) => Promise<void>} drive */
async function edit(viewer, files, drive, launcher = [BINARY]) {
  const folder = newFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const server = await start(...launcher, "edit", folder, "--listen", "127.0.0.1:0");
  try {
    await drive(await Designer.open(viewer, server, folder));
    await viewer.page.goto("about:blank");
  } finally {
    await server.stop();
  }
}

quickPageTest("a boss is built, placed, tested and tuned in an empty folder, with no RON typed", (viewer) => edit(viewer, {}, async (designer) => {
  const { page } = viewer;
  await designer.create("New tree", "ogre");
  await designer.pick("Attack");
  await viewer.press("Shift+A");
  await designer.choose("PlayAbility");
  assert.match(await viewer.text("#saving"), /^Kept as a draft/);
  assert.ok(!designer.read("ogre.ron").includes("PlayAbility") && (await page.isVisible(".card.error")));
  await designer.type("smash");
  await viewer.press("Escape", "Alt+ArrowUp", "g");
  await designer.choose("HealthBelow");
  await designer.type("0.5");
  await viewer.press("Escape", "g");
  await designer.choose("Every");
  await page.selectOption("#form .way >> nth=0", "range");
  await page.fill("[aria-label='seconds from']", "4");
  await designer.fill("seconds to", "6");
  await designer.pick("Sequence", 1);
  await designer.fill("name", "rage");

  await designer.create("New definition", "ogre");
  await designer.fill("health", "1500");
  await designer.create("New scenario", "duel");
  await viewer.waitForText("#roster", "player");
  await designer.fill("duration", "40");
  await designer.drag("[aria-label='NPC ogre']", -40, 0);
  await designer.add("Player");
  await designer.fill("name", "mage");
  await viewer.goTo(35);
  await viewer.choose("ogre");
  await designer.add("Expectation of this moment");
  await viewer.waitForText("#check-count", "✓ 1");

  await page.click(".item[title^=Npc]");
  await designer.fill("health", "9000");
  await viewer.waitForText("#check-count", "✕ 1");
  assert.deepEqual([await viewer.time(), await viewer.text("#name")], [35, "ogre"]);
  await page.click("#undo");
  await viewer.waitForText("#check-count", "✓ 1");
  assert.match(aggro("test", designer.folder), /duel/);
  assert.deepEqual(readdirSync(designer.folder), ["ogre.ron"]);
  assert.equal(designer.read("ogre.ron").replace(/at: \(-?\d+0, 0, 0\)/g, "at: PLACE"), readFileSync(new URL("ogre.ron", import.meta.url), "utf8").replace(/at: \(.*?\)/g, "at: PLACE"));
}));

pageTest("the graph is lit by the run, and is changed by mouse and keyboard, and undone to the same bytes", (viewer) => edit(viewer, { "a.ron": GUARD }, async (designer) => {
  const { page } = viewer;
  await viewer.waitForText("#lit-by", "Counts are for sam");
  await viewer.goTo(0.5);
  assert.deepEqual([await viewer.texts(".card.running > .head > :first-child"), await viewer.texts(".card.never b")], [["Selector", "Wait"], ["never"]]);
  await designer.pick("Wait");
  assert.deepEqual(await viewer.texts("#jumps button"), ["starts ×3", "fails ×0", "is aborted ×1"]);
  await viewer.press("3");
  assert.deepEqual([await viewer.time(), await viewer.texts(".card.running b")], [2.5, ["<i>fight"]]);

  await designer.drag(".card:has-text('Wait') > .head", 0, ".card:has(b:text-is('never')) > .head");
  assert.ok(designer.read("a.ron").includes("            Succeed,\r\n            Wait(seconds: 1), // Then it rests.\r\n"), designer.read("a.ron"));
  await viewer.press("ArrowLeft", "ArrowUp", "ArrowUp", "Control+c", "ArrowLeft", "Control+v", "w");
  await designer.choose("Timeout");
  await designer.type("9");
  await viewer.press("Escape", "e");
  await designer.answer("again");
  await viewer.press("o");
  await viewer.waitForText("#graph-title", "again");
  await viewer.press("u");
  await viewer.waitForText("#graph-title", "guard");
  await viewer.press("ArrowUp", "Delete");
  await designer.settled();
  assert.equal(designer.read("a.ron").match(/First things first/g).length, 2, designer.read("a.ron"));
  assert.ok(!/[^\r]\n/.test(designer.read("a.ron")) && !designer.read("a.ron").includes("never"), designer.read("a.ron"));

  await viewer.press("ArrowLeft", "c");
  await page.waitForFunction(() => document.querySelectorAll(".card").length === 1);
  await page.fill("#find-node", "poke");
  await viewer.press("Enter");
  await page.waitForSelector(".card.match[aria-selected]");
  await page.reload();
  await page.waitForSelector(".card[aria-selected]");
  await viewer.press(...Array(6).fill("Control+z"));
  await page.waitForSelector("#undo:disabled");
  assert.equal(designer.read("a.ron"), GUARD);
  assert.equal(await page.locator("i:not(.swatch), u, img").count(), 0);
}));

quickPageTest("the map is edited, a slip is fixed on its node, and a finding opens as a run", (viewer) => edit(viewer, { "a.ron": GUARD }, async (designer) => {
  const { page } = viewer;
  await page.click(".item[title^=Scenario]");
  await designer.drag("[aria-label='room sam, corner'] >> nth=1", 0, -30);
  await page.focus("[aria-label='player ann']");
  await viewer.press("Shift+ArrowUp");
  await designer.settled();
  const [, top] = designer.read("a.ron").match(/max: \(1200, (\d+)\)/);
  assert.ok(top > 500);
  assert.equal(designer.read("a.ron"), GUARD.replace("1200, 500", `1200, ${top}`).replace("900, 0, 0", "900, 100, 0"));

  await page.click(".item[title^=Npc]");
  await designer.fill("tree", "gaurd");
  await page.click("#form .problem button:text-is('Fix')");
  await viewer.waitForText("#saving", "Saved");
  // With this much patience for a path, it can be killed from a ledge.
  await page.click("#form summary:text-is('more')");
  await page.click("#form summary:text-is('leash')");
  await designer.fill("unreachable_after", "600");
  await page.click("#tab-checks");
  await page.click("button:text-is('Playtest')");
  await page.click(".finding");
  await viewer.waitForText("#checks", "1 failed");
  await page.click("button:has-text('as a test')");
  await designer.settled();
  assert.throws(() => aggro("test", designer.folder), /an expectation failed/);
}));

quickPageTest("a file changed on disk, a second tab and a full disk lose nothing, and the page says so", (viewer) => {
  // A limit on the size of files is a full disk that can be emptied again.
  const launcher = ["sh", "-c", 'trap "" XFSZ; exec "$0" "$@"', BINARY];
  return edit(viewer, { "a.ron": GUARD }, async (designer) => {
    const limit = (bytes) => execFileSync("prlimit", [`--pid=${designer.server.pid}`, `--fsize=${bytes}:`]);
    await designer.pick("Wait");
    const theirs = `Npc(name: "first")\r\n${GUARD.replace("Wait(", "Wait(seconds: 7),\r\nWait(")}`;
    writeFileSync(join(designer.folder, "a.ron"), theirs);
    await viewer.waitForText("#notice", "has changed on disk");
    assert.equal(await viewer.page.inputValue("[aria-label=seconds]"), "1", "the same node is still selected");

    limit(100);
    await designer.fill("seconds", "8");
    assert.match(await viewer.text("#saving"), /^Not saved: cannot write .*a\.ron: File too large/);
    assert.deepEqual([readdirSync(designer.folder), designer.read("a.ron")], [["a.ron"], theirs]);
    limit("unlimited");
    await viewer.page.click("#save-now");
    await viewer.waitForText("#saving", "Saved");

    const second = await Designer.open(await Viewer.create(viewer.page.context().browser()), designer.server, designer.folder);
    await second.pick("Attack");
    await second.fill("range", "120");
    await second.page.close();
    await viewer.waitForText("#notice", "Another tab has changed");
    await viewer.page.click("#undo");
    await viewer.waitForText("#notice", "Cannot undo");
    assert.equal(designer.read("a.ron"), theirs.replace("seconds: 1", "seconds: 8").replace('ability: "poke"', '$&, range: 120'));
  }, launcher);
});

test("a write needs the token and the page's own origin, and only `edit` takes one", async (context) => {
  const file = join(newFolder(), "a.ron");
  writeFileSync(file, GUARD);
  const [editor, server] = await Promise.all(["edit", "serve"].map((command) => start(BINARY, command, file, "--listen", "127.0.0.1:0")));
  context.after(() => Promise.all([editor.stop(), server.stop()]));
  const post = (url, headers, request) => get(url.replace("/?", "/editor?"), { method: "POST", headers, body: JSON.stringify({ tab: 1, ...request }) });
  const own = { origin: new URL(editor.url).origin };
  const { revision } = JSON.parse((await post(editor.url, own, { ask: "manifests" }))[1]);
  const write = { revision, ask: { change: [{ write: { to: { at: [file, 2, "duration"] }, ron: "7" } }] } };
  for (const [url, headers, status] of [
    [editor.url.replace(/=.*/, "="), own, 403],
    [editor.url, {}, 403],
    [editor.url, { origin: "http://example.test" }, 403],
    [editor.url, { origin: new URL(server.url).origin }, 403],
    [server.url, { origin: new URL(server.url).origin }, 405],
  ]) {
    assert.equal((await post(url, headers, write))[0], status);
  }
  assert.match((await post(editor.url, own, { ask: 5 }))[1], /the request is damaged/);
  assert.equal(readFileSync(file, "utf8"), GUARD);
  await post(editor.url, own, write);
  assert.equal(readFileSync(file, "utf8"), GUARD.replace("duration: 6", "duration: 7"));
});


const MOTH = `Tree(name: "grub", root: Sequence(children: [Wait(seconds: 1), Become(npc: "moth")]))
Tree(name: "moth", root: Wait(seconds: 9))
Npc(name: "grub", tree: "grub")
Npc(name: "moth", tree: "moth")
Scenario(name: "garden", duration: 3, npcs: [(name: "g", npc: "grub", at: (0, 0, 0))], objects: [(name: "top", kind: "leaf", at: (90, 0, 0))])`;

quickPageTest("an NPC that becomes another is shown as each in turn, and the node that changed it has run", (viewer) => edit(viewer, { "moth.ron": MOTH }, async ({ page }) => {
  await page.click('#items :text-is("grub") >> nth=0');
  await page.waitForSelector('.card:has(.word:text-is("Become")) .count:text-is("×1")');
  const about = async (name, time) => {
    await viewer.choose(name);
    await viewer.goTo(time);
    return viewer.text("#about");
  };
  assert.deepEqual([await about("g", 0.5), await about("g", 2), await about("top", 2)], ["grub", "moth", "leaf"]);
  assert.equal(await page.locator("[aria-label^='object top']").count(), 1, "an object has a handle");
}));

quickPageTest("a selection that another removes is dropped, and one that another shifts keeps what is being typed", (viewer) => edit(viewer, { "a.ron": GUARD }, async (designer) => {
  const { page } = viewer;
  const save = async (text) => {
    writeFileSync(join(designer.folder, "a.ron"), text);
    await viewer.waitForText("#notice-text", "changed on disk");
  };
  await designer.pick("Wait");
  await page.fill("#form [aria-label='seconds']", "77");
  await save(GUARD.replace("Wait(", "Emit(name: \"first\"), Wait("));
  await page.waitForSelector(".word:text-is('Emit')");
  await designer.type("");
  assert.ok(designer.read("a.ron").includes("Emit(name: \"first\"), Wait(seconds: 77)"), designer.read("a.ron"));

  await designer.pick("Succeed");
  const without = GUARD.replace("[Succeed]", "[Fail, Fail]");
  await save(without);
  await page.waitForSelector(".word:text-is('Fail')");
  await viewer.press("Delete");
  await viewer.waitForText("#notice-text", "Select a node first");
  assert.equal(designer.read("a.ron"), without);
}));

quickPageTest("a subtree that never ran says so, the list leads into the graph, and new things get a free place", (viewer) => {
  const text = `${GUARD.replace("// First things first.", 'Subtree(tree: "home"),')}Tree(name: "home", root: Sequence(when: [IsLeashing], children: [ReturnToSpawn]))`;
  return edit(viewer, { "a.ron": text }, async (designer) => {
    const { page } = viewer;
    await viewer.waitForText("#lit-by", "Counts are for sam");
    assert.deepEqual(await viewer.texts(".card.never b"), ["home", "never"]);
    await page.focus(".item[aria-pressed='true']");
    await viewer.press("ArrowDown", "Enter");
    await page.waitForFunction(() => document.activeElement.id === "graph");
    assert.equal(await viewer.text("#graph-title"), "home");
    await designer.add("Player");
    await designer.add("Player");
    assert.equal(new Set(designer.read("a.ron").match(/"player.*?at: \(.*?\)/g).map((each) => each.split("at:")[1])).size, 2);
    await page.goto("about:blank");
    await viewer.visit(`${designer.server.url}#t=1&actor=nobody`);
    await viewer.waitForText("#notice-text", "no actor called nobody");
  });
});
