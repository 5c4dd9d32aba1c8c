// A level as plain data, which passes from `jostle/levels` to `jostle/2d`, through `postMessage` if need be.

import type { Vector } from "../math.js";
import type { Tile } from "./tile.js";

/** Tiled's custom properties or LDtk's fields, by name. */
export type Properties = Record<string, unknown>;

/** A Tiled map or an LDtk project that has been read. Lengths are its pixels, with y down. */
export interface Level {
  format: "tiled" | "ldtk";
  /** Tiled's orientation, such as `"isometric"`. */
  orientation: string;
  /** Tiled's tile size, or LDtk's default grid size. */
  tileSize: Vector<2>;
  properties: Properties;
  /** Every level of an LDtk project. */
  rooms: Room[];
  /** Every Tiled tile layer or LDtk IntGrid layer, in file order, whether or not it collides. */
  layers: Layer[];
  /** Every Tiled object or LDtk entity, in file order. */
  objects: LevelObject[];
  /** What you should know: why nothing is solid, a name that matched nothing, a shape that was left out. */
  warnings: string[];
  /** What `world.insertLevel` reads: versioned bytes, and a name for each tilemap. */
  collision: { bytes: Uint8Array; names: string[] };
}

/** One level of an LDtk project. */
export interface Room {
  name: string;
  /** Its world, in a project that has several. */
  world: string | null;
  /** Its top left corner. */
  position: Vector<2>;
  size: Vector<2>;
  depth: number;
  /** Whether the options chose it. The others have no collision. */
  chosen: boolean;
  properties: Properties;
}

/** A Tiled tile layer, or an IntGrid layer of one LDtk level. */
export interface Layer {
  name: string;
  class: string;
  /** Its place in `rooms`. */
  room: number | null;
  /** The Tiled groups around it, outermost first. */
  groups: string[];
  /** Its offset, with those of its groups. */
  offset: Vector<2>;
  /** Hidden layers collide too. */
  visible: boolean;
  tileSize: Vector<2>;
  properties: Properties;
  /** The cells that are not empty, by the editor's column and row. */
  cells: { cell: Vector<2>; tile: Tile }[];
  /** Its place in the `tilemaps` that `insertLevel` returns, if it collides. */
  grid: number | null;
}

/** A Tiled object or an LDtk entity. */
export interface LevelObject {
  /** Tiled's id, or LDtk's iid. */
  id: string;
  /** It may be empty and need not be unique. An entity has its identifier. */
  name: string;
  /** Its class, or that of its tile. An entity has its identifier. */
  class: string;
  /** An entity's tags. */
  tags: string[];
  /** Its layer's name. */
  layer: string;
  /** Its place in `rooms`. */
  room: number | null;
  shape: "rect" | "ellipse" | "capsule" | "polygon" | "polyline" | "point" | "text" | "tile";
  /** Its anchor or pivot in the world, which is also its body's position. */
  position: Vector<2>;
  size: Vector<2>;
  /** Radians, from +x toward +y. Its body is unturned, with colliders that are turned already. */
  rotation: number;
  /** The corners of a polygon or polyline, in the world. */
  points: Vector<2>[];
  /** The tile of a tile object. */
  tile: Tile | null;
  /** Hidden objects collide too. */
  visible: boolean;
  properties: Properties;
  /** Its place in the `bodies` that `insertLevel` returns. Points and texts have none. */
  body: number | null;
}
