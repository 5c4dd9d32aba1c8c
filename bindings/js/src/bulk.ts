import { Body } from "./body.js";
import { list } from "./check.js";
import { invalid } from "./error.js";
import type { Link } from "./link.js";
import type { Dim } from "./math.js";
import type { Writer } from "./writer.js";

/** Copies one vector for each of many bodies between the engine and a user's own array. */
export class Bulk<D extends Dim> {
  private view: Float32Array = new Float32Array();

  constructor(private readonly link: Link<D>) {}

  read(method: "read_positions" | "read_slid_velocities", out: Float32Array, bodies: unknown): void {
    const count = this.count(out, bodies);
    const args = this.args(bodies);
    const start = this.reserve(count);
    this.link.change(method, args);
    copy(this.floats(), start, out, 0, count);
  }

  write(velocities: Float32Array, bodies: unknown): void {
    const count = this.count(velocities, bodies);
    const args = this.args(bodies);
    const start = this.reserve(count);
    copy(velocities, 0, this.floats(), start, count);
    this.link.change("write_velocities", args);
  }

  private count(array: unknown, bodies: unknown): number {
    if (!(array instanceof Float32Array)) throw invalid("the array", "a Float32Array", array);
    const { dim } = this.link.wire;
    const rows = bodies === undefined ? this.link.registry.bodies.span() : list(bodies, "bodies").length;
    if (array.length >= rows * dim) return rows * dim;
    const rule = `at least ${rows * dim} (${bodies === undefined ? "world.indexCount" : "bodies.length"} * ${dim})`;
    throw invalid("the array's length", rule, array.length);
  }

  private args(bodies: unknown): Writer {
    const args = this.link.args();
    if (bodies === undefined) return args.push(0);
    const all = bodies as ArrayLike<unknown>;
    args.push(1).push(all.length);
    for (let i = 0; i < all.length; i++) this.link.own<Body<D>>(all[i], Body, "each of bodies", "a body").args(args);
    return args;
  }

  /** Returns the buffer's place in `floats`. */
  private reserve(count: number): number {
    return this.link.change("reserve_floats", this.link.args().push(count)).integer();
  }

  /** Growing the memory empties every view of it. */
  private floats(): Float32Array {
    if (this.view.length === 0) this.view = new Float32Array(this.link.wire.exports.memory.buffer);
    return this.view;
  }
}

/** A loop, because `set` would need a `subarray`, which is garbage. */
function copy(from: Float32Array, fromAt: number, to: Float32Array, toAt: number, count: number): void {
  for (let i = 0; i < count; i++) to[toAt + i] = from[fromAt + i];
}
