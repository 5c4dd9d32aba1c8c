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

/** Ground as a grid of heights, spread about the collider's position. */
export interface Heightfield {
  /** How many heights there are along x. */
  columns: number;
  /** Row by row, x fastest. Null is a hole. */
  heights: ArrayLike<number | null>;
  /** Along x and z, in world units. */
  size: VectorLike;
}

/**
 * A shape, centred on its offset. A `ball` is a radius, and a `box` its full sizes. `convex` is the hull of some
 * points, and a `polygon` may be concave. A `polyline`, a `mesh` and a `heightfield` are solid on fixed bodies only.
 * A heightfield that is read back has its triangles as a `mesh` too, which its JSON and spreads leave out.
 */
export type Shape<D extends Dim> =
  | { ball: number }
  | { box: VectorLike }
  | { capsule: Round }
  | { convex: Points }
  | (D extends 2
      ? { polygon: Points } | { polyline: Points }
      : { cylinder: Round } | { mesh: Mesh } | { heightfield: Heightfield; readonly mesh: Mesh });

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
      : { cylinder: Round } | { mesh: MeshInput } | { heightfield: Heightfield })
  | BuiltShape<D>;

/** A shape's tag on the wire is its place here. A shared one has the next. */
const TAGS = ["ball", "box", "capsule", "convex", "polygon", "polyline", "cylinder", "mesh", "heightfield"];
const FORMS = {
  2: ["ball", "box", "capsule", "convex", "polygon", "polyline"],
  3: ["ball", "box", "capsule", "convex", "cylinder", "mesh", "heightfield"],
};

const roundFields = fields("a capsule or cylinder", ["radius", "height"]);
const meshFields = fields("mesh", ["vertices", "triangles"]);
const heightfieldFields = fields("heightfield", ["columns", "heights", "size"]);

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
    case "heightfield":
      return writeHeightfield(writer, value);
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

/** On the wire a hole is NaN, so a NaN that was given stops here. */
function writeHeightfield(writer: Writer, heightfield: unknown): Writer {
  const { columns, heights, size } = heightfieldFields(heightfield);
  writer.count(columns, "columns").list(heights, "heights", (height) => {
    if (height !== null && !Number.isFinite(height)) throw invalid("each height", "finite, or null for a hole", height);
    writer.push((height as number | null) ?? NaN);
  });
  return writer.tuple(size, "a heightfield's size", 2);
}

/** @internal */
export function readShape<D extends Dim>(reply: Reader<D>): Shape<D> {
  const form = reply.choice(TAGS);
  const value = readForm(form, reply);
  const shape = { [form]: value } as Shape<D>;
  if (form !== "heightfield") return shape;
  let mesh: Mesh | undefined;
  return Object.defineProperty(shape, "mesh", { get: () => (mesh ??= meshOf(value as Heightfield)) });
}

/** Two triangles for each cell, split as the engine splits it, less those with a corner in a hole. */
function meshOf({ columns, heights, size }: Heightfield): Mesh {
  const rows = heights.length / columns;
  const vertices: number[][] = [];
  const numbers = Array.from(heights, (height, i) => {
    const [x, z] = [(i % columns) / (columns - 1) - 0.5, Math.floor(i / columns) / (rows - 1) - 0.5];
    return height === null ? -1 : vertices.push([x * size[0], height, z * size[1]]) - 1;
  });
  const triangles: number[][] = [];
  for (let i = 0; i < heights.length - columns; i++) {
    if (i % columns === columns - 1) continue;
    const [a, b, c, d] = [numbers[i], numbers[i + 1], numbers[i + columns], numbers[i + columns + 1]];
    triangles.push([a, c, b], [c, d, b]);
  }
  return { vertices, triangles: triangles.filter((corners) => !corners.includes(-1)) };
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
    case "heightfield":
      return {
        columns: reply.integer(),
        heights: reply.list(() => reply.number()).map((height) => (Number.isNaN(height) ? null : height)),
        size: [reply.number(), reply.number()],
      };
    default:
      return points();
  }
}
