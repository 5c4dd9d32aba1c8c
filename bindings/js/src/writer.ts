import { axisNames, choice, integer, list, text } from "./check.js";
import { invalid, isList } from "./error.js";
import type { Dim } from "./math.js";

type Axes = Partial<Record<"x" | "y" | "z" | "w", unknown>>;

const HALF = 2 ** 32;

/** The arguments of one call, checked and flattened. `wasm/wire.rs` reads them in the same order. */
export class Writer {
  numbers = new Float64Array(64);
  length = 0;
  /** The next in the wire's stack of spares. */
  below: Writer | null = null;

  constructor(
    readonly dim: Dim,
    /** The exports of the module that it writes for. */
    readonly module: object,
  ) {}

  push(number: number): this {
    if (this.length === this.numbers.length) {
      const larger = new Float64Array(this.length * 2);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    this.numbers[this.length++] = number;
    return this;
  }

  /** Writes whether an optional value is there. If so, the caller writes it next. */
  given(value: unknown): boolean {
    this.push(value == null ? 0 : 1);
    return value != null;
  }

  number(value: unknown, what: string): this {
    if (typeof value !== "number") throw invalid(what, "a number", value);
    return this.push(value);
  }

  count(value: unknown, what: string): this {
    return this.push(integer(value, what, 0, HALF - 1));
  }

  /** Negative numbers are welcome, since that is what `~4` and `1 << 31` give. */
  bits(value: unknown, what: string): this {
    return this.push(integer(value, what, -HALF / 2, HALF - 1) >>> 0);
  }

  userData(value: unknown): this {
    if (typeof value === "string" && /^\d{1,20}$/.test(value) && BigInt(value) < 2n ** 64n) {
      return this.push(Number(BigInt(value) & 0xffffffffn)).push(Number(BigInt(value) >> 32n));
    }
    const whole = integer(value, "user_data", 0, Number.MAX_SAFE_INTEGER);
    return this.push(whole % HALF).push(Math.floor(whole / HALF));
  }

  flag(value: unknown, what: string): this {
    if (typeof value !== "boolean") throw invalid(what, "true or false", value);
    return this.push(value ? 1 : 0);
  }

  choice(value: unknown, what: string, choices: readonly unknown[]): this {
    return this.push(choice(value, what, choices));
  }

  text(value: unknown, what: string): this {
    return this.list([...text(value, what)], what, (letter) => this.push((letter as string).codePointAt(0) ?? 0));
  }

  base64(value: unknown, what: string): this {
    let decoded;
    try {
      decoded = atob(text(value, what));
    } catch {
      throw invalid(what, "a string in base64", value);
    }
    return this.text(decoded, what);
  }

  list(value: unknown, what: string, write: (item: unknown) => unknown): this {
    const items = list(value, what);
    const count = items.length;
    this.push(count);
    for (let i = 0; i < count; i++) write(items[i]);
    return this;
  }

  tuple(value: unknown, what: string, count: number): this {
    if (!isList(value) || value.length !== count) throw invalid(what, `an array of ${count} numbers`, value);
    for (let i = 0; i < count; i++) {
      const number = value[i];
      if (typeof number !== "number") throw invalid(what, `an array of ${count} numbers`, value);
      this.push(number);
    }
    return this;
  }

  /** From an array, or from an object's `x`, `y` and so on. */
  vector(value: unknown, what: string, count: number = this.dim): this {
    if (isList(value) || typeof value !== "object" || value === null) return this.tuple(value, what, count);
    const { x, y } = value as Axes;
    const z = count > 2 ? (value as Axes).z : 0;
    const w = count > 3 ? (value as Axes).w : 0;
    if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number" || typeof w !== "number") {
      throw invalid(what, `an array of ${count} numbers, or an object with ${axisNames(count)}`, value);
    }
    this.push(x).push(y);
    if (count > 2) this.push(z);
    return count > 3 ? this.push(w) : this;
  }

  /** The numbers of the vector that was written last. */
  lastVector(): number[] {
    return [...this.numbers.subarray(this.length - this.dim, this.length)];
  }

  cell(value: unknown, what: string): this {
    this.vector(value, what);
    for (let i = this.length - this.dim; i < this.length; i++) {
      const number = this.numbers[i];
      if ((number | 0) !== number) throw invalid(what, `${this.dim} whole numbers that fit in 32 bits`, value);
    }
    return this;
  }

  rotation(value: unknown): this {
    return this.dim === 2 ? this.number(value, "rotation") : this.vector(value, "rotation", 4);
  }

  pose(position: unknown, what: string, rotation: unknown): this {
    this.vector(position, what);
    return this.given(rotation) ? this.rotation(rotation) : this;
  }
}
