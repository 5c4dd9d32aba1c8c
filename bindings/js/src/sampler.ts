import { type ShapeInput, writeShape } from "./descriptions/shape.js";
import { invalid } from "./error.js";
import type { Dim, Vector } from "./math.js";
import type { Reader } from "./reader.js";
import type { Sampler as Tables } from "./wasm/jostle_2d.js";
import type { Wire } from "./wire.js";

const SPREADS = ["surface", "edges", "vertices"] as const;
const NUMBERS_A_SAMPLE = 5;

/**
 * Where samples fall: evenly over the surface (in 2D, the area), evenly along the edges, or on the corners. A shape that
 * lacks what is asked for gives the nearest that it has.
 */
export type Spread = (typeof SPREADS)[number];

/** A point on a shape, in the shape's own frame. */
export interface Sample<D extends Dim> {
  point: Vector<D>;
  /** The outward unit normal. */
  normal: Vector<D>;
}

/** Draws random points from one shape or mesh, each in constant time. Build it once and share it. */
export abstract class Sampler<D extends Dim> {
  private readonly wire: Wire<D>;
  /** The collector frees them. */
  private readonly tables: Tables;

  /** @internal */
  constructor(wire: Wire<D>, makeTables: () => Tables, shape: ShapeInput<D>, spread: Spread) {
    this.wire = wire;
    this.tables = wire.direct(makeTables);
    wire.call(this.tables, "build", writeShape(wire.args(), shape).choice(spread, "spread", SPREADS));
  }

  /** Draws a point. `random` gives numbers from 0 to 1. */
  sample(random: () => number = Math.random): Sample<D> {
    const reply = this.draw(1, random);
    return { point: reply.vector(), normal: reply.vector() };
  }

  /** Fills `points` with as many as it has room for, and `normals` to match. */
  fill(points: Float32Array, normals: Float32Array | null = null, random: () => number = Math.random): void {
    const { dim } = this.wire;
    if (!(points instanceof Float32Array)) throw invalid("points", "a Float32Array", points);
    if (normals !== null && !(normals instanceof Float32Array && normals.length >= points.length)) {
      throw invalid("normals", "a Float32Array as long as points", normals);
    }
    const reply = this.draw(Math.floor(points.length / dim), random);
    for (let row = 0; reply.at < reply.end; row += dim) {
      for (let axis = 0; axis < dim; axis++) points[row + axis] = reply.number();
      if (normals === null) reply.at += dim;
      else for (let axis = 0; axis < dim; axis++) normals[row + axis] = reply.number();
    }
  }

  private draw(count: number, random: () => number): Reader<D> {
    if (typeof random !== "function") throw invalid("random", "a function", random);
    const args = this.wire.args().push(count * NUMBERS_A_SAMPLE);
    for (let i = 0; i < count * NUMBERS_A_SAMPLE; i++) args.number(random(), "what random returns");
    return this.wire.call(this.tables, "sample", args);
  }
}
