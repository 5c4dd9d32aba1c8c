import { list } from "./check.js";
import { invalid } from "./error.js";
import { own } from "./handle.js";
import type { Link, Method } from "./link.js";
import type { Dim } from "./math.js";
import type { Registry } from "./registry.js";
import type { Writer } from "./writer.js";

/** How many sizes of call a frame can make with no garbage. */
const VIEWS = 16;

/** Copies one vector or rotation for each of many bodies between the engine and a user's own array. */
export class Bulk<D extends Dim> {
  private readonly views: Float32Array[] = [];

  private readonly link: Link<D>;

  constructor(private readonly registry: Registry<D>) {
    this.link = registry.link;
  }

  read(method: Method & `read_${string}`, out: Float32Array, bodies: unknown, fraction: unknown = 1): void {
    if (typeof fraction !== "number") throw invalid("fraction", "a number", fraction);
    const count = this.count(method, out, bodies);
    const args = this.args(bodies);
    const address = this.reserve(count);
    this.link.change(method, args, fraction);
    out.set(this.floats(address, count));
  }

  write(method: "write_velocities" | "write_rotations", rows: Float32Array, bodies: unknown): void {
    const count = this.count(method, rows, bodies);
    const args = this.args(bodies);
    const floats = this.floats(this.reserve(count), count);
    // Copying a part with `set` would need a `subarray`, which is garbage.
    if (rows.length === count) floats.set(rows);
    else for (let i = 0; i < count; i++) floats[i] = rows[i];
    this.link.change(method, args);
  }

  private count(method: string, array: unknown, bodies: unknown): number {
    if (!(array instanceof Float32Array)) throw invalid("the array", "a Float32Array", array);
    const { dim } = this.link.wire;
    const width = method.endsWith("_rotations") ? (dim === 2 ? 1 : 4) : dim;
    const rows = bodies === undefined ? this.registry.bodies.span() : list(bodies, "bodies").length;
    if (array.length >= rows * width) return rows * width;
    const rule = `at least ${rows * width} (${bodies === undefined ? "world.indexCount" : "bodies.length"} * ${width})`;
    throw invalid("the array's length", rule, array.length);
  }

  private args(bodies: unknown): Writer {
    const args = this.link.args();
    if (bodies === undefined) return args.push(0);
    const all = bodies as ArrayLike<unknown>;
    args.push(1).push(all.length);
    for (let i = 0; i < all.length; i++) own(this.link, all[i], "each of bodies", "body").args(args);
    return args;
  }

  /** Returns the address of the engine's buffer. */
  private reserve(count: number): number {
    return this.link.change("reserve_floats", this.link.args().push(count)).integer() * 4;
  }

  /** A view of that buffer. Growing the memory empties every view, so one that fits is still good. */
  private floats(address: number, count: number): Float32Array {
    for (const view of this.views) if (view.length === count && view.byteOffset === address) return view;
    if (this.views.length === VIEWS) this.views.shift();
    const view = new Float32Array(this.link.wire.exports.memory.buffer, address, count);
    this.views.push(view);
    return view;
  }
}
