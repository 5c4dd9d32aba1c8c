import { BuiltShape, type ShapeInput, writeShape } from "./descriptions/shape.js";
import type { Dim } from "./math.js";
import type { Wire } from "./wire.js";

/** @internal One module's shared shapes. Each has a number, which is free again once its object is collected. */
export class ShapeStore<D extends Dim> {
  private count = 0;
  private readonly free: number[] = [];
  private readonly collector = new FinalizationRegistry((number: number) => {
    try {
      this.put({ ball: 1 }, () => number);
      this.free.push(number);
    } catch {
      // The module is out of memory, and there is no caller to tell.
    }
  });

  constructor(
    readonly wire: Wire<D>,
    private readonly module: { share_shape(): number },
  ) {}

  add(owner: object, shape: unknown): number {
    const number = this.put(shape, () => this.free.at(-1) ?? this.count);
    if (this.free.pop() === undefined) this.count++;
    this.collector.register(owner, number);
    return number;
  }

  /** The number is chosen last, since a getter in the shape may share one of its own. */
  private put(shape: unknown, choose: () => number): number {
    const args = writeShape(this.wire.args(), shape);
    const number = choose();
    this.wire.call(this.module, "share_shape", args.push(number));
    return number;
  }
}

/** A shape that is built once, for any number of colliders and queries in any worlds. The collector frees it. */
export abstract class SharedShape<D extends Dim> extends BuiltShape<D> {
  /** @internal */ readonly module: object;
  /** @internal */ readonly number: number;

  /** @internal */
  constructor(store: ShapeStore<D>, shape: ShapeInput<D>) {
    super(store.wire.dim);
    this.module = store.wire.exports;
    this.number = store.add(this, shape);
  }
}
