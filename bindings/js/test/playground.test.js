import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { build, createServer } from "vite";

import { launch, serve, visit } from "./support/browser.js";
import { near, PACKAGE, REPOSITORY } from "./support/common.js";
import {
  drop,
  fingers,
  folderWith,
  frames,
  heroPixels,
  heroReaches,
  middleOf,
  shows,
  tmx,
} from "./support/playground.js";

const root = join(PACKAGE, "playground");
const fixture = (name) => join(PACKAGE, "test/fixtures", name);
const LAPTOP = { width: 1366, height: 650 };
const PHONE = { isMobile: true, hasTouch: true };
const FULL = ["######", "######", "######", "######"];
const FLOOR = ["      ", "      ", "      ", "######"];
/** The hero's middle, when he stands on that floor. */
const ON_FLOOR = { top: 40, bottom: 41 };

let browser;

before(async () => {
  await build({ root, logLevel: "error", build: { outDir: join(PACKAGE, "build/site/some/path"), emptyOutDir: true } });
  browser = await launch();
});

after(() => browser?.close());

/** Opens the built playground, from a plain server and not at its root. */
async function open(t, hash, viewport = LAPTOP, device = {}) {
  const address = `${await serve(t, join(PACKAGE, "build/site"))}some/path/${hash}`;
  const visited = await visit(t, browser, address, viewport, device);
  await visited.page.locator("nav [aria-current=true]").waitFor();
  return visited;
}

async function openWith(t, ...paths) {
  const { page } = await open(t, "#level");
  await drop(page, ...paths);
  await shows(page, "#notes", "Playing");
  return page;
}

async function assertOnScreen(page, selector) {
  const { x, y, width, height } = await page.locator(selector).first().boundingBox();
  const screen = page.viewportSize();
  assert.ok(x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height, selector);
}

test("running right in the platformer collects coins and climbs the slope", async (t) => {
  const { page, requests } = await open(t, "");
  await shows(page, "#status", /^0 of \d+ coins/);
  assert.ok((await heroPixels(page)).count > 300);
  await page.keyboard.down("ArrowRight");
  // The last two of these are on the hill.
  await shows(page, "#status", /^[6-9] of \d+ coins/);
  assert.ok(!requests.some((url) => /levels.*wasm$/.test(url)));
});

test("the game leaves alone the keys of a focused control, and the browser's shortcuts", async (t) => {
  const { page } = await open(t, "");
  await page.evaluate(() => addEventListener("keydown", (event) => (window.wasCancelled = event.defaultPrevented)));
  const cancels = (key) => page.keyboard.press(key).then(() => page.evaluate(() => window.wasCancelled));
  assert.deepEqual([await cancels("Space"), await cancels("Alt+ArrowRight")], [true, false]);
  await page.focus("#outlines");
  assert.equal(await cancels("Space"), false);
  assert.ok(await page.isChecked("#outlines"));
  // A click hands the keys back.
  await page.click("#outlines");
  assert.equal(await cancels("Space"), true);
});

test("the horde stays inside its walls, and comes to rest round a still pointer and in a corner", async (t) => {
  const server = await createServer({ root, logLevel: "error", server: { middlewareMode: true, ws: false } });
  t.after(() => server.close());
  await (await server.ssrLoadModule("jostle/2d")).init();
  const { Horde } = await server.ssrLoadModule("/horde.ts");
  for (const pointer of [
    [0, 0],
    [480, 270],
  ]) {
    const horde = new Horde(960 / 540);
    // Packed tight, they are on average 140 from the middle of a disc, and 280 from a corner.
    const packed = pointer[0] === 0 ? 140 : 280;
    let [moved, spread] = [Infinity, Infinity];
    // A body is 4 across.
    for (let second = 0; moved > 1 || Math.abs(spread / packed - 1) > 0.1; second++) {
      assert.ok(second < 60, `in a second each still moves ${moved}, at ${spread} from the pointer`);
      const before = horde.positions.slice();
      for (let step = 0; step < 60; step++) horde.step({ pointer });
      [moved, spread] = [0, 0];
      for (let i = 0; i < 20_000; i += 2) {
        const [x, y] = horde.positions.subarray(i, i + 2);
        assert.ok(Math.abs(x) < 480 && Math.abs(y) < 270);
        moved += Math.hypot(x - before[i], y - before[i + 1]) / 10_000;
        spread += Math.hypot(x - pointer[0], y - pointer[1]) / 10_000;
      }
    }
    t.diagnostic(`at rest after ${Math.round(horde.time)} s, moving ${moved} a second at ${spread} from the pointer`);
    horde.world.dispose();
  }
});

test("on a phone the page fits either way up, and two fingers run and jump", async (t) => {
  const { page } = await open(t, "", { width: 360, height: 640 }, PHONE);
  for (const viewport of [
    { width: 360, height: 640 },
    { width: 640, height: 320 },
  ]) {
    await page.setViewportSize(viewport);
    for (const selector of ["canvas", "#outlines", "[data-action=jump]"]) await assertOnScreen(page, selector);
    assert.ok((await page.locator("header").boundingBox()).height < 60);
    assert.ok((await heroPixels(page)).count > 100);
  }
  const touch = await fingers(page);
  await page.tap("[href='#level']");
  await page.tap("#sample");
  await heroReaches(page, { left: 56, right: 56, top: 216, bottom: 217 });
  await touch(await middleOf(page, "[data-action=left]"), await middleOf(page, "[data-action=jump]"));
  await heroReaches(page, { right: 40, bottom: 200 });
  await touch();
  await heroReaches(page, { right: 40, top: 216 });
});

test("the horde goes to a finger that is held still", async (t) => {
  const { page } = await open(t, "#horde", { width: 360, height: 640 }, PHONE);
  await shows(page, "#status", /^10,006 bodies, (?!0\.0)[\d.]+ ms a step · [\d.]+ ms a frame/);
  const touch = await fingers(page);
  await touch({ x: 180, y: 60 });
  // Left alone, its middle never goes so high.
  for (let looks = 0; !((await heroPixels(page)).y < 0.33); await frames(page, 5)) assert.ok(++looks < 400);
});

test("the hero starts free and on the ground, whatever marks it", async (t) => {
  const at = folderWith(t, {
    "layers.tmx": tmx({ Background: FULL, Collision: FLOOR }),
    "object.tmx": tmx(
      { Art: FULL },
      `<objectgroup name="Collision"><object y="48" width="96" height="9"/></objectgroup>`,
    ),
    "buried.tmx": tmx({ Collision: FLOOR }, `<objectgroup><object name="Player" x="40" y="54"/></objectgroup>`),
  });
  const { page } = await open(t, "");
  for (const name of ["layers.tmx", "object.tmx", "buried.tmx"]) {
    await drop(page, at(name));
    await shows(page, "#notes", `Playing ${name}`);
    await heroReaches(page, ON_FLOOR);
    assert.ok((await heroPixels(page)).count > 200);
  }
});

test("he climbs a ladder, stands on its top and climbs down, and from above he walks", async (t) => {
  const page = await openWith(t, join(root, "level/sample.tmx"));
  const middle = await middleOf(page, "canvas");
  await page.click("#zoom-whole");
  await frames(page, 2);
  // The whole level is 36 tiles across with its margin, and the ladder is 9.5 to the left of its middle.
  const tile = (await page.locator("canvas").boundingBox()).width / 36;
  await page.mouse.click(middle.x - 9.3 * tile, middle.y + 4 * tile);
  await heroReaches(page, { left: 115, right: 127, top: 216 });
  const hold = async (key, box) => {
    await page.keyboard.down(key);
    await heroReaches(page, box);
    await page.keyboard.up(key);
  };
  await hold("ArrowUp", { bottom: 121 });
  await frames(page, 30);
  await heroReaches(page, { left: 120, right: 120, top: 119, bottom: 121 });
  await hold("ArrowDown", { top: 216 });

  await page.selectOption("#view", "top");
  await shows(page, "#help", "to walk");
  await hold("ArrowLeft", { right: 23 });
  await hold("ArrowUp", { right: 23, bottom: 151 });
});

test("choices change the level and its code, and outlast a tab change, Back, a reload and wrong files", async (t) => {
  const name = `a "<b>" \\ \${b}`;
  const at = folderWith(t, {
    "map.tmx": tmx({ Sea: FULL, [name.replace(/["<]/g, (it) => `&#${it.charCodeAt(0)};`)]: FLOOR }),
    "picture.png": Buffer.from([0x89, 0x50, 0x4e, 0x47, 0xff]),
    "broken/map.tmx": "<map",
  });
  const page = await openWith(t, at("map.tmx"));
  await shows(page, "#notes", "no ground to stand on");
  const layer = page.getByLabel(`layer ${name}`, { exact: true });
  await layer.selectOption("one_way");
  const isKept = async () => {
    await shows(page, "#rust", String.raw`.role(Select::layer("a \"<b>\" \\ ${"${b}"}"), Role::OneWay)`);
    await heroReaches(page, ON_FLOOR);
    assert.equal(await layer.inputValue(), "one_way");
  };
  await isKept();
  assert.equal(await page.locator("b, .warning").count(), 0);

  const code = (await page.textContent("#javascript")).replace(
    /"(jostle\/\w+)"/g,
    (_, it) => `"${import.meta.resolve(it)}"`,
  );
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", code], { cwd: at("") });
  near(JSON.parse(printed)[1], 48 - 7.2, 0.01);

  await page.click("[href='#platformer']");
  await shows(page, "#status", "coins");
  await page.goBack();
  await isKept();
  for (const [file, error] of [
    ["picture.png", "picture.png: not a level"],
    ["broken/map.tmx", "map.tmx"],
  ]) {
    await page.locator("#rust").scrollIntoViewIfNeeded();
    await drop(page, at(file));
    await shows(page, ".error", new RegExp(`^${error}`));
    await assertOnScreen(page, ".error");
    await isKept();
  }
  await page.reload();
  await isKept();
});

test("files may come in several goes or as a folder, and one that is chosen again is read again", async (t) => {
  const { page } = await open(t, "#level");
  await drop(page, fixture("maps/cave.tmx"));
  await shows(page, ".error", /cave tiles.tsx.*Add it/);
  await page.reload();
  await shows(page, ".error", /cave tiles.tsx.*Add it/);
  await page.setInputFiles("#files", fixture("cave tiles.tsx"));
  await shows(page, "#status", "last touched ground: rock");

  const at = folderWith(t, {
    "game/maps/1.tmx": readFileSync(fixture("maps/cave.tmx")),
    "game/maps/2.tmx": tmx({ Walls: FLOOR }),
    "game/cave tiles.tsx": readFileSync(fixture("cave tiles.tsx"), "utf8").replace("rock", "ice"),
    ...Object.fromEntries(Array.from({ length: 120 }, (_, i) => [`game/${i}.png`, ""])),
  });
  await drop(page, at("game"));
  await shows(page, "#notes", "2 levels came: 1.tmx, 2.tmx");
  await shows(page, "#status", "last touched ground: ice");
  await page.selectOption("#level-file", "game/maps/2.tmx");
  await shows(page, "#choices", "Walls");
  for (const name of ["Collision", "Solids"]) {
    writeFileSync(at("game/maps/2.tmx"), tmx({ [name]: FLOOR }));
    await page.setInputFiles("#files", at("game/maps/2.tmx"));
    await shows(page, "#choices", name);
    assert.equal(await page.inputValue("#files"), "");
  }
});

test("an LDtk project offers its worlds, its depths and its values", async (t) => {
  const { levels, ...project } = JSON.parse(readFileSync(join(REPOSITORY, "tilemap/levels/keep.ldtk"), "utf8"));
  const [gate, yard] = levels;
  const worlds = [
    { identifier: "Keep", worldLayout: "Free", levels: [gate, { ...yard, worldDepth: -1 }] },
    { identifier: "Far", worldLayout: "Free", levels: [{ ...yard, identifier: "Moor", worldX: 960 }] },
  ];
  const at = folderWith(t, { "worlds.ldtk": JSON.stringify({ ...project, levels: [], worlds }) });
  const page = await openWith(t, at("worlds.ldtk"));
  await heroReaches(page, { left: -72, right: -72, ...ON_FLOOR });
  await page.getByLabel("value ladder").selectOption("solid");
  await shows(page, "#rust", `Select::layer("Collisions").and(Select::tile(2)), Role::Solid`);
  await page.selectOption("#depth", "-1");
  await heroReaches(page, { left: 16, right: 80, ...ON_FLOOR });
  await page.selectOption("#world", "Far");
  await heroReaches(page, { left: 976, right: 1040, ...ON_FLOOR });
  await shows(page, "#javascript", `world: "Far"`);
});
