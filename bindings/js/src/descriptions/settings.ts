import { fields } from "../check.js";
import type { Dim } from "../math.js";
import type { Reader } from "../reader.js";
import type { Writer } from "../writer.js";
import { hideUnused } from "./opt-ins.js";

const MASKS = ["mutual", "directional"] as const;
const ORDERS = ["creation", "time"] as const;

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
  /**
   * With `"creation"`, the default, events come by the age of their colliders, and those about cells last. With `"time"`
   * they come by `fraction`, after the exits, so that a bullet's first event is the first thing that it hit.
   */
  order?: "creation" | "time";
  /** Whether each step keeps the poses that it started from, so that those between can be read. Default false. */
  interpolation?: boolean;
}

const settingsFields = fields("settings", ["iterations", "tolerance", "masks", "order", "interpolation"]);

/** @internal */
export function writeSettings(writer: Writer, settings: unknown): Writer {
  const { iterations, tolerance, masks, order, interpolation } = settingsFields(settings);
  if (writer.given(iterations)) writer.count(iterations, "iterations");
  if (writer.given(tolerance)) writer.number(tolerance, "tolerance");
  if (writer.given(masks)) writer.choice(masks, "masks", MASKS);
  if (writer.given(order)) writer.choice(order, "order", ORDERS);
  if (writer.given(interpolation)) writer.flag(interpolation, "interpolation");
  return writer;
}

/** @internal */
export function readSettings(reply: Reader<Dim>): Readonly<Required<Settings>> {
  const [iterations, tolerance, masks] = [reply.integer(), reply.number(), reply.choice(MASKS)];
  const [order, interpolation] = [reply.choice(ORDERS), reply.flag()];
  const settings = { iterations, tolerance, masks, order, interpolation };
  return Object.freeze(hideUnused(settings, { order: order !== "creation", interpolation }));
}
