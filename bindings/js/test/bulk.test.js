import assert from "node:assert/strict";
import { test } from "node:test";
import { GCProfiler } from "node:v8";

import { ball, DIMENSIONS, near, refuses, seeded, wasmBytes } from "./support/common.js";

for (const { World, EventBuffer, PHASES, dim, v } of DIMENSIONS) {
  function crowd(count) {
    const world = new World();
    const random = seeded(dim);
    const spread = () => random() * count ** (1 / dim) * 2.5;
    const make = (_, i) =>
      world.insert(ball(v(spread(), spread(), spread()), { mass: 1, user_data: i }, { response: "solid" }));
    const bodies = Array.from({ length: count }, make);
    return { world, bodies, velocities: Float32Array.from({ length: count * dim }, () => random() * 6 - 3) };
  }
  const row = (array, i) => [...array.subarray(i * dim, (i + 1) * dim)];

  test(`rows follow indices in ${dim}D, across gaps and after the memory grows`, () => {
    const { world, bodies, velocities } = crowd(20);
    bodies[3].remove();
    const [positions, slid] = [0, 1].map(() => new Float32Array(world.indexCount * dim));
    for (const grow of [false, true]) {
      const before = wasmBytes(world);
      if (grow) refuses(() => world.restore(new Uint8Array(before)), "snapshot", /./);
      assert.equal(wasmBytes(world) > before, grow);
      world.writeVelocities(velocities.reverse());
      world.step(0.1);
      world.readPositions(positions);
      world.readSlidVelocities(slid);
      for (const { index, position, velocity, slidVelocity } of world.bodies) {
        assert.deepEqual(
          [positions, velocities, slid].map((array) => row(array, index)),
          [position, velocity, slidVelocity],
        );
      }
    }
  });

  test(`rows follow a list of bodies in ${dim}D, and the others are left alone`, () => {
    const { world, bodies, velocities } = crowd(5);
    const chosen = [bodies[4], bodies[1]];
    world.writeVelocities(velocities, chosen);
    assert.deepEqual(
      [4, 1, 0].map((i) => bodies[i].velocity),
      [row(velocities, 0), row(velocities, 1), v(0)],
    );
    const positions = new Float32Array(3 * dim).fill(7);
    world.readPositions(positions, chosen);
    assert.deepEqual([...positions], [...bodies[4].position, ...bodies[1].position, ...v(7, 7, 7)]);
  });

  test(`a bad bulk write in ${dim}D changes no body`, () => {
    const { world, bodies, velocities } = crowd(5);
    bodies[2].remove();
    const before = world.hash();
    refuses(() => world.writeVelocities(velocities.with(-1, NaN)), "invalid", /velocity.*NaN/);
    refuses(() => world.writeVelocities(velocities.subarray(1)), "invalid", /indexCount/);
    refuses(() => world.writeVelocities([...velocities]), "invalid", /Float32Array/);
    refuses(() => world.writeVelocities(velocities, bodies), "stale", /was removed/);
    assert.equal(world.hash(), before);
  });

  test(`rotations are read and written in bulk in ${dim}D, all or none`, () => {
    const { world, bodies } = crowd(4);
    bodies[1].remove();
    const turns =
      dim === 2
        ? [[1], [0], [2], [3]]
        : [
            [1, 0, 0, 0],
            [0, 0, 0, 0],
            [0, 1, 0, 0],
            [0, 0, 1, 0],
          ];
    const [written, before] = [Float32Array.from(turns.flat()), world.hash()];
    refuses(() => world.writeRotations(written.with(-1, NaN)), "invalid", /rotation/);
    assert.equal(world.hash(), before);
    world.writeRotations(written);
    const read = written.map(() => 9);
    world.readRotations(read);
    assert.deepEqual([read, [bodies[2].rotation].flat()], [written, turns[2]]);
    world.readRotations(read, [bodies[3]]);
    assert.deepEqual([...read.subarray(0, turns[3].length)], turns[3]);
  });

  test(`an event buffer holds what events() gives in ${dim}D`, () => {
    const { world, bodies, velocities } = crowd(60);
    world.insertTerrain({
      kinds: { mist: { response: "trigger", user_data: 99 } },
      fill: [{ kind: 0, from: v(0), to: v(5, 5, 5) }],
    });
    world.writeVelocities(velocities);
    const buffer = new EventBuffer();
    const seen = new Set();
    for (let step = 0; step < 5; step++) {
      bodies[step].remove();
      world.step(0.2);
      world.readEvents(buffer);
      const events = world.events();
      assert.equal(buffer.length, events.length);
      events.forEach((event, i) => {
        seen.add(`${event.phase} ${"cell" in event}`);
        const expected = {
          phase: PHASES.indexOf(event.phase),
          self: event.self.index,
          collider: event.collider.index,
          userData: event.self.userData,
          other: event.other?.index ?? -1,
          otherCollider: event.otherCollider?.index ?? -1,
          otherUserData: event.other?.userData ?? 99,
          terrain: event.terrain?.index ?? -1,
          kind: event.kindIndex ?? -1,
          depth: event.depth,
          solid: Number(event.response === "solid"),
          resolved: Number(event.resolved),
          fraction: event.fraction ?? -1,
        };
        assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, buffer[key][i]])), expected);
        near(
          [buffer.normal, buffer.point, buffer.cell].flatMap((column) => row(column, i)),
          [...event.normal, ...event.point, ...(event.cell ?? v(0))],
          0,
        );
      });
    }
    assert.equal(seen.size, 6);
  });

  test(`a frame of the bulk path, and of reading into an object, makes no garbage in ${dim}D`, () => {
    const { world, bodies, velocities } = crowd(100);
    const sprite = { x: 0.5, y: 0.5, z: 0.5 };
    const [positions, events] = [new Float32Array(velocities.length), new EventBuffer()];
    // Always toward the middle, so that events keep coming.
    const frames = (count) => {
      for (let frame = 0; frame < count; frame++) {
        for (let i = 0; i < velocities.length; i++) velocities[i] = -positions[i];
        world.writeVelocities(velocities);
        world.step(1 / 60);
        world.readPositions(positions);
        world.readEvents(events);
        for (let i = 0; i < 10; i++) bodies[i].readPosition(sprite);
      }
    };
    const FRAMES = 1000;
    const bytesPerFrame = () => {
      globalThis.gc();
      const profiler = new GCProfiler();
      profiler.start();
      const before = process.memoryUsage().heapUsed;
      frames(FRAMES);
      const grown = process.memoryUsage().heapUsed - before;
      return profiler.stop().statistics.length > 0 ? Infinity : grown / FRAMES;
    };
    // Until it is compiled, JavaScript boxes every fraction. Less than 16 bytes is less than one object.
    const rounds = [];
    while (rounds.length < 12 && !(rounds.at(-1) < 16)) rounds.push(bytesPerFrame());
    assert.ok(events.length > 100);
    assert.ok(rounds.at(-1) < 16, `bytes a frame: ${rounds}`);
  });
}
