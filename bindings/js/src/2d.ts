// The entry point `jostle/2d`.

import type { ArrayForm } from "./descriptions/array-form.js";
import type { Settings } from "./descriptions/settings.js";
import type * as generic from "./generic.js";
import { Loader, type WasmSource } from "./loader.js";
import { Sampler as AnySampler, type Spread } from "./sampler.js";
import { castAgainst, overlapAgainst, rayAgainst } from "./shape-queries.js";
import { ShapeStore, SharedShape as AnySharedShape } from "./shared-shape.js";
import type { Level } from "./tiles/level.js";
import { insertLevel, type PlacedLevel } from "./tiles/placed.js";
import type * as tilemap from "./tiles/tilemap.js";
import instantiate, * as wasm from "./wasm/jostle_2d.js";
import { Wire } from "./wire.js";
import { World as AnyWorld } from "./world.js";

export * from "./common.js";
export type { PlacedLevel } from "./tiles/placed.js";
export type { Flip, Tile, TileLike } from "./tiles/tile.js";
export { Tilemap } from "./tiles/tilemap.js";

const loader = new Loader("jostle/2d", async (module) => new Wire(2, await instantiate({ module_or_path: module })));

/** Loads the engine, by default from the `.wasm` beside this file. Await it before anything else; twice is harmless. */
export function init(source?: WasmSource | PromiseLike<WasmSource>): Promise<void> {
  return loader.load(source ?? new URL("./wasm/jostle_2d.wasm", import.meta.url));
}

/** One scene's bodies and terrains. It is the only thing that needs `dispose`. `Data` is what handles carry. */
export class World<Data = unknown> extends AnyWorld<2, Data> {
  constructor(settings?: Settings) {
    super(loader.get(), () => new wasm.Engine(), settings);
  }

  /** Adds all that collides in a level from `jostle/levels`, or else nothing. */
  insertLevel(level: Level): PlacedLevel {
    return insertLevel(this.registry, level);
  }
}

/** Where a ray hits one shape, with no world. */
export function ray(query: ShapeRay): ShapeHit | null {
  return rayAgainst(loader.get(), wasm, query);
}

/** Where a moving shape hits one other, with no world. */
export function cast(query: ShapeCast): ShapeHit | null {
  return castAgainst(loader.get(), wasm, query);
}

/** How a shape overlaps or touches one other, with no world. */
export function overlap(query: ShapeOverlap): ShapeHit | null {
  return overlapAgainst(loader.get(), wasm, query);
}

let shapes: ShapeStore<2> | undefined;

/** A shape that is built once, for any number of colliders and queries in any worlds. The collector frees it. */
export class SharedShape extends AnySharedShape<2> {
  constructor(shape: ShapeInput) {
    super((shapes ??= new ShapeStore(loader.get(), wasm)), shape);
  }
}

/** Draws random points from one shape, each in constant time. Build it once and share it. */
export class Sampler extends AnySampler<2> {
  constructor(shape: ShapeInput, spread: Spread = "surface") {
    super(loader.get(), () => new wasm.Sampler(), shape, spread);
  }
}

export type Body<Data = unknown> = generic.Body<2, Data>;
export type BodyDescription<Data = unknown> = ArrayForm<generic.BodyDescription<2, Data>, 2>;
export type BodyInput<Data = unknown> = generic.BodyDescription<2, Data>;
export type CastInput<Data = unknown> = generic.CastQuery<2, Data>;
export type CastQuery<Data = unknown> = ArrayForm<generic.CastQuery<2, Data>, 2>;
export type CellContact<Data = unknown> = generic.CellContact<2, Data>;
export type CharacterMove<Data = unknown> = generic.CharacterMove<2, Data>;
export type CharacterState<Data = unknown> = generic.CharacterState<2, Data>;
export type Collider<Data = unknown> = generic.Collider<2, Data>;
export type ColliderChanges = ArrayForm<generic.ColliderChanges<2>, 2>;
export type ColliderDescription<Data = unknown> = ArrayForm<generic.ColliderDescription<2, Data>, 2>;
export type ColliderFacts = generic.ColliderFacts<2>;
export type ColliderInput<Data = unknown> = generic.ColliderDescription<2, Data>;
export type Contact<Data = unknown> = generic.Contact<2, Data>;
export type DryRunStart = ArrayForm<generic.DryRunStart<2>, 2>;
export type Events<Data = unknown> = generic.Events<2, Data>;
export type Filter<Data = unknown> = generic.Filter<2, Data>;
export type Handle = generic.Handle<2>;
export type Hit<Data = unknown> = generic.Hit<2, Data>;
export type KindDescription = ArrayForm<generic.KindDescription<2>, 2>;
export type KindInput = generic.KindDescription<2>;
export type NearestQuery<Data = unknown> = ArrayForm<generic.NearestQuery<2, Data>, 2>;
export type Overlap<Data = unknown> = generic.Overlap<2, Data>;
export type OverlapInput<Data = unknown> = generic.OverlapQuery<2, Data>;
export type OverlapQuery<Data = unknown> = ArrayForm<generic.OverlapQuery<2, Data>, 2>;
export type PartDescription = ArrayForm<generic.PartDescription<2>, 2>;
export type PartFacts = generic.PartFacts<2>;
export type Parts = ArrayForm<generic.Parts<2>, 2>;
export type PlacedShape = generic.PlacedShape<2>;
export type PointQuery<Data = unknown> = ArrayForm<generic.PointQuery<2, Data>, 2>;
export type PointsInput = generic.PointsInput<2>;
export type Pose = generic.Pose<2>;
export type RayInput<Data = unknown> = generic.RayQuery<2, Data>;
export type RayQuery<Data = unknown> = ArrayForm<generic.RayQuery<2, Data>, 2>;
export type Rotation = generic.Rotation<2>;
export type RotationInput = generic.RotationLike<2>;
export type Sample = generic.Sample<2>;
export type Shape = generic.Shape<2>;
export type ShapeCast = generic.ShapeCast<2>;
export type ShapeHit = generic.ShapeHit<2>;
export type ShapeInput = generic.ShapeInput<2>;
export type ShapeOverlap = generic.ShapeOverlap<2>;
export type ShapeRay = generic.ShapeRay<2>;
export type SightQuery<Data = unknown> = generic.SightQuery<2, Data>;
export type Surface<Data = unknown> = generic.Surface<2, Data>;
export type Target<Data = unknown> = generic.Target<2, Data>;
export type Terrain = generic.Terrain<2>;
export type TerrainDescription = ArrayForm<generic.TerrainDescription<2>, 2>;
export type TerrainInput = generic.TerrainDescription<2>;
export type TilemapDescription = ArrayForm<tilemap.TilemapDescription, 2>;
export type Vector = generic.Vector<2>;
export type VectorInput = generic.VectorInput<2>;
