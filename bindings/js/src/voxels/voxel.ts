import { fields, integer } from "../check.js";
import { invalid } from "../error.js";
import type { Reader } from "../reader.js";
import type { Writer } from "../writer.js";

const FACINGS = ["north", "east", "south", "west"] as const;

/** Toward -z, +x, +z or -x. */
export type Facing = (typeof FACINGS)[number];

/** A block in a state. A block keeps only the state that its type uses, so it is harmless to turn stone. */
export interface Voxel {
  /** The block's name. */
  block: string;
  id: number;
  /** The block's data value. */
  bd: number;
  /** The bits behind the keys below; a fluid's spread; or the place of one of the block's own `shapes`. */
  state: number;
  /** The way that stairs rise, that a bed points, and that one walks through a door or a gate. */
  facing: Facing;
  /** Whether it is an upper slab, stairs that hang upside down, or the top half of a door. */
  upper: boolean;
  /** Whether a door or a gate is open. */
  open: boolean;
}

/** A block's name or id, that with a state, or null for air. */
export type VoxelLike = string | number | null | (Partial<Voxel> & ({ block: string } | { id: number }));

const voxelFields = fields("a voxel", ["block", "id", "bd", "state", "facing", "upper", "open"]);

function spelledOut(voxel: unknown): ReturnType<typeof voxelFields> {
  if (typeof voxel === "string") return { block: voxel };
  return typeof voxel === "number" || voxel === null ? { id: voxel ?? 0 } : voxelFields(voxel);
}

/** @internal */
export function writeVoxel(writer: Writer, voxel: unknown): Writer {
  const { block, id, bd, state, facing, upper, open } = spelledOut(voxel);
  if (block == null && id == null) throw invalid("a voxel", "given a block or an id", voxel);
  if (writer.given(block)) writer.text(block, "block");
  writer.push(integer(id ?? 0, "id", 0, 65535)).push(integer(bd ?? 0, "bd", 0, 255));
  writer.push(integer(state ?? 0, "state", 0, 65535));
  if (writer.given(facing)) writer.choice(facing, "facing", FACINGS);
  if (writer.given(upper)) writer.flag(upper, "upper");
  return writer.given(open) ? writer.flag(open, "open") : writer;
}

/** @internal */
export function readVoxel(reply: Reader<3>): Voxel | null {
  if (!reply.flag()) return null;
  return {
    block: reply.text(),
    id: reply.integer(),
    bd: reply.integer(),
    state: reply.integer(),
    facing: reply.choice(FACINGS),
    upper: reply.flag(),
    open: reply.flag(),
  };
}
