import { choice, list } from "./check.js";
import type { Dim } from "./math.js";
import type { Reader } from "./reader.js";
import { type Phase, PHASES } from "./subscriptions.js";

/** @internal A set of phases as the engine takes it. */
export function phaseBits(phases: unknown): number {
  return Array.from(list(phases, "phases")).reduce<number>(
    (bits, phase) => bits | (1 << choice(phase, "a phase", PHASES)),
    0,
  );
}

/**
 * A step's events as columns of numbers, which `world.readEvents` fills with no garbage. Row `i` of a column of vectors
 * starts at `i * 2` in 2D and `i * 3` in 3D. A column is replaced when it must grow, so do not keep one across frames.
 */
export class EventBuffer {
  /** The number of events. The columns may be longer. */
  length = 0;
  /** 0 for enter, 1 for stay, 2 for exit. */
  phase = new Uint8Array();
  /** The index of the body that hears it. */
  self = new Int32Array();
  /** The index of the collider that hears it. */
  collider = new Int32Array();
  /** The index of the body that it met, or -1 for a cell. In an exit, `world.body` may no longer find it. */
  other = new Int32Array();
  /** The index of the collider that it met, or -1 for a cell. */
  otherCollider = new Int32Array();
  /** The `user_data` of the body that hears it. */
  userData = new Float64Array();
  /** The `user_data` of the other body, removed or not, or of the cell's kind. */
  otherUserData = new Float64Array();
  /** The index of the cell's terrain, or -1 for a collider. */
  terrain = new Int32Array();
  /** The cell, as a vector. */
  cell = new Int32Array();
  /** The number of the cell's kind, or -1. */
  kind = new Int32Array();
  /** The unit normal from `self` toward what it met, as a vector. */
  normal = new Float32Array();
  /** Where they touch, as a vector. */
  point = new Float32Array();
  /** The largest overlap or blocked motion in the step. */
  depth = new Float32Array();
  /** 1 if both sides are solid. */
  solid = new Uint8Array();
  /** 1 if this pair moved or stopped a body. */
  resolved = new Uint8Array();
  /** The fraction of the step at a swept collider's first touch, or -1. */
  fraction = new Float32Array();

  /** @internal */
  readonly phases: number;

  /** A buffer for the events of these phases. Leave out `"stay"` if you can: in a crowd, most events are that. */
  constructor(phases: readonly Phase[] = PHASES) {
    this.phases = phaseBits(phases);
  }

  /** @internal The layout is that of `readEvent`, indexed directly so that no number is boxed. */
  fill(reply: Reader<Dim>): void {
    const { numbers, dim } = reply;
    const length = (this.length = reply.integer());
    if (length > this.phase.length) this.grow(length * 2);
    let at = reply.at;
    for (let i = 0; i < length; i++) {
      this.phase[i] = numbers[at];
      this.self[i] = numbers[at + 1];
      this.userData[i] = numbers[at + 3];
      this.collider[i] = numbers[at + 4];
      const isCell = numbers[at + 7] !== 0;
      at += 8;
      this.other[i] = isCell ? -1 : numbers[at];
      this.otherCollider[i] = isCell ? -1 : numbers[at + 3];
      this.terrain[i] = isCell ? numbers[at] : -1;
      for (let axis = 0; axis < dim; axis++) this.cell[i * dim + axis] = isCell ? numbers[at + 2 + axis] : 0;
      this.kind[i] = isCell ? numbers[at + 2 + dim] : -1;
      this.otherUserData[i] = numbers[isCell ? at + 3 + dim : at + 2];
      at += isCell ? 6 + dim : 6;
      for (let axis = 0; axis < dim; axis++) this.normal[i * dim + axis] = numbers[at++];
      for (let axis = 0; axis < dim; axis++) this.point[i * dim + axis] = numbers[at++];
      this.depth[i] = numbers[at++];
      this.solid[i] = numbers[at++];
      this.resolved[i] = numbers[at++];
      this.fraction[i] = numbers[at];
      at += 2;
    }
    reply.at = at;
  }

  private grow(rows: number): void {
    for (const column of ["phase", "solid", "resolved"] as const) this[column] = new Uint8Array(rows);
    for (const column of ["self", "collider", "other", "otherCollider", "terrain", "kind"] as const) {
      this[column] = new Int32Array(rows);
    }
    for (const column of ["userData", "otherUserData"] as const) this[column] = new Float64Array(rows);
    for (const column of ["depth", "fraction"] as const) this[column] = new Float32Array(rows);
    for (const column of ["normal", "point"] as const) this[column] = new Float32Array(rows * 3);
    this.cell = new Int32Array(rows * 3);
  }
}
