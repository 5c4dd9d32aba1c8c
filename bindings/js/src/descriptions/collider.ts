import { fields, optionalText } from "../check.js";
import { isList, JostleError } from "../error.js";
import type { Handle } from "../handle.js";
import type { Dim, Rotation, RotationLike, Vector, VectorInput } from "../math.js";
import type { Reader } from "../reader.js";
import type { Writer } from "../writer.js";
import { hideUnused } from "./opt-ins.js";
import { readShape, type Shape, type ShapeInput, writeShape } from "./shape.js";

/** A trigger reports contacts and moves nothing. A pair is solid only if both sides are. */
export type Response = "trigger" | "solid";

/** Which events a collider hears. Its partners hear theirs regardless. */
export type Hears = "all" | "colliders" | "cells" | "nothing";

/** @internal */
export const RESPONSES: readonly Response[] = ["trigger", "solid"];
const HEARS: readonly Hears[] = ["all", "colliders", "cells", "nothing"];

/** What can be changed in a collider. */
export interface ColliderChanges<D extends Dim> {
  shape?: ShapeInput<D>;
  /** Its place in the body's frame. */
  offset?: VectorInput<D>;
  /** Its rotation in the body's frame. */
  rotation?: RotationLike<D>;
  /** Default `"trigger"`. */
  response?: Response;
  /** What it is, as 32 bits; never 0. Default 1. */
  layer?: number;
  /** The layers that it sees. Default all. */
  mask?: number;
  /** A disabled collider meets nothing, and queries miss it. */
  enabled?: boolean;
  /** Whether it is also tested along its path against triggers and other movers. Walls need no such opt-in. */
  swept?: boolean;
  /** The direction, in the body's frame, that its one solid side faces. It acts on fixed bodies. */
  one_way?: VectorInput<D> | null;
  /** Default `"all"`. */
  hears?: Hears;
  /** A whole number of yours, which snapshots hold. */
  user_data?: number | `${bigint}`;
  /** Bodies, or their names, that it never meets whatever the masks say: a bullet's shooter. */
  ignore?: Handle<D> | string | readonly (Handle<D> | string)[];
  /** Makes it a projectile: a swept trigger whose body ends the step where it first touches a solid. */
  stops?: boolean;
  /** Whether it hears one enter and one exit for each other body and each kind of a terrain: for a whole ladder. */
  merge?: boolean;
  /** Makes it a conveyor, which carries a character that stands on it. Default zero. */
  surface_velocity?: VectorInput<D>;
}

/** A shape on a body, and how it meets others. */
export interface ColliderDescription<D extends Dim, Data = unknown> extends ColliderChanges<D> {
  shape: ShapeInput<D>;
  /** Default: the body's name for its first collider, then `name.1`, `name.2` and so on. */
  name?: string;
  /** Anything of yours, kept as the handle's `data`. */
  data?: Data;
}

/** A collider as it is now. */
export interface ColliderFacts<D extends Dim> extends Required<
  Omit<ColliderChanges<D>, "shape" | "offset" | "rotation" | "one_way" | "ignore" | "surface_velocity">
> {
  shape: Shape<D>;
  offset: Vector<D>;
  rotation: Rotation<D>;
  one_way: Vector<D> | null;
  user_data: number;
  ignore: Handle<D>[];
  surface_velocity: Vector<D>;
}

/** @internal A world's living bodies. */
export interface BodyFinder {
  /** A body, unless it was removed, or all that have a name. */
  bodiesFor(key: unknown, what: string): Handle<Dim>[];
}

/** @internal The part of a description that its handle keeps. */
export interface Label {
  name: string | undefined;
  data: unknown;
  userData: number;
}

/** @internal */
export interface ColliderLabel extends Label {
  layer: number;
}

/** The new values, if any, that a handle keeps a copy of. */
interface Copied {
  userData: number | undefined;
  layer: number | undefined;
}

const CHANGES = [
  "shape",
  "offset",
  "rotation",
  "response",
  "layer",
  "mask",
  "enabled",
  "swept",
  "one_way",
  "hears",
  "user_data",
  "ignore",
  "stops",
  "merge",
  "surface_velocity",
] as const;
const changeFields = fields("a change to a collider", CHANGES);
const colliderFields = fields("a collider", [...CHANGES, "name", "data"]);

/** @internal `newBody` is the name of its body, if that is not yet in the world. */
export function writeCollider(
  writer: Writer,
  description: unknown,
  bodies: BodyFinder,
  newBody?: string,
): ColliderLabel {
  const given = colliderFields(description);
  if (given.shape == null) throw new JostleError("invalid", "a collider needs a shape, such as { shape: { ball: 1 } }");
  const { userData = 0, layer = 1 } = writeKeys(writer, given, bodies, newBody);
  return { name: optionalText(given.name, "name"), data: given.data, userData, layer };
}

/** @internal */
export function writeColliderChanges(writer: Writer, changes: unknown, bodies: BodyFinder): Copied {
  return writeKeys(writer, changeFields(changes), bodies);
}

function writeKeys(
  writer: Writer,
  given: ReturnType<typeof changeFields>,
  bodies: BodyFinder,
  newBody?: string,
): Copied {
  const { shape, offset, rotation, response, layer, mask, enabled, swept, one_way, hears, user_data } = given;
  if (writer.given(shape)) writeShape(writer, shape);
  if (writer.given(offset)) writer.vector(offset, "offset");
  if (writer.given(rotation)) writer.rotation(rotation);
  if (writer.given(response)) writer.choice(response, "response", RESPONSES);
  if (writer.given(layer)) writer.bits(layer, "layer");
  if (writer.given(mask)) writer.bits(mask, "mask");
  if (writer.given(enabled)) writer.flag(enabled, "enabled");
  if (writer.given(swept)) writer.flag(swept, "swept");
  // Here null is a change: it makes every side solid again.
  writer.push(one_way === undefined ? 0 : 1);
  if (one_way !== undefined && writer.given(one_way)) writer.vector(one_way, "one_way");
  if (writer.given(hears)) writer.choice(hears, "hears", HEARS);
  if (writer.given(user_data)) writer.userData(user_data);
  const { ignore, stops, merge, surface_velocity } = given;
  if (writer.given(ignore)) {
    const others = Array.from(isList(ignore) ? ignore : [ignore]).filter((key) => key === undefined || key !== newBody);
    const ignored = others.flatMap((key) => bodies.bodiesFor(key, "each of ignore"));
    writer.push(ignored.length);
    for (const body of ignored) body.args(writer);
  }
  if (writer.given(stops)) writer.flag(stops, "stops");
  if (writer.given(merge)) writer.flag(merge, "merge");
  if (writer.given(surface_velocity)) writer.vector(surface_velocity, "surface_velocity");
  return {
    userData: user_data == null ? undefined : Number(user_data),
    layer: (layer ?? undefined) as number | undefined,
  };
}

/** @internal */
export function readCollider<D extends Dim>(reply: Reader<D>, readBody: () => Handle<D> | undefined): ColliderFacts<D> {
  const facts = {
    shape: readShape(reply),
    offset: reply.vector(),
    rotation: reply.rotation(),
    response: reply.choice(RESPONSES),
    layer: reply.number(),
    mask: reply.number(),
    enabled: reply.flag(),
    swept: reply.flag(),
    one_way: reply.flag() ? reply.vector() : null,
    hears: reply.choice(HEARS),
    user_data: reply.number(),
    // A reply that was kept for a handler may name a body that has been removed since.
    ignore: reply.list(readBody).filter((body): body is Handle<D> => body?.alive === true),
    stops: reply.flag(),
    merge: reply.flag(),
    surface_velocity: reply.vector(),
  };
  const { ignore, stops, merge, surface_velocity } = facts;
  return hideUnused(facts, {
    ignore: ignore.length > 0,
    stops,
    merge,
    surface_velocity: surface_velocity.some(Boolean),
  });
}
