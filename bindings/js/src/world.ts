import { BodyHandle } from "./body.js";
import { Bulk } from "./bulk.js";
import { bytes, fields, integer, object, text } from "./check.js";
import { ColliderHandle } from "./collider.js";
import { type DebugLines, debugLines, type Region } from "./debug-lines.js";
import { Delivery } from "./delivery.js";
import { type BodyDescription, writeBody } from "./descriptions/body.js";
import { readSettings, type Settings, writeSettings } from "./descriptions/settings.js";
import { type TerrainDescription, writeTerrain } from "./descriptions/terrain.js";
import { invalid } from "./error.js";
import { EventBuffer, phaseBits } from "./event-buffer.js";
import { Handle, own, ownerOf } from "./handle.js";
import type { Body, CellContact, Collider, Contact, Events, Hit, Overlap, Target } from "./interfaces.js";
import { type Engine, Link } from "./link.js";
import type { Dim, VectorInput } from "./math.js";
import {
  type CastQuery,
  findAt,
  type NearestQuery,
  type OverlapQuery,
  type PointQuery,
  type RayQuery,
  runQuery,
  type SightQuery,
} from "./queries.js";
import { Registry, type Tables } from "./registry.js";
import { type Diagnostics, readDiagnostics, readEvent, readHit } from "./reports.js";
import { unwrap, wrap } from "./snapshot.js";
import { type Phase, PHASES, type Unsubscribe } from "./subscriptions.js";
import type { Terrain } from "./terrain.js";
import type { Wire } from "./wire.js";

/** How to take one step. */
export interface StepOptions {
  /** With false no handler runs, as when steps are replayed after a rollback. The events can still be read. */
  handlers?: boolean;
}

const stepFields = fields("a step's options", ["handlers"]);

/** One scene's bodies and terrains. It is the only thing that needs `dispose`. `Data` is what handles carry. */
export abstract class World<D extends Dim, Data = unknown> {
  /** @internal */
  readonly link: Link<D>;
  /** @internal */
  readonly registry: Registry<D>;
  private readonly delivery: Delivery<D>;
  private readonly bulk: Bulk<D>;
  /** The handles at each snapshot and clone that the game still holds, so that a rollback brings back the same ones. */
  private readonly remembered = new WeakMap<object, Tables<D>>();
  /** Stands for this world in the `remembered` of the one that it was copied from, until it is restored again. */
  private copyKey = {};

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
  insert(description: BodyDescription<D, Data> & { data: Data }): Body<D, Data> & { data: Data };
  /** Adds a body with its colliders. */
  insert(description: BodyDescription<D, Data>): Body<D, Data>;
  insert(description: BodyDescription<D, Data>): Body<D> {
    const args = this.link.args();
    const labels = writeBody(args, description, this.registry);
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
  shiftOrigin(origin: VectorInput<D>): void {
    this.link.change("shift_origin", this.link.args().vector(origin, "origin"));
  }

  /**
   * Moves the bodies by `dt` seconds, pushes solids apart, and then runs the handlers. If some of those throw, the rest
   * still run, and the finished step throws one `AggregateError`.
   */
  step(dt: number, options?: StepOptions): void {
    const { link } = this;
    // Anything but an object is passed over, since `forEach` and game loops hand their callbacks more than `dt`.
    const handlers = (typeof options === "object" && options !== null ? stepFields(options).handlers : null) ?? true;
    if (typeof handlers !== "boolean") throw invalid("handlers", "true or false", handlers);
    this.delivery.mustNotBeDelivering();
    link.change("step", link.args().number(dt, "dt"));
    this.registry.step();
    if (handlers) this.delivery.deliver();
  }

  /** The work that the last step did, and what it could not finish. */
  get diagnostics(): Diagnostics {
    return readDiagnostics(this.link.ask("diagnostics"));
  }

  /** Calls a handler after each step, for each event that any collider hears, until `owner` is removed. */
  on<Name extends keyof Events<D, Data>>(
    name: Name,
    handler: (contact: Events<D, Data>[Name]) => void,
    owner?: Handle<D>,
  ): Unsubscribe {
    const { subscriptions } = this.registry;
    return subscriptions.add(subscriptions, -1, name, handler, ownerOf(this.link, owner));
  }

  /**
   * Calls a handler once for each pair of which one side has a layer in `selfLayers` and the other in `otherLayers`.
   * The first side is its `self`. In an event about a cell, the other side is the cell.
   */
  onPair<Name extends keyof Events<D, Data>>(
    name: Name,
    selfLayers: number,
    otherLayers: number,
    handler: (contact: Events<D, Data>[Name]) => void,
    owner?: Handle<D>,
  ): Unsubscribe {
    const { subscriptions } = this.registry;
    const layers = [checkLayers(selfLayers), checkLayers(otherLayers)];
    return subscriptions.add(subscriptions, -1, name, handler, ownerOf(this.link, owner), layers);
  }

  /** The last step's events, whether or not a handler heard them. Those about cells have a `cell`. */
  events(phases: readonly Phase[] = PHASES): (Contact<D, Data> | CellContact<D, Data>)[] {
    const reply = this.link.ask("events", this.link.args().push(phaseBits(phases)));
    const events: unknown[] = reply.list(() => readEvent(this.registry, reply));
    return events as (Contact<D, Data> | CellContact<D, Data>)[];
  }

  /** Every body, by index. */
  get bodies(): Body<D, Data>[] {
    return this.tables().bodies.living() as Body<D, Data>[];
  }

  /** The number of bodies. */
  get bodyCount(): number {
    return this.tables().bodies.count;
  }

  /** Every terrain, by index. */
  get terrains(): Terrain<D>[] {
    return this.tables().terrains.living();
  }

  /** The bodies that the last step or `moveCharacter` moved. */
  moved(): Body<D, Data>[] {
    const reply = this.link.ask("moved");
    return reply.list(() => this.registry.readBody(reply) as Body<D, Data>);
  }

  /** The body with an index, an id or a name. A search by name looks at every body. */
  body(key: number | string): Body<D, Data> | null {
    return this.tables().bodies.lookUp(checkKey(key)) as Body<D, Data> | null;
  }

  /** The collider with an index, an id or a name. */
  collider(key: number | string): Collider<D, Data> | null {
    return this.tables().colliders.lookUp(checkKey(key)) as Collider<D, Data> | null;
  }

  /** The terrain with an index, an id or a name. */
  terrain(key: number | string): Terrain<D> | null {
    return this.tables().terrains.lookUp(checkKey(key));
  }

  /** The first thing that a ray hits. Like every query, it sees all edits so far, with no step needed. */
  ray(query: RayQuery<D, Data> | SightQuery<D, Data>): Hit<D, Data> | null {
    const reply = runQuery(this.registry, "to" in object(query, "a ray") ? "ray_to" : "ray", query);
    return reply.flag() ? (readHit(this.registry, reply) as Hit<D, Data>) : null;
  }

  /** Everything that a ray hits, nearest first. */
  rayAll(query: RayQuery<D, Data>): Hit<D, Data>[] {
    const reply = runQuery(this.registry, "ray_all", query);
    return reply.list(() => readHit(this.registry, reply) as Hit<D, Data>);
  }

  /** The first thing that a moving shape hits. One that starts touching may move along or away. */
  cast(query: CastQuery<D, Data>): Hit<D, Data> | null {
    const reply = runQuery(this.registry, "cast", query);
    return reply.flag() ? (readHit(this.registry, reply) as Hit<D, Data>) : null;
  }

  /** What a shape touches, and how deeply. */
  overlap(query: OverlapQuery<D, Data> & { details: true }): Overlap<D, Data>[];
  /** What a shape touches: colliders in the order in which they were made, then cells. */
  overlap(query: OverlapQuery<D, Data>): Target<D, Data>[];
  overlap(query: OverlapQuery<D, Data>): Target<D>[] {
    return findAt(this.registry, "overlap", query);
  }

  /** What holds a point, and how deeply. */
  point(query: PointQuery<D, Data> & { details: true }): Overlap<D, Data>[];
  /** What holds a point. */
  point(query: PointQuery<D, Data>): Target<D, Data>[];
  point(query: PointQuery<D, Data>): Target<D>[] {
    return findAt(this.registry, "point", query);
  }

  /** The nearest thing to a point. */
  nearest(query: NearestQuery<D, Data>): Hit<D, Data> | null {
    const reply = runQuery(this.registry, "nearest", query);
    return reply.flag() ? (readHit(this.registry, reply) as Hit<D, Data>) : null;
  }

  /** One more than the highest `index` of any body: the number of rows in a bulk array. It can exceed `bodyCount`. */
  get indexCount(): number {
    return this.tables().bodies.span();
  }

  /**
   * Copies positions into your array: those of `bodies` in order, or else every body's in the row of its `index`. With a
   * `fraction`, they are those of `interpolatedPose`.
   */
  readPositions(out: Float32Array, bodies?: readonly Body<D>[], fraction?: number): void {
    this.bulk.read(fraction === undefined ? "read_positions" : "read_interpolated_positions", out, bodies, fraction);
  }

  /** Copies each `slidVelocity` into your array, in the rows that `readPositions` uses. */
  readSlidVelocities(out: Float32Array, bodies?: readonly Body<D>[]): void {
    this.bulk.read("read_slid_velocities", out, bodies);
  }

  /** Sets velocities from your array: those of `bodies` in order, or else every body's from the row of its `index`. */
  writeVelocities(velocities: Float32Array, bodies?: readonly Body<D>[]): void {
    this.bulk.write("write_velocities", velocities, bodies);
  }

  /** Copies rotations into your array, in the rows that `readPositions` uses: an angle each in 2D, a quaternion in 3D. */
  readRotations(out: Float32Array, bodies?: readonly Body<D>[], fraction?: number): void {
    this.bulk.read(fraction === undefined ? "read_rotations" : "read_interpolated_rotations", out, bodies, fraction);
  }

  /** Sets rotations from your array, in the rows that `readRotations` uses. */
  writeRotations(rotations: Float32Array, bodies?: readonly Body<D>[]): void {
    this.bulk.write("write_rotations", rotations, bodies);
  }

  /** Copies the last step's events into a buffer. */
  readEvents(buffer: EventBuffer): void {
    if (!(buffer instanceof EventBuffer)) throw invalid("the buffer", "an EventBuffer", buffer);
    buffer.fill(this.link.ask("event_rows", this.link.args().push(buffer.phases)));
  }

  /** Outlines of colliders and exposed cell faces, and the last step's contact normals: everywhere, or in a region. */
  debugLines(region?: Region): DebugLines {
    return debugLines(this.link, region);
  }

  /** The whole state as versioned bytes, from which a world continues bit for bit. */
  snapshot(): Uint8Array<ArrayBuffer> {
    return this.save("snapshot");
  }

  /** Keeps the present meshes and terrain as the level that `rollbackSnapshot` leaves out. Call it on each peer. */
  keepLevel(): void {
    this.link.change("keep_level");
  }

  /** A snapshot that costs what moves. Only a world that has kept the same level can restore it. */
  rollbackSnapshot(): Uint8Array<ArrayBuffer> {
    return this.save("rollback_snapshot");
  }

  /**
   * Goes back to a snapshot, or becomes a copy of another world, which is quicker. Handles of things that are in it
   * stay valid, and the rest count as removed. Given a clone of this world, or the very array that its `snapshot()`
   * returned, handles removed since then come back, with their data and handlers.
   */
  restore(saved: Uint8Array | ArrayBuffer | World<D, Data>): void {
    if (saved instanceof World) return this.copyFrom(saved);
    const { snapshot, names } = unwrap(bytes(saved, "a snapshot"));
    this.link.change("restore", null, snapshot);
    this.delivery.interrupt();
    this.registry.rebuild(names, this.remembered.get(saved));
    this.copyKey = {};
  }

  /** An independent copy, with handles of its own that have the same ids, names and `data`, and no handlers. */
  clone(): this {
    this.link.engine();
    const copy = new (this.constructor as new () => this)();
    copy.copyFrom(this);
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

  private save(method: "snapshot" | "rollback_snapshot"): Uint8Array<ArrayBuffer> {
    const engine = this.link.engine();
    const saved = this.link.wire.direct(() => engine[method]());
    const snapshot = wrap(saved, this.registry.names());
    this.remembered.set(snapshot, this.registry.copy());
    return snapshot;
  }

  private copyFrom(source: World<D, Data>): void {
    const [from, to] = [linkOf(source, this.link.wire.dim).engine(), this.link.mutableEngine()];
    if (source === this) return;
    this.link.wire.direct(() => to.copy(from as never));
    this.delivery.interrupt();
    this.registry.rebuild(source.registry.names(), this.remembered.get(source.copyKey), source.registry);
    this.copyKey = {};
    source.remembered.set(this.copyKey, source.registry.copy());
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

function checkLayers(layers: unknown): number {
  if (layers === 0) throw invalid("a pair's layers", "non-zero", layers);
  return integer(layers, "a pair's layers", -(2 ** 31), 2 ** 32 - 1);
}

function checkKey(key: unknown): number | string {
  return typeof key === "number" ? key : text(key, "a name or an id");
}
