// Layers that Phaser's own parsers made. They need no browser, unlike the game object around them.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";

import { Tilemap, World } from "jostle/2d";
import { loadLevel } from "jostle/levels";
import { insertTileLayer } from "jostle/phaser";

import { refuses } from "./support/common.js";

const require = createRequire(import.meta.url);
// Phaser's sort asks what the browser can do.
require.cache[require.resolve("../node_modules/phaser/src/device/index.js")] = {
  loaded: true,
  exports: { features: { stableSort: true } },
};
const parser = (path) => require(`../node_modules/phaser/src/tilemaps/parsers/${path}.js`);
const placed = (layer, rest) => ({ x: 0, y: 0, scaleX: 1, scaleY: 1, rotation: 0, layer, ...rest });
const fromRows = (rows, insertNull) => parser("Parse2DArray")("map", rows, 16, 16, insertNull).layers[0];
const collide = (tile, up, others = up) =>
  Object.assign(tile, { collideUp: up, collideDown: others, collideLeft: others, collideRight: others });

/** One tile in each of Tiled's eight flips. */
const MAP = {
  type: "map",
  orientation: "orthogonal",
  width: 8,
  height: 1,
  tilewidth: 16,
  tileheight: 16,
  tilesets: [
    {
      firstgid: 1,
      name: "tiles",
      tilewidth: 16,
      tileheight: 16,
      tilecount: 1,
      columns: 1,
      image: "tiles.png",
      imagewidth: 16,
      imageheight: 16,
    },
  ],
  layers: [
    {
      type: "tilelayer",
      name: "ground",
      x: 0,
      y: 0,
      width: 8,
      height: 1,
      opacity: 1,
      visible: true,
      data: Array.from({ length: 8 }, (_, flips) => flips * 2 ** 29 + 1),
    },
  ],
};

test("every flip that Phaser read comes out as the Tiled reader has it, from the same parsed map", async () => {
  const corner = { response: "solid", boxes: [[0, 0, 0.25, 0.5]] };
  const [ours, read] = [new World(), new World()];
  const [layer] = parser("tiled/ParseTileLayers")(structuredClone(MAP), false);
  const map = insertTileLayer(ours, placed(layer), { rules: { 1: corner } });
  const level = await loadLevel(MAP, { rules: [{ select: { tile: 1 }, kind: corner }] });
  read.insertLevel(level);
  assert.equal(level.layers[0].cells.length, 8);
  for (const { cell, tile } of level.layers[0].cells) assert.deepEqual(map.get(cell), tile);
  assert.deepEqual(ours.debugLines(), read.debugLines());
});

test("a parsed map finds its tilesets through fetch, and what is not a map is refused", async () => {
  const { firstgid, ...tileset } = MAP.tilesets[0];
  const map = { ...MAP, tilesets: [{ firstgid, source: "sets/tiles.tsj" }] };
  const fetch = (path) => (path === "sets/tiles.tsj" ? JSON.stringify(tileset) : undefined);
  assert.equal((await loadLevel(map, { fetch })).layers[0].name, "ground");
  await assert.rejects(loadLevel(map), { code: "file", message: /the parsed map refers to sets\/tiles.tsj/ });
  for (const wrong of [{ format: 1, data: MAP }, { layers: [], tileWidth: 16 }, 7, null]) {
    await assert.rejects(loadLevel(wrong), { code: "invalid", message: /parsed JSON of a map/ });
  }
});

for (const insertNull of [false, true]) {
  test(`each cell collides as Phaser says, at the layer's place and scale, with empty cells as ${insertNull ? "null" : -1}`, () => {
    const layer = fromRows([[0, -1, 0, 5, 7, 7]], insertNull);
    const [row] = layer.data;
    collide(row[0], true);
    for (const ledge of row.slice(4)) collide(ledge, true, false);
    row[5].flipY = true;
    const world = new World();
    const map = insertTileLayer(world, placed(layer, { x: 100, y: 50, scaleX: 2, scaleY: 2 }), { layer: 4 });
    const tops = row.map((_, x) => world.ray({ from: [116 + 32 * x, 0], dir: [0, 1], mask: 4 })?.distance);
    assert.deepEqual(tops, [50, undefined, undefined, undefined, 50, 50]);
    assert.deepEqual(
      row.map((_, x) => map.get([x, 0])?.id),
      [0, undefined, 0, 5, 7, 7],
    );

    const colliders = [{ shape: { ball: 4 }, response: "solid" }];
    const fly = (x, y, speed) =>
      world.insert({ position: [116 + 32 * x, y], velocity: [0, speed], mass: 1, colliders });
    const balls = [fly(0, 100, -100), fly(4, 100, -100), fly(5, 100, -100), fly(4.4, 0, 100), fly(5.4, 0, 100)];
    world.step(1);
    assert.deepEqual(
      balls.map(({ position }) => Math.round(position[1])),
      [86, 0, 0, 46, 46],
    );
  });
}

test("a tilemap loads -1 as an empty cell", () => {
  const map = new Tilemap(new World());
  map.load({ size: [2, 1], cells: [-1, 3] });
  assert.deepEqual([map.get([0, 0]), map.get([1, 0]).id], [null, 3]);
});

test("a layer that cannot be followed is refused, and changes nothing", () => {
  const world = new World();
  const before = world.hash();
  const layer = fromRows([[1]]);
  collide(layer.data[0][0], true);
  refuses(() => insertTileLayer(world, layer), "invalid", /a TilemapLayer/);
  refuses(() => insertTileLayer(world, placed(layer, { rotation: 1 })), "invalid", /rotation/);
  refuses(() => insertTileLayer(world, placed({ ...layer, orientation: 1 })), "invalid", /orthogonal/);
  refuses(() => insertTileLayer(world, placed(layer), { layer: 0 }), "invalid", /layer/);
  refuses(() => insertTileLayer(world, placed(fromRows([[-2]]))), "invalid", /index/);
  assert.equal(world.hash(), before);
});
