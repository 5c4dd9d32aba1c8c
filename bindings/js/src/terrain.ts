import { fields, list, text } from "./check.js";
import { CHUNK, type Chunk, writeChunk } from "./descriptions/chunk.js";
import { type KindDescription, type PartFacts, readPart, writeKind } from "./descriptions/kind.js";
import {
  type Fill,
  type KindKey,
  KindNames,
  type Unloaded,
  UNLOADED,
  writeFill,
  writeKindOrNull,
  writeTerrainChanges,
} from "./descriptions/terrain.js";
import { invalid } from "./error.js";
import { Handle } from "./handle.js";
import type { Link } from "./link.js";
import type { Dim, PropertyVector, Vector, VectorInput } from "./math.js";

const chunkFields = fields("a chunk", [...CHUNK, "palette"]);

/** An unbounded grid of cells in a world. Bodies slide over its seams as over one surface. */
export class Terrain<D extends Dim> extends Handle<D> {
  /** Kinds are only ever added, so this lags behind the engine at worst. */
  private known = new KindNames();

  /** @internal */
  constructor(
    link: Link<D>,
    private readonly unregister: (terrain: Terrain<D>) => void,
    index: number,
    generation: number,
    name: string | undefined,
  ) {
    super(link, index, generation, name);
  }

  /** @internal */
  get noun(): string {
    return "terrain";
  }

  /** The size of a cell, in world units. */
  get cellSize(): Vector<D> {
    return this.facts().cellSize;
  }

  /** The low corner of cell zero. Setting it teleports the whole terrain. */
  get origin(): PropertyVector<D> {
    return this.facts().origin;
  }

  set origin(origin: VectorInput<D>) {
    this.edit("origin", origin);
  }

  /** Sends its origin there during the next step, as real motion: it carries and shoves as a fixed body does. */
  moveTo(origin: VectorInput<D>): void {
    this.link.change("move_terrain_to", this.args().vector(origin, "origin"));
  }

  /** A disabled terrain meets nothing, and queries miss it. */
  get enabled(): boolean {
    return this.facts().enabled;
  }

  set enabled(enabled: boolean) {
    this.edit("enabled", enabled);
  }

  /** What cells are until they are set, filled or loaded. */
  get unloaded(): Unloaded {
    return this.facts().unloaded;
  }

  set unloaded(unloaded: Unloaded) {
    this.edit("unloaded", unloaded);
  }

  /** The names of its kinds, by number. */
  get kinds(): string[] {
    return [...this.learnKinds().names];
  }

  /** Adds a kind, or changes the one with that name or number in all of its cells at once. Returns its number. */
  setKind(kind: KindKey, description: KindDescription<D>): number {
    const index = typeof kind === "number" ? this.indexOf(kind) : this.learnKinds().find(text(kind, "a kind's name"));
    const args = index === undefined ? this.args() : this.args().push(index);
    writeKind(args, description, index === undefined ? String(kind) : this.known.names[index]);
    const reply = this.link.change(index === undefined ? "add_kind" : "set_kind", args);
    return index ?? reply.integer();
  }

  /** The name of a cell's kind, or null if it is empty. */
  get(cell: VectorInput<D>): string | null {
    return this.nameOf(this.look(cell).kind);
  }

  /** The shapes in a cell, with a tile's flips and overrides applied: what to draw it by. */
  partsAt(cell: VectorInput<D>): PartFacts<D>[] {
    const reply = this.link.ask("parts_at", this.args().cell(cell, "cell"));
    return reply.list(() => readPart(reply));
  }

  /** Whether a cell was set, filled or loaded, even with nothing. */
  isLoaded(cell: VectorInput<D>): boolean {
    return this.look(cell).loaded;
  }

  /** Changes one cell; null clears it. Queries see the change at once. */
  set(cell: VectorInput<D>, kind: KindKey | null): void {
    this.link.change("fill", writeKindOrNull(this.args().cell(cell, "cell").cell(cell, "cell"), kind, this));
  }

  /** Changes a box of cells. */
  fill(fill: Fill): void {
    this.link.change("fill", writeFill(this.args(), fill, this));
  }

  /** Copies in a box of cells. Each number in `cells` is a place in `palette`. */
  load(chunk: Chunk & { palette: readonly (KindKey | null)[] }): void {
    const given = chunkFields(chunk);
    const palette = Array.from(list(given.palette, "palette"));
    const args = this.args();
    const cells = writeChunk(args, given, palette.length - 1);
    this.link.change(
      "load",
      args.list(palette, "palette", (kind) => writeKindOrNull(args, kind, this)),
      cells,
    );
  }

  /** Forgets a box of cells. Both corners are inclusive. */
  unload(from: VectorInput<D>, to: VectorInput<D>): void {
    this.link.change("unload", this.args().cell(from, "from").cell(to, "to"));
  }

  /** Every cell that has a kind, in a fixed order. */
  cells(): { cell: Vector<D>; kind: string }[] {
    const { names } = this.learnKinds();
    const reply = this.link.ask("cells", this.args());
    return reply.list(() => ({ cell: reply.vector(), kind: reply.choice(names) }));
  }

  /** The cell that holds a point. */
  cellAt(point: VectorInput<D>): Vector<D> {
    const args = this.args().vector(point, "point");
    if (!args.lastVector().every(Number.isFinite)) throw invalid("point", "finite", point);
    return this.link.ask("cell_at", args).vector();
  }

  /** The low corner of a cell, in the world. */
  corner(cell: VectorInput<D>): Vector<D> {
    return this.link.ask("corner", this.args().cell(cell, "cell")).vector();
  }

  /** @internal */
  protected leave(): void {
    this.keep(["terrain"]);
    // Exits will name its kinds when the engine no longer can.
    this.learnKinds();
    this.link.change("remove_terrain", this.args());
    this.unregister(this);
  }

  /** @internal */
  indexOf(kind: unknown): number {
    return this.known.find(kind) ?? this.learnKinds().indexOf(kind);
  }

  /** @internal */
  nameOf(index: number): string | null {
    if (index < 0) return null;
    return (index >= this.known.names.length && this.alive ? this.learnKinds() : this.known).names[index] ?? "";
  }

  /** @internal */
  forgetKinds(): void {
    this.known = new KindNames();
  }

  private learnKinds(): KindNames {
    const reply = this.link.ask("kind_names", this.args().push(this.known.names.length));
    reply.list(() => this.known.add(reply.text()));
    return this.known;
  }

  private facts() {
    const reply = this.ask("terrain");
    return {
      cellSize: reply.vector(),
      origin: reply.vector(),
      enabled: reply.flag(),
      unloaded: reply.choice(UNLOADED),
    };
  }

  private look(cell: VectorInput<D>) {
    const reply = this.link.ask("cell", this.args().cell(cell, "cell"));
    return { loaded: reply.flag(), kind: reply.flag() ? reply.integer() : -1 };
  }

  private edit(key: "origin" | "enabled" | "unloaded", value: unknown): void {
    if (value == null) throw invalid(key, "given", value);
    this.link.change("edit_terrain", writeTerrainChanges(this.args(), { [key]: value }));
  }
}
