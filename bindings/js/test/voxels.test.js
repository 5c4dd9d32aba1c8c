import assert from "node:assert/strict";
import { test } from "node:test";

import { Host, Predictor, Voxels, Walker, World } from "jostle/3d";

import { near, refuses } from "./support/common.js";

const DT = 1 / 60;
const BLOCKS = { stone: {}, stairs: { renderType: "stairs" }, fence: { renderType: 8 }, door: { renderType: "door" } };
const wired = (value) => JSON.parse(JSON.stringify(value));

function field() {
  const world = new World();
  const voxels = new Voxels(world, { name: "land", blocks: BLOCKS });
  voxels.fill({ voxel: "stone", from: [-20, -1, -20], to: [20, -1, 20] });
  const walker = new Walker(world, { name: "player", position: [0.5, 0, 0.5] });
  const play = (input, steps) => {
    for (let i = 0; i < steps; i++) {
      walker.step(input, DT);
      world.step(DT);
    }
  };
  return { world, voxels, walker, play };
}

test("every key of a block is read back, and ids carry over to a changed registry", () => {
  const lamp = {
    renderType: "fence_gate",
    id: 9,
    bd: 2,
    opacity: 3,
    luminance: 4,
    stackable: 5,
    maxLevel: 6,
    textureImg: "a.png",
  };
  Object.assign(lamp, {
    texture: [[1, 2]],
    friction: 0.5,
    showName: "Lämp",
    isLeaves: true,
    isGlass: false,
    isFluid: true,
  });
  Object.assign(lamp, { layer: 2, mask: 3, shapes: [[[0, 0, 0, 1, 0.5, 1]]] });
  const voxels = new Voxels(new World(), { blocks: { ...BLOCKS, lamp } });
  assert.deepEqual(voxels.blocks.lamp, lamp);
  assert.equal(voxels.register("oak_leaves"), voxels.blocks.oak_leaves.id);
  assert.equal(voxels.blocks.oak_leaves.showName, "Oak Leaves");
  const later = new Voxels(new World(), { blocks: { sand: {}, door: BLOCKS.door }, ids: wired(voxels.ids) });
  assert.equal(later.blocks.door.id, voxels.blocks.door.id);
  refuses(() => voxels.register("odd", { renderType: "stares" }), "invalid", /renderType.*stares/);
  refuses(() => voxels.set([0, 0, 0], "stoen"), "invalid", /stoen/);
});

test("chunks load as ids or through a palette, and hits name the voxel", () => {
  const { world, voxels } = field();
  voxels.load({ from: [4, 0, 0], size: [2, 1, 1], cells: Uint16Array.of(0, voxels.blocks.stone.id) });
  assert.deepEqual([voxels.get([4, 0, 0]), voxels.get([5, 0, 0]).block], [null, "stone"]);
  voxels.load({
    from: [4, 0, 0],
    size: [1, 1, 1],
    cells: [1],
    palette: [null, { block: "stairs", facing: "east", upper: true }],
  });
  const voxel = voxels.voxelOf(world.ray({ from: [4.5, 5, 0.5], dir: [0, -1, 0] }));
  assert.deepEqual([voxel.block, voxel.facing, voxel.upper], ["stairs", "east", true]);
  voxels.set([4, 0, 0], { ...voxel, upper: false });
  assert.deepEqual(new Voxels(world.clone().terrain("land")).get([4, 0, 0]), { ...voxel, upper: false, state: 1 });
});

test("a jump clears a block and not a fence", () => {
  for (const [block, passes] of [
    ["stone", true],
    ["fence", false],
  ]) {
    const { voxels, walker, play } = field();
    voxels.fill({ voxel: block, from: [-3, 0, -2], to: [3, 0, -2] });
    play({ movement: [0, 1], jump: true }, 150);
    assert.equal(walker.body.position[2] < -2, passes, block);
  }
});

test("sneaking holds an edge, with lowered eyes", () => {
  const { voxels, walker, play } = field();
  voxels.fill({ voxel: null, from: [1, -1, -20], to: [20, -1, 20] });
  play({ movement: [0, 1], facing: [1, 0, 0], sneak: true }, 120);
  assert.ok(walker.state.character.grounded && walker.state.position[0] > 1);
  near(walker.eyes[1], 1.35);
});

test("a walker replays inputs from a state that went through JSON, here and in a clone", () => {
  const { world, walker, play } = field();
  const input = { movement: [1, 1], sprint: true, jump: true };
  play(input, 5);
  let replayed = wired(walker.state);
  const twin = new Walker(world.clone().body("player"));
  twin.state = replayed;
  play(input, 10);
  for (let i = 0; i < 10; i++) {
    replayed = walker.dryRun(replayed, input, DT);
    twin.step(input, DT);
  }
  assert.deepEqual([wired(replayed), wired(twin.state)], [wired(walker.state), wired(walker.state)]);
  walker.stand([1, 0, 0]);
  assert.deepEqual(walker.state.up, [1, 0, 0]);
});

test("aiming, digging, placing and opening follow the rules", () => {
  const { voxels, walker } = field();
  const aim = voxels.aim({ from: walker.eyes, dir: [1, -1, 0], max: 6 });
  assert.deepEqual([aim.cell, aim.front, aim.voxel.block], [[2, -1, 0], [2, 0, 0], "stone"]);
  assert.deepEqual(voxels.apply({ place: [0, 0, 0], voxel: "stone" }), {
    changes: [],
    refusal: { reason: "overlap", message: "something is in the way" },
  });
  assert.equal(voxels.check({ place: aim.front, voxel: "door" }).changes.length, 2);
  assert.equal(voxels.get(aim.front), null);
  voxels.apply({ place: aim.front, voxel: "door" });
  assert.equal(voxels.apply({ open: aim.front }).changes[1].after.open, true);
  assert.equal(voxels.apply({ dig: aim.cell }).changes[0].after, null);
});

test("a predicted edit stays if the host allows it, and rolls back if not", () => {
  const [client, server] = [field(), field()];
  const [predictor, host] = [new Predictor(client.voxels), new Host(server.voxels, { reach: 4 })];
  const { eyes } = client.walker;
  host.observe(1, eyes);
  const cells = [Int32Array.of(2, -1, 0), [9, -1, 0]];
  const requests = cells.map((dig) => wired(predictor.predict({ dig }, 1, eyes).request));
  assert.deepEqual(
    cells.map((cell) => client.voxels.get(cell)),
    [null, null],
  );
  const replies = requests.map((request) => wired(host.judge(request)));
  assert.deepEqual(
    replies.map(({ refusal }) => refusal?.reason),
    [undefined, "reach"],
  );
  assert.deepEqual(
    replies.map((reply) => predictor.settle(reply).length),
    [0, 1],
  );
  assert.deepEqual(
    cells.map((cell) => client.voxels.get(cell)?.block),
    [undefined, "stone"],
  );

  assert.equal(predictor.predict({ dig: [0, 9, 0] }, 2, eyes).request, null);
  predictor.predict({ dig: [3, -1, 0] }, 2, eyes);
  assert.deepEqual(predictor.receive([3, -1, 0], "fence"), []);
  predictor.rollBack();
  assert.equal(client.voxels.get([3, -1, 0]).block, "fence");
});
