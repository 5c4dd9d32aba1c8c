import type { Dim, Rotation, Vector } from "./math.js";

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

  rotation(): Rotation<D> {
    const first = this.number();
    return (this.dim === 2 ? first : [first, this.number(), this.number(), this.number()]) as Rotation<D>;
  }
}
