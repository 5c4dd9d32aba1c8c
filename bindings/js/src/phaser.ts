// The entry point `jostle/phaser`: a tile layer that Phaser has loaded, as a tilemap. It does not import Phaser.

import { fields, integer, list, object } from "./check.js";
import type { PartDescription, Parts } from "./descriptions/kind.js";
import { invalid } from "./error.js";
import { Tilemap } from "./tiles/tilemap.js";
import type { World } from "./world.js";

/** What is read of a `Phaser.Tilemaps.Tile`. */
export interface PhaserTile {
  /** -1 in an empty cell. */
  index: number;
  flipX: boolean;
  flipY: boolean;
  rotation: number;
  collideLeft: boolean;
  collideRight: boolean;
  collideUp: boolean;
  collideDown: boolean;
}

/** What is read of a `Phaser.Tilemaps.TilemapLayer`. */
export interface PhaserLayer {
  x: number;
  y: number;
  scaleX: number;
  scaleY: number;
  rotation: number;
  layer: {
    name: string;
    baseTileWidth: number;
    baseTileHeight: number;
    orientation?: unknown;
    data: readonly (readonly (PhaserTile | null)[])[];
  };
}

/** How a layer's tiles collide. */
export interface TileLayerOptions {
  /** Rules by tile index, for slopes, ladders and the like, whatever Phaser says of those tiles. Flips turn them. */
  rules?: Readonly<Record<number, Parts<2> | null>>;
  /** The collision layer of the tiles that have no rule; default 1. */
  layer?: number;
  /** The layers that those see. Default all. */
  mask?: number;
}

const optionFields = fields("a tile layer's options", ["rules", "layer", "mask"]);

/** Each side of a tile, by bit from the lowest, and the way that it faces. */
const SIDES = [
  ["collideLeft", [-1, 0]],
  ["collideRight", [1, 0]],
  ["collideUp", [0, -1]],
  ["collideDown", [0, 1]],
] as const;
const ALL_SIDES = 0b1111;
/** Tiled's flips take the top four bits of a cell, and each index is sent as one more, so that 0 can be a tile. */
const FLIP_UNIT = 2 ** 28;
const LAST_INDEX = FLIP_UNIT - 2;

interface Cell {
  at: [number, number];
  index: number;
  flips: number;
  sides: number;
}

/**
 * Copies a layer into a world, at its position and scale. A tile that collides in Phaser is solid, and one that collides
 * on some sides only is one-way. The tilemap's ids are Phaser's indices, and its terrain's `data` is the layer.
 */
export function insertTileLayer(world: World<2>, layer: PhaserLayer, options: TileLayerOptions = {}): Tilemap {
  const { rules: own, ...filter } = optionFields(options) as TileLayerOptions;
  const { name, baseTileWidth, baseTileHeight, data } = checkLayer(layer);
  const rows = Array.from(list(data, "a layer's data"), (row) => Array.from(list(row, "a layer's row")));
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 1);
  const cells = rows.flatMap((row, y) => row.flatMap((tile, x) => cellOf(tile, x, y) ?? []));

  // Phaser keeps collision by the cell. The first cell of each index gives the rule, and any that differs overrides it.
  const given = object(own ?? {}, "rules");
  const plain = cells.filter(({ index }) => !(index in given));
  const sidesOf = new Map(plain.toReversed().map(({ index, sides }) => [index, sides]));
  const rules = Object.fromEntries([...sidesOf].map(([index, sides]) => [index, ruleOf(sides, filter)]));
  // Phaser's sides do not turn with a flipped tile, as a rule would.
  const isTurned = ({ sides, flips }: Cell) => flips !== 0 && sides !== 0 && sides !== ALL_SIDES;
  const odd = plain.filter((cell) => cell.sides !== sidesOf.get(cell.index) || isTurned(cell));
  const ids = new Uint32Array(width * Math.max(rows.length, 1));
  for (const { at, index, flips } of cells) ids[at[1] * width + at[0]] = flips * FLIP_UNIT + index + 1;

  const map = new Tilemap(world, {
    name,
    cell: [baseTileWidth * layer.scaleX, baseTileHeight * layer.scaleY],
    origin: [layer.x, layer.y],
    rules: { ...rules, ...own },
  });
  try {
    map.loadShifted({ size: [width, ids.length / width], cells: ids }, 1);
    for (const { at, sides } of odd) map.setOverride(at, ruleOf(sides, filter));
  } catch (error) {
    map.terrain.remove();
    throw error;
  }
  map.terrain.data = layer;
  return map;
}

function checkLayer(layer: PhaserLayer): PhaserLayer["layer"] {
  const inner = (layer as Partial<PhaserLayer> | null | undefined)?.layer;
  // A whole map has a `layer` too, but no scale.
  if (typeof inner !== "object" || inner === null || typeof layer.scaleX !== "number") {
    throw invalid("the layer", "a TilemapLayer, as map.createLayer returns", layer);
  }
  if (layer.rotation) throw invalid("a layer's rotation", "0", layer.rotation);
  if (inner.orientation && inner.orientation !== "orthogonal") {
    throw invalid("a layer's orientation", "orthogonal (loadLevel reads the others)", inner.orientation);
  }
  return inner;
}

function cellOf(given: unknown, x: number, y: number): Cell | null {
  if (given == null) return null;
  const tile = object(given, "a tile") as unknown as PhaserTile;
  if (integer(tile.index, "a tile's index", -1, LAST_INDEX) < 0) return null;
  const sides = SIDES.reduce((bits, [key], bit) => bits | (tile[key] ? 1 << bit : 0), 0);
  return { at: [x, y], index: tile.index, flips: flipsOf(tile), sides };
}

/** Phaser mirrors a tile and then turns it. Tiled swaps x and y and then mirrors. Other angles than quarters are rounded. */
function flipsOf({ flipX, flipY, rotation }: PhaserTile): number {
  const quarters = Math.round(rotation / (Math.PI / 2)) & 3;
  const [horizontal, vertical] = [
    [flipX, flipY],
    [!flipY, flipX],
    [!flipX, !flipY],
    [flipY, !flipX],
  ][quarters];
  return (horizontal ? 8 : 0) | (vertical ? 4 : 0) | (quarters & 1 ? 2 : 0);
}

function ruleOf(sides: number, filter: Pick<TileLayerOptions, "layer" | "mask">): Parts<2> | null {
  const solid: PartDescription<2> = { ...filter, response: "solid" };
  if (sides === 0 || sides === ALL_SIDES) return sides === 0 ? null : solid;
  return { parts: SIDES.filter((_, bit) => sides & (1 << bit)).map(([, one_way]) => ({ ...solid, one_way })) };
}
