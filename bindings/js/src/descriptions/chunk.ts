import { integer, list, text } from "../check.js";
import { invalid } from "../error.js";
import type { VectorInput } from "../math.js";
import type { Writer } from "../writer.js";

/** A box of cells in a flat array, laid out as your game keeps it. */
export interface Chunk {
  /** The low corner's cell; default zero. */
  from?: VectorInput;
  /** The number of cells along each axis. */
  size: VectorInput;
  /** One whole number for each cell. */
  cells: ArrayLike<number>;
  /** The axes from the fastest to the slowest; default `"xy"` or `"xyz"`. */
  order?: string;
}

/** @internal */
export const CHUNK = ["from", "size", "cells", "order"] as const;

/**
 * @internal Writes the corners and the strides, and returns the cells, checked to lie from `min` to `max`. A
 * negative one becomes 0.
 */
export function writeChunk(
  writer: Writer,
  chunk: Partial<Record<keyof Chunk, unknown>>,
  max: number,
  min = 0,
): Uint32Array {
  const axes = [..."xyz".slice(0, writer.dim)];
  const start = writer.length;
  writer.cell(chunk.from ?? axes.map(() => 0), "from").cell(chunk.size, "size");
  const from = [...writer.numbers.subarray(start, start + writer.dim)];
  const size = [...writer.numbers.subarray(start + writer.dim, writer.length)];
  if (size.some((cells) => cells < 1)) throw invalid("size", "at least 1 on each axis", size);

  const order = [...text(chunk.order ?? axes.join(""), "order")];
  if ([...order].sort().join() !== axes.join()) throw invalid("order", `each of ${axes.join(", ")} once`, chunk.order);
  const strides: number[] = [];
  let count = 1;
  for (const axis of order.map((letter) => axes.indexOf(letter))) {
    strides[axis] = count;
    count *= size[axis];
  }
  const given = list(chunk.cells, "cells");
  if (given.length !== count)
    throw invalid("the length of cells", `${count}, for a size of ${size.join(" x ")}`, given.length);

  writer.length = start + writer.dim;
  writer
    .cell(
      from.map((low, axis) => low + size[axis] - 1),
      "the chunk's high corner",
    )
    .cell(strides, "size");
  const cells = new Uint32Array(count);
  for (let i = 0; i < count; i++) cells[i] = Math.max(0, integer(given[i], "each of cells", min, max));
  return cells;
}
