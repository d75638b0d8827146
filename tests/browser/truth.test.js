// Holds the page against `aggro why` at random times. `AGGRO_SEEDS` sets how many.

import assert from "node:assert/strict";
import { CONTENT, SCENARIOS, aggro, once, pageTest, record } from "./harness.js";

const CASES = Number(process.env.AGGRO_SEEDS ?? 10);

/** Seeded times, most of them between two ticks. @param {number} from @param {number} to */
function randomTimes(from, to) {
  let state = 20_260_101;
  return Array.from({ length: CASES }, () => {
    state = (state * 48_271) % 2_147_483_647;
    // The last millisecond keeps a time from falling midway between two ticks.
    return (from * 1000 + 10 * (state % ((to - from) * 100)) + 1) / 1000;
  });
}

/** @param {string} scenario @param {string} npc @param {number} time */
function why(scenario, npc, time) {
  const [title, ...lines] = aggro("why", CONTENT, SCENARIOS, "--scenario", scenario, "--npc", npc, "--at", String(time)).split("\n");
  const reasons = lines.filter((line) => line.startsWith("  ")).map((line) => line.trim().replace(/ {2}\((.*)\)$/, " $1"));
  return { time, title, reasons };
}

// A boss with taunts, a wolf that leashes, and threat that decays on every tick.
for (const [scenario, npc, from, to] of [["dungeon", "morvane", 28, 80], ["camp", "grey", 9, 18], ["fading", "grey", 1, 20]]) {
  const replay = once(() => record(scenario, SCENARIOS));
  const answers = once(() => randomTimes(from, to).map((time) => why(scenario, npc, time)));

  pageTest(`in ${scenario}, every sentence and figure is that of \`aggro why\``, async (viewer) => {
    await viewer.open(replay(), `#actor=${npc}`);
    let figures = 0;
    for (const { time, title, reasons } of answers()) {
      const when = `at ${time} s`;
      await viewer.goTo(time);
      assert.equal(`${npc} at ${(await viewer.time()).toFixed(2)} s: ${await viewer.text("#state")}`, title);
      assert.deepEqual(await viewer.texts("#why p"), reasons, when);
      const table = await viewer.threat();
      for (const reason of reasons) {
        const [, source, value] = reason.match(/^(\w+) (?:has|is the target, with) ([\d,.]*\d)/) ?? [];
        const bar = reason.match(/needs more than ([\d,.]*\d)/)?.[1];
        const toGo = reason.match(/has ([\d,.]*\d) to go/)?.[1];
        if (source) assert.equal(table[source][0], value, when);
        if (source && !reason.includes("which is enough")) assert.equal(table[source][1], bar ?? "", when);
        if (toGo) assert.equal(await viewer.text("#strayed"), toGo, when);
        figures += [value, bar, toGo].filter(Boolean).length;
      }
    }
    assert.ok(figures >= CASES / 2, `${figures} figures were compared`);
  });
}
