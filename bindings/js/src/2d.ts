// The entry point `jostle/2d`.

import type { Settings } from "./descriptions/settings.js";
import type * as generic from "./generic.js";
import { Loader, type WasmSource } from "./loader.js";
import { Sampler as AnySampler, type Spread } from "./sampler.js";
import type { Level } from "./tiles/level.js";
import { insertLevel, type PlacedLevel } from "./tiles/placed.js";
import instantiate, * as wasm from "./wasm/jostle_2d.js";
import { Wire } from "./wire.js";
import { World as AnyWorld } from "./world.js";

export * from "./common.js";
export type { PlacedLevel } from "./tiles/placed.js";
export type { Flip, Tile, TileLike } from "./tiles/tile.js";
export { Tilemap, type TilemapDescription } from "./tiles/tilemap.js";

const loader = new Loader("jostle/2d", async (module) => new Wire(2, await instantiate({ module_or_path: module })));

/** Loads the engine, by default from the `.wasm` beside this file. Await it before anything else; twice is harmless. */
export function init(source?: WasmSource | PromiseLike<WasmSource>): Promise<void> {
  return loader.load(source ?? new URL("./wasm/jostle_2d.wasm", import.meta.url));
}

/** One scene's bodies and terrains. It is the only thing that needs `dispose`. */
export class World extends AnyWorld<2> {
  constructor(settings?: Settings) {
    super(loader.get(), () => new wasm.Engine(), settings);
  }

  /** Adds all that collides in a level from `jostle/levels`, or else nothing. */
  insertLevel(level: Level): PlacedLevel {
    return insertLevel(this.registry, level);
  }
}

/** Draws random points from one shape, each in constant time. Build it once and share it. */
export class Sampler extends AnySampler<2> {
  constructor(shape: Shape, spread: Spread = "surface") {
    super(loader.get(), () => new wasm.Sampler(), shape, spread);
  }
}

export type Body = generic.Body<2>;
export type BodyDescription = generic.BodyDescription<2>;
export type CastQuery = generic.CastQuery<2>;
export type CellContact = generic.CellContact<2>;
export type CharacterMove = generic.CharacterMove<2>;
export type CharacterState = generic.CharacterState<2>;
export type Collider = generic.Collider<2>;
export type ColliderChanges = generic.ColliderChanges<2>;
export type ColliderDescription = generic.ColliderDescription<2>;
export type ColliderFacts = generic.ColliderFacts<2>;
export type Contact = generic.Contact<2>;
export type DryRunStart = generic.DryRunStart<2>;
export type Events = generic.Events<2>;
export type Filter = generic.Filter<2>;
export type Handle = generic.Handle<2>;
export type Hit = generic.Hit<2>;
export type KindDescription = generic.KindDescription<2>;
export type NearestQuery = generic.NearestQuery<2>;
export type OverlapQuery = generic.OverlapQuery<2>;
export type PartDescription = generic.PartDescription<2>;
export type Parts = generic.Parts<2>;
export type PointQuery = generic.PointQuery<2>;
export type RayQuery = generic.RayQuery<2>;
export type Rotation = generic.Rotation<2>;
export type Sample = generic.Sample<2>;
export type Shape = generic.Shape<2>;
export type Surface = generic.Surface<2>;
export type Target = generic.Target<2>;
export type Terrain = generic.Terrain<2>;
export type TerrainDescription = generic.TerrainDescription<2>;
export type Vector = generic.Vector<2>;
