import assert from "node:assert/strict";
import { test } from "node:test";

import { Sampler } from "jostle/3d";

import { DIMENSIONS, near, seeded } from "./support/common.js";

test("a mesh is sampled by area, with normals", () => {
  const vertices = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 5, 3, 0, 5, 0, 1, 5);
  const sampler = new Sampler({ mesh: { vertices, triangles: Uint16Array.of(0, 1, 2, 3, 4, 5) } });
  const [points, normals] = [new Float32Array(12_000), new Float32Array(12_000)];
  sampler.fill(points, normals, seeded(1));
  near(points.filter((z, i) => i % 3 === 2 && z > 4).length / 4000, 0.75, 0.03);
  assert.ok(normals.every((value, i) => value === (i % 3 === 2 ? 1 : 0)));
  assert.deepEqual(sampler.sample(seeded(1)).point, [...points.subarray(0, 3)]);
});

for (const { Sampler, dim, v } of DIMENSIONS) {
  test(`each spread falls where it says on a box in ${dim}D`, () => {
    for (const [spread, axesAtAnEnd] of [
      ["vertices", dim],
      ["edges", dim - 1],
      ["surface", dim - 2],
    ]) {
      const { point } = new Sampler({ box: v(2, 2, 2) }, spread).sample(seeded(2));
      assert.equal(point.filter((value) => Math.abs(value) === 1).length, axesAtAnEnd, spread);
    }
  });
}
