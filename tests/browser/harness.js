// Writes replays with the `aggro` binary in $AGGRO, and opens them in Chromium and in Firefox.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once as event } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { request as httpRequest } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BINARY = resolve(process.env.AGGRO ?? join(ROOT, "target/debug/aggro"));
/** The content of the first release, which does not change under the tests. */
export const CONTENT = "tests/fixtures/v1/shipped/content";
export const SCENARIOS = "tests/browser/scenarios.ron";
const BROWSERS = (process.env.BROWSERS ?? "chromium,firefox").split(",");
const OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export function aggro(...args) {
  return execFileSync(BINARY, args, { cwd: ROOT, encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });
}

const scratch = mkdtempSync(join(tmpdir(), "aggro-page-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export function newFolder() {
  return mkdtempSync(join(scratch, "test-"));
}

/** Plays a scenario, and returns the path of its page and its events. @param {string} scenario @param {string[]} more Paths, and then flags. */
export function record(scenario, ...more) {
  return recordFrom(CONTENT, scenario, ...more);
}

/** The same from other content. @param {string} content @param {string} scenario @param {string[]} more */
export function recordFrom(content, scenario, ...more) {
  const file = join(newFolder(), "replay.html");
  const args = ["run", content, ...more, "--scenario", scenario, "--format", "jsonl", "--html", file];
  // A run with a failed expectation may end with an error, and still writes its page.
  const { stdout: lines, stderr } = spawnSync(BINARY, args, { cwd: ROOT, encoding: "utf8", maxBuffer: 2 ** 28 });
  assert.ok(existsSync(file), stderr);
  return { file, events: lines.split("\n").filter(Boolean).map((line) => JSON.parse(line)) };
}

/** Starts a program, and waits for the address that it prints. @param {string} program @param {string[]} args */
export async function start(program, ...args) {
  const child = spawn(program, args);
  const exited = event(child, "exit");
  const url = await new Promise((tell, reject) => {
    let printed = "";
    const read = (text) => {
      printed += text;
      const found = printed.match(/(http:\S+)\n/);
      if (found) tell(found[1]);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    exited.then(() => reject(new Error(printed)), reject);
  });
  const stop = () => {
    child.kill();
    return exited;
  };
  return { url, stop, pid: child.pid };
}

/** @param {string | URL} url @returns {Promise<[status: number, body: string]>} */
export async function get(url, { body = undefined, ...options } = {}) {
  const [response] = await event(httpRequest(url, options).end(body), "response");
  return [response.statusCode, (await response.toArray()).join("")];
}

/** Calls `make` the first time only. @template T @param {() => T} make @returns {() => T} */
export function once(make) {
  let made;
  return () => (made ??= make());
}

/** @param {string} program @param {string} variable */
function findProgram(program, variable) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, program));
  const path = process.env[variable] || onPath.find(existsSync);
  if (!path) throw new Error(`put ${program} on PATH, or set ${variable} to its path`);
  return path;
}

export function launch(name = "chromium") {
  // This channel drives a stock Firefox, by WebDriver BiDi.
  if (name === "firefox") return firefox.launch({ channel: "moz-firefox", executablePath: findProgram("firefox-esr", "FIREFOX") });
  return chromium.launch({ executablePath: findProgram("chromium", "CHROMIUM"), args: OFFLINE });
}

const launched = new Map();

/** Declares a test for each browser. `drive` gets a viewer with no page yet, and any fault in the page fails it. @param {string} title @param {(viewer: Viewer) => Promise<void>} drive */
export function pageTest(title, drive, browsers = BROWSERS) {
  if (launched.size === 0) {
    const used = [];
    for (const name of BROWSERS) launched.set(name, once(() => (used[used.length] = launch(name))));
    after(() => Promise.all(used.map(async (browser) => (await browser).close())));
  }
  for (const name of browsers) {
    test(`${name}: ${title}`, async () => {
      const viewer = await Viewer.create(await launched.get(name)());
      try {
        await drive(viewer);
        assert.deepEqual(viewer.faults, []);
      } finally {
        await viewer.page.close();
      }
    });
  }
}

/** The same in one browser, for what does not depend on which. @param {string} title @param {(viewer: Viewer) => Promise<void>} drive */
export function quickPageTest(title, drive) {
  pageTest(title, drive, BROWSERS.slice(0, 1));
}

/** @param {number[]} times In milliseconds. */
export function spread(times) {
  const [median, slow] = [0.5, 0.95].map((share) => times.toSorted((a, b) => a - b)[Math.floor(share * times.length)].toFixed(1));
  return `median ${median} ms, 95th percentile ${slow} ms`;
}

export function assertNear(shown, wanted, slack, what) {
  assert.ok(Math.abs(shown - wanted) <= slack, `${what}: ${shown} is not within ${slack} of ${wanted}`);
}

/** A replay page, as its user works it. */
export class Viewer {
  /** Console errors, exceptions, and requests that go anywhere but to the page's own place. */
  faults = [];

  static async create(browser) {
    const viewer = new Viewer();
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    viewer.page = page;
    page.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));
    page.on("pageerror", (error) => viewer.faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && viewer.faults.push(message.text()));
    page.on("request", (request) => /^(data:|blob:)/.test(request.url()) || request.url().startsWith(viewer.home) || viewer.faults.push(request.url()));
    return viewer;
  }

  /** Opens an offline page. */
  async open({ file }, fragment = "") {
    this.home = pathToFileURL(file).href;
    await this.page.goto(this.home + fragment);
  }

  /** Opens a served page. */
  async visit(url) {
    this.home = new URL(url).origin;
    await this.page.goto(url);
  }

  waitForText(selector, text) {
    return this.page.waitForFunction(([where, wanted]) => document.querySelector(where).textContent.includes(wanted), [selector, text]);
  }

  /** The threat table: each source's value and bar, as they are written. */
  threat() {
    return this.page.$$eval("#sources dt", (terms) =>
      Object.fromEntries(terms.map(({ textContent, nextSibling }) => [textContent, [nextSibling.textContent, nextSibling.nextSibling.textContent]])),
    );
  }

  text(selector) {
    return this.page.evaluate((where) => document.querySelector(where).textContent, selector);
  }

  texts(selector) {
    return this.page.evaluate((where) => [...document.querySelectorAll(where)].map((each) => each.textContent), selector);
  }

  /** A description list, as an object. */
  async pairs(selector) {
    const [terms, values] = [await this.texts(`${selector} dt`), await this.texts(`${selector} dd`)];
    return Object.fromEntries(terms.map((term, index) => [term, values[index]]));
  }

  async point(selector) {
    return (await this.text(selector)).split(", ").map(Number);
  }

  async time() {
    return Number(await this.page.inputValue("#clock"));
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async goTo(seconds) {
    await this.page.focus("#clock");
    await this.page.keyboard.type(String(Number(seconds.toFixed(3))));
    await this.press("Enter");
  }

  async choose(name) {
    await this.page.locator("#roster").getByTitle(name, { exact: true }).click();
  }

  /** The place in the world that the map says is under a pixel. */
  async worldAt(x, y) {
    await this.page.mouse.move(x, y);
    return this.point("#pointer");
  }

  /** The pixel over a place in the world. */
  async pixelOf([x, y]) {
    const [[left, top], [right, bottom]] = [await this.worldAt(400, 150), await this.worldAt(800, 500)];
    return [400 + (400 * (x - left)) / (right - left), 150 + (350 * (y - top)) / (bottom - top)];
  }

  /** Whether a canvas has something near this colour within two pixels of a place in the window. */
  hasColour(selector, pixel, colour) {
    return this.page.$eval(selector, (canvas, [[x, y], wanted]) => {
      const { left, top } = canvas.getBoundingClientRect();
      const { data } = canvas.getContext("2d").getImageData(Math.round(x - left) - 2, Math.round(y - top) - 2, 5, 5);
      const matches = (at) => data[at + 3] > 50 && wanted.every((part, channel) => Math.abs(data[at + channel] - part) < 25);
      return data.some((_, at) => at % 4 === 0 && matches(at));
    }, [pixel, colour]);
  }
}
