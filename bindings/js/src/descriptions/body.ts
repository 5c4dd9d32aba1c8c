import { fields, optionalText } from "../check.js";
import type { Dim, RotationLike, VectorInput, VectorLike } from "../math.js";
import type { Reader } from "../reader.js";
import type { Writer } from "../writer.js";
import {
  type BodyFinder,
  type ColliderDescription,
  type ColliderLabel,
  type Label,
  writeCollider,
} from "./collider.js";
import { hideUnused } from "./opt-ins.js";

/** How a character moves against walls and terrain. */
export interface CharacterDescription {
  /** The way up. Default +y, so on a canvas, where y points down, give `[0, -1]`. */
  up?: VectorInput;
  /** Highest ledge climbed without a jump, in world units; default 0. Above half the height, it climbs fences. */
  step_height?: number;
  /** Steepest ground, in degrees; default 45. Steeper faces give no height and no footing. */
  max_slope?: number;
  /** Farthest drop that a grounded character follows, in world units; default 0. Too small, and it skips down slopes. */
  snap?: number;
  /** Whether a grounded character refuses to walk off a drop deeper than its step height and snap. */
  edge_guard?: boolean;
  /** Whether it has no up and no ground, and slides along every surface: for top-down games, flying and swimming. */
  floating?: boolean;
  /** Whether it steps onto dynamic bodies and rides them, as it does fixed ones. It pushes those that are too high. */
  bodies_as_ground?: boolean;
  /** Farthest that it shifts sideways to rise past a ceiling's corner, in world units; default 0. */
  corner_correction?: number;
}

/** A character's settings as they are now. */
export interface CharacterFacts extends Readonly<Required<CharacterDescription>> {
  readonly up: VectorLike;
}

/** A thing in the world: a pose, a velocity and any number of colliders. */
export interface BodyDescription<D extends Dim, Data = unknown> {
  /** A name to find it by. Snapshots hold it. */
  name?: string;
  position?: VectorInput<D>;
  rotation?: RotationLike<D>;
  /** Applied to offsets and shapes before the rotation. Negative mirrors; zero on any axis disables. */
  scale?: VectorInput<D>;
  /** In world units a second. A step never changes it. */
  velocity?: VectorInput<D>;
  /** With a mass it is dynamic: walls stop it and others push it. Without one it is fixed, and only you move it. */
  mass?: number | null;
  /** A disabled body stays where it is, meets nothing, and queries miss it. */
  enabled?: boolean;
  /** Moves it by a character controller. It needs a mass. */
  character?: CharacterDescription | null;
  /** A whole number of yours, which snapshots hold. */
  user_data?: number | `${bigint}`;
  /** Anything of yours, kept as the handle's `data`. */
  data?: Data;
  /** They never meet each other. */
  colliders?: readonly ColliderDescription<D, Data>[];
}

/** @internal */
export interface BodyLabels extends Label {
  colliders: ColliderLabel[];
}

const characterFields = fields("character", [
  "up",
  "step_height",
  "max_slope",
  "snap",
  "edge_guard",
  "floating",
  "bodies_as_ground",
  "corner_correction",
]);
const bodyFields = fields("a body", [
  "name",
  "position",
  "rotation",
  "scale",
  "velocity",
  "mass",
  "enabled",
  "character",
  "user_data",
  "data",
  "colliders",
]);

/** @internal */
export function writeBody(writer: Writer, description: unknown, bodies: BodyFinder): BodyLabels {
  const given = bodyFields(description);
  const { position, rotation, scale, velocity, mass, enabled, character, user_data } = given;
  if (writer.given(position)) writer.vector(position, "position");
  if (writer.given(rotation)) writer.rotation(rotation);
  if (writer.given(scale)) writer.vector(scale, "scale");
  if (writer.given(velocity)) writer.vector(velocity, "velocity");
  if (writer.given(mass)) writer.number(mass, "mass");
  if (writer.given(enabled)) writer.flag(enabled, "enabled");
  if (writer.given(character)) writeCharacter(writer, character);
  if (writer.given(user_data)) writer.userData(user_data);
  const colliders: ColliderLabel[] = [];
  const name = optionalText(given.name, "name");
  writer.list(given.colliders ?? [], "colliders", (collider) =>
    colliders.push(writeCollider(writer, collider, bodies, name)),
  );
  return { name, data: given.data, userData: Number(user_data ?? 0), colliders };
}

/** @internal */
export function writeCharacter(writer: Writer, description: unknown): Writer {
  const { up, step_height, max_slope, snap, edge_guard, floating, bodies_as_ground, corner_correction } =
    characterFields(description);
  if (writer.given(up)) writer.vector(up, "up");
  if (writer.given(step_height)) writer.number(step_height, "step_height");
  if (writer.given(max_slope)) writer.number(max_slope, "max_slope");
  if (writer.given(snap)) writer.number(snap, "snap");
  if (writer.given(edge_guard)) writer.flag(edge_guard, "edge_guard");
  if (writer.given(floating)) writer.flag(floating, "floating");
  if (writer.given(bodies_as_ground)) writer.flag(bodies_as_ground, "bodies_as_ground");
  if (writer.given(corner_correction)) writer.number(corner_correction, "corner_correction");
  return writer;
}

/** @internal */
export function readCharacter(reply: Reader<Dim>): CharacterFacts {
  const facts = {
    up: reply.vector(),
    step_height: reply.number(),
    max_slope: reply.number(),
    snap: reply.number(),
    edge_guard: reply.flag(),
    floating: reply.flag(),
    bodies_as_ground: reply.flag(),
    corner_correction: reply.number(),
  };
  const { floating, bodies_as_ground, corner_correction } = facts;
  return Object.freeze(hideUnused(facts, { floating, bodies_as_ground, corner_correction: corner_correction > 0 }));
}
