import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Tilemap, World } from "jostle/2d";
import { loadLevel } from "jostle/levels";

import { ball, near, PACKAGE, refuses, REPOSITORY } from "./support/common.js";

const SOLID = { response: "solid" };
const CAVE = join(PACKAGE, "test/fixtures/maps/cave.tmx");
const drop = (world, x) => world.ray({ from: [x, -100], dir: [0, 1] });

test("rules, names and overrides decide what a tile is", () => {
  const world = new World();
  const map = new Tilemap(world, { name: "map", cell: [16, 16], rules: { 7: SOLID } });
  map.fill({ tile: 7, from: [0, 4], to: [9, 4] });
  assert.deepEqual([drop(world, 8).kind, map.tileOf(drop(world, 8))], ["7", { id: 7, flips: [] }]);
  map.setName(7, "rock");
  map.setRule("rock", { ...SOLID, boxes: [[0, 0.5, 1, 1]] });
  assert.deepEqual([drop(world, 8).kind, drop(world, 8).point[1]], ["rock", 72]);
  map.setOverride([0, 4], null);
  assert.deepEqual([drop(world, 8), map.get([0, 4]).id], [null, 7]);
  map.resetOverride([0, 4]);
  map.set([1, 4], null);
  assert.deepEqual([drop(world, 8).point[1], map.get([1, 4])], [72, null]);
  assert.equal(new Tilemap(world.clone().terrain("map")).get([2, 4]).id, 7);
  refuses(() => map.setRule("rokc", SOLID), "invalid", /rokc/);
});

test("flips turn a tile's shapes, whether set by name or loaded from Tiled's ids", () => {
  const cases = [
    [["horizontal"], 0x8, [14, 0]],
    [["vertical"], 0x4, [2, 8]],
    [["diagonal"], 0x2, [6, 0]],
    [["diagonal", "horizontal"], 0xa, [10, 0]],
  ];
  for (const [flips, bits, top] of cases) {
    const world = new World();
    const map = new Tilemap(world, { cell: [16, 16], rules: { 1: { ...SOLID, boxes: [[0, 0, 0.25, 0.5]] } } });
    map.set([0, 0], { id: 1, flips });
    near(drop(world, top[0]).point, top);
    map.load({ from: [1, 0], size: [2, 1], cells: [0, bits * 2 ** 28 + 1] });
    assert.deepEqual([map.get([1, 0]), map.get([2, 0])], [null, { id: 1, flips }]);
  }
});

test("a level loads from a path, a URL or a fetch of one's own, with the files that it refers to", async () => {
  const fetch = async (path) => new Blob([readFileSync(join(PACKAGE, "test/fixtures", path))]);
  const [level, ...others] = await Promise.all([
    loadLevel(CAVE),
    loadLevel(pathToFileURL(CAVE)),
    loadLevel("maps/cave.tmx", { fetch }),
  ]);
  for (const other of others) assert.deepEqual(other, level);
  assert.deepEqual([level.format, level.tileSize, level.warnings], ["tiled", [16, 16], []]);
  assert.deepEqual(level.layers[0].cells[0], { cell: [4, 2], tile: { id: 2, flips: ["horizontal"] } });

  const world = new World();
  const placed = world.insertLevel(structuredClone(level));
  assert.deepEqual([drop(world, 8).terrain.name, drop(world, 8).kind, drop(world, 8).point[1]], ["ground", "rock", 48]);
  const hero = world.insert(ball([24, 24]));
  world.step(0);
  const [{ other }] = hero.contacts();
  assert.deepEqual([other.name, other.data.properties], ["<b>chest</b>", { gold: 5 }]);
  other.remove();
  placed.remove();
  assert.deepEqual([world.bodyCount, world.terrains.length], [1, 0]);
});

test("a map reads the same in each encoding that editors save", async () => {
  const map = (label) =>
    `<?xml version="1.0" encoding="${label}"?><map orientation="orthogonal" width="1" height="1" tilewidth="8" ` +
    'tileheight="8"><objectgroup name="@"><object id="1" name="@" x="0" y="0"/></objectgroup></map>';
  const legacy = (label, bytes) => Buffer.from(map(label).replaceAll("@", bytes), "latin1");
  const wide = (mark) => Buffer.from(mark + map("UTF-16").replaceAll("@", "壁"), "utf16le");
  for (const [file, name] of [
    [legacy("UTF-8", "C\x9cur"), "Cœur"],
    [legacy("unheard-of", "C\x9cur"), "Cœur"],
    [legacy("windows-1251", "\xef\xee\xeb"), "пол"],
    [legacy("Shift_JIS", "\x95\xc7"), "壁"],
    [legacy("GBK", "\xb1\xda"), "壁"],
    [Buffer.from(`\ufeff${map("Shift_JIS").replaceAll("@", "壁")}`), "壁"],
    ...["", "\ufeff"].flatMap((mark) => [wide(mark), wide(mark).swap16()]).map((file) => [file, "壁"]),
  ]) {
    assert.equal((await loadLevel("map.tmx", { fetch: () => file })).objects[0].name, name);
  }
});

test("options say what is solid and where", async () => {
  const rules = [{ select: { class: "rock" }, kind: { ...SOLID, layer: 4, boxes: [[0, 0.5, 1, 1]] } }];
  const world = new World();
  world.insertLevel(await loadLevel(CAVE, { solid: [{ property: "gold", value: 5 }], rules, origin: [0, 100] }));
  assert.equal(drop(world, 24).body.name, "<b>chest</b>");
  assert.equal(world.ray({ from: [8, 0], dir: [0, 1], mask: 4 }).point[1], 156);
});

test("an LDtk project's level files are fetched together, and only those chosen", async () => {
  const layer = { __identifier: "walls", __type: "IntGrid", __cWid: 1, __cHei: 1, __gridSize: 8, intGridCsv: [1] };
  const level = (identifier, i) => ({ identifier, worldX: 8 * i, worldY: 0, pxWid: 8, pxHei: 8 });
  const levels = ["a", "b", "c"]
    .map(level)
    .map((each) => ({ ...each, externalRelPath: `game/${each.identifier}.ldtkl` }));
  const files = { "maps/game.ldtk": { jsonVersion: "1.5.3", defs: { layers: [] }, levels } };
  for (const each of levels) files[`maps/${each.externalRelPath}`] = { ...each, layerInstances: [layer] };
  const log = [];
  const fetch = async (path) => {
    log.push(path.split("/").pop());
    await new Promise(setImmediate);
    log.push("got");
    return JSON.stringify(files[path]);
  };
  assert.equal((await loadLevel("maps/game.ldtk", { fetch })).layers.length, 3);
  assert.equal(log.splice(0).join(" "), "game.ldtk got a.ldtkl b.ldtkl c.ldtkl got got got");
  await loadLevel("maps/game.ldtk", { fetch, levels: ["b"] });
  assert.equal(log.join(" "), "game.ldtk got b.ldtkl got");
});

test("a level that cannot be read names the file and the cause", async () => {
  const text = readFileSync(CAVE, "utf8");
  const only = (content) => ({ fetch: (path) => (path === "cave.tmx" ? content : undefined) });
  await assert.rejects(loadLevel("nowhere.tmx"), { code: "file", message: /nowhere.tmx cannot be read/ });
  await assert.rejects(loadLevel("cave.tmx", only(text)), {
    code: "file",
    message: /cave.tmx refers to \.\.\/cave tiles.tsx/,
  });
  await assert.rejects(loadLevel("cave.tmx", only(text.slice(0, 90))), { code: "file", message: /^cave.tmx: / });
  await assert.rejects(loadLevel(CAVE, { solid: [{ layers: "x" }] }), { code: "invalid", message: /no key "layers"/ });
  refuses(() => new World().insertLevel(loadLevel(CAVE)), "invalid", /await loadLevel/);
});

const SAMPLES = join(REPOSITORY, "../shared/levels");

test(
  "every sample level loads with its known facts",
  { skip: !existsSync(SAMPLES) && "the sample levels are absent" },
  async () => {
    const { tiled, ldtk } = JSON.parse(readFileSync(join(SAMPLES, "expected.json")));
    const sum = (counts) => Object.values(counts).reduce((total, count) => total + count, 0);
    const layersOf = ({ tile_layers, levels }) => tile_layers ?? levels.flatMap((level) => level.int_grid_layers);
    const expected = Object.entries({ ...tiled, ...ldtk }).filter(([, facts]) => facts.tile_layers ?? facts.levels);
    assert.ok(expected.length > 0);
    for (const [path, facts] of expected) {
      const level = await loadLevel(join(SAMPLES, path));
      const known = layersOf(facts).map(({ name, non_empty_cells, counts }) => [name, non_empty_cells ?? sum(counts)]);
      assert.deepEqual(
        level.layers.map(({ name, cells }) => [name, cells.length]),
        known,
        path,
      );
      const world = new World();
      assert.equal(world.insertLevel(level).tilemaps.length, level.collision.names.length);
      world.dispose();
    }
  },
);

test("a conveyor tile carries a character", () => {
  const world = new World();
  const map = new Tilemap(world, { rules: { 3: SOLID } });
  map.fill({ tile: 3, from: [0, -1], to: [9, -1] });
  map.setSurfaceVelocity(3, { x: 2, y: 0 });
  const colliders = [{ shape: { box: [0.6, 1] }, response: "solid" }];
  const rider = world.insert({ position: [5, 0.5], mass: 1, velocity: [0, -1], character: {}, colliders });
  world.step(0);
  world.step(0.5);
  near(rider.position, [6, 0.5]);
});
