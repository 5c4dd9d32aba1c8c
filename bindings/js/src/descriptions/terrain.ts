import { fields, object, optionalText } from "../check.js";
import { invalid, isList } from "../error.js";
import type { Dim, VectorInput } from "../math.js";
import type { Writer } from "../writer.js";
import { type KindDescription, writeKind } from "./kind.js";

/** What cells are until they are set: nothing, or solid so that nothing falls out of a world that is streaming in. */
export type Unloaded = "empty" | "blocks";

/** @internal */
export const UNLOADED: readonly Unloaded[] = ["empty", "blocks"];

/** One of a terrain's kinds: its name, or its number counting from 0. */
export type KindKey = string | number;

/** A box of cells, and what to put in it. */
export interface Fill {
  /** Null clears them. */
  kind: KindKey | null;
  from: VectorInput;
  /** Inclusive; default `from`. */
  to?: VectorInput;
}

/** What a terrain, a tilemap and voxels are all made with. */
export interface GridDescription {
  /** A name to find it by. Snapshots hold it. */
  name?: string;
  /** The size of a cell, in world units; default 1 on each axis. */
  cell?: VectorInput;
  /** The low corner of cell zero. */
  origin?: VectorInput;
  enabled?: boolean;
  /** Default `"empty"`. */
  unloaded?: Unloaded;
}

/** An unbounded grid of cells. */
export interface TerrainDescription<D extends Dim> extends GridDescription {
  /** By name, or as a list. */
  kinds?: Readonly<Record<string, KindDescription<D>>> | readonly KindDescription<D>[];
  fill?: readonly Fill[];
}

/** @internal */
export const GRID = ["name", "cell", "origin", "enabled", "unloaded"] as const;
type GridFields = Partial<Record<keyof GridDescription, unknown>>;

const terrainFields = fields("a terrain", [...GRID, "kinds", "fill"]);
const fillFields = fields("a fill", ["kind", "from", "to"]);

/** @internal The names of a terrain's kinds, both ways. */
export class KindNames {
  readonly names: string[] = [];
  private readonly indices = new Map<string, number>();

  add(name: string): void {
    if (!this.indices.has(name)) this.indices.set(name, this.names.length);
    this.names.push(name);
  }

  find(kind: unknown): number | undefined {
    if (typeof kind === "number") return kind in this.names ? kind : undefined;
    return this.indices.get(kind as string);
  }

  indexOf(kind: unknown): number {
    const index = this.find(kind);
    if (index !== undefined) return index;
    const some = this.names.slice(0, 8).map((name) => JSON.stringify(name));
    const known = some.length === 0 ? "it has none yet" : some.join(", ") + (this.names.length > 8 ? ", ..." : "");
    throw invalid("kind", `one of the terrain's kinds (${known})`, kind);
  }
}

/** @internal Returns its name. */
export function writeTerrain(writer: Writer, description: unknown): string | undefined {
  const given = terrainFields(description);
  const name = writeGrid(writer, given);
  const kinds = given.kinds ?? [];
  const names = new KindNames();
  const entries = isList(kinds)
    ? Array.from(kinds, (kind) => [undefined, kind] as const)
    : Object.entries(object(kinds, "kinds"));
  writer.push(entries.length);
  for (const [key, kind] of entries) names.add(writeKind(writer, kind, key) as string);
  writer.list(given.fill ?? [], "fill", (fill) => writeFill(writer, fill, names));
  return name;
}

/** @internal Returns its name. */
export function writeGrid(writer: Writer, given: GridFields): string | undefined {
  if (writer.given(given.cell)) writer.vector(given.cell, "a terrain's cell size");
  writeTerrainChanges(writer, given);
  return optionalText(given.name, "name");
}

/** @internal */
export function writeTerrainChanges(writer: Writer, changes: GridFields): Writer {
  const { origin, enabled, unloaded } = changes;
  if (writer.given(origin)) writer.vector(origin, "origin");
  if (writer.given(enabled)) writer.flag(enabled, "enabled");
  if (writer.given(unloaded)) writer.choice(unloaded, "unloaded", UNLOADED);
  return writer;
}

/** @internal */
export function writeFill(writer: Writer, fill: unknown, kinds: Pick<KindNames, "indexOf">): Writer {
  const { kind, from, to } = fillFields(fill);
  return writeKindOrNull(writer.cell(from, "from").cell(to ?? from, "to"), kind, kinds);
}

/** @internal Only null clears a cell: a forgotten key must not. */
export function writeKindOrNull(writer: Writer, kind: unknown, kinds: Pick<KindNames, "indexOf">): Writer {
  return kind === null ? writer.push(0) : writer.push(1).push(kinds.indexOf(kind));
}
