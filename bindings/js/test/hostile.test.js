import assert from "node:assert/strict";
import { test } from "node:test";

import { callsOn } from "./support/calls.js";
import { DIMENSIONS, seeded } from "./support/common.js";

/** `SEEDS=1000` searches for longer. */
const SEEDS = Number(process.env.SEEDS ?? 25);
const CALLS = 400;

function assertFinite(value) {
  JSON.stringify(value, (key, each) => {
    assert.ok(typeof each !== "number" || Number.isFinite(each), `${key} is ${each}`);
    return each;
  });
}

function play(api, seed, tally) {
  const world = new api.World();
  const random = seeded(seed);
  const { calls, dt } = callsOn(world, api, random);
  const touching = new Set();
  const step = () => {
    world.step(dt());
    for (const event of world.events()) {
      const pair = [event.collider.id, event.otherCollider?.id, event.terrain?.id, event.cell, event.response].join();
      assert.equal(touching.has(pair), event.phase !== "enter", `${event.phase} of ${pair}`);
      touching[event.phase === "exit" ? "delete" : "add"](pair);
      tally[event.phase]++;
    }
    return [world.events(), world.bodies.map((body) => [body.position, body.slidVelocity])];
  };

  for (let i = 0; i < CALLS; i++) {
    const call = random() < 0.15 ? step : calls[Math.floor(random() * calls.length)];
    const before = world.hash();
    try {
      assertFinite(call());
      tally.accepted++;
    } catch (error) {
      const isRefusal = error instanceof api.JostleError && error.code !== "internal";
      if (!isRefusal || world.hash() !== before) throw new Error(`seed ${seed}, call ${i}: ${call}`, { cause: error });
      tally.refused++;
    }
  }
  world.dispose();
}

for (const api of DIMENSIONS) {
  test(`hostile calls in ${api.dim}D: no trap or NaN, every exit has its enter, and a refusal changes no hash`, () => {
    const tally = { accepted: 0, refused: 0, enter: 0, stay: 0, exit: 0 };
    for (let seed = 0; seed < SEEDS; seed++) play(api, seed, tally);
    for (const [what, count] of Object.entries(tally)) assert.ok(count > SEEDS * 20, `only ${count} ${what}`);
  });
}
