// Lists of points and of triangles, in each of the layouts that renderers keep them in.

import { fields, integer, list } from "../check.js";
import { invalid, isList } from "../error.js";
import type { Attribute } from "../math.js";
import type { Writer } from "../writer.js";

const stridedFields = fields("a strided array", ["array", "stride", "offset"]);

/** @internal Writes the number of points and then their numbers. */
export function writePoints(writer: Writer, points: unknown, what: string): Writer {
  if (isAttribute(points)) return writeAttribute(writer, points, what);
  if (typeof points === "object" && points !== null && "stride" in points) return writeStrided(writer, points, what);
  const items = list(points, what);
  if (typeof items[0] === "number") return writeFlat(writer, items, what, writer.dim);
  return writer.list(items, what, (point) => writer.vector(point, `each of ${what}`));
}

/** @internal Writes the number of corners and then each. With no `triangles`, every three vertices are one. */
export function writeTriangles(writer: Writer, triangles: unknown, vertexCount: number): Writer {
  const start = writer.length;
  const corners =
    triangles == null ? everyVertex(vertexCount) : isAttribute(triangles) ? indexOf(triangles) : triangles;
  const items = list(corners, "triangles");
  if (typeof items[0] === "number") writeFlat(writer, items, "triangles", 3);
  else writer.list(items, "triangles", (triangle) => writer.tuple(triangle, "each of triangles", 3));
  const { numbers, length } = writer;
  numbers[start] *= 3;
  for (let i = start + 1; i < length; i++) integer(numbers[i], "a triangle's corner", 0, vertexCount - 1);
  return writer;
}

function isAttribute(value: unknown): value is Attribute {
  return !isList(value) && typeof (value as Partial<Attribute> | null | undefined)?.getX === "function";
}

function countOf(attribute: Attribute, what: string): number {
  // Far past the engine's own limit, and small enough to flatten.
  return integer(attribute.count, `the count of ${what}`, 0, 2 ** 24);
}

function everyVertex(count: number): Uint32Array {
  if (count % 3 !== 0) throw invalid("the number of vertices of a mesh with no triangles", "a multiple of 3", count);
  return new Uint32Array(count).map((_, i) => i);
}

function indexOf(attribute: Attribute): unknown[] {
  if (attribute.itemSize !== 1) throw invalid("the itemSize of triangles", "1", attribute.itemSize);
  return Array.from({ length: countOf(attribute, "triangles") }, (_, i) => attribute.getX(i));
}

function writeFlat(writer: Writer, items: ArrayLike<unknown>, what: string, width: number): Writer {
  const { length } = items;
  if (length % width !== 0) throw invalid(`the length of flat ${what}`, `a multiple of ${width}`, length);
  return writer.push(length / width).tuple(items, what, length);
}

function writeAttribute(writer: Writer, attribute: Attribute, what: string): Writer {
  const { dim } = writer;
  const { itemSize } = attribute;
  if (!(itemSize >= dim)) throw invalid(`the itemSize of ${what}`, `at least ${dim}`, itemSize);
  const [count, each] = [countOf(attribute, what), `each number of ${what}`];
  writer.push(count);
  for (let i = 0; i < count; i++) {
    writer.number(attribute.getX(i), each).number(attribute.getY(i), each);
    if (dim === 3) writer.number(attribute.getZ(i), each);
  }
  return writer;
}

function writeStrided(writer: Writer, points: object, what: string): Writer {
  const { dim } = writer;
  const given = stridedFields(points);
  const array = list(given.array, `the array of ${what}`);
  const stride = integer(given.stride, "stride", dim, 2 ** 31);
  const offset = integer(given.offset ?? 0, "offset", 0, array.length);
  // The last point need not be followed by the rest of its stride.
  const [count, each] = [Math.floor((array.length - offset - dim) / stride) + 1, `each number of ${what}`];
  writer.push(count);
  for (let i = 0; i < count; i++) {
    for (let axis = 0; axis < dim; axis++) writer.number(array[offset + i * stride + axis], each);
  }
  return writer;
}
