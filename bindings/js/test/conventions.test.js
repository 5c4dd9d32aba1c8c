import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { World } from "jostle/2d";
import { LADDER_LAYER, loadLevel } from "jostle/levels";

import { near } from "./support/common.js";

const layer = (name, data) => ({ type: "tilelayer", name, width: 3, height: 2, data });
const tiles = [{ id: 0, type: "rock", properties: [{ name: "grip", type: "float", value: 0.5 }] }];
const MAP = {
  type: "map",
  orientation: "orthogonal",
  width: 3,
  height: 2,
  tilewidth: 16,
  tileheight: 16,
  tilesets: [{ firstgid: 1, name: "cave", tilewidth: 16, tileheight: 16, tilecount: 2, columns: 2, tiles }],
  layers: [
    layer("Sky", [2, 2, 2, 0, 0, 0]),
    layer("Collisions", [0, 0, 0, 1, 0, 0]),
    layer("Ladders", [0, 0, 0, 0, 2, 0]),
  ],
};

async function play(options, source = MAP) {
  const [level, world] = [await loadLevel(source, options), new World()];
  const placed = world.insertLevel(level);
  const roles = Object.fromEntries(
    level.choices.filter(({ kind }) => kind === "layer").map(({ name, role }) => [name, role]),
  );
  return { level, world, placed, roles, drop: (x) => world.ray({ from: [x, -50], dir: [0, 1] }) };
}

test("conventions find the ground and the ladders, say so, and lead from a hit to its tile's properties", async () => {
  const { level, world, placed, roles, drop } = await play({ conventions: true });
  assert.deepEqual(roles, { Collisions: "solid", Ladders: "ladder", Sky: "nothing" });
  assert.match(level.choices[0].reason, /Collisions|name/);
  near(drop(8).point, [8, 16]);
  assert.equal(world.point({ at: [24, 24], triggers: true, mask: LADDER_LAYER }).length, 1);
  assert.deepEqual(placed.tileOf(drop(8)), {
    tileset: "cave",
    id: 0,
    class: "rock",
    tags: [],
    properties: { grip: 0.5 },
  });
  assert.equal((await play({})).drop(8), null);
});

test("a choice can be changed by its own selection, and a tile picked by its tileset", async () => {
  const { select } = (await play({ conventions: true })).level.choices.find(({ name }) => name === "Sky");
  const { roles, drop } = await play({ conventions: true, roles: [{ select, role: "one_way" }] });
  assert.deepEqual([roles.Sky, drop(40).point], ["one_way", [40, 0]]);
  assert.deepEqual((await play({ solid: [{ tileset: "cave", tile: 0 }] })).roles, {
    Collisions: "solid",
    Ladders: "nothing",
    Sky: "nothing",
  });
});

test("a level loads with y up and in metres", async () => {
  const { world } = await play({ conventions: true, y_up: true, scale: 1 / 16 });
  near(world.ray({ from: [0.5, 5], dir: [0, -1] }).point, [0.5, -1]);
});

test("a Tiled world finds its maps on the disk by a pattern", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "jostle world "));
  t.after(() => rmSync(folder, { recursive: true }));
  const patterns = [{ regexp: "room-(\\d+)-(\\d+)\\.tmj", multiplierX: 100, multiplierY: 100 }];
  const path = join(folder, "all.world");
  writeFileSync(path, JSON.stringify({ type: "world", patterns }));
  writeFileSync(join(folder, "room-2-0.tmj"), JSON.stringify(MAP));
  for (const source of [path, pathToFileURL(path)])
    near((await play({ conventions: true }, source)).drop(208).point, [208, 16]);
});

test("a bad option is named", async () => {
  const wrong = [
    { conventions: 1 },
    { scale: NaN },
    { scale: 0 },
    { yUp: true },
    { roles: [{ select: {}, role: "wall" }] },
  ];
  for (const options of wrong) {
    await assert.rejects(loadLevel(MAP, options), {
      code: "invalid",
      message: /conventions must|scale must|write y_up|role must/,
    });
  }
});
