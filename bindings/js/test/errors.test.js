import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";

import * as flat from "jostle/2d";
import * as solid from "jostle/3d";

import { ball, DIMENSIONS, refuses } from "./support/common.js";

for (const { World, dim, v } of DIMENSIONS) {
  test(`bad input in ${dim}D names the value and the rule, and changes nothing`, () => {
    const world = new World();
    const body = world.insert(ball(v(0)));
    const terrain = world.insertTerrain({ kinds: { wall: { response: "solid" } } });
    const before = world.hash();
    const shaped = (shape) => () => world.insert({ colliders: [{ shape }] });
    const cases = [
      [() => world.insert(), /a body must be an object, got undefined/],
      [() => world.insert({ postion: v(0) }), /no key "postion": its keys are name, position/],
      [() => world.insert({ mass: 1, character: { stepHeight: 1 } }), /no key "stepHeight": write step_height/],
      [
        () => world.insert({ position: { x: 1, Y: 2 } }),
        new RegExp(`position must be an array of ${dim} numbers, or an object with x.*, got \\{x, Y\\}`),
      ],
      [() => world.insert({ position: [1, 2, 3, 4] }), /got \[1, 2, 3, 4\]/],
      [() => world.insert({ mass: "1" }), /mass must be a number, got "1"/],
      [() => world.insert({ mass: -1 }), /mass must be .*positive.*-1/],
      [() => world.insert({ colliders: [{}] }), /needs a shape/],
      [shaped({ circle: 1 }), /one of the keys ball, box/],
      [shaped({ ball: -1 }), /radius must be .*positive.*-1/],
      [shaped(dim === 2 ? { cylinder: {} } : { polygon: [] }), new RegExp(`a ${dim}D shape`)],
      [() => body.colliders[0].set({ mask: 1, layer: 0 }), /layer/],
      [() => body.colliders[0].set({ response: "Solid" }), /one of "trigger", "solid", got "Solid"/],
      [() => (body.position = v(NaN)), /position.*NaN/],
      [() => body.moveCharacter(v(1)), /body 0v1 is not a character: give it a mass/],
      [() => body.on("collide", () => {}), /one of "enter", "stay", "exit", "cellenter"/],
      [() => world.step(), /dt must be a number, got undefined/],
      [() => world.step(-1), /dt.*-1/],
      [() => world.ray({ from: v(0), dir: v(0) }), /direction/],
      [() => terrain.set(v(0.5), "wall"), /whole numbers/],
      [() => terrain.set(v(0), "wal"), /one of the terrain's kinds \("wall"\), got "wal"/],
      [() => terrain.set(v(0)), /got undefined/],
      [() => terrain.load({ size: v(2, 1, 1), cells: [0], palette: [null] }), /length of cells must be 2/],
      [() => world.insertTerrain({ kinds: { a: { response: "solid" }, b: { response: "solid", layer: 0 } } }), /layer/],
      [() => new World({ iterations: 99 }), /iterations.*99/],
    ];
    for (const [call, message] of cases) refuses(call, "invalid", message);
    refuses(() => terrain.fill({ kind: "wall", from: v(0), to: v(1e6, 1e6) }), "limit", /at most/);
    assert.equal(world.hash(), before);
  });

  test(`use after removal or disposal in ${dim}D says what to do`, () => {
    const world = new World();
    const [body, kept] = [world.insert(ball(v(0), { name: "coin" })), world.insert({})];
    const [collider] = body.colliders;
    body.remove();
    for (const again of [body, collider]) again.remove();
    for (const call of [() => body.position, () => body.on("enter", () => {}), () => collider.describe()]) {
      refuses(call, "stale", /"coin" was removed: check `.removed`/);
    }
    refuses(() => new World().remove(kept), "stale", /another world/);
    const stop = kept.on("enter", () => {});
    world.dispose();
    world.dispose();
    stop();
    kept.remove();
    world.remove(kept);
    assert.ok(world.disposed && kept.removed);
    for (const call of [
      () => world.step(0),
      () => kept.position,
      () => world.bodies,
      () => world.snapshot(),
      () => world.clone(),
    ]) {
      refuses(call, "state", /disposed of: make a new World/);
    }
  });
}

test("a tilemap and voxels refuse a world of the other dimension, and a plain terrain", () => {
  refuses(() => new flat.Tilemap(new solid.World()), "invalid", /from "jostle\/2d"/);
  refuses(() => new solid.Voxels(new flat.World()), "invalid", /from "jostle\/3d"/);
  refuses(() => new flat.Tilemap(new flat.World().insertTerrain()), "invalid", /terrain/);
  refuses(() => new solid.Voxels(new solid.World().insertTerrain()), "invalid", /terrain/);
});

const WASM = new URL(import.meta.resolve("jostle/2d.wasm"));

/** Runs a function in a worker, where the package is not loaded yet. */
function fresh(job, workerData) {
  const code = `const { workerData } = require("node:worker_threads");
    import(${JSON.stringify(import.meta.resolve("jostle/2d"))}).then((jostle) => (${job})(jostle, workerData, require("node:assert/strict")))`;
  return new Promise((resolve, reject) =>
    new Worker(code, { eval: true, workerData }).on("exit", resolve).on("error", reject),
  );
}

test("use before init says to call it, a failed init can be tried again, and twice is harmless", () =>
  fresh(async ({ init, World, Sampler }, _, assert) => {
    assert.throws(() => new World(), { code: "state", message: /await init\(\)/ });
    assert.throws(() => new Sampler({ ball: 1 }), { code: "state" });
    await assert.rejects(init(new Uint8Array(9)), { code: "file", message: /could not load/ });
    await assert.rejects(init(7), { code: "invalid" });
    await Promise.all([init(), init()]);
    const body = new World().insert({ position: [1, 2] });
    await init();
    assert.deepEqual(body.position, [1, 2]);
  }));

test("init refuses the other dimension's module", () =>
  fresh(
    async ({ init, World }, other, assert) => {
      await assert.rejects(init(other), { code: "file" });
      await init();
      assert.deepEqual(new World().insert({}).position, [0, 0]);
    },
    import.meta.resolve("jostle/3d.wasm"),
  ));

test("init takes bytes, a compiled module, a path, a URL and a response", async (t) => {
  const bytes = readFileSync(WASM);
  const server = createServer((_, response) => response.end(bytes));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close());
  const address = `http://127.0.0.1:${server.address().port}/`;
  for (const given of [
    bytes,
    new WebAssembly.Module(bytes),
    fileURLToPath(WASM),
    WASM.href,
    address,
    { fetch: address },
  ]) {
    await fresh(async ({ init, World }, source, assert) => {
      await init(source.fetch ? fetch(source.fetch) : source);
      assert.deepEqual(new World().insert({ position: [1, 2] }).position, [1, 2]);
    }, given);
  }
});
