// The entry point `jostle/3d`.

import type { ArrayForm } from "./descriptions/array-form.js";
import type { Settings } from "./descriptions/settings.js";
import type * as generic from "./generic.js";
import { Loader, type WasmSource } from "./loader.js";
import { Sampler as AnySampler, type Spread } from "./sampler.js";
import { castAgainst, overlapAgainst, rayAgainst } from "./shape-queries.js";
import { ShapeStore, SharedShape as AnySharedShape } from "./shared-shape.js";
import type * as edit from "./voxels/edit.js";
import type * as voxels from "./voxels/voxels.js";
import type * as walker from "./voxels/walker.js";
import instantiate, * as wasm from "./wasm/jostle_3d.js";
import { Wire } from "./wire.js";
import { World as AnyWorld } from "./world.js";

export * from "./common.js";
export type { Block, IdTable, RenderType } from "./voxels/block.js";
export type { Change, Outcome, Refusal } from "./voxels/edit.js";
export { type EditReply, type EditRequest, Host, type HostRules, Predictor } from "./voxels/prediction.js";
export type { Facing, Voxel, VoxelLike } from "./voxels/voxel.js";
export { type Aim, Voxels } from "./voxels/voxels.js";
export { Walker, type WalkerSettings, type WalkerState } from "./voxels/walker.js";

const loader = new Loader("jostle/3d", async (module) => new Wire(3, await instantiate({ module_or_path: module })));

/** Loads the engine, by default from the `.wasm` beside this file. Await it before anything else; twice is harmless. */
export function init(source?: WasmSource | PromiseLike<WasmSource>): Promise<void> {
  return loader.load(source ?? new URL("./wasm/jostle_3d.wasm", import.meta.url));
}

/** One scene's bodies and terrains. It is the only thing that needs `dispose`. `Data` is what handles carry. */
export class World<Data = unknown> extends AnyWorld<3, Data> {
  constructor(settings?: Settings) {
    super(loader.get(), () => new wasm.Engine(), settings);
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

let shapes: ShapeStore<3> | undefined;

/** A shape that is built once, for any number of colliders and queries in any worlds. The collector frees it. */
export class SharedShape extends AnySharedShape<3> {
  constructor(shape: ShapeInput) {
    super((shapes ??= new ShapeStore(loader.get(), wasm)), shape);
  }
}

/** Draws random points from one shape, each in constant time. Build it once and share it. */
export class Sampler extends AnySampler<3> {
  constructor(shape: ShapeInput, spread: Spread = "surface") {
    super(loader.get(), () => new wasm.Sampler(), shape, spread);
  }
}

export type Body<Data = unknown> = generic.Body<3, Data>;
export type BodyDescription<Data = unknown> = ArrayForm<generic.BodyDescription<3, Data>, 3>;
export type BodyInput<Data = unknown> = generic.BodyDescription<3, Data>;
export type CastInput<Data = unknown> = generic.CastQuery<3, Data>;
export type CastQuery<Data = unknown> = ArrayForm<generic.CastQuery<3, Data>, 3>;
export type CellContact<Data = unknown> = generic.CellContact<3, Data>;
export type CharacterMove<Data = unknown> = generic.CharacterMove<3, Data>;
export type CharacterState<Data = unknown> = generic.CharacterState<3, Data>;
export type Collider<Data = unknown> = generic.Collider<3, Data>;
export type ColliderChanges = ArrayForm<generic.ColliderChanges<3>, 3>;
export type ColliderDescription<Data = unknown> = ArrayForm<generic.ColliderDescription<3, Data>, 3>;
export type ColliderFacts = generic.ColliderFacts<3>;
export type ColliderInput<Data = unknown> = generic.ColliderDescription<3, Data>;
export type Contact<Data = unknown> = generic.Contact<3, Data>;
export type DryRunStart = ArrayForm<generic.DryRunStart<3>, 3>;
export type Edit = ArrayForm<edit.Edit, 3>;
export type Events<Data = unknown> = generic.Events<3, Data>;
export type Filter<Data = unknown> = generic.Filter<3, Data>;
export type Handle = generic.Handle<3>;
export type Hit<Data = unknown> = generic.Hit<3, Data>;
export type KindDescription = ArrayForm<generic.KindDescription<3>, 3>;
export type KindInput = generic.KindDescription<3>;
export type NearestQuery<Data = unknown> = ArrayForm<generic.NearestQuery<3, Data>, 3>;
export type Overlap<Data = unknown> = generic.Overlap<3, Data>;
export type OverlapInput<Data = unknown> = generic.OverlapQuery<3, Data>;
export type OverlapQuery<Data = unknown> = ArrayForm<generic.OverlapQuery<3, Data>, 3>;
export type PartDescription = ArrayForm<generic.PartDescription<3>, 3>;
export type PartFacts = generic.PartFacts<3>;
export type Parts = ArrayForm<generic.Parts<3>, 3>;
export type PlacedShape = generic.PlacedShape<3>;
export type PointQuery<Data = unknown> = ArrayForm<generic.PointQuery<3, Data>, 3>;
export type PointsInput = generic.PointsInput<3>;
export type Pose = generic.Pose<3>;
export type RayInput<Data = unknown> = generic.RayQuery<3, Data>;
export type RayQuery<Data = unknown> = ArrayForm<generic.RayQuery<3, Data>, 3>;
export type Rotation = generic.Rotation<3>;
export type RotationInput = generic.RotationLike<3>;
export type Sample = generic.Sample<3>;
export type Shape = generic.Shape<3>;
export type ShapeCast = generic.ShapeCast<3>;
export type ShapeHit = generic.ShapeHit<3>;
export type ShapeInput = generic.ShapeInput<3>;
export type ShapeOverlap = generic.ShapeOverlap<3>;
export type ShapeRay = generic.ShapeRay<3>;
export type SightQuery<Data = unknown> = generic.SightQuery<3, Data>;
export type Surface<Data = unknown> = generic.Surface<3, Data>;
export type Target<Data = unknown> = generic.Target<3, Data>;
export type Terrain = generic.Terrain<3>;
export type TerrainDescription = ArrayForm<generic.TerrainDescription<3>, 3>;
export type TerrainInput = generic.TerrainDescription<3>;
export type Vector = generic.Vector<3>;
export type VectorInput = generic.VectorInput<3>;
export type VoxelsDescription = ArrayForm<voxels.VoxelsDescription, 3>;
export type WalkerInput = ArrayForm<walker.WalkerInput, 3>;
