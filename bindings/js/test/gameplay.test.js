import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { ball, DIMENSIONS, near, refuses, wall } from "./support/common.js";

for (const { World, SharedShape, ray, cast, overlap, dim, v } of DIMENSIONS) {
  const turn = (angle) => (dim === 2 ? angle : [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)]);
  const floor = (collider) => wall(v(0, -0.5), v(40, 1, 40), collider);
  const hero = (feet, character = {}) => ({ ...wall(feet, v(1, 2, 1), { offset: v(0, 1) }), mass: 1, character });
  const row = (kind, from, to) => ({ kinds: { row: kind }, fill: [{ kind: "row", from, to }] });
  const play = (world, steps) => Array.from({ length: steps }, () => world.step(0.1));
  /** Two flat pieces that meet at x = 0. */
  const sheet =
    dim === 2
      ? { polyline: [-9, 0, 0, 0, 9, 0] }
      : { mesh: { vertices: [0, 0, -9, 0, 0, 9, -9, 0, 0, 9, 0, 0], triangles: [0, 2, 1, 0, 1, 3] } };

  describe(`shots in ${dim}D`, () => {
    test("a projectile passes its shooter, hears things in the order of time, and stops at the first solid", () => {
      const world = new World({ order: "time" });
      for (const [name, x] of Object.entries({ behind: 20, far: 8, near: 4 })) world.insert(ball(v(x), { name }));
      const shooter = world.insert({ ...wall(v(0), v(3, 3, 3)), name: "shooter" });
      world.insert({ ...wall(v(13), v(2, 9, 9)), name: "wall" });
      for (const ignore of [shooter, "shooter", [shooter, "shot"]]) {
        const shot = world.insert(ball(v(0), { name: "shot", velocity: v(300) }, { stops: true, ignore }));
        const heard = [];
        shot.on("enter", ({ other }) => heard.push(other.name));
        assert.equal(shot.blocked, null);
        world.step(0.1);
        assert.deepEqual(heard, ["near", "far", "wall"]);
        near([...shot.position, ...shot.blocked, ...shot.bounced(0.5)], [...v(11), ...v(-1), ...v(-150)]);
        shot.remove();
      }
    });

    test("ignored bodies are read back until they are removed, and a wrong one changes nothing", () => {
      const world = new World();
      const [first, second] = [world.insert({}), world.insert({})];
      const [collider] = world.insert(ball(v(0), {}, { ignore: [second, first] })).colliders;
      assert.deepEqual(collider.ignore.map(String), [first, second].map(String));
      first.remove();
      assert.deepEqual(collider.describe().ignore.map(String), [String(second)]);
      const before = world.hash();
      refuses(() => collider.set({ mask: 1, ignore: ["nobody"] }), "invalid", /the name of one.*nobody/);
      refuses(() => collider.set({ ignore: [collider] }), "invalid", /a body/);
      refuses(() => collider.set({ ignore: new World().insert({}) }), "stale", /another world/);
      assert.equal(world.hash(), before);
      collider.ignore = [first];
      assert.deepEqual(collider.ignore, []);
    });

    test("a collider that travels on its body sweeps its way", () => {
      const world = new World();
      const target = world.insert(ball(v(5, 0)));
      const [sword] = world.insert(ball(v(0), {}, { swept: true, offset: v(5, -5) })).colliders;
      sword.moveTo(v(5, 5), turn(1));
      world.step(0.1);
      const [hit] = sword.contacts();
      assert.equal(hit.other, target);
      near([hit.fraction, ...sword.offset, sword.rotation].flat(), [0.3, ...v(5, 5), turn(1)].flat(), 0.01);
    });
  });

  describe(`characters in ${dim}D`, () => {
    test("a key that is off can be read, and is listed only once it is on", () => {
      const world = new World();
      const body = world.insert(hero(v(0)));
      const [collider] = body.colliders;
      assert.deepEqual([world.settings.order, body.character.floating, collider.merge], ["creation", false, false]);
      assert.doesNotMatch(
        JSON.stringify([world.settings, body.character, collider.describe()]),
        /order|floating|merge/,
      );
      const character = { ...body.character, floating: true, bodies_as_ground: true, corner_correction: 0.25 };
      const settings = { ...world.settings, order: "time", interpolation: true };
      const facts = {
        ...collider.describe(),
        response: "trigger",
        swept: true,
        stops: true,
        merge: true,
        surface_velocity: v(2),
      };
      [body.character, world.settings] = [character, settings];
      collider.set(facts);
      assert.deepEqual([body.character, world.settings, collider.describe()], [character, settings, facts]);
    });

    test("a conveyor carries, whether it is a collider or a kind", () => {
      const belts = [
        (world) => world.insert(floor({ surface_velocity: v(2) })),
        (world) => world.insertTerrain(row({ response: "solid", surface_velocity: v(2) }, v(-2, -1, -2), v(9, -1, 2))),
      ];
      for (const belt of belts) {
        const world = new World();
        belt(world);
        const body = world.insert({ ...hero(v(0)), velocity: v(0, -1) });
        play(world, 2);
        const [start] = body.position;
        play(world, 10);
        near([body.position[0] - start, ...body.characterState.ground.velocity], [2, ...v(2)]);
      }
    });

    test("a terrain that travels carries its rider", () => {
      const world = new World();
      const raft = world.insertTerrain(row({ response: "solid" }, v(-2, -1, -2), v(2, -1, 2)));
      const body = world.insert({ ...hero(v(0)), velocity: v(0, -1) });
      world.step(0.1);
      raft.moveTo(v(0.5, 0.25));
      world.step(0.1);
      near([...raft.origin, ...body.position], [...v(0.5, 0.25), ...v(0.5, 0.25)]);
    });

    test("a body fits where it only touches", () => {
      const world = new World();
      world.insert(floor());
      const body = world.insert(hero(v(0, 5)));
      assert.deepEqual([body.fits(v(0, 0)), body.fits(v(0, -0.1))], [true, false]);
    });

    test("a merging collider hears a ladder once", () => {
      const world = new World();
      world.insertTerrain(row({ response: "trigger" }, v(0, 2), v(0, 11)));
      const heard = [];
      const climber = world.insert(ball(v(0), { velocity: v(0, 5) }, { merge: true }));
      for (const name of ["cellenter", "cellexit"]) climber.on(name, ({ phase }) => heard.push(phase));
      play(world, 30);
      assert.deepEqual(heard, ["enter", "exit"]);
    });

    test("a hit, a contact and the ground name their triangle", () => {
      for (const [triangle, x] of [-3, 3].entries()) {
        const world = new World();
        world.insert({ colliders: [{ shape: sheet, response: "solid" }] });
        const body = world.insert({ ...hero(v(x)), velocity: v(0, -1) });
        world.step(0.1);
        const hit = world.ray({ from: v(x, 9), dir: v(0, -1), exclude: body });
        const reports = [hit, world.events()[0], body.contacts()[0], body.characterState.ground];
        reports.push(body.dryRun(v(0, -1)).state.ground, body.moveCharacter(v(0, -1)).state.ground);
        for (const report of reports) assert.equal(report.triangle, triangle);
        assert.equal(world.ray({ from: v(x, 9), dir: v(0, -1) }).triangle, undefined);
      }
    });
  });

  describe(`queries in ${dim}D`, () => {
    test("they can skip what touches, pass one-way things, give depths and end at a point", () => {
      const world = new World();
      const ledge = world.insert(floor({ one_way: v(0, 1) }));
      const resting = { shape: { ball: 1 }, at: v(0, 1) };
      assert.deepEqual([world.overlap(resting).length, world.overlap({ ...resting, skip_touching: true })], [1, []]);
      const [sunk] = world.overlap({ ...resting, at: v(0, 0.75), details: true });
      near([sunk.depth, ...sunk.normal], [0.25, ...v(0, 1)]);
      const upward = { from: v(0, -5), dir: v(0, 1) };
      assert.deepEqual([world.ray(upward).body === ledge, world.ray({ ...upward, one_way: true })], [true, null]);
      near(world.ray({ from: v(0, 5), to: v(0, -5) }).distance, 5);
      for (const to of [v(0, 5), v(0, 1)]) assert.equal(world.ray({ from: v(0, 5), to }), null);
      refuses(() => world.ray({ ...upward, to: v(0) }), "invalid", /with `to` has no key "dir"/);
    });

    test("one shape at a pose needs no world", () => {
      const against = { shape: new SharedShape({ box: v(2, 4, 2) }), at: v(10), rotation: turn(Math.PI / 2) };
      const hit = ray({ against, from: v(0), dir: v(5) });
      near([hit.distance, ...hit.point, ...hit.normal], [8, ...v(8), ...v(-1)]);
      assert.equal(ray({ against, from: v(0), dir: v(1), max: 7 }), null);
      near(cast({ against, shape: { ball: 1 }, from: v(0), dir: v(1) }).distance, 7);
      near(overlap({ against, shape: { ball: 1 }, at: v(7.25) }).depth, 0.25);
      assert.equal(overlap({ against, shape: { ball: 1 }, at: v(6) }), null);
      refuses(() => ray({ against, from: v(0), dir: v(0) }), "invalid", /direction/);
    });
  });

  describe(`frames in ${dim}D`, () => {
    test("a pose between two steps needs its setting, and a teleport does not smear", () => {
      const world = new World();
      const body = world.insert({});
      const [positions, rotations] = [new Float32Array(dim), new Float32Array(dim === 2 ? 1 : 4)];
      refuses(() => body.interpolatedPose(0.5), "invalid", /interpolation/);
      refuses(() => world.readPositions(positions, undefined, 0.5), "invalid", /interpolation/);
      world.settings = { interpolation: true };
      body.moveTo(v(4), turn(1));
      world.step(0.1);
      world.readPositions(positions, undefined, 0.25);
      world.readRotations(rotations, [body], 0.25);
      const { position, rotation } = body.interpolatedPose(0.25);
      for (const read of [position, [...positions], body.readPosition([], 0.25)]) near(read, v(1));
      for (const read of [rotation, [...rotations]]) near(read, turn(0.25));
      body.position = v(50);
      near(body.interpolatedPose(0.25).position, v(50));
      refuses(() => body.interpolatedPose(2), "invalid", /from 0 to 1/);
    });

    test("a rollback snapshot leaves out the level, and only a world with that level takes it", () => {
      const [world, peer] = [new World(), new World()];
      for (const each of [world, peer]) {
        each.insertTerrain(row({ response: "solid" }, v(0, -1), v(5000, -1)));
        each.keepLevel();
      }
      const body = world.insert(ball(v(0), { name: "ball", velocity: v(1) }));
      const [frame, hash] = [world.rollbackSnapshot(), world.hash()];
      assert.ok(frame.length < world.snapshot().length / 4);
      play(world, 3);
      body.remove();
      for (const each of [world, peer]) each.restore(frame);
      assert.deepEqual([world.hash(), peer.hash(), body.removed], [hash, hash, false]);
      refuses(() => new World().restore(frame), "snapshot", /lacks/);
    });
  });
}

test("a heightfield has holes, and is read back as it was given", () => {
  const world = new DIMENSIONS[1].World();
  const heightfield = { columns: 3, heights: [1, 1, 1, 1, 1, 1, 1, 1, null], size: [4, 4] };
  const [collider] = world.insert({ colliders: [{ shape: { heightfield }, response: "solid" }] }).colliders;
  assert.deepEqual(collider.shape, { heightfield });
  near(world.ray({ from: [-1, 5, -1], dir: [0, -1, 0] }).distance, 4);
  assert.equal(world.ray({ from: [1.9, 5, 1.9], dir: [0, -1, 0] }), null);
  const heights = new Float32Array(9).fill(NaN);
  refuses(() => collider.set({ shape: { heightfield: { ...heightfield, heights } } }), "invalid", /null for a hole/);
});

test("a heightfield's mesh is the same ground", () => {
  const [field, copy] = [new DIMENSIONS[1].World(), new DIMENSIONS[1].World()];
  const heightfield = { columns: 4, heights: [1, 3, 0, 2, 4, null, 1, 0, 2, 5, 3, 1], size: [6, 2] };
  const { mesh } = field.insert({ colliders: [{ shape: { heightfield }, response: "solid" }] }).colliders[0].shape;
  copy.insert({ colliders: [{ shape: { mesh }, response: "solid" }] });
  assert.equal(mesh.triangles.length, 6);
  for (let i = 0; i < 100; i++) {
    const ray = { from: [(i % 10) * 0.7 - 3.13, 9, Math.floor(i / 10) * 0.23 - 1.07], dir: [0, -1, 0] };
    near(copy.ray(ray)?.distance ?? -1, field.ray(ray)?.distance ?? -1);
  }
});
