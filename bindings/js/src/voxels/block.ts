import { fields, integer, list, object } from "../check.js";
import { invalid } from "../error.js";
import type { Reader } from "../reader.js";
import type { Writer } from "../writer.js";

/** A type of block, which gives its collision shape. */
export type RenderType =
  | "normal"
  | "flower"
  | "torch"
  | "fluid"
  | "crop"
  | "door"
  | "slab"
  | "steps"
  | "stairs"
  | "fence"
  | "cactus"
  | "bed"
  | "glass_panes"
  | "stem"
  | "fence_gate";

/** A block, with the keys of a registry file. All are optional. */
export interface Block {
  /** Default: the lowest that is free. */
  id?: number;
  /** Its data value, which tells apart blocks that share an id; default 0. */
  bd?: number;
  /** By name or number; default `"normal"`, a solid cube. */
  renderType?: RenderType | (string & {}) | number;
  /** How much it dims light, 0 to 15; default 15. */
  opacity?: number;
  /** The light that it gives, 0 to 15; default 0. */
  luminance?: number;
  /** How many make a stack; default 64. */
  stackable?: number;
  /** The level of a fluid's source, 1 to 8; default 8. */
  maxLevel?: number;
  /** The atlas image, if it is not the game's usual one. */
  textureImg?: string | null;
  /** Atlas tiles as `[row, column]`: 1, 2, 3, 4 or 6 of them. */
  texture?: readonly (readonly number[])[];
  /** Scales how fast a walker on it gains and loses speed; default 1. */
  friction?: number;
  /** By default `oak_leaves` gives "Oak Leaves". */
  showName?: string;
  /** By default, whether the name ends in "leaves". */
  isLeaves?: boolean;
  /** By default, whether the name ends in "glass". */
  isGlass?: boolean;
  /** Whether it is a trigger that walkers swim in. By default, whether the type is fluid. */
  isFluid?: boolean;
  /** What it is, as bits; default 1. The top bit is kept for shapes that are only aimed at. */
  layer?: number;
  /** The layers that it sees. Default all. */
  mask?: number;
  /** Collision boxes for each state, in place of the type's. A box is its low corner and then its high one. */
  shapes?: readonly (readonly (readonly number[])[])[];
}

/** The name, id and data value of each block. Keep it with a saved world, or send it to a client that joins. */
export interface IdTable {
  version: number;
  blocks: [name: string, id: number, bd: number][];
}

/** @internal */
export const ID_TABLE_VERSION = 1;

/** The whole numbers, in the wire's order, with the most that each can hold. */
const COUNTS = { id: 65535, bd: 255, opacity: 255, luminance: 255, stackable: 65535, maxLevel: 255 };
const FLAGS = ["isLeaves", "isGlass", "isFluid"] as const;
const blockFields = fields("a block", [
  ...(Object.keys(COUNTS) as (keyof typeof COUNTS)[]),
  ...FLAGS,
  ...(["renderType", "textureImg", "texture", "friction", "showName", "layer", "mask", "shapes"] as const),
]);
const idTableFields = fields("ids", ["version", "blocks"]);

/** @internal */
export function writeRegistry(writer: Writer, registry: unknown): Writer {
  const { $version: version, ...blocks } = object(registry, "blocks");
  if (version !== undefined && version !== 1) throw invalid("the blocks' $version", "1", version);
  const entries = Object.entries(blocks);
  writer.push(entries.length);
  for (const [name, block] of entries) writeBlock(writer, name, block);
  return writer;
}

/** @internal */
export function writeBlock(writer: Writer, name: unknown, block: unknown): Writer {
  const given = blockFields(block);
  const { renderType, textureImg, texture, friction, showName, layer, mask, shapes } = given;
  writer.text(name, "a block's name");
  if (writer.given(renderType))
    writer.text(typeof renderType === "number" ? `${renderType}` : renderType, "renderType");
  for (const [key, most] of Object.entries(COUNTS)) {
    const value = given[key as keyof typeof COUNTS];
    if (writer.given(value)) writer.push(integer(value, key, 0, most));
  }
  if (writer.given(textureImg)) writer.text(textureImg, "textureImg");
  if (writer.given(texture)) writer.list(texture, "texture", (tile) => writeAtlasTile(writer, tile));
  if (writer.given(friction)) writer.number(friction, "friction");
  if (writer.given(showName)) writer.text(showName, "showName");
  for (const key of FLAGS) if (writer.given(given[key])) writer.flag(given[key], key);
  if (writer.given(layer)) writer.bits(layer, "layer");
  if (writer.given(mask)) writer.bits(mask, "mask");
  const writeBoxes = (boxes: unknown) => writer.list(boxes, "each of shapes", (box) => writer.tuple(box, "a box", 6));
  return writer.given(shapes) ? writer.list(shapes, "shapes", writeBoxes) : writer;
}

function writeAtlasTile(writer: Writer, tile: unknown): void {
  const place = list(tile, "each of texture");
  if (place.length !== 2) throw invalid("each of texture", "a row and a column", tile);
  writer.push(integer(place[0], "a texture's row", 0, 65535)).push(integer(place[1], "a texture's column", 0, 65535));
}

/** @internal */
export function writeIds(writer: Writer, table: unknown): Writer {
  const { version, blocks } = idTableFields(table);
  if (version !== ID_TABLE_VERSION) throw invalid("the version of ids", `${ID_TABLE_VERSION}`, version);
  return writer.list(blocks, "the blocks of ids", (row) => {
    const [name, id, bd] = Array.from(list(row, "a row of ids"));
    writer
      .text(name, "a block's name")
      .push(integer(id, "id", 0, COUNTS.id))
      .push(integer(bd, "bd", 0, COUNTS.bd));
  });
}

/** @internal */
export function readBlock(reply: Reader<3>): [name: string, block: Required<Block>] {
  const name = reply.text();
  const block = {
    renderType: reply.text(),
    id: reply.integer(),
    bd: reply.integer(),
    opacity: reply.integer(),
    luminance: reply.integer(),
    stackable: reply.integer(),
    maxLevel: reply.integer(),
    textureImg: reply.flag() ? reply.text() : null,
    texture: reply.list(() => [reply.integer(), reply.integer()]),
    friction: reply.number(),
    showName: reply.text(),
    isLeaves: reply.flag(),
    isGlass: reply.flag(),
    isFluid: reply.flag(),
    layer: reply.number(),
    mask: reply.number(),
    shapes: reply.list(() => reply.list(() => [...reply.vector(), ...reply.vector()])),
  };
  return [name, block];
}
