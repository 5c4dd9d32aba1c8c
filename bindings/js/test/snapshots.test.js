import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { World } from "jostle/2d";

import { ball, DIMENSIONS, refuses, seeded } from "./support/common.js";

for (const { World, dim, v } of DIMENSIONS) {
  test(`a restored copy and a clone go on bit for bit in ${dim}D, with the same ids and events`, () => {
    const play = (world, step) => {
      const random = seeded(step);
      const vector = (size) => v(random() * size, random() * size, random() * size);
      if (step % 5 === 4) world.bodies[step % 3].remove();
      world.insert(ball(vector(4), { name: `ball ${step}`, mass: 1, velocity: vector(-1) }, { response: "solid" }));
      world.terrain("floor").set(v(step % 4, -1), step % 3 === 0 ? null : "rock");
      world.step(0.1);
      return [
        world.hash(),
        JSON.stringify(world.events()),
        world.events().map(({ self, other }) => `${self} ${other}`),
      ];
    };
    const world = new World();
    world.insertTerrain({ name: "floor", kinds: { rock: { response: "solid" } } });
    for (let step = 0; step < 20; step++) play(world, step);
    world.bodies[0].remove();
    const copies = [new World(), world.clone()];
    copies[0].restore(world.snapshot());
    for (let step = 20; step < 50; step++) {
      const expected = play(world, step);
      for (const copy of copies) assert.deepEqual(play(copy, step), expected);
    }
  });

  test(`damaged snapshots are refused in ${dim}D, and the world is untouched`, () => {
    const world = new World();
    const body = world.insert(ball(v(1), { name: "kept" }));
    const snapshot = world.snapshot();
    const before = world.hash();
    for (let at = 0; at < snapshot.length; at++) {
      refuses(() => world.restore(snapshot.subarray(0, at)), "snapshot", /cannot be restored/);
      refuses(() => world.restore(snapshot.with(at, snapshot[at] ^ 4)), "snapshot", /cannot be restored/);
    }
    refuses(() => world.restore(new DIMENSIONS[3 - dim].World().snapshot()), "snapshot", /[23]D|dimension/);
    assert.deepEqual([world.hash(), body.position], [before, v(1)]);
  });
}

test("a rollback brings back the very handles, with their data and handlers", () => {
  const world = new World();
  const hero = world.insert(ball([0, 0]));
  const coin = world.insert(ball([1, 0], { data: "gold" }));
  const heard = [];
  coin.on("enter", () => heard.push("coin"), hero);
  hero.on("enter", () => heard.push("owned by coin"), coin);
  hero.on("enter", () => heard.push("hero"));
  const snapshot = world.snapshot();
  coin.remove();
  const later = world.insert(ball([0, 1]));
  later.on("enter", () => heard.push("later"));

  world.restore(snapshot);
  assert.ok(world.body(coin.id) === coin && !coin.removed && later.removed);
  assert.deepEqual([coin.data, coin.position], ["gold", [1, 0]]);
  world.step(0);
  assert.deepEqual(heard, ["owned by coin", "hero", "coin"]);
});

test("a handle from an abandoned future stays removed when its id is given out again", () => {
  const world = new World();
  const snapshot = world.snapshot().slice();
  const abandoned = world.insert({});
  world.restore(snapshot);
  assert.equal(world.insert({}).id, abandoned.id);
  refuses(() => abandoned.position, "stale", /was removed/);
});

test("bytes from elsewhere keep the handles of things that are still there", () => {
  const world = new World();
  const [kept, lost] = ["kept", "lost"].map((name) => world.insert(ball([0, 0], { name, user_data: 5 })));
  const { buffer } = world.snapshot().slice();
  Object.assign(kept, { position: [9, 9], userData: 6 });
  lost.remove();
  world.restore(buffer);
  assert.deepEqual([kept.position, kept.userData], [[0, 0], 5]);
  assert.ok(world.body("kept") === kept && world.body("lost").id === lost.id);
});

test("a snapshot and a character's state of version 1 are still read", () => {
  const { snapshot, state } = JSON.parse(readFileSync(new URL("fixtures/version-1.json", import.meta.url)));
  const world = new World();
  world.restore(Buffer.from(snapshot, "base64"));
  const hero = world.body("héro");
  assert.deepEqual([hero.position, hero.grounded], [[0.5, 2], true]);
  hero.characterState = null;
  hero.characterState = state;
  assert.equal(hero.characterState.ground.terrain, world.terrain("floor"));
});

test("a restore from a clone goes on bit for bit, and brings back the very handles, as often as it is used", () => {
  const world = new World();
  const insert = (x, data) => world.insert(ball([x, 0], { mass: 1, data }, { response: "solid" }));
  const [hero, coin] = [insert(0, "hero"), insert(1, "coin")];
  const saved = world.clone();
  for (let round = 0; round < 3; round++) {
    world.step(0.1);
    const expected = world.hash();
    coin.remove();
    const later = insert(9, "later");
    world.restore(saved);
    assert.ok(world.body(coin.id) === coin && !hero.removed && later.removed);
    assert.equal(saved.body(coin.id).data, "coin");
    world.step(0.1);
    assert.equal(world.hash(), expected);
    saved.restore(world);
  }
  world.restore(world);
  refuses(() => world.restore(new DIMENSIONS[1].World()), "invalid", /jostle\/2d/);
  saved.dispose();
  refuses(() => world.restore(saved), "state", /disposed/);
  assert.ok(!coin.removed);
});

test("another world's thing with the same id does not take over a handle", () => {
  const server = new World();
  server.insert(ball([9, 0], { user_data: 5 }));
  server.insert(ball([0, 0], { user_data: 77 }));
  for (const saved of [server.snapshot(), server]) {
    const own = new World();
    own.insert(ball([9, 0], { user_data: 5, data: "wall" }));
    const flash = own.insert(ball([0, 0], { data: "flash" }));
    flash.userData = 1;
    const [collider] = flash.colliders;
    own.restore(saved);
    assert.deepEqual(
      [flash.removed, collider.removed, own.bodies.map(({ data }) => data)],
      [true, true, ["wall", undefined]],
    );
  }
});

test("user data that changes in play does not cost a body its handle", () => {
  const [server, client] = [new World(), new World()];
  const orc = server.insert({ user_data: 100 });
  const copy = server.snapshot().slice();
  client.restore(copy);
  const [seen] = client.bodies;
  orc.userData = 90;
  client.restore(server.snapshot());
  server.restore(copy);
  assert.deepEqual([seen.removed, seen.userData, orc.removed, orc.userData], [false, 90, false, 100]);
});
