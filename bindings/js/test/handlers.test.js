import assert from "node:assert/strict";
import { test } from "node:test";

import { World } from "jostle/2d";

import { ball, near, refuses } from "./support/common.js";

/** A trigger with two balls in it, which do not meet each other, and a log of what everything hears. */
function scene() {
  const world = new World();
  const zone = world.insert({ name: "zone", colliders: [{ shape: { ball: 10 } }] });
  const [a, b] = ["a", "b"].map((name, i) => world.insert(ball([i * 5, 0], { name, user_data: i + 1 })));
  const log = [];
  const record = ({ phase, self, other, kind }) => log.push(`${self.name} ${phase} ${other?.name ?? kind}`);
  const hearAll = () => ["enter", "stay", "exit"].forEach((name) => world.on(name, record));
  const step = () => (world.step(0), log.splice(0));
  return { world, zone, a, b, log, record, hearAll, step };
}

test("handlers run in the order of the pairs, with cells last under their own names", () => {
  const { world, a, record, hearAll, step } = scene();
  const pool = { kinds: { water: { response: "trigger" } }, fill: [{ kind: "water", from: [0, 0] }] };
  const terrain = world.insertTerrain(pool);
  for (const name of ["cellenter", "cellstay", "cellexit"]) a.on(name, record);
  hearAll();
  assert.deepEqual(step(), ["zone enter a", "a enter zone", "zone enter b", "b enter zone", "a enter water"]);
  assert.equal(step().at(-1), "a stay water");
  terrain.remove();
  assert.equal(step().at(-1), "a exit water");
});

test("one event goes to the collider, the body and then the world, each in the order of subscribing", () => {
  const { world, a, log, step } = scene();
  world.on("enter", ({ self }) => self === a && log.push("world"));
  a.on("enter", () => log.push("body 1"));
  a.colliders[0].on("enter", () => log.push("collider"));
  a.on("enter", () => log.push("body 2"));
  assert.deepEqual(step(), ["collider", "body 1", "body 2", "world"]);
});

test("a handler may insert, remove and query", () => {
  const { world, zone, a, hearAll, log, step } = scene();
  hearAll();
  zone.on("enter", ({ other }) => {
    if (other !== a) return;
    a.remove();
    world.insert(ball([50, 0], { name: "c" }));
    log.push(world.point({ at: [50, 0], triggers: true })[0].body.name);
  });
  assert.deepEqual(step(), ["c", "zone enter a", "zone enter b", "b enter zone"]);
  assert.deepEqual(step(), ["zone exit a", "zone stay b", "b stay zone"]);
});

test("an exit names the very body that was removed", () => {
  const { world, zone, a, log, step } = scene();
  zone.on("exit", ({ other }) => log.push(other));
  step();
  a.remove();
  world.insert(ball([50, 0]));
  const [other, ...rest] = step();
  assert.ok(other === a && other.removed && rest.length === 0);
  assert.equal(other.userData, 1);
});

test("no exit comes for a pair whose enter a removal silenced", () => {
  const { zone, a, b, record, step } = scene();
  a.on("enter", () => b.remove());
  for (const name of ["enter", "exit"]) zone.on(name, record);
  assert.deepEqual([step(), step()], [["zone enter a"], []]);
});

test("an enter that was polled has its exit, with or without handlers elsewhere", () => {
  for (const listening of [false, true]) {
    const { world, a, b } = scene();
    if (listening) b.on("stay", () => {});
    world.step(0);
    assert.equal(world.events(["enter"]).length, 4);
    a.remove();
    world.step(0);
    assert.deepEqual(
      world.events(["exit"]).map(({ other }) => other.name),
      ["a"],
    );
  }
});

test("unsubscribing works at once, and twice is harmless", () => {
  const { zone, record, step } = scene();
  const stop = zone.on("enter", (contact) => (record(contact), stop(), stop()));
  zone.on("stay", record);
  assert.deepEqual([step(), step().length], [["zone enter a"], 2]);
});

test("a handler added during an event first hears the next", () => {
  const { zone, record, step } = scene();
  const stop = zone.on("enter", () => (stop(), zone.on("enter", record)));
  assert.deepEqual(step(), ["zone enter b"]);
});

test("removing an owner cancels its handlers and no others", () => {
  const { world, zone, a, record, step } = scene();
  const owner = world.insert({});
  zone.on("stay", record, owner);
  world.on("stay", record, owner);
  a.on("stay", record);
  step();
  assert.equal(step().length, 7);
  owner.remove();
  assert.deepEqual(step(), ["a stay zone"]);
  refuses(() => zone.on("stay", record, owner), "stale", /was removed/);
});

test("a new body does not inherit the handlers of the one whose index it took", () => {
  const { world, a, record, step } = scene();
  a.on("enter", record);
  a.remove();
  assert.equal(world.insert(ball([0, 0], { name: "c" })).index, a.index);
  assert.deepEqual(step(), []);
});

test("when handlers throw, the rest run, corrections are kept and the step throws once", () => {
  const world = new World();
  const [a, b] = [0, 1].map((x) => world.insert(ball([x, 0], { mass: 1 }, { response: "solid" })));
  const thrown = [new Error("first"), "second"];
  let ran = 0;
  [a, b].forEach((body, i) =>
    body.on("enter", () => {
      throw thrown[i];
    }),
  );
  world.on("enter", () => ran++);
  assert.throws(() => world.step(0), { name: "AggregateError", message: /2 handlers threw.*first/, errors: thrown });
  assert.equal(ran, 2);
  near(a.position, [-0.5, 0]);
  world.step(0);
});

test("a step from inside a handler is refused, though another world may step", () => {
  const { world, a, log, step } = scene();
  a.on("enter", () => {
    refuses(() => world.step(0), "state", /cannot step its own world/);
    log.push(scene().step());
  });
  assert.deepEqual(step(), [[]]);
});

for (const [name, stop] of Object.entries({
  disposing: (world) => world.dispose(),
  clearing: (world) => world.clear(),
  restoring: (world, snapshot) => world.restore(snapshot),
})) {
  test(`${name} in a handler stops delivery, with no exit`, () => {
    const { world, zone, hearAll, record, step } = scene();
    const snapshot = world.snapshot();
    zone.on("enter", (contact) => (record(contact), stop(world, snapshot)));
    hearAll();
    assert.deepEqual(step(), ["zone enter a"]);
    if (!world.disposed) assert.ok(step().every((line) => !line.includes("exit")));
  });
}

test("handlers do not change the world's hash", () => {
  const [quiet, heard] = [scene(), scene()];
  heard.hearAll();
  for (let i = 0; i < 2; i++) {
    for (const { step } of [quiet, heard]) step();
    assert.equal(heard.world.hash(), quiet.world.hash());
  }
});

test("what one handler removes, the event's other handlers can still read, and then nothing can", () => {
  const { world, zone, b, log, step } = scene();
  const read = ({ position, mass, colliders: [collider] }) => [position, mass, collider.shape, b.contacts().length];
  zone.on("enter", ({ other }) => other.remove());
  world.on("enter", ({ other }) => other === b && log.push(read(b), read(b)));
  assert.deepEqual(step(), Array(2).fill([[5, 0], null, { ball: 1 }, 1]));
  refuses(() => b.position, "stale", /was removed/);
});

for (const bulletFirst of [true, false]) {
  const [BULLET, ENEMY, CORPSE] = [2, 4, 8];
  function duel() {
    const world = new World();
    const insert = (name) =>
      world.insert(ball([name === "bullet" ? 0 : 1, 0], { name }, { layer: name === "bullet" ? BULLET : ENEMY }));
    (bulletFirst ? ["bullet", "enemy"] : ["enemy", "bullet"]).forEach(insert);
    return { world, bullet: world.body("bullet"), enemy: world.body("enemy"), log: [] };
  }
  const order = `with the ${bulletFirst ? "bullet" : "enemy"} made first`;

  test(`removeLater lets both sides hear, ${order}`, () => {
    const { world, bullet, enemy, log } = duel();
    bullet.on("enter", () => (bullet.removeLater(), assert.ok(bullet.removing)));
    for (const name of ["enter", "exit"]) enemy.on(name, ({ phase, other }) => log.push([phase, other.removed]));
    world.step(0);
    assert.ok(bullet.removed && !bullet.removing);
    world.step(0);
    assert.deepEqual(log, [
      ["enter", false],
      ["exit", true],
    ]);
    enemy.removeLater();
    assert.ok(enemy.removed);
  });

  test(`a pair's handler hears once, from the side that it names, ${order}`, () => {
    const { world, bullet, enemy, log } = duel();
    const record = ({ phase, self, other, normal }) => log.push(`${phase} ${self.name} ${other.name} ${normal}`);
    let either = 0;
    for (const name of ["enter", "exit"]) world.onPair(name, ENEMY, BULLET, record);
    world.onPair("enter", ENEMY, CORPSE, record);
    world.onPair("enter", -1, -1, () => either++);
    bullet.on("enter", () => {
      bullet.colliders[0].mask = ENEMY;
      enemy.colliders[0].layer = CORPSE;
    });
    for (let i = 0; i < 3; i++) world.step(0);
    assert.deepEqual([log, either], [["enter enemy bullet -1,0", "exit enemy bullet -1,0"], 1]);
  });

  test(`a pair's handler hears of a bullet that removes itself, also in a clone, ${order}`, () => {
    const world = duel().world.clone();
    const log = [];
    world.body("bullet").on("enter", ({ self }) => self.remove());
    world.onPair("enter", ENEMY, BULLET, ({ self }) => log.push(self.name));
    world.step(0);
    assert.deepEqual(log, ["enemy"]);
  });
}

test("a pair's handler tells cells by their layer", () => {
  const { world, record, step } = scene();
  const kinds = { water: { response: "trigger", layer: 2 }, lava: { response: "trigger", layer: 4 } };
  world.insertTerrain({
    kinds,
    fill: [
      { kind: "water", from: [7, 0] },
      { kind: "lava", from: [8, 0] },
    ],
  });
  world.onPair("cellenter", 1, 4, record);
  assert.deepEqual(step(), ["zone enter lava"]);
  refuses(() => world.onPair("enter", 0, 1, record), "invalid", /non-zero/);
});

test("a restore in a handler cancels the removals that wait", () => {
  const { world, zone, a, step } = scene();
  const saved = world.snapshot();
  zone.on("enter", () => (a.removeLater(), world.restore(saved)));
  step();
  assert.ok(!a.removed);
});

test("a step with no handlers runs none, and its events can still be read", () => {
  const { world, hearAll, log, step } = scene();
  hearAll();
  world.step(0, { handlers: false });
  assert.deepEqual([log, world.events().length], [[], 4]);
  assert.equal(step()[0], "zone stay a");
  refuses(() => world.step(0, { handler: false }), "invalid", /no key/);
});
