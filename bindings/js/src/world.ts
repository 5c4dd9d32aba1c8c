import { BodyHandle } from "./body.js";
import { Bulk } from "./bulk.js";
import { bytes, text } from "./check.js";
import { ColliderHandle } from "./collider.js";
import { type DebugLines, debugLines, type Region } from "./debug-lines.js";
import { Delivery } from "./delivery.js";
import { type BodyDescription, writeBody } from "./descriptions/body.js";
import { readSettings, type Settings, writeSettings } from "./descriptions/settings.js";
import { type TerrainDescription, writeTerrain } from "./descriptions/terrain.js";
import { invalid } from "./error.js";
import { EventBuffer, phaseBits } from "./event-buffer.js";
import { Handle, own, ownerOf } from "./handle.js";
import type { Body, CellContact, Collider, Contact, Events, Hit, Target } from "./interfaces.js";
import { type Engine, Link } from "./link.js";
import type { Dim, VectorLike } from "./math.js";
import {
  type CastQuery,
  type NearestQuery,
  type OverlapQuery,
  type PointQuery,
  type RayQuery,
  runQuery,
} from "./queries.js";
import { Registry, type Tables } from "./registry.js";
import { type Diagnostics, readDiagnostics, readEvent, readHit, readTarget } from "./reports.js";
import { unwrap, wrap } from "./snapshot.js";
import { type Phase, PHASES, type Unsubscribe } from "./subscriptions.js";
import type { Terrain } from "./terrain.js";
import type { Wire } from "./wire.js";

/** One scene's bodies and terrains. It is the only thing that needs `dispose`. */
export abstract class World<D extends Dim> {
  /** @internal */
  readonly link: Link<D>;
  /** @internal */
  readonly registry: Registry<D>;
  private readonly delivery: Delivery<D>;
  private readonly bulk: Bulk<D>;
  /** The handles at each snapshot that the game still holds, so that a rollback brings back the very same ones. */
  private readonly remembered = new WeakMap<object, Tables<D>>();

  /** @internal */
  constructor(wire: Wire<D>, makeEngine: () => Engine, settings: unknown) {
    this.link = new Link(wire, wire.direct(makeEngine));
    this.registry = new Registry<D>(this.link, { Body: BodyHandle, Collider: ColliderHandle });
    this.delivery = new Delivery(this.registry);
    this.bulk = new Bulk(this.registry);
    try {
      if (settings !== undefined) this.settings = settings as Settings;
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Assigning replaces them all: a key that is left out takes its default. */
  get settings(): Readonly<Required<Settings>> {
    return readSettings(this.link.ask("settings"));
  }

  set settings(settings: Settings) {
    this.link.change("set_settings", writeSettings(this.link.args(), settings));
  }

  /** Adds a body with its colliders. */
  insert(description: BodyDescription<D>): Body<D> {
    const args = this.link.args();
    const labels = writeBody(args, description);
    return this.registry.addBody(this.link.change("insert", args), labels);
  }

  /** Adds a terrain with its kinds and cells. */
  insertTerrain(description: TerrainDescription<D> = {}): Terrain<D> {
    const args = this.link.args();
    const name = writeTerrain(args, description);
    return this.registry.addTerrain(this.link.change("insert_terrain", args), name);
  }

  /** The same as `thing.remove()`. */
  remove(thing: Handle<D>): void {
    own(this.link, thing, "what is removed").remove();
  }

  /** Removes every body and terrain, with no events. The world's own handlers stay. */
  clear(): void {
    this.link.change("clear");
    this.delivery.interrupt();
    this.registry.clear();
  }

  /** Moves the whole scene so that the point `origin` becomes zero, with no events. For play far from the origin. */
  shiftOrigin(origin: VectorLike): void {
    this.link.change("shift_origin", this.link.args().vector(origin, "origin"));
  }

  /**
   * Moves the bodies by `dt` seconds, pushes solids apart, and then runs the handlers. If some of those throw, the rest
   * still run, and the finished step throws one `AggregateError`.
   */
  step(dt: number): void {
    const { link } = this;
    this.delivery.mustNotBeDelivering();
    link.change("step", link.args().number(dt, "dt"));
    this.registry.step();
    this.delivery.deliver();
  }

  /** The work that the last step did, and what it could not finish. */
  get diagnostics(): Diagnostics {
    return readDiagnostics(this.link.ask("diagnostics"));
  }

  /** Calls a handler after each step, for each event that any collider hears, until `owner` is removed. */
  on<Name extends keyof Events<D>>(
    name: Name,
    handler: (contact: Events<D>[Name]) => void,
    owner?: Handle<D>,
  ): Unsubscribe {
    const { subscriptions } = this.registry;
    return subscriptions.add(subscriptions, -1, name, handler, ownerOf(this.link, owner));
  }

  /** The last step's events, whether or not a handler heard them. Those about cells have a `cell`. */
  events(phases: readonly Phase[] = PHASES): (Contact<D> | CellContact<D>)[] {
    const reply = this.link.ask("events", this.link.args().push(phaseBits(phases)));
    return reply.list(() => readEvent(this.registry, reply));
  }

  /** Every body, by index. */
  get bodies(): Body<D>[] {
    return this.tables().bodies.living();
  }

  /** The number of bodies. */
  get bodyCount(): number {
    return this.tables().bodies.count;
  }

  /** Every terrain, by index. */
  get terrains(): Terrain<D>[] {
    return this.tables().terrains.living();
  }

  /** The bodies that the last step moved. */
  moved(): Body<D>[] {
    const reply = this.link.ask("moved");
    const { bodies } = this.registry;
    return reply.list(() => bodies.find(reply.integer(), reply.number()) as Body<D>);
  }

  /** The body with an index, an id or a name. A search by name looks at every body. */
  body(key: number | string): Body<D> | null {
    return this.tables().bodies.lookUp(checkKey(key));
  }

  /** The collider with an index, an id or a name. */
  collider(key: number | string): Collider<D> | null {
    return this.tables().colliders.lookUp(checkKey(key));
  }

  /** The terrain with an index, an id or a name. */
  terrain(key: number | string): Terrain<D> | null {
    return this.tables().terrains.lookUp(checkKey(key));
  }

  /** The first thing that a ray hits. Like every query, it sees all edits so far, with no step needed. */
  ray(query: RayQuery<D>): Hit<D> | null {
    const reply = runQuery(this.registry, "ray", query);
    return reply.flag() ? readHit(this.registry, reply) : null;
  }

  /** Everything that a ray hits, nearest first. */
  rayAll(query: RayQuery<D>): Hit<D>[] {
    const reply = runQuery(this.registry, "ray_all", query);
    return reply.list(() => readHit(this.registry, reply));
  }

  /** The first thing that a moving shape hits. One that starts touching may move along or away. */
  cast(query: CastQuery<D>): Hit<D> | null {
    const reply = runQuery(this.registry, "cast", query);
    return reply.flag() ? readHit(this.registry, reply) : null;
  }

  /** What a shape touches: colliders in the order in which they were made, then cells. */
  overlap(query: OverlapQuery<D>): Target<D>[] {
    const reply = runQuery(this.registry, "overlap", query);
    return reply.list(() => readTarget(this.registry, reply));
  }

  /** What holds a point. */
  point(query: PointQuery<D>): Target<D>[] {
    const reply = runQuery(this.registry, "point", query);
    return reply.list(() => readTarget(this.registry, reply));
  }

  /** The nearest thing to a point. */
  nearest(query: NearestQuery<D>): Hit<D> | null {
    const reply = runQuery(this.registry, "nearest", query);
    return reply.flag() ? readHit(this.registry, reply) : null;
  }

  /** One more than the highest `index` of any body: the number of rows in a bulk array. It can exceed `bodyCount`. */
  get indexCount(): number {
    return this.tables().bodies.span();
  }

  /** Copies positions into your array: those of `bodies` in order, or else every body's in the row of its `index`. */
  readPositions(out: Float32Array, bodies?: readonly Body<D>[]): void {
    this.bulk.read("read_positions", out, bodies);
  }

  /** Copies each `slidVelocity` into your array, in the rows that `readPositions` uses. */
  readSlidVelocities(out: Float32Array, bodies?: readonly Body<D>[]): void {
    this.bulk.read("read_slid_velocities", out, bodies);
  }

  /** Sets velocities from your array: those of `bodies` in order, or else every body's from the row of its `index`. */
  writeVelocities(velocities: Float32Array, bodies?: readonly Body<D>[]): void {
    this.bulk.write(velocities, bodies);
  }

  /** Copies the last step's events into a buffer. */
  readEvents(buffer: EventBuffer): void {
    if (!(buffer instanceof EventBuffer)) throw invalid("the buffer", "an EventBuffer", buffer);
    buffer.fill(this.link.ask("events", this.link.args().push(buffer.phases)));
  }

  /** Outlines of colliders and exposed cell faces, and the last step's contact normals: everywhere, or in a region. */
  debugLines(region?: Region): DebugLines {
    return debugLines(this.link, region);
  }

  /** The whole state as versioned bytes, from which a world continues bit for bit. */
  snapshot(): Uint8Array<ArrayBuffer> {
    const { registry } = this;
    const { wire } = this.link;
    const engine = this.link.engine();
    const snapshot = wrap(
      wire.direct(() => engine.snapshot()),
      registry.names(),
    );
    this.remembered.set(snapshot, registry.copy());
    return snapshot;
  }

  /**
   * Goes back to a snapshot. Handles of things that are in it stay valid, and the rest count as removed. Given the very
   * array that this world's `snapshot()` returned, handles removed since then come back, with their data and handlers.
   */
  restore(snapshot: Uint8Array | ArrayBuffer): void {
    const { snapshot: engine, names } = unwrap(bytes(snapshot, "a snapshot"));
    this.link.change("restore", null, engine);
    this.delivery.interrupt();
    this.registry.rebuild(names, this.remembered.get(snapshot));
  }

  /** An independent copy, with handles of its own that have the same ids, names and `data`, and no handlers. */
  clone(): this {
    const { registry } = this;
    const { wire } = this.link;
    const engine = this.link.engine();
    const copy = new (this.constructor as new () => this)();
    wire.direct(() => copy.link.engine().copy(engine as never));
    copy.registry.rebuild(registry.names(), undefined);
    copy.registry.copyData(registry);
    return copy;
  }

  /** 16 hex digits that are equal for equal worlds, here and in Rust. Names and `data` play no part. */
  hash(): string {
    const reply = this.link.ask("state_hash");
    return [reply.number(), reply.number()].map((half) => half.toString(16).padStart(8, "0")).join("");
  }

  /** Whether `dispose` was called. */
  get disposed(): boolean {
    return this.link.disposed;
  }

  /** Frees the world's memory and stops its handlers, with no exits. Calling it again does nothing. */
  dispose(): void {
    if (this.disposed) return;
    this.link.dispose();
    this.delivery.interrupt();
    this.registry.clear();
    this.registry.subscriptions.subscriptions = null;
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.disposed ? "[disposed world]" : `[${this.link.wire.dim}D world, bodies: ${this.bodyCount}]`;
  }

  private tables(): Tables<D> {
    this.link.engine();
    return this.registry;
  }
}

/** @internal The link of a world or a handle that a user gave, which must be of one dimension. */
export function linkOf<D extends Dim>(given: unknown, dim: D): Link<D> {
  const link: unknown = given instanceof World || given instanceof Handle ? given.link : null;
  if (link instanceof Link && link.wire.dim === dim) return link as Link<D>;
  throw invalid("the first argument", `from "jostle/${dim}d"`, given);
}

/** @internal The same for the registry, from a world or a body. */
export function registryOf<D extends Dim>(given: unknown, dim: D): Registry<D> {
  linkOf(given, dim);
  if (given instanceof World || given instanceof BodyHandle) return given.registry as Registry<D>;
  throw invalid("the first argument", "a world", given);
}

function checkKey(key: unknown): number | string {
  return typeof key === "number" ? key : text(key, "a name or an id");
}
