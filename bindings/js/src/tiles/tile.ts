import { choice, fields, list } from "../check.js";
import type { Reader } from "../reader.js";
import type { Writer } from "../writer.js";

/** By bit, from the lowest. */
const FLIPS = ["hex_120", "diagonal", "vertical", "horizontal"] as const;

/** A way to mirror a tile, and with it its shapes. The diagonal flip swaps x and y, and comes first, as in Tiled. */
export type Flip = (typeof FLIPS)[number];

/** A tile in a cell. */
export interface Tile {
  /** Any whole number. Levels use Tiled's global tile ids and LDtk's IntGrid values. */
  id: number;
  flips: Flip[];
}

/** A tile, or just its id. */
export type TileLike = number | { id: number; flips?: readonly Flip[] };

const tileFields = fields("a tile", ["id", "flips"]);

/** @internal */
export function writeTile(writer: Writer, tile: unknown): Writer {
  const { id, flips } = typeof tile === "number" ? { id: tile, flips: [] } : tileFields(tile);
  const bits = Array.from(list(flips ?? [], "flips"), (flip) => 1 << choice(flip, "a flip", FLIPS));
  return writer.count(id, "a tile's id").push(bits.reduce((all, bit) => all | bit, 0));
}

/** @internal */
export function readTile(reply: Reader<2>): Tile {
  return tileOf(reply.number(), reply.integer());
}

/** @internal */
export function tileOf(id: number, flipBits: number): Tile {
  return { id, flips: FLIPS.filter((_, bit) => flipBits & (1 << bit)) };
}
