// The types that depend on the dimension. Each entry point exports them with its own filled in.

export type { Body } from "./body.js";
export type { CharacterMove, CharacterState, DryRunStart, Surface } from "./character.js";
export type { Collider } from "./collider.js";
export type { BodyDescription } from "./descriptions/body.js";
export type { ColliderChanges, ColliderDescription, ColliderFacts } from "./descriptions/collider.js";
export type { KindDescription, PartDescription, Parts } from "./descriptions/kind.js";
export type { Shape } from "./descriptions/shape.js";
export type { TerrainDescription } from "./descriptions/terrain.js";
export type { Handle } from "./handle.js";
export type { Events } from "./handlers.js";
export type { Rotation, Vector } from "./math.js";
export type { CastQuery, Filter, NearestQuery, OverlapQuery, PointQuery, RayQuery } from "./queries.js";
export type { CellContact, Contact, Hit, Target } from "./reports.js";
export type { Sample } from "./sampler.js";
export type { Terrain } from "./terrain.js";
