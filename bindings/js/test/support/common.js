import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";

import * as flat from "jostle/2d";
import * as solid from "jostle/3d";

await Promise.all([flat.init(), solid.init()]);

export const PACKAGE = fileURLToPath(new URL("../..", import.meta.url));
export const REPOSITORY = fileURLToPath(new URL("../../../..", import.meta.url));

/** Both entry points, each with `v`, which fills out or trims a vector. */
export const DIMENSIONS = [
  { ...flat, dim: 2, v: (x, y = 0) => [x, y] },
  { ...solid, dim: 3, v: (x, y = 0, z = 0) => [x, y, z] },
];

export function near(actual, expected, tolerance = 1e-3) {
  const [got, wanted] = [[actual].flat(), [expected].flat()];
  const close = got.length === wanted.length && got.every((value, i) => Math.abs(value - wanted[i]) <= tolerance);
  assert.ok(close, `expected ${JSON.stringify(expected)}, got ${JSON.stringify(actual)}`);
}

export function refuses(call, code, message) {
  assert.throws(call, { name: "JostleError", code, message });
}

export function ball(position, rest = {}, collider = {}) {
  return { position, ...rest, colliders: [{ shape: { ball: 1 }, ...collider }] };
}

export function wall(position, size, collider = {}) {
  return { position, colliders: [{ shape: { box: size }, response: "solid", ...collider }] };
}

/** The size of the module's memory, which never shrinks. */
export function wasmBytes(world) {
  return world.link.wire.exports.memory.buffer.byteLength;
}

/** A seeded source of numbers from 0 up to 1. */
export function seeded(seed) {
  let state = BigInt(seed);
  return () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 40n) / 2 ** 24;
  };
}
