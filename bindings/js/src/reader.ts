import { axisNames } from "./check.js";
import { invalid, isList } from "./error.js";
import type { Dim, QuaternionObject, Rotation, Vector } from "./math.js";

/** The results of one call, read in the order that the module wrote them. */
export class Reader<D extends Dim> {
  numbers: Float64Array = new Float64Array();
  at = 0;
  end = 0;

  constructor(readonly dim: D) {}

  /** Copies what is left out of the module's memory, where another call is about to overwrite it. */
  keep(): void {
    this.numbers = this.numbers.slice(this.at, this.end);
    this.end -= this.at;
    this.at = 0;
  }

  /** A reader of its own for what is left, which no later call disturbs. */
  copy(): Reader<D> {
    const copy = new Reader(this.dim);
    copy.numbers = this.numbers.slice(this.at, this.end);
    copy.end = copy.numbers.length;
    return copy;
  }

  number(): number {
    return this.numbers[this.at++];
  }

  /** A number below 2^31. The engine that runs the script then need not box it. */
  integer(): number {
    return this.numbers[this.at++] | 0;
  }

  flag(): boolean {
    return this.numbers[this.at++] !== 0;
  }

  choice<T>(choices: readonly T[]): T {
    return choices[this.integer()];
  }

  list<T>(read: () => T): T[] {
    const items = [];
    for (let left = this.integer(); left > 0; left--) items.push(read());
    return items;
  }

  text(): string {
    return this.list(() => String.fromCodePoint(this.integer())).join("");
  }

  vector(): Vector<D> {
    const x = this.number();
    const y = this.number();
    return (this.dim === 2 ? [x, y] : [x, y, this.number()]) as Vector<D>;
  }

  /** Reads a vector or a quaternion into a user's array or object, with no garbage. */
  into<T>(out: T, count: number): T {
    const { numbers, at } = this;
    this.at += count;
    // All are read first, since a setter of the user's may make a call of its own.
    const x = numbers[at];
    const y = numbers[at + 1];
    const z = count > 2 ? numbers[at + 2] : 0;
    const w = count > 3 ? numbers[at + 3] : 0;
    const last = count === 2 ? "y" : count === 3 ? "z" : "w";
    const isArray = isList(out) && (out.length >= count || Array.isArray(out));
    if (!(isArray || (typeof out === "object" && out !== null && last in out)) || Object.isFrozen(out)) {
      throw invalid("out", `a writable array of ${count} numbers, or object with ${axisNames(count)}`, out);
    }
    if (isArray) {
      const array = out as unknown as number[];
      for (let i = 0; i < count; i++) array[i] = numbers[at + i];
    } else {
      const object = out as unknown as QuaternionObject;
      object.x = x;
      object.y = y;
      if (count > 2) object.z = z;
      if (count > 3) object.w = w;
    }
    return out;
  }

  rotation(): Rotation<D> {
    const first = this.number();
    return (this.dim === 2 ? first : [first, this.number(), this.number(), this.number()]) as Rotation<D>;
  }
}
