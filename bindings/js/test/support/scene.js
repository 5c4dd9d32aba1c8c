// Plays a scene file through the package's public API, as `jostle run` plays it through Rust's.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { loadLevel } from "jostle/levels";

import { DIMENSIONS } from "./common.js";

/** The order in which `jostle run` sets a body's keys. */
const BODY_KEYS = ["scale", "rotation", "position", "velocity", "mass", "character", "enabled"];

/** Returns what each `hash` command gave. */
export async function playScene(path) {
  const scene = JSON.parse(readFileSync(path, "utf8"));
  const { World, Voxels, Walker } = DIMENSIONS[scene.dim - 2];
  let world = new World(scene.settings);
  const [hashes, slots, walkers] = [[], new Map(), new Map()];

  for (const { file, blocks, ...terrain } of scene.terrains ?? []) {
    if (file) {
      const options = { ...terrain };
      delete options.name;
      world.insertLevel(await loadLevel(join(dirname(path), file), options));
    } else if (blocks) {
      const { fill, ...grid } = terrain;
      const voxels = new Voxels(world, { ...grid, blocks });
      for (const { kind, state, ...box } of fill) voxels.fill({ ...box, voxel: kind && { block: kind, ...state } });
    } else {
      world.insertTerrain(terrain);
    }
  }
  for (const body of scene.bodies ?? []) world.insert(body);

  const commands = {
    step({ dt = 0, count = 1 }) {
      for (let i = 0; i < count; i++) {
        for (const { walker, input } of walkers.values()) walker.step(input, dt);
        world.step(dt);
      }
    },
    set({ body, collider, terrain, ...changes }) {
      if (collider) world.collider(collider).set(changes);
      else if (terrain) Object.assign(world.terrain(terrain), changes);
      else for (const key of BODY_KEYS) if (key in changes) world.body(body)[key] = changes[key];
    },
    settings: (changes) => (world.settings = { ...world.settings, ...changes }),
    insert: (body) => world.insert(body),
    remove: (name) => world.body(name).remove(),
    add_collider: ({ body, collider }) => world.body(body).addCollider(collider),
    remove_collider: (name) => world.collider(name).remove(),
    move_to({ body, collider, terrain, position, offset, origin, rotation }) {
      if (collider) world.collider(collider).moveTo(offset, rotation);
      else if (terrain) world.terrain(terrain).moveTo(origin);
      else world.body(body).moveTo(position, rotation);
    },
    move_character: ({ body, delta }) => world.body(body).moveCharacter(delta),
    drop_through: (name) => world.body(name).dropThrough(),
    shift_origin: (origin) => world.shiftOrigin(origin),
    fill: ({ terrain, ...fill }) => world.terrain(terrain).fill(fill),
    unload: ({ terrain, from, to }) => world.terrain(terrain).unload(from, to ?? from),
    set_kind: ({ terrain, kind, to }) => world.terrain(terrain).setKind(kind, to),
    insert_walker({ settings, ...placed }) {
      walkers.set(placed.name, { walker: new Walker(world, { ...placed, ...settings }), input: {} });
    },
    walk({ body, ...input }) {
      walkers.get(body).input = { facing: walkers.get(body).input.facing, ...input };
    },
    save: (slot) => slots.set(slot, world.snapshot()),
    restore(slot) {
      world = new World();
      world.restore(slots.get(slot));
    },
    hash: () => hashes.push(world.hash()),
  };
  for (const query of ["ray", "cast", "overlap", "point", "nearest"]) commands[query] = (given) => world[query](given);

  for (const [[name, given]] of scene.script.map(Object.entries)) {
    if (!(name in commands)) throw new Error(`${path}: this player has no command "${name}"`);
    commands[name](given);
  }
  return hashes;
}
