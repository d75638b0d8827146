// Writes replays with the `aggro` binary in $AGGRO, and opens them in Chromium.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BINARY = resolve(process.env.AGGRO ?? join(ROOT, "target/debug/aggro"));
const OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export function aggro(...args) {
  return execFileSync(BINARY, args, { cwd: ROOT, encoding: "utf8", maxBuffer: 2 ** 28 });
}

/** Plays a scenario, and returns the path of its page and its events. */
export function record(scenario, ...sources) {
  const folder = mkdtempSync(join(tmpdir(), "aggro-page-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  const file = join(folder, "replay.html");
  const lines = aggro("run", "trees", ...sources, "--scenario", scenario, "--format", "jsonl", "--html", file);
  return { file, events: lines.split("\n").filter(Boolean).map((line) => JSON.parse(line)) };
}

export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM || onPath.find(existsSync);
  if (!executablePath) throw new Error("put chromium on PATH, or set CHROMIUM to a browser's path");
  return chromium.launch({ executablePath, args: OFFLINE });
}

/** A replay page, as its user works it. */
export class Viewer {
  /** Console errors, exceptions, and requests for anything but the page. */
  faults = [];

  static async open(browser, file) {
    const [viewer, url] = [new Viewer(), pathToFileURL(file).href];
    const page = (viewer.page = await browser.newPage({ viewport: { width: 1440, height: 900 } }));
    page.on("pageerror", (error) => viewer.faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && viewer.faults.push(message.text()));
    page.on("request", (request) => request.url() === url || viewer.faults.push(request.url()));
    await page.goto(url);
    return viewer;
  }

  text(selector) {
    return this.page.textContent(selector);
  }

  texts(selector) {
    return this.page.locator(selector).allTextContents();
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
    await this.page.fill("#clock", seconds.toFixed(3));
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
    const [[left, top], [right, bottom]] = [await this.worldAt(400, 150), await this.worldAt(800, 550)];
    return [400 + (400 * (x - left)) / (right - left), 150 + (400 * (y - top)) / (bottom - top)];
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
