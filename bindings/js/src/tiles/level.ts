// A level as plain data, which passes from `jostle/levels` to `jostle/2d`, through `postMessage` if need be.

import type { Vector } from "../math.js";
import type { Role, Select } from "./options.js";
import type { Tile } from "./tile.js";

/** Tiled's custom properties or LDtk's fields, by name. */
export type Properties = Record<string, unknown>;

/** A Tiled map or an LDtk project that has been read. Lengths are its pixels with y down, unless the options say otherwise. */
export interface Level {
  format: "tiled" | "ldtk";
  /** Tiled's orientation, such as `"isometric"`. */
  orientation: string;
  /** Tiled's tile size, or LDtk's default grid size. */
  tileSize: Vector<2>;
  properties: Properties;
  /** Every level of an LDtk project, or every chosen map of a Tiled world. */
  rooms: Room[];
  /** Every Tiled tile layer or LDtk IntGrid layer, in file order, whether or not it collides. */
  layers: Layer[];
  /** Every LDtk Tiles layer and auto-layer, and the tiles over an IntGrid layer if they collide. */
  tileLayers: Layer[];
  /** Every Tiled object or LDtk entity, in file order. */
  objects: LevelObject[];
  /** What each layer, IntGrid value and class is, and why. The layers likeliest to be solid come first. */
  choices: Choice[];
  /** What you should know: why nothing is solid, a name that matched nothing, a shape that was left out. */
  warnings: string[];
  /** What `world.insertLevel` reads: versioned bytes, and a name for each tilemap. */
  collision: { bytes: Uint8Array; names: string[] };
}

/** What a layer, a value or a class was taken to be. To change it, load again with its `select` in `roles`. */
export interface Choice {
  kind: "layer" | "value" | "class";
  /** A value with no name has its number. */
  name: string;
  select: Select;
  /** The commonest role among those of its cells or objects that collide, or else `"nothing"`. */
  role: Role;
  /** Why they have that role, such as `the property "collides"`. */
  reason: string;
  /** How many of its cells or objects have each role. */
  counts: Partial<Record<Role, number>>;
}

/** What a level says of a tile or an IntGrid value. */
export interface TileInfo {
  /** The name of its tileset. Empty for a value. */
  tileset: string;
  /** Its id within that tileset, or the value's number. */
  id: number;
  /** Its class, its first enum tag, or the value's identifier. */
  class: string;
  /** Its enum tags, or the value's group. */
  tags: string[];
  properties: Properties;
}

/** One level of an LDtk project, or one map of a Tiled world. */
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

/** A Tiled tile layer, or a layer of one LDtk level. */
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
  /** What the file says of each tile or value in its cells, by id. */
  tiles: Record<number, TileInfo | undefined>;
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
