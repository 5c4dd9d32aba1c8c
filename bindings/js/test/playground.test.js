import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { createServer } from "vite";

import { launch, visit } from "./support/browser.js";
import { PACKAGE } from "./support/common.js";

let browser, server;

before(async () => {
  server = await createServer({
    root: join(PACKAGE, "playground"),
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  await server.listen();
  browser = await launch();
});

after(() => Promise.all([browser?.close(), server?.close()]));

const open = (t, hash) => visit(t, browser, server.resolvedUrls.local[0] + hash);
const shows = (page, selector, hasText) => page.locator(selector).filter({ hasText }).waitFor();

/** How many of the canvas's pixels have the hero's colour. */
const heroPixels = (page) =>
  page.locator("canvas").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xffffd17f).length;
  });

test("running right in the platformer collects coins and climbs the slope", async (t) => {
  const { page, requests } = await open(t, "");
  await shows(page, "#status", /^0 of \d+ coins/);
  assert.ok((await heroPixels(page)) > 300);
  await page.keyboard.down("ArrowRight");
  // The last two of these are on the hill.
  await shows(page, "#status", /^[6-9] of \d+ coins/);
  assert.ok(!requests.some((url) => url.endsWith("levels.wasm")));
});

test("the horde shows its size and its times", async (t) => {
  const { page } = await open(t, "#horde");
  await shows(page, "#status", /^10,000 bodies, (?!0\.0)[\d.]+ ms a step · [\d.]+ ms a frame/);
  assert.ok((await heroPixels(page)) > 1000);
});

test("a dropped level is played, and its names stay text", async (t) => {
  const { page } = await open(t, "");
  await shows(page, "#status", /coins/);
  const drop = (paths) => {
    const files = paths.map((path) => [
      path.split("/").pop(),
      readFileSync(join(PACKAGE, "test/fixtures", path), "utf8"),
    ]);
    return page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, files);
  };
  await drop(["maps/cave.tmx"]);
  await shows(page, "#notes", /cave tiles.tsx.*drop it together with the level/);
  await drop(["cave tiles.tsx", "maps/cave.tmx"]);
  await shows(page, "#notes", "Objects: <b>chest</b>, start");
  await shows(page, "#status", "Last touched ground: rock");
  assert.equal(await page.locator("b").count(), 0);
});
