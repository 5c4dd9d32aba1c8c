import { fields, list } from "../check.js";
import { JostleError } from "../error.js";
import type { Dim, PointsInput, Vector, VectorInput } from "../math.js";
import type { Reader } from "../reader.js";
import type { Writer } from "../writer.js";
import { type Response, RESPONSES } from "./collider.js";
import { writePoints } from "./points.js";
import { readShape, type Shape, type ShapeInput, writeShape } from "./shape.js";

/**
 * Shapes of a cell that meet others in one way. They are in cell units: the cell spans 0 to 1 on each axis, and they
 * may stick out of it. With none of `boxes`, `convex` and `shape`, it is the whole cell.
 */
export interface PartDescription<D extends Dim> {
  response: Response;
  /** What it is, as 32 bits; never 0. Default 1. */
  layer?: number;
  /** The layers that it sees. Default all. */
  mask?: number;
  /** The direction that its one solid side faces. */
  one_way?: VectorInput<D> | null;
  /** Whether only queries see it. */
  query_only?: boolean;
  /** Each is its low corner and then its high one, such as `[0, 0, 1, 0.5]`. */
  boxes?: readonly ArrayLike<number>[];
  /** The hull of some points, such as a slope's three corners. */
  convex?: PointsInput<D>;
  /** Any shape, centred on `offset`. */
  shape?: ShapeInput<D>;
  /** Where `shape` is; default the cell's centre. */
  offset?: VectorInput<D>;
}

/** A part of a cell as it is now, in cell units. It can be given back as a description. */
export interface PartFacts<D extends Dim> {
  shape: Shape<D>;
  offset: Vector<D>;
  response: Response;
  query_only: boolean;
  layer: number;
  mask: number;
  one_way: Vector<D> | null;
}

/** One part, or several where their response or filter differs. */
export type Parts<D extends Dim> = PartDescription<D> | { parts: readonly PartDescription<D>[] };

/** What the cells of one kind are. */
export type KindDescription<D extends Dim> = Parts<D> & {
  /** Needed only where no key or argument names it. */
  name?: string;
  /** A whole number of yours, which hits and contacts repeat. */
  user_data?: number | `${bigint}`;
  /** Makes its cells a conveyor, which carries a character that stands on one. Default zero. */
  surface_velocity?: VectorInput<D>;
};

const PART = ["response", "layer", "mask", "one_way", "query_only", "boxes", "convex", "shape", "offset"] as const;
const partFields = fields("a part", PART);
const ruleFields = fields("a rule", [...PART, "parts"]);
const kindFields = fields("a kind", [...PART, "parts", "name", "user_data", "surface_velocity"]);

/** @internal Returns its name. */
export function writeKind(writer: Writer, description: unknown, key: string | undefined): unknown {
  const given = kindFields(description);
  const name = key ?? given.name ?? "";
  if (given.name != null && given.name !== name) throw new JostleError("invalid", "a kind's name cannot be changed");
  writePartsOf(writer, given).text(name, "a kind's name");
  if (writer.given(given.user_data)) writer.userData(given.user_data);
  if (writer.given(given.surface_velocity)) writer.vector(given.surface_velocity, "surface_velocity");
  return name;
}

/** @internal Null is no parts. */
export function writeParts(writer: Writer, rule: unknown): Writer {
  return rule === null ? writer.push(0) : writePartsOf(writer, ruleFields(rule));
}

function writePartsOf(writer: Writer, given: ReturnType<typeof ruleFields>): Writer {
  const stray = given.parts == null ? undefined : PART.find((part) => given[part] != null);
  if (stray) throw new JostleError("invalid", `beside parts, ${stray} goes in each part`);

  const countAt = writer.push(0).length - 1;
  const parts = given.parts == null ? [given] : Array.from(list(given.parts, "parts"), partFields);
  const count = parts.reduce((sum, part) => sum + writePart(writer, part), 0);
  writer.numbers[countAt] = count;
  return writer;
}

/** Returns how many of the engine's parts it made: one for each box. */
function writePart(writer: Writer, part: ReturnType<typeof partFields>): number {
  const { response, query_only, layer, mask, one_way, boxes, convex, shape, offset } = part;
  if ([boxes, convex, shape].filter((form) => form != null).length > 1) {
    throw new JostleError("invalid", "a part takes only one of boxes, convex and shape");
  }
  if (offset != null && shape == null) throw new JostleError("invalid", "a part's offset goes with its shape");
  const forms = boxes == null ? [null] : Array.from(list(boxes, "boxes"));
  for (const box of forms) {
    if (boxes != null) writer.push(1).tuple(box, "each of boxes", 2 * writer.dim);
    else if (convex != null) writePoints(writer.push(2), convex, "points");
    else if (shape == null) writer.push(0);
    else if (writeShape(writer.push(3), shape).given(offset)) writer.vector(offset, "offset");
    writer.choice(response, "a kind's response", RESPONSES);
    if (writer.given(query_only)) writer.flag(query_only, "query_only");
    if (writer.given(layer)) writer.bits(layer, "layer");
    if (writer.given(mask)) writer.bits(mask, "mask");
    if (writer.given(one_way)) writer.vector(one_way, "one_way");
  }
  return forms.length;
}

/** @internal */
export function readPart<D extends Dim>(reply: Reader<D>): PartFacts<D> {
  return {
    shape: readShape(reply),
    offset: reply.vector(),
    response: reply.choice(RESPONSES),
    query_only: reply.flag(),
    layer: reply.number(),
    mask: reply.number(),
    one_way: reply.flag() ? reply.vector() : null,
  };
}
