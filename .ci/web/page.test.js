// The trace page in Chromium, used as a reader would. What it must show comes from the events.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { events, FOLDER, HOSTILE, trace } from "./deepen.js";

/** @import { Locator, Page } from "playwright-core" */

const TILES = "tiles --goal blank-first --engines ida,astar,bfs --heuristic manhattan";
const HARD = "# goal: blank-first\n8 0 6 5 4 7 2 3 1";
const BOARD = "1 3 4 6 2 5 0 7 8";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
after(() => browser.close());

/**
 * Runs `use` on the page of a trace, which must neither fail nor ask for any other file.
 * @param {string} words
 * @param {string} instance
 * @param {(page: Page) => Promise<void>} use
 */
async function withPage(words, instance, use) {
  const [file, page] = [join(FOLDER, "page.html"), await browser.newPage({ viewport: { width: 1400, height: 1000 } })];
  writeFileSync(file, trace(words, instance, "html"));
  /** @type {string[]} */
  const happened = [];
  page.on("pageerror", ({ message }) => happened.push(message));
  page.on("console", (message) => message.type() === "error" && happened.push(message.text()));
  page.on("request", (request) => happened.push(request.url()));
  page.setDefaultTimeout(20_000);
  await page.goto(pathToFileURL(file).href);
  await use(page);
  assert.deepEqual(happened, [pathToFileURL(file).href]);
  await page.close();
}

/**
 * @param {Page} page
 * @param {string} name
 */
async function screenshot(page, name) {
  await page.evaluate(() => scrollTo(0, 0));
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
}

/**
 * Waits until `part` shows the `text`.
 * @param {Locator} part
 * @param {string | RegExp} text
 */
async function shows(part, text) {
  await part.filter({ hasText: text }).waitFor();
}

/**
 * How many of a canvas's pixels have this colour.
 * @param {Locator} canvas
 * @param {number[]} colour
 * @returns {Promise<number>}
 */
function pixels(canvas, colour) {
  return canvas.evaluate((/** @type {HTMLCanvasElement} */ element, colour) => {
    const data =
      element.getContext("2d")?.getImageData(0, 0, element.width, element.height).data ?? new Uint8ClampedArray();
    return data.filter((_, at) => at % 4 === 0 && colour.every((value, offset) => data[at + offset] === value)).length;
  }, colour);
}

test("it steps, goes back and plays, by buttons and by keys", () =>
  withPage(TILES, BOARD, async (page) => {
    const [position, counts] = [page.locator("#position"), page.locator(".counts")];
    await page.click("#step");
    await page.click("#step");
    await shows(counts.nth(0), "1 expanded · 1 generated");
    await page.click("#back");
    await shows(counts.nth(1), "1 expanded · 0 generated");
    for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
    await shows(position, "step 3 of");
    await page.locator("#slider").fill("30");
    await shows(position, "step 30 of");
    await screenshot(page, "tiles-early");

    await page.click("#play");
    await shows(position, /step [4-9]\d of/);
    await page.keyboard.press("Space");
    await shows(page.locator("#play"), "Play");
    const paused = await position.textContent();
    await page.waitForTimeout(500);
    assert.equal(await position.textContent(), paused);

    await page.keyboard.press("End");
    const all = events(TILES, BOARD);
    for (const [place, name] of ["ida", "astar", "bfs"].entries()) {
      const count = (/** @type {string} */ kind) =>
        all.filter(({ engine, event }) => engine === name && event === kind).length;
      const [expanded, generated] = ["expand", "generate"].map((kind) => count(kind).toLocaleString("en"));
      await shows(counts.nth(place), `${expanded} expanded · ${generated} generated`);
    }
    await shows(page.locator(".earlier").first(), "3 others");
    await screenshot(page, "tiles");
    await page.keyboard.press("Home");
    await page.keyboard.press("PageDown");
    await shows(page.locator(".caption").nth(2), "No solution costs less than 2.");
  }));

test("a chosen node shows its board, its costs and why it was cut", () =>
  withPage(TILES, BOARD, async (page) => {
    const panel = page.locator(".panel").first();
    const cut = events(TILES, BOARD).find(({ cut }) => cut === "bound");
    assert.ok(cut);
    await page.locator("#slider").fill("4");
    const width = (await panel.locator("canvas").boundingBox())?.width ?? 0;
    await panel.locator("canvas").click({ position: { x: width / 2, y: 16 } });
    await shows(panel.locator(".name"), "Node 0, chosen");

    for (const id of [1, cut.id]) await panel.locator(`.family [title="Node ${id}"]`).click();
    await shows(panel.locator(".costs"), `g ${cut.g} + h ${cut.h} = f ${cut.g + cut.h}`);
    await shows(panel.locator(".fate"), `f = ${cut.g + cut.h} is above the bound`);
    assert.equal((await panel.locator(".board").innerText()).replace(".", "0").replace(/\s+/g, " "), cut.state);
    await page.keyboard.press("Escape");
    await shows(panel.locator(".name"), /^Node \d+$/);
    await shows(panel.locator(".frontier-name"), "Current path: 3 nodes");
    await shows(page.locator(".frontier-name").nth(1), "Open list: 1 node,");
  }));

test("an iteration that is resumed keeps its bound", () =>
  withPage("tiles --engines anytime --heuristic manhattan --max-nodes 2000", HARD, async (page) => {
    const captions = await page.evaluate(() =>
      Array.from({ length: 1500 }, () => {
        document.getElementById("step")?.click();
        return `${document.querySelector(".counts")?.textContent} ${document.querySelector(".caption")?.textContent}`;
      }),
    );
    const cuts = captions.filter((text) => / proof .*cut off/.test(text));
    assert.ok(cuts.length > 0 && cuts.every((text) => text.includes("is above the bound of")), cuts[0]);
  }));

test("the solution is replayed to the goal", () =>
  withPage(
    "rotation --engines ida,astar,bfs --heuristic centre",
    "1 3 2 2 3 3 1 1 1 2 2 3 1 3 2 2 1 1 3 3 2 1 2 3",
    async (page) => {
      await page.keyboard.press("End");
      await page.locator(".replay-play").first().click();
      await shows(page.locator(".moves").first(), /F H B F/);
      await page.waitForFunction(
        () => /** @type {HTMLInputElement} */ (document.querySelector(".replay-slider")).value === "4",
      );
      await shows(page.locator(".replay-board").first(), /(\d) \1 \1.*\n *\1 +\1 *\n.*\1 \1 \1/);
      await screenshot(page, "rotation");
    },
  ));

test("on a grid it paints the cells of both sides", () =>
  withPage("samples/rooms.map --engines astar,bae", "1 1 14 7", async (page) => {
    const [astar, bae] = await page.locator("canvas").all();
    const [forward, backward] = [
      [0, 114, 178],
      [230, 159, 0],
    ];
    assert.equal(await pixels(astar, forward), 0);
    await page.keyboard.press("End");
    assert.ok((await pixels(astar, forward)) > (await pixels(bae, forward)));
    assert.ok((await pixels(bae, backward)) > 0 && (await pixels(astar, backward)) === 0);
    await screenshot(page, "grid");
    await page.click("#view");
    await shows(page.locator("#view"), "Show the map");
    await screenshot(page, "grid-trees");
  }));

test("it holds 20,000 nodes an engine, and says that there are more", () =>
  withPage(TILES, HARD, async (page) => {
    await page.keyboard.press("End");
    await shows(page.locator(".caption").last(), "the trace stops after 20000 nodes");
    await screenshot(page, "large");
    // Printed, as a busy machine would fail a test of it.
    const milliseconds = await page.evaluate(async () => {
      const began = performance.now();
      for (let frame = 0; frame < 30; frame += 1) {
        document.getElementById("back")?.click();
        await new Promise(requestAnimationFrame);
      }
      return (performance.now() - began) / 30;
    });
    console.log(`a step back takes ${milliseconds.toFixed(0)} ms`);
  }));

test("a puzzle's names stay text", () =>
  withPage(HOSTILE.file, HOSTILE.state, async (page) => {
    assert.equal(await page.locator(".board").textContent(), HOSTILE.state);
    await page.keyboard.press("End");
    await shows(page.locator(".moves"), HOSTILE.move);
    await shows(page.locator("h1"), HOSTILE.file);
    assert.equal(await page.locator("img, i, main b").count(), 0);
  }));
