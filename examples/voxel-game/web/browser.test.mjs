// Builds and serves the game as a user would, and plays it in Chromium. It borrows playwright-core from bindings/js:
//   npm ci --prefix bindings/js && PROFILE=dev node --test examples/voxel-game/web/browser.test.mjs
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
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

/** The desktop's game. BUILD_GAME names a cargo command that builds it, to reuse an earlier build. */
function desktopGame() {
  const build = process.env.BUILD_GAME ?? "build --package voxel-game";
  const options = { cwd: root, encoding: "utf8", maxBuffer: 1 << 26, stdio: ["ignore", "pipe", "inherit"] };
  const artifacts = execFileSync("cargo", [...build.split(" "), "--message-format", "json"], options).split("\n");
  return JSON.parse(artifacts.find((line) => /"executable":"[^"]*voxel-game(\.exe)?"/.test(line))).executable;
}

/** A browser profile for one test, which fails if one of its pages reports an error. */
async function profile(t, options = {}) {
  const context = await browser.newContext({ viewport: { width: 480, height: 270 }, ...options });
  const errors = [];
  context.setDefaultTimeout(120_000);
  context.on("weberror", (error) => errors.push(error.error().message));
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return context;
}

/** Opens the game in a tab. Its `said` gathers the notices that the player is shown. */
async function open(context, query, setUp = () => {}) {
  const page = await context.newPage();
  page.said = [];
  page.on("console", (message) => page.said.push(message.text()));
  await page.addInitScript(setUp);
  await page.goto(`${address}?view-radius=1&${query}`);
  await page.waitForFunction(() => !document.getElementById("status").textContent.startsWith("Loading"));
  return page;
}

/** Waits for a notice, and forgets it and those before it. */
async function told(page, notice) {
  while (!page.said.some((text) => notice.test(text))) await page.waitForEvent("console");
  page.said.length = 0;
}

async function play(page) {
  await page.bringToFront();
  await page.waitForFunction(() => document.activeElement.id === "game");
  await page.mouse.click(240, 20);
  await page.waitForFunction(() => document.pointerLockElement?.id === "game");
  await frames(page, 2);
}

/** Looks down and digs one block. */
async function dig(page) {
  await page.mouse.move(240, 260);
  await page.keyboard.press("3");
  await frames(page, 3);
  await Promise.all([page.mouse.down(), page.mouse.up()]);
  await frames(page, 6);
}

/** What is stored under a name, as a page that does not run the game sees it. */
async function stored(context, name) {
  const { origins } = await context.storageState();
  return JSON.parse(origins[0]?.localStorage.find((item) => item.name === name)?.value ?? "null");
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
  const page = await open(await profile(t), "world=me%61dow&mobs=0&utm_source=link", countSounds);
  await play(page);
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

test("closing the tab saves the world", async (t) => {
  const context = await profile(t);
  // With these held back the game never pauses, so only the closing can save it.
  const page = await open(context, "world=meadow&mobs=0", () => {
    for (const type of ["blur", "visibilitychange"]) addEventListener(type, (event) => event.stopPropagation(), true);
  });
  await play(page);
  await dig(page);
  assert.equal(await stored(context, "meadow"), null);
  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
  const reader = await open(context, "mode=none");
  const save = await reader.waitForFunction(() => localStorage.getItem("meadow"));
  assert.ok(JSON.parse(await save.jsonValue()).blocks.air.length > 0);
});

test("an older tab leaves a newer save alone, and a new game is offered it", async (t) => {
  const context = await profile(t);
  const older = await open(context, "world=voxel-world.json&mobs=0");
  const newer = await open(context, "world=voxel-world.json&mobs=0");
  await play(newer);
  await dig(newer);
  await newer.evaluate(() => document.exitPointerLock());
  await older.waitForFunction(() => localStorage.getItem("voxel-world.json")?.includes("air"));
  await newer.close();
  const { blocks } = await stored(context, "voxel-world.json");

  await play(older);
  await older.evaluate(() => document.exitPointerLock());
  await told(older, /holds another save/);
  await older.close();

  const fresh = await open(context, "mobs=0");
  await told(fresh, /F9 continues your saved world/);
  await fresh.keyboard.press("F5");
  await told(fresh, /holds another save/);
  assert.deepEqual((await stored(context, "voxel-world.json")).blocks, blocks);
});

test("a browser guest builds in a desktop host's world, and says when the host has ended", async (t) => {
  const host = spawn(desktopGame(), ["--headless", "--serve", "0", "--mobs", "0"]);
  t.after(() => host.kill("SIGKILL"));
  const lines = createInterface(host.stdout)[Symbol.asyncIterator]();
  const url = (await lines.next()).value;

  const context = await profile(t);
  const builder = await open(context, `join=${encodeURIComponent(url)}&demo&steps=720`);
  await builder.getByText("edits_hash").waitFor();
  const built = JSON.parse(await builder.textContent("#status"));
  const late = await open(context, `join=${url}&steps=1000000`);
  await late.waitForFunction(() => document.activeElement.id === "game");
  host.kill();
  const hosted = JSON.parse((await lines.next()).value);
  await late.getByText("the host has ended the game").waitFor();
  assert.ok(built.blocks_placed > 0 && built.largest_correction < 0.01, JSON.stringify(built));
  assert.deepEqual([hosted.edits_hash, hosted.players_seen], [built.edits_hash, 2]);
  assert.match(await late.textContent("#status"), new RegExp(hosted.edits_hash));
});

test("the browser keeps its own keys, and a lost WebGL context is told and still lets F5 save", async (t) => {
  const context = await profile(t);
  const page = await open(context, "mobs=0");
  await page.waitForFunction(() => document.activeElement.id === "game");
  const reachesBrowser = (key) =>
    page.evaluate((key) => {
      const event = new KeyboardEvent("keydown", { ...key, bubbles: true, cancelable: true });
      return document.getElementById("game").dispatchEvent(event);
    }, key);
  for (const key of [{ code: "KeyR", ctrlKey: true }, { code: "F11" }, { code: "F12" }]) {
    assert.ok(await reachesBrowser(key), key.code);
  }
  assert.ok(!(await reachesBrowser({ code: "F3" })));

  await play(page);
  await page.evaluate(() => {
    document.getElementById("game").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
  });
  await page.getByText("WebGL context").waitFor();
  await page.keyboard.press("F5");
  await told(page, /Saved voxel-world.json/);
});

test("a refused pointer lock and a phone are each told", async (t) => {
  const page = await open(await profile(t), "mobs=0", () => (Element.prototype.requestPointerLock = () => {}));
  await page.waitForFunction(() => document.activeElement.id === "game");
  await page.mouse.click(240, 20);
  await page.getByText("pointer lock was refused").waitFor();
  await page.close();

  const phone = await open(await profile(t, { isMobile: true, hasTouch: true }), "mobs=0");
  await phone.getByText("needs a keyboard and a mouse").waitFor();
});

test("a bad address is explained on the page", async (t) => {
  const page = await open(await profile(t), "mode=hard");
  assert.match(await page.textContent("#status"), /address is wrong: invalid value 'hard' for 'mode'/);
});

test("without WebGL2 it says so", async (t) => {
  const page = await open(await profile(t), "", () => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.getByText("The game needs WebGL2").waitFor();
});
