// Builds and serves the game as a user would, and plays it in Chromium. It borrows playwright-core from bindings/js:
//   npm ci --prefix bindings/js && PROFILE=dev node --test examples/voxel-game/web/browser.test.mjs
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

const root = new URL("../../../", import.meta.url);
const { chromium } = createRequire(new URL("bindings/js/", root))("playwright-core");
let server, address, browser;

before(async () => {
  server = spawn(fileURLToPath(new URL("scripts/web-game.sh", root)), ["0"], { stdio: ["ignore", "pipe", "inherit"] });
  for await (const line of createInterface(server.stdout)) {
    if ((address = line.match(/http:\S+/)?.[0])) break;
  }
  assert.ok(address, "the game was not built and served");
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
});

after(async () => {
  await browser?.close();
  server?.kill();
});

/** Opens the game for one test, which fails if the page reports an error. */
async function open(t, query, setUp = () => {}) {
  const page = await browser.newPage({ viewport: { width: 480, height: 270 } });
  const errors = [];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.addInitScript(setUp);
  await page.goto(`${address}?view-radius=2&${query}`);
  await page.waitForFunction(() => !document.getElementById("status").textContent.startsWith("Loading"));
  return page;
}

async function frames(page, count) {
  for (let frame = 0; frame < count; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

/** Saves with F5 until the saved world passes `check`, and returns it. */
async function savedWhen(page, check) {
  let save;
  for (let tries = 0; tries < 100; tries++) {
    await page.keyboard.press("F5");
    await frames(page, 1);
    save = JSON.parse(await page.evaluate(() => localStorage.getItem("meadow")));
    if (save && check(save)) return save;
  }
  assert.fail(`${check} never held for ${JSON.stringify(save)}`);
}

/** The mean red, green and blue of a part of the page. */
async function colorOf(page, clip) {
  const png = [...(await page.screenshot({ clip }))];
  return page.evaluate(async (png) => {
    const picture = await createImageBitmap(new Blob([new Uint8Array(png)]));
    const context = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    context.drawImage(picture, 0, 0);
    const { data } = context.getImageData(0, 0, picture.width, picture.height);
    return [0, 1, 2].map(
      (channel) => data.reduce((sum, value, at) => sum + (at % 4 === channel) * value, 0) / (data.length / 4),
    );
  }, png);
}

function countSounds() {
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (...when) {
    globalThis.wasHeard ||= this.buffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.01);
    return start.apply(this, when);
  };
}

test("it draws, locks the pointer, looks, walks, digs, sounds, and keeps the world over a reload", async (t) => {
  const page = await open(t, "world=meadow&mobs=0", countSounds);
  await page.mouse.click(240, 20);
  await page.waitForFunction(() => document.pointerLockElement?.id === "game");
  const start = (await savedWhen(page, () => true)).player;

  const sky = await colorOf(page, { x: 150, y: 0, width: 180, height: 20 });
  const grass = await colorOf(page, { x: 20, y: 190, width: 150, height: 30 });
  assert.ok(sky[2] > sky[0] + 30 && grass[1] > grass[2] + 30, `sky ${sky}, grass ${grass}`);

  await page.mouse.move(340, 260);
  const turned = (await savedWhen(page, ({ player }) => player.yaw !== start.yaw)).player;
  assert.deepEqual([turned.yaw - start.yaw, turned.pitch - start.pitch].map(Math.round), [15, -36]);

  await page.keyboard.down("w");
  await savedWhen(page, ({ player }) => player.feet[2] < start.feet[2] - 1);
  await page.keyboard.up("w");
  await page.keyboard.press("3");
  await page.mouse.down();
  await page.mouse.up();
  await savedWhen(page, ({ blocks }) => blocks.air?.length > 0);
  await page.waitForFunction(() => globalThis.wasHeard);

  // Losing the lock pauses the game, which saves it.
  await page.evaluate(() => {
    localStorage.clear();
    document.exitPointerLock();
  });
  const { blocks } = JSON.parse(await (await page.waitForFunction(() => localStorage.getItem("meadow"))).jsonValue());
  await page.reload();
  await page.waitForFunction(() => document.activeElement.id === "game");
  await page.evaluate(() => localStorage.clear());
  assert.deepEqual((await savedWhen(page, () => true)).blocks, blocks);
});

test("a bad address is explained on the page", async (t) => {
  const page = await open(t, "mode=hard");
  assert.match(await page.textContent("#status"), /invalid value 'hard' for '--mode/);
});

test("without WebGL2 it says so", async (t) => {
  const page = await open(t, "", () => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.getByText("The game needs WebGL2").waitFor();
});
