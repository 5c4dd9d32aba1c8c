import { invalid, JostleError } from "./error.js";
import type { Link, Method } from "./link.js";
import type { Dim } from "./math.js";
import type { Reader } from "./reader.js";
import type { Subscription } from "./subscriptions.js";
import type { Writer } from "./writer.js";

/** A body, a collider or a terrain. A world has one handle for each, so `===` compares them. None needs disposing. */
export abstract class Handle<D extends Dim> {
  /** Yours: a sprite, an entity, anything. It stays in JavaScript, so a snapshot's bytes do not hold it. */
  data: unknown = undefined;
  /** A small number that no other living handle of its class shares. After a removal, a new one may take it. */
  readonly index: number;
  /** The `name` in its description. It need not be unique. */
  readonly name: string | undefined;

  /** @internal */ readonly link: Link<D>;
  /** @internal */ readonly generation: number;
  /** @internal */ alive = true;
  /** @internal How many steps the world had taken when it was inserted. */ born = -1;
  /** @internal Those that listen to it, and those that it owns. */ subscriptions: Set<Subscription> | null = null;

  /** @internal */
  constructor(link: Link<D>, index: number, generation: number, name: string | undefined) {
    this.link = link;
    this.index = index;
    this.generation = generation;
    this.name = name;
  }

  /** @internal */
  abstract get noun(): string;

  /** Names it in this world, its clones and its snapshots. The id of a removed thing never names another. */
  get id(): string {
    return idOf(this.index, this.generation);
  }

  /** Whether it has left the world. Its `name`, `id` and `data` can still be read. */
  get removed(): boolean {
    return !this.alive;
  }

  /** Whether `removeLater` was called, and the step's events have not yet ended. */
  get removing(): boolean {
    return this.alive && this.link.waiting !== null && this.link.waiting.has(this);
  }

  /** Takes it out of the world, unless it is out already. What touched it hears an exit at the next step. */
  remove(): void {
    if (this.alive) this.leave();
  }

  /** In a handler, removes it when the step's events have ended, so that all of them are heard. Elsewhere, at once. */
  removeLater(): void {
    if (!this.alive) return;
    this.link.mutableEngine();
    if (this.link.waiting) this.link.waiting.add(this);
    else this.remove();
  }

  /** Such as `body 3v1 "player"`. */
  toString(): string {
    return `${this.noun} ${this.id}${this.name === undefined ? "" : ` ${JSON.stringify(this.name)}`}`;
  }

  /** Its id, so that hits and contacts can be written as JSON. */
  toJSON(): string {
    return this.id;
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `[${this.alive ? "" : "removed "}${this.toString()}]`;
  }

  /** @internal Writes its id, by default as the first argument of a new call. */
  args(writer: Writer = this.link.args()): Writer {
    this.mustBeAlive();
    return writer.push(this.index).push(this.generation);
  }

  /** @internal Calls a method that takes only its id, or repeats the reply that `keep` saved. */
  ask(method: Method): Reader<D> {
    const kept = this.alive ? undefined : this.link.remains?.get(this)?.get(method);
    return kept?.copy() ?? this.link.ask(method, this.args());
  }

  /** @internal Saves replies just before its removal, if other handlers of the same event may want them. */
  keep(methods: readonly Method[]): void {
    const { remains } = this.link;
    if (remains) remains.set(this, new Map(methods.map((method) => [method, this.ask(method).copy()])));
  }

  /** @internal */
  protected abstract leave(): void;

  /** @internal */
  mustBeAlive(): void {
    if (this.alive) return;
    this.link.engine();
    throw new JostleError("stale", `${this.toString()} was removed: check \`.removed\` before using it`);
  }
}

/** @internal Checks that a value is a handle from a certain world: of one class, or with no `noun` of any. */
export function own<D extends Dim>(link: Link<D>, value: unknown, what: string, noun?: string): Handle<D> {
  if (!(value instanceof Handle) || (noun !== undefined && value.noun !== noun)) {
    throw invalid(what, noun === undefined ? "a body, a collider or a terrain" : `a ${noun}`, value);
  }
  if (value.link === link) return value as Handle<D>;
  throw new JostleError("stale", `${value.toString()} belongs to another world: look up this world's own by its id`);
}

/** @internal Checks the owner that was given for a handler, if one was. */
export function ownerOf<D extends Dim>(link: Link<D>, given: unknown): Handle<D> | undefined {
  if (given == null) return undefined;
  const owner = own(link, given, "a handler's owner");
  owner.mustBeAlive();
  return owner;
}

/** @internal */
export function idOf(index: number, generation: number): string {
  return `${index}v${generation}`;
}
