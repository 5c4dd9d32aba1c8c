import { fields, object } from "./check.js";
import type { Link } from "./link.js";
import type { Dim, VectorInput } from "./math.js";

const ROLES = ["dynamic", "fixed", "trigger", "terrain", "one_way", "query_only", "contact"] as const;

/** What a line outlines, or `"contact"` for a contact's normal. */
export type LineRole = (typeof ROLES)[number];

/** Lines that any renderer can draw. */
export interface DebugLines {
  /** Both ends of each line: 4 numbers a line in 2D, 6 in 3D. */
  points: Float32Array<ArrayBuffer>;
  /** One for each line. */
  roles: LineRole[];
}

/** A box in the world, such as a `Box3` of three.js. */
export interface Region {
  min: VectorInput;
  max: VectorInput;
}

const regionFields = fields("a region", ["min", "max"]);

/** @internal */
export function debugLines<D extends Dim>(link: Link<D>, region: unknown): DebugLines {
  const args = link.args();
  if (args.given(region)) {
    // A Box3 of three.js has keys of its own.
    const { min, max } = object(region, "a region").isBox3 ? (region as Region) : regionFields(region);
    args.vector(min, "min").vector(max, "max");
  }
  const reply = link.ask("debug_lines", args);
  const width = 2 * reply.dim;
  const points = new Float32Array(((reply.end - reply.at) / (width + 1)) * width);
  const roles: LineRole[] = [];
  for (let filled = 0; filled < points.length; roles.push(reply.choice(ROLES))) {
    for (let i = 0; i < width; i++) points[filled++] = reply.number();
  }
  return { points, roles };
}
