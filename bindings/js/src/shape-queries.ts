// Queries against one shape at a pose, with no world: for lag compensation, which keeps a ring of poses.

import { fields } from "./check.js";
import { type ShapeInput, writeShape } from "./descriptions/shape.js";
import type { ShapeHit } from "./interfaces.js";
import type { Dim, RotationLike, VectorInput } from "./math.js";
import { withTriangle } from "./reports.js";
import type { Wire } from "./wire.js";
import type { Writer } from "./writer.js";

/** A shape at a place, in no world. */
export interface PlacedShape<D extends Dim> {
  shape: ShapeInput<D>;
  at: VectorInput<D>;
  rotation?: RotationLike<D>;
}

/** A ray at one shape. */
export interface ShapeRay<D extends Dim> {
  against: PlacedShape<D>;
  from: VectorInput<D>;
  /** Of any length but zero. */
  dir: VectorInput<D>;
  /** Looks no farther than this, in world units. Default unbounded. */
  max?: number;
}

/** A shape that moves in a straight line at another. */
export interface ShapeCast<D extends Dim> extends ShapeRay<D> {
  shape: ShapeInput<D>;
  rotation?: RotationLike<D>;
}

/** Two shapes, each at a place. */
export interface ShapeOverlap<D extends Dim> extends PlacedShape<D> {
  against: PlacedShape<D>;
}

type Module = Record<"ray_against" | "cast_against" | "overlap_against", () => number>;

const PLACED = ["shape", "at", "rotation"] as const;
const RAY = ["against", "from", "dir", "max"] as const;
const placedFields = fields("against", PLACED);
const rayFields = fields("a ray at a shape", RAY);
const castFields = fields("a cast at a shape", [...RAY, "shape", "rotation"]);
const overlapFields = fields("an overlap of two shapes", [...PLACED, "against"]);

/** @internal */
export function rayAgainst<D extends Dim>(wire: Wire<D>, module: Module, query: unknown): ShapeHit<D> | null {
  const { against, from, dir, max } = rayFields(query);
  const args = writePlaced(wire.args(), placedFields(against)).vector(from, "from");
  return run(wire, module, "ray_against", args.vector(dir, "dir").number(max ?? Infinity, "max"));
}

/** @internal */
export function castAgainst<D extends Dim>(wire: Wire<D>, module: Module, query: unknown): ShapeHit<D> | null {
  const { against, shape, from, rotation, dir, max } = castFields(query);
  const args = writeShape(writePlaced(wire.args(), placedFields(against)), shape).pose(from, "from", rotation);
  return run(wire, module, "cast_against", args.vector(dir, "dir").number(max ?? Infinity, "max"));
}

/** @internal */
export function overlapAgainst<D extends Dim>(wire: Wire<D>, module: Module, query: unknown): ShapeHit<D> | null {
  const given = overlapFields(query);
  return run(
    wire,
    module,
    "overlap_against",
    writePlaced(writePlaced(wire.args(), placedFields(given.against)), given),
  );
}

function writePlaced(writer: Writer, { shape, at, rotation }: ReturnType<typeof placedFields>): Writer {
  return writeShape(writer, shape).pose(at, "at", rotation);
}

function run<D extends Dim>(wire: Wire<D>, module: Module, method: keyof Module, args: Writer): ShapeHit<D> | null {
  const reply = wire.call(module, method, args);
  if (!reply.flag()) return null;
  const [distance, point, normal] = [reply.number(), reply.vector(), reply.vector()];
  return withTriangle<ShapeHit<D>>({ distance, point, normal, inside: reply.flag(), depth: reply.number() }, reply);
}
