import { fields, integer, object } from "../check.js";
import { invalid } from "../error.js";
import type { Dim, Points, VectorLike } from "../math.js";
import type { Reader } from "../reader.js";
import type { Writer } from "../writer.js";

/** A capsule or a cylinder, along y. */
export interface Round {
  radius: number;
  /** The whole height. A capsule's is at least twice its radius. */
  height: number;
}

/** A triangle mesh. Flat typed arrays, as renderers keep them, are taken as they are. */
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

/** A shape's tag on the wire is its place here. */
const TAGS = ["ball", "box", "capsule", "convex", "polygon", "polyline", "cylinder", "mesh"];
const FORMS = {
  2: ["ball", "box", "capsule", "convex", "polygon", "polyline"],
  3: ["ball", "box", "capsule", "convex", "cylinder", "mesh"],
};

const roundFields = fields("a capsule or cylinder", ["radius", "height"]);
const meshFields = fields("mesh", ["vertices", "triangles"]);

/** @internal */
export function writeShape(writer: Writer, shape: unknown): Writer {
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
      return writer.rows(value, "points", writer.dim);
  }
}

function writeMesh(writer: Writer, mesh: unknown): Writer {
  const { vertices, triangles } = meshFields(mesh);
  const verticesAt = writer.length;
  const trianglesAt = writer.rows(vertices, "vertices", 3).length;
  const { numbers, length } = writer.rows(triangles, "triangles", 3);
  numbers[trianglesAt] *= 3;
  for (let i = trianglesAt + 1; i < length; i++) integer(numbers[i], "a triangle's corner", 0, numbers[verticesAt] - 1);
  return writer;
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
