// The editor's page, as its user works it.

import { readFileSync } from "node:fs";
import { join } from "node:path";

export class Designer {
  /** @param {import("./harness.js").Viewer} viewer @param {{url: string}} server @param {string} folder */
  static async open(viewer, server, folder) {
    await viewer.page.setViewportSize({ width: 1280, height: 720 });
    await viewer.visit(server.url);
    await viewer.page.waitForSelector("#items h4");
    return Object.assign(new Designer(), { viewer, page: viewer.page, server, folder });
  }

  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** Waits until the page shows all that it has asked for. */
  settled() {
    return this.page.waitForFunction(() => document.querySelector("#details").ariaBusy !== "true");
  }

  /** Selects the card that has this word, or a later one. */
  async pick(word, index = 0) {
    await this.page.click(`.card > .head > .word:text-is("${word}") >> nth=${index}`);
    await this.settled();
  }

  /** Types in what has the focus, and presses Enter. */
  async type(text) {
    await this.page.keyboard.type(`${text}\n`);
    await this.settled();
  }

  /** Picks a node from the palette, once that is open. */
  async choose(name) {
    await this.page.waitForSelector("#palette[open]");
    await this.type(name);
  }

  async answer(name) {
    await this.page.waitForSelector("#question[open]");
    await this.type(name);
  }

  async create(button, name) {
    await this.page.click(`[aria-label='${button}']`);
    await this.answer(name);
  }

  async add(what) {
    await this.page.click("#add-to-map");
    await this.page.click(`#question button:text-is("${what}")`);
    await this.settled();
  }

  async fill(label, text) {
    await this.settled();
    await this.page.fill(`#form [aria-label='${label}']`, text);
    await this.type("");
  }

  /** Drags by some pixels, or else onto the middle of another element. @param {number | string} down */
  async drag(selector, across, down) {
    await this.settled();
    const middle = async (where) => {
      const { x, y, width, height } = await this.page.locator(where).boundingBox();
      return [x + width / 2, y + height / 2];
    };
    const [x, y] = await middle(selector);
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    await this.page.mouse.move(...(typeof down === "string" ? await middle(down) : [x + across, y + down]), { steps: 3 });
    await this.page.mouse.up();
    await this.settled();
  }
}
