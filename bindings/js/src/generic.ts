// The types that depend on the dimension. Each entry point exports them with its own filled in.

export type { BodyDescription } from "./descriptions/body.js";
export type { ColliderChanges, ColliderDescription, ColliderFacts } from "./descriptions/collider.js";
export type { KindDescription, PartDescription, PartFacts, Parts } from "./descriptions/kind.js";
export type { Shape, ShapeInput } from "./descriptions/shape.js";
export type { TerrainDescription } from "./descriptions/terrain.js";
export type { Handle } from "./handle.js";
export type {
  Body,
  CellContact,
  CharacterMove,
  CharacterState,
  Collider,
  Contact,
  DryRunStart,
  Events,
  Hit,
  Overlap,
  ShapeHit,
  Surface,
  Target,
} from "./interfaces.js";
export type { PointsInput, Pose, Rotation, RotationLike, Vector, VectorInput } from "./math.js";
export type { CastQuery, Filter, NearestQuery, OverlapQuery, PointQuery, RayQuery, SightQuery } from "./queries.js";
export type { Sample } from "./sampler.js";
export type { PlacedShape, ShapeCast, ShapeOverlap, ShapeRay } from "./shape-queries.js";
export type { Terrain } from "./terrain.js";
