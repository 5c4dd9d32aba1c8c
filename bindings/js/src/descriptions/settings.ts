import { fields } from "../check.js";
import type { Dim } from "../math.js";
import type { Reader } from "../reader.js";
import type { Writer } from "../writer.js";

const MASKS = ["mutual", "directional"] as const;

/** The settings of a world. */
export interface Settings {
  /** The most rounds of correction in a step, 1 to 32; default 6. Fewer leave more overlap in a crowd. */
  iterations?: number;
  /** The gap that still counts as touching, in world units; default 1e-4. */
  tolerance?: number;
  /**
   * With `"mutual"`, the default, a pair exists only if each mask sees the other's layer. With `"directional"` it exists
   * if either does, and only a side whose own mask sees the other is moved and told.
   */
  masks?: "mutual" | "directional";
}

const settingsFields = fields("settings", ["iterations", "tolerance", "masks"]);

/** @internal */
export function writeSettings(writer: Writer, settings: unknown): Writer {
  const { iterations, tolerance, masks } = settingsFields(settings);
  if (writer.given(iterations)) writer.count(iterations, "iterations");
  if (writer.given(tolerance)) writer.number(tolerance, "tolerance");
  if (writer.given(masks)) writer.choice(masks, "masks", MASKS);
  return writer;
}

/** @internal */
export function readSettings(reply: Reader<Dim>): Readonly<Required<Settings>> {
  return Object.freeze({ iterations: reply.integer(), tolerance: reply.number(), masks: reply.choice(MASKS) });
}
