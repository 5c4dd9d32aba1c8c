// The entry point `jostle/3d`.

import type { Settings } from "./descriptions/settings.js";
import type * as generic from "./generic.js";
import { Loader, type WasmSource } from "./loader.js";
import { Sampler as AnySampler, type Spread } from "./sampler.js";
import instantiate, * as wasm from "./wasm/jostle_3d.js";
import { Wire } from "./wire.js";
import { World as AnyWorld } from "./world.js";

export * from "./common.js";
export type { Block, IdTable, RenderType } from "./voxels/block.js";
export type { Change, Edit, Outcome, Refusal } from "./voxels/edit.js";
export { type EditReply, type EditRequest, Host, type HostRules, Predictor } from "./voxels/prediction.js";
export type { Facing, Voxel, VoxelLike } from "./voxels/voxel.js";
export { type Aim, Voxels, type VoxelsDescription } from "./voxels/voxels.js";
export { Walker, type WalkerInput, type WalkerSettings, type WalkerState } from "./voxels/walker.js";

const loader = new Loader("jostle/3d", async (module) => new Wire(3, await instantiate({ module_or_path: module })));

/** Loads the engine, by default from the `.wasm` beside this file. Await it before anything else; twice is harmless. */
export function init(source?: WasmSource | PromiseLike<WasmSource>): Promise<void> {
  return loader.load(source ?? new URL("./wasm/jostle_3d.wasm", import.meta.url));
}

/** One scene's bodies and terrains. It is the only thing that needs `dispose`. */
export class World extends AnyWorld<3> {
  constructor(settings?: Settings) {
    super(loader.get(), () => new wasm.Engine(), settings);
  }
}

/** Draws random points from one shape, each in constant time. Build it once and share it. */
export class Sampler extends AnySampler<3> {
  constructor(shape: Shape, spread: Spread = "surface") {
    super(loader.get(), () => new wasm.Sampler(), shape, spread);
  }
}

export type Body = generic.Body<3>;
export type BodyDescription = generic.BodyDescription<3>;
export type CastQuery = generic.CastQuery<3>;
export type CellContact = generic.CellContact<3>;
export type CharacterMove = generic.CharacterMove<3>;
export type CharacterState = generic.CharacterState<3>;
export type Collider = generic.Collider<3>;
export type ColliderChanges = generic.ColliderChanges<3>;
export type ColliderDescription = generic.ColliderDescription<3>;
export type ColliderFacts = generic.ColliderFacts<3>;
export type Contact = generic.Contact<3>;
export type DryRunStart = generic.DryRunStart<3>;
export type Events = generic.Events<3>;
export type Filter = generic.Filter<3>;
export type Handle = generic.Handle<3>;
export type Hit = generic.Hit<3>;
export type KindDescription = generic.KindDescription<3>;
export type NearestQuery = generic.NearestQuery<3>;
export type OverlapQuery = generic.OverlapQuery<3>;
export type PartDescription = generic.PartDescription<3>;
export type Parts = generic.Parts<3>;
export type PointQuery = generic.PointQuery<3>;
export type RayQuery = generic.RayQuery<3>;
export type Rotation = generic.Rotation<3>;
export type Sample = generic.Sample<3>;
export type Shape = generic.Shape<3>;
export type Surface = generic.Surface<3>;
export type Target = generic.Target<3>;
export type Terrain = generic.Terrain<3>;
export type TerrainDescription = generic.TerrainDescription<3>;
export type Vector = generic.Vector<3>;
