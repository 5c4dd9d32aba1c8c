// Objects in place of arrays, geometry as renderers keep it, and shapes that are shared.

import assert from "node:assert/strict";
import { test } from "node:test";

import { loadLevel } from "jostle/levels";
import * as THREE from "three";

import { ball, DIMENSIONS, near, refuses, wasmBytes } from "./support/common.js";

const [flat, solid] = DIMENSIONS;

for (const { World, SharedShape, dim, v } of DIMENSIONS) {
  const object = (x, y = 0, z = 0) => (dim === 2 ? new THREE.Vector2(x, y) : new THREE.Vector3(x, y, z));

  test(`objects do what arrays do in ${dim}D`, () => {
    const play = (v, turn) => {
      const world = new World();
      const convex = [v(0), v(1), v(0, 1), v(0, 0, 1)];
      const colliders = [
        { shape: { box: v(1, 2, 3) }, offset: v(0, 1), rotation: turn },
        { shape: { convex }, one_way: v(0, 1) },
      ];
      const body = world.insert({
        position: v(1, 2, 3),
        scale: v(2, 2, 2),
        rotation: turn,
        mass: 1,
        character: { up: v(0, -1) },
        colliders,
      });
      const fill = [{ kind: "rock", from: v(0), to: v(3, 0, 3) }];
      const terrain = world.insertTerrain({ cell: v(2, 2, 2), kinds: { rock: { response: "solid" } }, fill });
      terrain.load({ from: v(5), size: v(1, 1, 1), cells: [0], palette: ["rock"] });
      body.velocity = v(3, 2, 1);
      body.moveTo(v(4, 5, 6), turn);
      world.step(0.1);
      const hit = world.cast({ shape: { ball: 0.5 }, from: v(1, 9, 1), dir: v(0, -1), rotation: turn });
      return [world.hash(), hit.point, terrain.cellAt(v(3, 3, 3)), body.dryRun(v(1)).position];
    };
    const quaternion = new THREE.Quaternion(0, 0.6, 0, 0.8);
    assert.deepEqual(play(object, dim === 2 ? 1 : quaternion), play(v, dim === 2 ? 1 : quaternion.toArray()));
  });

  test(`a body is read into a caller's object or array in ${dim}D`, () => {
    const body = new World().insert({ position: v(1, 2, 3), velocity: v(4, 5, 6) });
    const out = object(0);
    assert.equal(body.readPosition(out), out);
    assert.deepEqual(
      [out.toArray(), body.readVelocity([]), [...body.readPosition(new Float32Array(dim))]],
      [v(1, 2, 3), v(4, 5, 6), v(1, 2, 3)],
    );
    for (const wrong of [undefined, 1, { x: 0 }, new Float32Array(1), Object.freeze(object(0))]) {
      refuses(() => body.readPosition(wrong), "invalid", /out must be/);
    }
  });

  test(`a shared shape acts as the plain one does in ${dim}D, also after it is collected`, async () => {
    const convex = [v(0), v(1), v(0, 1), v(0, 0, 1)];
    const [plain, shared] = [new World(), new World()];
    for (let i = 0; i < 6; i++) {
      const shape = i % 2 ? { convex } : { ball: i + 1 };
      plain.insert(ball(v(0), {}, { shape }));
      shared.insert(ball(v(0), {}, { shape: new SharedShape(shape) }));
      globalThis.gc();
      await new Promise(setImmediate);
    }
    assert.equal(shared.hash(), plain.hash());
    const shape = new SharedShape({ convex });
    assert.equal(shared.overlap({ shape, at: v(0), triggers: true }).length, 6);
    refuses(() => new SharedShape({ ball: -1 }), "invalid", /radius/);
    refuses(() => new DIMENSIONS[3 - dim].World().insert({ colliders: [{ shape }] }), "invalid", /entry point/);
    const rules = [{ select: {}, kind: { response: "solid", shape } }];
    await assert.rejects(loadLevel({ layers: [] }, { rules }), { code: "invalid", message: /entry point/ });
  });
}

test("a rotation is read into a quaternion, and an Euler or a 2D vector is refused in 3D", () => {
  const body = new solid.World().insert({ rotation: { x: 0, y: 0.6, z: 0, w: 0.8 } });
  near(body.readRotation(new THREE.Quaternion()).toArray(), [0, 0.6, 0, 0.8]);
  refuses(() => (body.rotation = new THREE.Euler()), "invalid", /x, y, z and w, got an instance of Euler/);
  refuses(() => body.readRotation(new THREE.Euler()), "invalid", /x, y, z and w/);
  refuses(() => (body.position = new THREE.Vector2()), "invalid", /x, y and z/);
  refuses(() => new flat.World().insert({}).readRotation([]), "invalid", /a number/);
});

test("a predicted edit made with objects travels as plain arrays", () => {
  const voxels = new solid.Voxels(new solid.World(), { blocks: { stone: {} } });
  const { request } = new solid.Predictor(voxels).predict(
    { place: new THREE.Vector3(1, 2, 3), voxel: "stone" },
    1,
    new THREE.Vector3(0, 1, 0),
  );
  assert.deepEqual(request, { id: 1, tick: 1, position: [0, 1, 0], edit: { place: [1, 2, 3], voxel: "stone" } });
});

test("a mesh is the same from flat arrays, a stride, attributes, or with no index", () => {
  const stored = (mesh) => new solid.World().insert({ colliders: [{ shape: { mesh } }] }).colliders[0].shape.mesh;
  const vertices = [
    [0, 0, 0],
    [1, 0, 0],
    [0, 0, 1],
  ];
  const expected = { vertices, triangles: [[0, 1, 2]] };
  const array = Float32Array.from(vertices.flatMap((vertex) => [7, ...vertex, 8]));
  const interleaved = new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(array, 5), 3, 1);
  const quantised = new THREE.BufferAttribute(
    Uint8Array.from(vertices.flat(), (number) => 255 * number),
    3,
    true,
  );
  const index = new THREE.Uint16BufferAttribute([0, 1, 2], 1);
  for (const vertices of [
    expected.vertices.flat(),
    { array, stride: 5, offset: 1 },
    { array: array.subarray(1, -1), stride: 5 },
    interleaved,
    quantised,
  ]) {
    for (const triangles of [index, null, undefined]) assert.deepEqual(stored({ vertices, triangles }), expected);
  }
  refuses(() => stored({ vertices: vertices.slice(1) }), "invalid", /no triangles must be a multiple of 3/);
  refuses(() => stored({ vertices: { array, stride: 2 } }), "invalid", /stride/);
  refuses(() => stored({ vertices: index }), "invalid", /itemSize/);
  refuses(() => stored({ vertices, triangles: interleaved }), "invalid", /itemSize/);
});

test("500 colliders that share a mesh hold one copy of it", () => {
  const { attributes, index } = new THREE.SphereGeometry(1, 64, 32);
  const world = new solid.World();
  const shape = new solid.SharedShape({ mesh: { vertices: attributes.position, triangles: index } });
  const before = wasmBytes(world);
  for (let i = 0; i < 500; i++) world.insert({ position: [3 * i, 0, 0], colliders: [{ shape, response: "solid" }] });
  near(world.ray({ from: [300, 5, 0], dir: [0, -1, 0] }).distance, 4);
  assert.ok(wasmBytes(world) - before < 1e6);
});

test("the debug lines of a region hold only the near part of a mesh, and other shapes whole", () => {
  const { attributes, index } = new THREE.PlaneGeometry(40, 40, 40, 40);
  const world = new solid.World();
  world.insert({
    colliders: [{ shape: { mesh: { vertices: attributes.position, triangles: index } }, response: "solid" }],
  });
  world.insert({ colliders: [{ shape: { box: [30, 30, 30] } }] });
  const { roles } = world.debugLines({ min: [0.9, 0.9, 1], max: [0.1, 0.1, -1] });
  // Of the square around the region, only the diagonal, once for each of its triangles.
  assert.deepEqual(roles, [...Array(2).fill("fixed"), ...Array(12).fill("trigger")]);
});
