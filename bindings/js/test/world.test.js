import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { inspect } from "node:util";

import { ball, DIMENSIONS, near, refuses, wall } from "./support/common.js";

for (const { World, dim, v } of DIMENSIONS) {
  const turn = dim === 2 ? 0.5 : [0, 0, 1, 0];

  describe(`bodies and colliders in ${dim}D`, () => {
    test("overlap is shared by inverse mass, and reported to both", () => {
      const world = new World();
      const [light, heavy] = [1, 4].map((mass, x) => world.insert({ ...wall(v(x), v(2, 2, 2)), mass }));
      world.step(0);
      near([light.position[0], heavy.position[0]], [-0.8, 1.2]);
      const [first, second] = world.events();
      assert.deepEqual([first.phase, first.response, first.resolved, first.fraction], ["enter", "solid", true, null]);
      assert.ok(first.self === light && first.other === heavy && second.self === heavy);
      assert.ok(first.collider === light.colliders[0] && first.otherCollider === heavy.colliders[0]);
      near([...first.normal, first.depth], [...v(1), 1]);
      assert.deepEqual(world.moved().map(String), [light, heavy].map(String));
      assert.equal(world.diagnostics.corrections, 1);
      assert.equal(light.contacts()[0].other, heavy);
    });

    test("every key of a body is read back, whether it was described or assigned", () => {
      const world = new World();
      const character = { up: v(0, -1), step_height: 0.5, max_slope: 30, snap: 0.25, edge_guard: true };
      const keys = {
        position: v(1, 2, 3),
        rotation: turn,
        scale: v(2, 2, 2),
        velocity: v(4, 5, 6),
        mass: 3,
        enabled: false,
        character,
      };
      const data = {};
      const described = world.insert({ ...keys, user_data: 2 ** 40 + 1, data });
      const assigned = Object.assign(world.insert({}), keys, { userData: 2 ** 40 + 1, data });
      const copy = world.clone();
      for (const body of [described, assigned, ...copy.bodies]) {
        assert.deepEqual(Object.fromEntries(Object.keys(keys).map((key) => [key, body[key]])), keys);
        assert.equal(body.userData, 2 ** 40 + 1);
        assert.equal(body.data, data);
      }
      Object.assign(assigned, { character: null, mass: null });
      assert.deepEqual([assigned.character, assigned.mass], [null, null]);
    });

    test("every key of a collider is read back, and a change keeps the rest", () => {
      const keys = {
        shape: { ball: 2 },
        offset: v(1, 2, 3),
        rotation: turn,
        response: "solid",
        layer: 2 ** 31,
        mask: 6,
      };
      Object.assign(keys, { enabled: false, swept: true, one_way: v(0, 1), hears: "cells", user_data: 9 });
      const collider = new World().insert({}).addCollider(keys);
      assert.deepEqual(collider.describe(), keys);
      collider.set({ one_way: null, mask: ~1, user_data: 10 });
      assert.deepEqual(collider.describe(), { ...keys, one_way: null, mask: 2 ** 32 - 2, user_data: 10 });
      assert.equal(collider.userData, 10);
      const assigned = collider.body.addCollider({ shape: { ball: 1 } });
      for (const [key, value] of Object.entries(keys)) {
        const member = key.replace(/_./, (joint) => joint[1].toUpperCase());
        assigned[member] = value;
        assert.deepEqual(assigned[member], value);
      }
      assert.deepEqual(assigned.describe(), keys);
    });

    test("every shape is read back as it was given, from nested or flat points", () => {
      const points = [v(0, 0, 0), v(1, 0, 0), v(0, 1, 0), v(-1, -1, 1)];
      const round = { radius: 1, height: 4 };
      const own = {
        2: [{ polygon: [v(0, 0), v(2, 0), v(1, 1), v(2, 2), v(0, 2)] }, { polyline: points }],
        3: [
          { cylinder: round },
          {
            mesh: {
              vertices: points,
              triangles: [
                [0, 1, 2],
                [1, 2, 3],
              ],
            },
          },
        ],
      };
      const body = new World().insert({});
      const readBack = (shape) => body.addCollider({ shape }).describe().shape;
      for (const shape of [{ ball: 1 }, { box: v(1, 2, 3) }, { capsule: round }, { convex: points }, ...own[dim]]) {
        assert.deepEqual(readBack(shape), shape);
      }
      assert.deepEqual(readBack({ convex: Float32Array.from(points.flat()) }), { convex: points });
    });

    test("things are found by name, id and index until they are removed", () => {
      const world = new World();
      const shape = { ball: 1 };
      const body = world.insert({ name: "cart", colliders: [{ shape }, { shape }, { shape, name: "lamp" }] });
      assert.deepEqual(
        body.colliders.map(({ name }) => name),
        ["cart", "cart.1", "lamp"],
      );
      for (const key of ["cart", body.id, body.index]) assert.equal(world.body(key), body);
      assert.equal(inspect(body), `[body ${body.id} "cart"]`);
      world.collider("cart.1").remove();
      assert.deepEqual(
        body.colliders.map(({ name }) => name),
        ["cart", "lamp"],
      );
      world.remove(body);
      assert.deepEqual(
        [world.body("cart"), world.body(body.id), world.collider("lamp"), world.bodyCount],
        [null, null, null, 0],
      );
      assert.notEqual(world.insert({}).id, body.id);
    });

    test("a swept bullet stops at a thin wall and tells when it crossed a trigger", () => {
      const world = new World();
      const bullet = world.insert(ball(v(0), { mass: 1, velocity: v(100) }, { response: "solid", swept: true }));
      const gate = world.insert(ball(v(22)));
      world.insert(wall(v(50.05), v(0.1, 9, 9)));
      world.step(1);
      near(bullet.position, v(49));
      near(bullet.slidVelocity, v(0));
      assert.ok(gate.contacts()[0].fraction > 0 && gate.contacts()[0].fraction < 0.5);
    });

    test("settings choose directional masks, and the origin can be shifted", () => {
      const world = new World({ masks: "directional", iterations: 3, tolerance: 0.25 });
      assert.deepEqual(world.settings, { iterations: 3, tolerance: 0.25, masks: "directional" });
      assert.throws(() => (world.settings.iterations = 2), TypeError);
      const [seer] = [world.insert(ball(v(10))), world.insert(ball(v(11), {}, { mask: 0 }))];
      world.shiftOrigin(v(10));
      world.step(0);
      assert.deepEqual(
        world.events().map(({ self }) => self.id),
        [seer.id],
      );
      near(seer.position, v(0));
    });

    test("a getter in a description may itself use the world", () => {
      const world = new World();
      const leader = world.insert({ position: v(3, 4) });
      const follower = world.insert({
        velocity: v(1),
        colliders: [
          {
            shape: { ball: 1 },
            get offset() {
              return leader.position;
            },
          },
        ],
      });
      assert.deepEqual([follower.velocity, follower.colliders[0].describe().offset], [v(1), v(3, 4)]);
    });

    test("debug lines outline a box, everywhere or in a region", () => {
      const world = new World();
      world.insert(wall(v(0), v(2, 2, 2)));
      const { points, roles } = world.debugLines();
      assert.deepEqual(roles, Array(dim === 2 ? 4 : 12).fill("fixed"));
      assert.deepEqual([...points].map(Math.abs), Array(roles.length * 2 * dim).fill(1));
      assert.equal(world.debugLines({ min: v(5, 5, 5), max: v(6, 6, 6) }).roles.length, 0);
    });
  });

  describe(`terrain in ${dim}D`, () => {
    const kinds = { wall: { response: "solid", user_data: 7 }, water: { response: "trigger" } };

    test("a contact and a hit name the terrain, the cell and the kind", () => {
      const world = new World();
      const map = world.insertTerrain({
        name: "map",
        cell: v(32, 32, 32),
        kinds,
        fill: [{ kind: "wall", from: v(5), to: v(5, 9) }],
      });
      const player = world.insert({
        position: v(140, 48, 16),
        mass: 1,
        velocity: v(120),
        colliders: [{ shape: { ball: 13 }, response: "solid" }],
      });
      world.step(0.1);
      near(player.position, v(147, 48, 16));
      const [contact] = player.cellContacts();
      assert.deepEqual([contact.cell, contact.kind, contact.userData, contact.layer], [v(5, 1), "wall", 7, 1]);
      near(contact.depth, 5);
      const hit = world.ray({ from: v(0, 80, 16), dir: v(1) });
      assert.ok(hit.terrain === map && contact.terrain === world.terrain("map") && hit.body === undefined);
      near([hit.distance, ...hit.cell, ...hit.face], [160, ...v(5, 2), ...v(-1)]);
    });

    test("cells and kinds are edited in place", () => {
      const world = new World();
      const map = world.insertTerrain({ kinds, origin: v(10) });
      const drop = () => world.ray({ from: v(10.5, 5, 0.5), dir: v(0, -1) })?.distance;
      map.set(v(0), "wall");
      assert.deepEqual(
        [drop(), map.cells(), map.cellAt(v(9.5)), map.corner(v(1))],
        [4, [{ cell: v(0), kind: "wall" }], v(-1), v(11)],
      );
      assert.equal(map.setKind("wall", { response: "solid", boxes: [[...v(0), ...v(1, 0.5, 1)]] }), 0);
      near(drop(), 4.5);
      map.setKind("post", { parts: [{ response: "trigger" }, { response: "solid", shape: { ball: 0.25 } }] });
      map.fill({ kind: "post", from: v(0) });
      near(drop(), 4.25);
      map.enabled = false;
      assert.deepEqual([drop(), map.enabled, map.kinds], [undefined, false, ["wall", "water", "post"]]);
      map.set(v(0), null);
      assert.deepEqual([map.get(v(0)), map.isLoaded(v(0))], [null, true]);
    });

    test("a chunk loads in any axis order, and unloaded cells can block", () => {
      const world = new World();
      const map = world.insertTerrain({ kinds, unloaded: "blocks" });
      const chunk = {
        from: v(-1, 4),
        size: v(2, 3, 1),
        cells: Uint8Array.of(0, 1, 2, 0, 0, 0),
        palette: [null, "wall", "water"],
      };
      map.load(chunk);
      assert.deepEqual([map.get(v(0, 4)), map.get(v(-1, 5))], ["wall", "water"]);
      map.load({ ...chunk, order: "yxz".slice(0, dim) });
      assert.deepEqual([map.get(v(-1, 5)), map.get(v(-1, 6))], ["wall", "water"]);
      map.unload(v(0, 6), v(0, 6));
      const hit = world.ray({ from: v(0.5, 4.5, 0.5), dir: v(0, 1) });
      assert.deepEqual([hit.cell, hit.kind, hit.kindIndex], [v(0, 6), null, -1]);
    });
  });

  describe(`queries in ${dim}D`, () => {
    const world = new World();
    const [a, b, c] = [4, 8, 12].map((x, i) =>
      world.insert(ball(v(x), {}, { response: i < 2 ? "solid" : "trigger", layer: 1 << i })),
    );
    const along = { from: v(0), dir: v(2) };
    const ids = (found) => found.map(({ body }) => body.id);

    test("each sees the world with no step taken", () => {
      assert.deepEqual(ids(world.rayAll(along)), [a.id, b.id]);
      near(world.cast({ ...along, shape: { box: v(2, 2, 2) } }).distance, 2);
      assert.deepEqual(ids(world.overlap({ shape: { ball: 1.5 }, at: v(6) })), [a.id, b.id]);
      assert.deepEqual(ids(world.point({ at: v(8.5) })), [b.id]);
      near(world.nearest({ at: v(8, 3) }).point, v(8, 1));
      assert.equal(world.ray({ from: v(0), dir: v(-1) }), null);
    });

    test("each option narrows the search", () => {
      const gone = world.insert({});
      gone.remove();
      for (const option of [
        { mask: 2 },
        { exclude: a },
        { exclude: [gone, a] },
        { filter: ({ body }) => body.position[0] > 5 },
      ]) {
        assert.equal(world.ray({ ...along, ...option }).body, b);
      }
      assert.equal(world.ray({ ...along, max: 2.9 }), null);
      assert.deepEqual(ids(world.rayAll({ ...along, triggers: true })), [a.id, b.id, c.id]);
      assert.equal(world.ray({ from: v(4), dir: v(1) }).inside, true);
      assert.equal(world.ray({ from: v(4), dir: v(1), skip_inside: true }).body, b);
    });

    test("a filter may query and throw, and may not change the world", () => {
      const before = world.hash();
      assert.equal(world.ray({ ...along, filter: ({ body }) => world.point({ at: v(8) })[0].body === body }).body, b);
      assert.throws(() => world.ray({ ...along, filter: () => assert.fail("mine") }), /mine/);
      for (const change of [() => a.remove(), () => world.step(0), () => world.dispose()]) {
        refuses(() => world.ray({ ...along, filter: change }), "state", /may only read/);
      }
      assert.equal(world.hash(), before);
      assert.equal(world.ray(along).body, a);
    });
  });

  describe(`characters in ${dim}D`, () => {
    function standing(floor = {}) {
      const world = new World();
      const ground = world.insert(wall(v(0, -0.5), v(40, 1, 40), floor));
      const hero = world.insert({ ...wall(v(0, 1), v(1, 2, 1)), mass: 1, character: { step_height: 0.5 } });
      hero.moveCharacter(v(0, -0.1));
      return { world, ground, hero };
    }

    test("one rides a platform, and drops through it on request", () => {
      const { world, ground, hero } = standing({ one_way: v(0, 1) });
      assert.equal(hero.characterState.ground.body, ground);
      ground.moveTo(v(1, 0));
      world.step(1);
      near(hero.position, v(1, 1.5));
      assert.equal(hero.grounded, true);
      hero.dropThrough();
      near(hero.moveCharacter(v(0, -3)).position, v(1, -1.5));
    });

    test("dry runs from a state that went through JSON end where the real moves do", () => {
      const { world, hero } = standing();
      world.insert(wall(v(3, 0.2), v(2, 0.4, 2)));
      const blocker = world.insert(wall(v(4.5, 2), v(1, 4, 4)));
      let replayed = JSON.parse(JSON.stringify({ position: hero.position, state: hero.characterState }));
      const first = replayed.state;
      for (let i = 0; i < 10; i++) hero.moveCharacter(v(0.5, -0.1));
      const before = world.hash();
      for (let i = 0; i < 10; i++) replayed = hero.dryRun(v(0.5, -0.1), replayed);
      assert.equal(world.hash(), before);
      assert.deepEqual([replayed.position, replayed.state.encoded], [hero.position, hero.characterState.encoded]);
      near(replayed.position, v(3.5, 1.4));
      assert.equal(replayed.state.wall.body, blocker);
      hero.characterState = first;
      assert.equal(hero.characterState.wall, null);
    });
  });
}
