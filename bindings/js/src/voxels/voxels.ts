import { fields, list, object } from "../check.js";
import { CHUNK, type Chunk, writeChunk } from "../descriptions/chunk.js";
import { GRID, type GridDescription, writeGrid } from "../descriptions/terrain.js";
import type { CellContact, Target } from "../interfaces.js";
import type { Vector, VectorInput } from "../math.js";
import { Terrain } from "../terrain.js";
import { linkOf, registryOf, type World } from "../world.js";
import { type Block, ID_TABLE_VERSION, type IdTable, readBlock, writeBlock, writeIds, writeRegistry } from "./block.js";
import { type Edit, type Outcome, readOutcome, writeEdit } from "./edit.js";
import { readVoxel, type Voxel, type VoxelLike, writeVoxel } from "./voxel.js";

/** An empty, unbounded terrain of blocks. */
export interface VoxelsDescription extends GridDescription {
  /** The blocks by name, as in a registry file. Air is always there, with id 0. */
  blocks?: Readonly<Record<string, Block>>;
  /** Numbers the blocks as an earlier registry did, so that chunks saved with it keep their meaning. */
  ids?: IdTable;
}

/** The block that a ray picked. */
export interface Aim {
  cell: Vector<3>;
  /** The face that was hit, as an axis step. Zero if the ray starts inside the block. */
  face: Vector<3>;
  /** The cell in front of that face: where a placed block goes. */
  front: Vector<3>;
  voxel: Voxel;
  point: Vector<3>;
  distance: number;
}

const voxelsFields = fields("voxels", [...GRID, "blocks", "ids"]);
const fillFields = fields("a fill", ["voxel", "from", "to"]);
const chunkFields = fields("a chunk", [...CHUNK, "palette"]);
const aimFields = fields("an aim", ["from", "dir", "max"]);

/** A terrain of blocks. The blocks and their registry are in the world, so snapshots hold them. */
export class Voxels {
  /** The terrain, to move, switch off, unload or remove. Hits and contacts name it. */
  readonly terrain: Terrain<3>;

  /** Adds a terrain of blocks to a world. */
  constructor(world: World<3>, description?: VoxelsDescription);
  /** Takes up a terrain that was made as voxels, say in a clone or a snapshot from elsewhere. */
  constructor(terrain: Terrain<3>);
  constructor(place: World<3> | Terrain<3>, description: VoxelsDescription = {}) {
    this.terrain = place instanceof Terrain ? place : insert(place, description);
    linkOf(this.terrain, 3).ask("check_voxels", this.terrain.args());
  }

  /** A copy of the registry, with every key filled in. */
  get blocks(): Record<string, Required<Block>> {
    const reply = this.terrain.link.ask("blocks", this.terrain.args());
    return Object.fromEntries(reply.list(() => readBlock(reply)));
  }

  /** The name-to-id table. */
  get ids(): IdTable {
    return {
      version: ID_TABLE_VERSION,
      blocks: Object.entries(this.blocks).map(([name, { id, bd }]) => [name, id, bd]),
    };
  }

  /** Adds a block to the registry, and returns its id. */
  register(name: string, block: Block = {}): number {
    return this.terrain.link.change("register", writeBlock(this.terrain.args(), name, block)).integer();
  }

  /** What a cell holds, or null for air. */
  get(cell: VectorInput<3>): Voxel | null {
    return readVoxel(this.terrain.link.ask("voxel", this.terrain.args().cell(cell, "cell")));
  }

  /** Sets a cell, whatever is in the way, and joins the fences and panes there. `apply` is the checked way. */
  set(cell: VectorInput<3>, voxel: VoxelLike): void {
    this.fill({ from: cell, voxel });
  }

  /** Sets a box of cells. `to` is inclusive. */
  fill(fill: { voxel: VoxelLike; from: VectorInput<3>; to?: VectorInput<3> }): void {
    const { voxel, from, to } = fillFields(fill);
    const args = this.terrain
      .args()
      .cell(from, "from")
      .cell(to ?? from, "to");
    this.terrain.link.change("fill_voxels", writeVoxel(args, voxel));
  }

  /** Copies in one of your own chunks. Its `cells` are block ids, or places in a `palette`. */
  load(chunk: Chunk & { palette?: readonly VoxelLike[] }): void {
    const given = chunkFields(chunk);
    const palette = given.palette == null ? null : Array.from(list(given.palette, "palette"));
    const args = this.terrain.args();
    const cells = writeChunk(args, given, palette ? palette.length - 1 : 65535);
    this.terrain.link.change(
      "load_voxels",
      args.list(palette ?? [], "palette", (voxel) => writeVoxel(args, voxel)),
      cells,
    );
  }

  /** The first block along a ray, by its outline: it picks flowers, and passes through fluids and bodies. */
  aim(ray: { from: VectorInput<3>; dir: VectorInput<3>; max?: number }): Aim | null {
    const { from, dir, max } = aimFields(ray);
    const args = this.terrain
      .args()
      .vector(from, "from")
      .vector(dir, "dir")
      .number(max ?? Infinity, "max");
    const reply = this.terrain.link.ask("aim", args);
    if (!reply.flag()) return null;
    const [cell, face, front] = [reply.vector(), reply.vector(), reply.vector()];
    return { cell, face, front, voxel: readVoxel(reply) as Voxel, point: reply.vector(), distance: reply.number() };
  }

  /** What an edit would do, without doing it: for the ghost of a block. */
  check(edit: Edit): Outcome {
    const args = this.terrain.args();
    writeEdit(args, edit);
    return readOutcome(this.terrain.link.ask("check_edit", args));
  }

  /** Makes an edit unless it is against the rules, as placing a block inside a body is. */
  apply(edit: Edit): Outcome {
    const args = this.terrain.args();
    writeEdit(args, edit);
    return readOutcome(this.terrain.link.change("apply_edit", args));
  }

  /** The voxel of a hit or a contact, as it was at the time, if it is in this terrain. */
  voxelOf(found: Target<3> | CellContact<3>): Voxel | null {
    if (object(found, "a hit or a contact").terrain !== this.terrain) return null;
    return readVoxel(this.terrain.link.ask("voxel_of", this.terrain.args().userData(found.userData)));
  }
}

function insert(world: unknown, description: unknown): Terrain<3> {
  const registry = registryOf(world, 3);
  const { link } = registry;
  const given = voxelsFields(description);
  const args = link.args();
  const name = writeGrid(args, given);
  if (writeRegistry(args, given.blocks ?? {}).given(given.ids)) writeIds(args, given.ids);
  return registry.addTerrain(link.change("insert_voxels", args), name);
}
