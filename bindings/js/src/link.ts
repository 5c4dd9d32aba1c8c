import { JostleError } from "./error.js";
import type { Dim } from "./math.js";
import type { Reader } from "./reader.js";
import type { Engine as Engine2 } from "./wasm/jostle_2d.js";
import type { Engine as Engine3 } from "./wasm/jostle_3d.js";
import type { Wire } from "./wire.js";
import type { Writer } from "./writer.js";

export type Engine = Engine2 | Engine3;
export type Method = keyof Engine2 | keyof Engine3;

/** What a world and its handles share: the way to its engine, and the rules on when that may be used. */
export class Link<D extends Dim> {
  /** How many queries are waiting on their filter. The engine is borrowed meanwhile. */
  filtering = 0;
  /** While handlers run, the handles to remove when they are done. */
  waiting: Set<{ remove(): void }> | null = null;
  /** While several handlers hear one event, the last replies of what one of them removed, for the others to read. */
  remains: Map<object, Map<Method, Reader<D>>> | null = null;
  private live: Engine | null;
  private readonly address: number;

  constructor(
    readonly wire: Wire<D>,
    engine: Engine,
  ) {
    this.live = engine;
    this.address = engine.address();
  }

  get disposed(): boolean {
    return this.live === null;
  }

  /** The engine, for reading. */
  engine(): Engine {
    if (this.live) return this.live;
    throw new JostleError("state", "this world was disposed of: make a new World");
  }

  /** The engine, for changing. */
  mutableEngine(): Engine {
    if (this.filtering === 0) return this.engine();
    throw new JostleError("state", "a query's filter may only read the world: make the change after the query");
  }

  args(): Writer {
    return this.wire.args();
  }

  ask(method: Method, args: Writer | null = null, extra?: unknown): Reader<D> {
    return this.wire.call(this.engine() as Record<Method, unknown>, method, args, extra);
  }

  change(method: Method, args: Writer | null = null, extra?: unknown): Reader<D> {
    return this.wire.call(this.mutableEngine() as Record<Method, unknown>, method, args, extra);
  }

  dispose(): void {
    if (this.disposed) return;
    const engine = this.mutableEngine();
    this.live = null;
    this.wire.direct(() => {
      try {
        engine.free();
      } catch {
        // It is still borrowed, by a call that ran out of memory.
        this.wire.exports.abandon_engine?.(this.address);
      }
    });
  }
}
