import { JostleError, messageOf } from "./error.js";
import type { Dim } from "./math.js";
import { Reader } from "./reader.js";
import { Writer } from "./writer.js";

/** The codes of a reply's status, from 1. */
const REFUSALS = ["invalid", "stale", "limit", "snapshot"] as const;

/** A writer that has grown past this many numbers, for a mesh, is let go. */
const LARGEST_SPARE = 1 << 16;

/** What the wire needs of an instantiated module. */
export interface Exports {
  readonly memory: WebAssembly.Memory;
  readonly reserve_arguments: (count: number) => number;
  /** Only a module with worlds has it. */
  readonly abandon_engine?: (address: number) => void;
}

/** Carries calls to one module as runs of numbers, with no garbage. `wasm/wire.rs` is the other end. */
export class Wire<D extends Dim> {
  /** A stack of writers. Several can be in use: a getter in a user's description may make a call of its own. */
  private spare: Writer | null = null;
  private reader: Reader<D>;
  private heap: Float64Array = new Float64Array();
  private argumentsAt = 0;
  private room = 0;

  constructor(
    readonly dim: D,
    readonly exports: Exports,
  ) {
    this.reader = new Reader(dim);
  }

  args(): Writer {
    const writer = this.spare ?? new Writer(this.dim, this.exports);
    this.spare = writer.below;
    writer.below = null;
    writer.length = 0;
    return writer;
  }

  /** Calls a method that returns the address of a reply, and throws if that is a refusal. */
  call<T>(target: T, method: keyof T, args: Writer | null, extra?: unknown): Reader<D> {
    this.protectReader();
    let address;
    try {
      if (args) this.send(args);
      address = (target[method] as (extra: unknown) => number)(extra);
    } catch (cause) {
      throw this.failure(cause);
    }
    return this.reply(address);
  }

  /** Runs anything else that enters the module, and so may grow its memory. */
  direct<T>(run: () => T): T {
    this.protectReader();
    try {
      return run();
    } catch (cause) {
      throw this.failure(cause);
    }
  }

  reply(address: number): Reader<D> {
    const { reader } = this;
    const heap = this.view();
    const start = address >>> 3;
    reader.numbers = heap;
    reader.at = start + 2;
    reader.end = reader.at + (heap[start + 1] | 0);
    if (heap[start] !== 0) throw new JostleError(REFUSALS[heap[start] - 1], reader.text());
    return reader;
  }

  /** Lets a reply that is half read survive the next call. */
  protectReader(): void {
    if (this.reader.at >= this.reader.end) return;
    this.reader.keep();
    this.reader = new Reader(this.dim);
  }

  private send(args: Writer): void {
    const { numbers, length } = args;
    if (length > this.room) {
      this.argumentsAt = this.exports.reserve_arguments(length) >>> 3;
      this.room = length;
    }
    const heap = this.view();
    for (let i = 0, to = this.argumentsAt; i < length; i++, to++) heap[to] = numbers[i];
    if (numbers.length > LARGEST_SPARE) return;
    args.below = this.spare;
    this.spare = args;
  }

  /** Growing the memory empties every view of it. */
  private view(): Float64Array {
    if (this.heap.length === 0) this.heap = new Float64Array(this.exports.memory.buffer);
    return this.heap;
  }

  private failure(cause: unknown): JostleError {
    // A call that failed while it read its arguments has lost their buffer.
    this.room = 0;
    const advice = "Jostle ran out of memory or hit a bug: dispose of this world, make a new one, and please report it";
    return new JostleError("internal", `${advice} (${messageOf(cause)})`, { cause });
  }
}
