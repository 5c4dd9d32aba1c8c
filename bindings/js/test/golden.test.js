import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { REPOSITORY } from "./support/common.js";
import { playScene } from "./support/scene.js";

const GOLDEN = join(REPOSITORY, "examples/scenes/golden");
const hashes = JSON.parse(readFileSync(join(GOLDEN, "hashes.json")));

for (const file of readdirSync(GOLDEN).filter((file) => file !== "hashes.json")) {
  test(`${file} reaches the hashes of the native build`, async () => {
    assert.deepEqual(await playScene(join(GOLDEN, file)), hashes[file]);
  });
}
