import { fields, object } from "../check.js";
import { CHUNK, type Chunk, writeChunk } from "../descriptions/chunk.js";
import { type Parts, writeParts } from "../descriptions/kind.js";
import { GRID, type GridDescription, writeGrid } from "../descriptions/terrain.js";
import type { CellContact, Target } from "../interfaces.js";
import type { Method } from "../link.js";
import type { VectorInput } from "../math.js";
import { Terrain } from "../terrain.js";
import { linkOf, registryOf, type World } from "../world.js";
import type { Writer } from "../writer.js";
import { readTile, type Tile, type TileLike, writeTile } from "./tile.js";

/** An empty, unbounded tilemap. */
export interface TilemapDescription extends GridDescription {
  /** What tiles are, by id. A tile with no rule meets nothing. */
  rules?: Readonly<Record<number, Parts<2> | null>>;
}

const tilemapFields = fields("a tilemap", [...GRID, "rules"]);
const fillFields = fields("a fill", ["tile", "from", "to"]);
const chunkFields = fields("a chunk", CHUNK);

/** A terrain whose cells hold tiles, and whose tiles have rules. All of its state is in the world. */
export class Tilemap {
  /** The terrain, to move, switch off or remove. Hits and contacts name it. */
  readonly terrain: Terrain<2>;

  /** Adds a tilemap to a world. */
  constructor(world: World<2>, description?: TilemapDescription);
  /** Takes up a terrain that was made as a tilemap, say in a clone or a snapshot from elsewhere. */
  constructor(terrain: Terrain<2>);
  constructor(place: World<2> | Terrain<2>, description: TilemapDescription = {}) {
    this.terrain = place instanceof Terrain ? place : insert(place, description);
    linkOf(this.terrain, 2).ask("check_tilemap", this.terrain.args());
  }

  /** Says what a tile is, by its id or for all tiles with a name. Null is no collision. No cell is touched. */
  setRule(tile: number | string, rule: Parts<2> | null): void {
    const args = this.terrain.args();
    if (typeof tile === "string") this.change("set_named_rule", writeParts(args.text(tile, "tile"), rule));
    else this.change("set_rule", writeParts(args.count(tile, "a tile's id"), rule));
  }

  /** Names a tile. That is the `kind` in its hits and contacts, which until then is its id as text. */
  setName(id: number, name: string): void {
    this.change("set_tile_name", this.terrain.args().count(id, "a tile's id").text(name, "name"));
  }

  /** Makes a tile a conveyor, whatever its rule. Where the tile is flipped, so is the velocity. */
  setSurfaceVelocity(id: number, velocity: VectorInput<2>): void {
    const args = this.terrain.args().count(id, "a tile's id");
    this.change("set_tile_surface_velocity", args.vector(velocity, "velocity"));
  }

  /** The tile in a cell. */
  get(cell: VectorInput<2>): Tile | null {
    const reply = this.terrain.link.ask("tile", this.terrain.args().cell(cell, "cell"));
    return reply.flag() ? readTile(reply) : null;
  }

  /** Puts a tile in a cell; null empties it. The cell's override stays. */
  set(cell: VectorInput<2>, tile: TileLike | null): void {
    this.fill({ from: cell, tile });
  }

  /** Puts a tile in a box of cells. `to` is inclusive. */
  fill(fill: { tile: TileLike | null; from: VectorInput<2>; to?: VectorInput<2> }): void {
    const { tile, from, to } = fillFields(fill);
    const args = this.terrain
      .args()
      .cell(from, "from")
      .cell(to ?? from, "to");
    this.change("fill_tiles", tile === null ? args.push(0) : writeTile(args.push(1), tile));
  }

  /** Copies in a box of tiles, numbered as Tiled does: 0 or -1 is empty, and the top four bits are flips. */
  load(chunk: Chunk): void {
    this.loadShifted(chunk, 0);
  }

  /** @internal The same, where each id is `shift` too high, so that 0 can be a tile. */
  loadShifted(chunk: Chunk, shift: number): void {
    const args = this.terrain.args();
    const cells = writeChunk(args, chunkFields(chunk), 2 ** 32 - 1, -1);
    this.change("load_tiles", args.push(shift), cells);
  }

  /** Gives one cell, empty or not, a rule of its own. Null is no collision. */
  setOverride(cell: VectorInput<2>, rule: Parts<2> | null): void {
    this.change("set_override", writeParts(this.terrain.args().cell(cell, "cell"), rule));
  }

  /** Makes a cell follow its tile's rule again. */
  resetOverride(cell: VectorInput<2>): void {
    this.change("reset_override", this.terrain.args().cell(cell, "cell"));
  }

  /** The tile of a hit or a contact, as it was at the time, if it is one of this map's. */
  tileOf(found: Target<2> | CellContact<2>): Tile | null {
    const { link } = this.terrain;
    if (object(found, "a hit or a contact").terrain !== this.terrain) return null;
    const reply = link.ask("tile_of", link.args().userData(found.userData));
    return reply.flag() ? readTile(reply) : null;
  }

  private change(method: Method, args: Writer, cells?: Uint32Array): void {
    this.terrain.link.change(method, args, cells);
    // A tilemap renames and reuses its kinds.
    this.terrain.forgetKinds();
  }
}

function insert(world: unknown, description: unknown): Terrain<2> {
  const registry = registryOf(world, 2);
  const { link } = registry;
  const given = tilemapFields(description);
  const args = link.args();
  const name = writeGrid(args, given);
  const rules = Object.entries(object(given.rules ?? {}, "rules"));
  args.push(rules.length);
  for (const [id, rule] of rules) writeParts(args.count(/^\d+$/.test(id) ? Number(id) : id, "a key of rules"), rule);
  return registry.addTerrain(link.change("insert_tilemap", args), name);
}
