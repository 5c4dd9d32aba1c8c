import { choice, fields, integer, list, optionalText } from "../check.js";
import { type Parts, writeParts } from "../descriptions/kind.js";
import { invalid, JostleError } from "../error.js";
import type { VectorInput } from "../math.js";
import { Writer } from "../writer.js";

/** Picks out the tiles, IntGrid values, objects and entities that meet all of its keys. */
export interface Select {
  /** All in the layers, or the groups of layers, with this name. */
  layer?: string;
  /** What has this class, or is in something that has. In LDtk: an identifier, a tag or a group of values. */
  class?: string;
  /** The objects, tile shapes, entities or IntGrid values with this name. A Tiled tile's name is its class. */
  name?: string;
  /** The tiles of the tileset with this name. */
  tileset?: string;
  /** The tile with this global id, or with `tileset` its id in that. In LDtk, the IntGrid value with this number. */
  tile?: number;
  /** What has this property, and not as false, zero or empty. */
  property?: string;
  /** The value that `property` must have. */
  value?: string | number | boolean;
}

const ROLES = ["solid", "one_way", "ladder", "trigger", "nothing"] as const;

/** What something in a level is to a player. A ladder is a trigger whose layer has the bit `LADDER_LAYER`. */
export type Role = (typeof ROLES)[number];

/** The bit of a ladder's layer that tells it from other triggers. */
export const LADDER_LAYER = 1 << 30;

/** A file's content. */
export type FileContent = string | ArrayBuffer | ArrayBufferView | Blob;

/** How to read a level. By default Tiled's tile shapes and all IntGrid values are solid, and objects are triggers. */
export interface LevelOptions {
  /** Follows the usual names and properties that mark collision. The level's `choices` say what was chosen, and why. */
  conventions?: boolean;
  /** What is solid, in place of the default or beside the conventions. A tile keeps its shapes, or fills its cell if it has none. */
  solid?: readonly Select[];
  /** Rules for some things; the last that applies wins. A `kind` with no shapes lends its response and filter. */
  rules?: readonly { select: Select; kind: Parts<2> | null }[];
  /** Roles for some things, such as a choice's `select`. They come after the rules, and the last that applies wins. */
  roles?: readonly { select: Select; role: Role }[];
  /** Turns y up: the editor's (x, y) becomes (x, -y). The shapes of rules then have y up too. */
  y_up?: boolean;
  /** World units in one pixel; default 1. */
  scale?: number;
  /** The `.tiled-project` that has the default properties of the map's classes. */
  project?: string;
  /** Moves the level, so that its zero is here. */
  origin?: VectorInput<2>;
  /** An LDtk world's identifier. */
  world?: string;
  /** LDtk levels, by identifier or iid. Default: all at one depth. */
  levels?: readonly string[];
  /** The LDtk world depth. Default: the nearest to 0. */
  depth?: number;
  /** Gets the level and each file that it refers to, in place of the network or the disk. */
  fetch?: (path: string) => FileContent | undefined | PromiseLike<FileContent | undefined>;
}

const optionFields = fields("a level's options", [
  "conventions",
  "solid",
  "rules",
  "roles",
  "y_up",
  "scale",
  "project",
  "origin",
  "world",
  "levels",
  "depth",
  "fetch",
]);
const selectFields = fields("a selection", ["layer", "class", "name", "tileset", "tile", "property", "value"]);
const roleFields = fields("a level's role", ["select", "role"]);
const ruleFields = fields("a level's rule", ["select", "kind"]);

/** @internal */
export function writeOptions(writer: Writer, options: unknown): Writer {
  const { solid, rules, levels, world, depth, origin, fetch } = optionFields(options);
  if (fetch != null && typeof fetch !== "function") throw invalid("fetch", "a function", fetch);
  writer.list(solid ?? [], "solid", (select) => writeSelect(writer, select));
  writer.list(rules ?? [], "rules", (rule) => {
    const { select, kind } = ruleFields(rule);
    writeParts(writeSelect(writer, select), kind);
  });
  writer.list(levels ?? [], "levels", (name) => writer.text(name, "each of levels"));
  if (writer.given(world)) writer.text(world, "world");
  if (writer.given(depth)) writer.push(integer(depth, "depth", -(2 ** 31), 2 ** 31 - 1));
  if (writer.given(origin)) writer.vector(origin, "origin");
  return writer;
}

/** @internal The options that cross as JSON. */
export function settingsOf(options: unknown): string {
  const given = optionFields(options);
  const [conventions, yUp] = (["conventions", "y_up"] as const).map((key) => {
    if (typeof (given[key] ?? false) !== "boolean") throw invalid(key, "true or false", given[key]);
    return given[key] ?? false;
  });
  const { scale } = given;
  if (scale != null && !(typeof scale === "number" && Math.fround(scale) > 0 && Math.fround(scale) < Infinity)) {
    throw invalid("scale", "finite and positive", scale);
  }
  const roles = Array.from(list(given.roles ?? [], "roles"), (each) => {
    const { select, role } = roleFields(each);
    // Written only to be checked as every other selection is.
    writeSelect(new Writer(2, {}), select);
    return { select, role: ROLES[choice(role, "role", ROLES)] };
  });
  return JSON.stringify({ conventions, yUp, scale, project: optionalText(given.project, "project"), roles });
}

function writeSelect(writer: Writer, select: unknown): Writer {
  const given = selectFields(select);
  const { value, tile } = given;
  for (const key of ["layer", "class", "name", "tileset", "property"] as const) {
    if (writer.given(given[key])) writer.text(given[key], key);
  }
  if (writer.given(value)) {
    if (given.property == null) throw new JostleError("invalid", "a selection's value goes with its property");
    const plain = typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
    if (!plain) throw invalid("value", "a string, a number or a boolean", value);
    writer.text(JSON.stringify(value), "value");
  }
  return writer.given(tile) ? writer.count(tile, "tile") : writer;
}
