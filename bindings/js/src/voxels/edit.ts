import { fields } from "../check.js";
import { invalid } from "../error.js";
import type { Vector, VectorInput } from "../math.js";
import type { Reader } from "../reader.js";
import type { Writer } from "../writer.js";
import { readVoxel, type Voxel, type VoxelLike, writeVoxel } from "./voxel.js";

const VERBS = ["dig", "place", "open", "close"] as const;
const REFUSALS = [
  "overlap",
  "occupied",
  "missing",
  "unplaceable",
  "outside",
  "reach",
  "rate",
  "tick",
  "position",
] as const;

/** Something that a player does to a cell. A door's two halves are edited together. */
export type Edit =
  | { dig: VectorInput<3> }
  | { place: VectorInput<3>; voxel: VoxelLike }
  | { open: VectorInput<3> }
  | { close: VectorInput<3> };

/** What an edit does to one cell. Null is air. */
export interface Change {
  cell: Vector<3>;
  before: Voxel | null;
  after: Voxel | null;
}

/** Why an edit is against the rules. */
export interface Refusal {
  reason: (typeof REFUSALS)[number];
  /** Short enough to show to the player. */
  message: string;
}

/** What an edit changed, or why it changed nothing. */
export interface Outcome {
  changes: Change[];
  refusal: Refusal | null;
}

const editFields = fields("an edit", [...VERBS, "voxel"]);

/** @internal Returns its cell. */
export function writeEdit(writer: Writer, edit: unknown): number[] {
  const given = editFields(edit);
  const [verb, ...others] = VERBS.filter((key) => given[key] != null);
  if (!verb || others.length > 0) throw invalid("an edit", `an object with one of the keys ${VERBS.join(", ")}`, edit);
  const cell = writer.push(VERBS.indexOf(verb)).cell(given[verb], verb).lastVector();
  writeVoxel(writer, verb === "place" ? given.voxel : null);
  return cell;
}

/** @internal */
export function readChanges(reply: Reader<3>): Change[] {
  return reply.list(() => ({ cell: reply.vector(), before: readVoxel(reply), after: readVoxel(reply) }));
}

/** @internal */
export function readOutcome(reply: Reader<3>): Outcome {
  if (reply.flag()) return { changes: readChanges(reply), refusal: null };
  return { changes: [], refusal: { reason: reply.choice(REFUSALS), message: reply.text() } };
}
