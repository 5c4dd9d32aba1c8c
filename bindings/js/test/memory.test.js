import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { World } from "jostle/2d";

import { ball, PACKAGE, wasmBytes } from "./support/common.js";

/** Runs a job once to settle, and then checks that running it for longer takes no more memory. */
function staysFlat(world, job, count) {
  const measure = () => (globalThis.gc(), [wasmBytes(world), process.memoryUsage().heapUsed]);
  for (let i = 0; i < count / 20; i++) job(i);
  const before = measure();
  for (let i = 0; i < count; i++) job(i);
  const [wasm, heap] = measure().map((bytes, i) => bytes - before[i]);
  assert.ok(wasm <= 65_536 && heap < 500_000, `the module grew by ${wasm} bytes, and the heap by ${heap}`);
}

test("a million cycles of insert, query and remove leave memory flat, with no step between", () => {
  const world = new World();
  const cycle = (i) => {
    const body = world.insert(ball([i % 100, 5], {}, { response: "solid" }));
    assert.equal(world.ray({ from: [i % 100, 0], dir: [0, 1] }).body, body);
    body.remove();
  };
  staysFlat(world, cycle, 1_000_000);
});

test("bodies that come and go with handlers and contacts leave memory flat", () => {
  const world = new World();
  const zone = world.insert(ball([0, 0]));
  let exits = 0;
  zone.on("exit", () => exits++);
  const cycle = () => {
    const body = world.insert(ball([0, 0], { name: "spark" }));
    body.on("enter", () => {}, zone);
    zone.on("stay", () => {}, body);
    world.on("cellenter", () => {}, body);
    world.step(0);
    body.remove();
  };
  staysFlat(world, cycle, 40_000);
  assert.equal(exits, 42_000 - 1);
});

test("worlds that are disposed of, and calls that are refused, leave memory flat", () => {
  const cycle = () => {
    const world = new World();
    world.insert(ball([0, 0]));
    assert.throws(() => world.insert(ball([NaN, 0])));
    world.restore(world.snapshot());
    world.dispose();
  };
  staysFlat(new World(), cycle, 10_000);
});

test("a world that ran out of memory can be disposed of, which frees its memory and spares the others", () => {
  const script = `
    import assert from "node:assert/strict";
    import { init, World } from "jostle/2d";
    await init();
    const fill = (world, most) => {
      while (world.bodyCount < most) world.insert({ colliders: [{ shape: { ball: 1 } }] });
    };
    const bystander = new World().insert({ position: [1, 2] });
    for (let round = 0; round < 3; round++) {
      const [runaway, next] = [new World(), new World()];
      assert.throws(() => fill(runaway, 1e6), { code: "internal" });
      const held = runaway.bodyCount;
      runaway.dispose();
      fill(next, Math.max(0.75 * held, 5000));
      const polyline = new Float32Array(1e6);
      assert.throws(() => next.insert({ colliders: [{ shape: { polyline } }] }), { code: "internal" });
      next.dispose();
      assert.deepEqual(bystander.position, [1, 2]);
    }`;
  execFileSync(process.execPath, ["--wasm-max-mem-pages=128", "--input-type=module", "--eval", script], {
    cwd: PACKAGE,
  });
});
