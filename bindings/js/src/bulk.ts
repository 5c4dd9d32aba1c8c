import { Body } from "./body.js";
import { list } from "./check.js";
import { invalid } from "./error.js";
import type { Link } from "./link.js";
import type { Dim } from "./math.js";
import type { Writer } from "./writer.js";

/** Copies one vector for each of many bodies between the engine and a user's own array. */
export class Bulk<D extends Dim> {
  /** Of the engine's buffer. It is made again only when that moves or changes size, or the memory grows. */
  private view: Float32Array = new Float32Array();

  constructor(private readonly link: Link<D>) {}

  read(method: "read_positions" | "read_slid_velocities", out: Float32Array, bodies: unknown): void {
    const count = this.count(out, bodies);
    const args = this.args(bodies);
    const address = this.reserve(count);
    this.link.change(method, args);
    out.set(this.viewOf(address, count));
  }

  write(velocities: Float32Array, bodies: unknown): void {
    const count = this.count(velocities, bodies);
    const args = this.args(bodies);
    const view = this.viewOf(this.reserve(count), count);
    if (velocities.length === count) view.set(velocities);
    else for (let i = 0; i < count; i++) view[i] = velocities[i];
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

  private reserve(count: number): number {
    return this.link.change("reserve_floats", this.link.args().push(count)).number();
  }

  private viewOf(address: number, count: number): Float32Array {
    if (this.view.length !== count || (count > 0 && this.view.byteOffset !== address)) {
      this.view = new Float32Array(this.link.wire.exports.memory.buffer, address, count);
    }
    return this.view;
  }
}
