import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

const read = (module) => readFileSync(new URL(import.meta.resolve(`jostle/${module}.wasm`)));

// These only catch growth: they are a little above what the modules weigh, and far above the 250 kB and 300 kB aimed for.
for (const [module, limit] of [
  ["2d", 415_000],
  ["3d", 488_000],
]) {
  test(`the ${module} module is at most ${limit} bytes gzipped, with SIMD on`, () => {
    const { length } = gzipSync(read(module), { level: 9 });
    assert.ok(length <= limit, `it is ${length}`);
    const [features] = WebAssembly.Module.customSections(new WebAssembly.Module(read(module)), "target_features");
    assert.ok(Buffer.from(features).includes("simd128"));
  });
}

test("the levels module is at most 360000 bytes gzipped", () => {
  const { length } = gzipSync(read("levels"), { level: 9 });
  assert.ok(length <= 360_000, `it is ${length}`);
});

test("no module names a directory of the machine that built it", () => {
  for (const module of ["2d", "3d", "levels"]) assert.ok(!read(module).includes(`${homedir()}/`), module);
});
