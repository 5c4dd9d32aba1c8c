import { fields, object } from "../check.js";
import { invalid, JostleError } from "../error.js";
import type { Attribute, Dim, Points, PointsInput, VectorInput, VectorLike } from "../math.js";
import type { Reader } from "../reader.js";
import type { Writer } from "../writer.js";
import { writePoints, writeTriangles } from "./points.js";

/** A capsule or a cylinder, along y. */
export interface Round {
  radius: number;
  /** The whole height. A capsule's is at least twice its radius. */
  height: number;
}

/** A triangle mesh. */
export interface Mesh {
  vertices: Points;
  /** Three vertex numbers for each triangle. */
  triangles: Points;
}

/**
 * A shape, centred on its offset. A `ball` is a radius, and a `box` its full sizes. `convex` is the hull of some
 * points, and a `polygon` may be concave. A `polyline` and a `mesh` are solid on fixed bodies only.
 */
export type Shape<D extends Dim> =
  | { ball: number }
  | { box: VectorLike }
  | { capsule: Round }
  | { convex: Points }
  | (D extends 2 ? { polygon: Points } | { polyline: Points } : { cylinder: Round } | { mesh: Mesh });

/** A triangle mesh as Jostle takes it. Flat typed arrays and the attributes of three.js are taken as they are. */
export interface MeshInput {
  vertices: PointsInput<3>;
  /** Three vertex numbers for each triangle. Without them, every three vertices are a triangle. */
  triangles?: Points | Attribute | null;
}

/** A shape that a module holds under a number. */
export abstract class BuiltShape<D extends Dim> {
  /** The dimension of the worlds that it can go in. */
  protected readonly dim: D;
  /** @internal */ abstract readonly module: object;
  /** @internal */ abstract readonly number: number;

  /** @internal */
  constructor(dim: D) {
    this.dim = dim;
  }
}

/** A shape as Jostle takes it. */
export type ShapeInput<D extends Dim> =
  | { ball: number }
  | { box: VectorInput<D> }
  | { capsule: Round }
  | { convex: PointsInput<D> }
  | (D extends 2
      ? { polygon: PointsInput<2> } | { polyline: PointsInput<2> }
      : { cylinder: Round } | { mesh: MeshInput })
  | BuiltShape<D>;

/** A shape's tag on the wire is its place here. A shared one has the next. */
const TAGS = ["ball", "box", "capsule", "convex", "polygon", "polyline", "cylinder", "mesh"];
const FORMS = {
  2: ["ball", "box", "capsule", "convex", "polygon", "polyline"],
  3: ["ball", "box", "capsule", "convex", "cylinder", "mesh"],
};

const roundFields = fields("a capsule or cylinder", ["radius", "height"]);
const meshFields = fields("mesh", ["vertices", "triangles"]);

/** @internal */
export function writeShape(writer: Writer, shape: unknown): Writer {
  if (shape instanceof BuiltShape) {
    if (shape.module === writer.module) return writer.push(TAGS.length).push(shape.number);
    throw new JostleError("invalid", "a SharedShape belongs to the entry point that made it: give a plain shape here");
  }
  const forms = FORMS[writer.dim];
  const keys = Object.keys(object(shape, "shape"));
  const form = keys[0];
  if (keys.length !== 1 || !forms.includes(form)) {
    throw invalid(`a ${writer.dim}D shape`, `an object with one of the keys ${forms.join(", ")}`, shape);
  }
  const value = (shape as Record<string, unknown>)[form];
  writer.push(TAGS.indexOf(form));
  switch (form) {
    case "ball":
      return writer.number(value, "a ball's radius");
    case "box":
      return writer.vector(value, "a box's size");
    case "capsule":
    case "cylinder": {
      const { radius, height } = roundFields(value);
      return writer.number(radius, "radius").number(height, "height");
    }
    case "mesh":
      return writeMesh(writer, value);
    default:
      return writePoints(writer, value, "points");
  }
}

function writeMesh(writer: Writer, mesh: unknown): Writer {
  const { vertices, triangles } = meshFields(mesh);
  const countAt = writer.length;
  writePoints(writer, vertices, "vertices");
  return writeTriangles(writer, triangles, writer.numbers[countAt]);
}

/** @internal */
export function readShape<D extends Dim>(reply: Reader<D>): Shape<D> {
  const form = reply.choice(TAGS);
  return { [form]: readForm(form, reply) } as Shape<D>;
}

function readForm(form: string, reply: Reader<Dim>): unknown {
  const points = () => reply.list(() => reply.vector());
  switch (form) {
    case "ball":
      return reply.number();
    case "box":
      return reply.vector();
    case "capsule":
    case "cylinder":
      return { radius: reply.number(), height: reply.number() };
    case "mesh":
      return { vertices: points(), triangles: Array.from({ length: reply.integer() / 3 }, () => reply.vector()) };
    default:
      return points();
  }
}
