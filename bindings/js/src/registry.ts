import type { BodyLabels } from "./descriptions/body.js";
import type { ColliderLabel } from "./descriptions/collider.js";
import { invalid } from "./error.js";
import { type Handle, idOf, own } from "./handle.js";
import type { Body, Collider } from "./interfaces.js";
import type { Link } from "./link.js";
import type { Dim } from "./math.js";
import type { Reader } from "./reader.js";
import { Subscriptions } from "./subscriptions.js";
import { Table } from "./table.js";
import { Terrain } from "./terrain.js";

/** Names by class and id, such as `"body 3v1"`. */
export type Names = Map<string, string>;

export interface Tables<D extends Dim> {
  bodies: Table<Body<D>>;
  colliders: Table<Collider<D>>;
  terrains: Table<Terrain<D>>;
}

type Identity = [index: number, generation: number, name: string | undefined];

/** The classes of the handles. They use the registry, so it is given them. */
export interface Classes<D extends Dim> {
  Body: new (registry: Registry<D>, ...rest: [...Identity, userData: number]) => Body<D>;
  Collider: new (registry: Registry<D>, body: Body<D>, ...rest: [...Identity, userData: number]) => Collider<D>;
}

/** Keeps one handle for each body, collider and terrain in the engine. */
export class Registry<D extends Dim> implements Tables<D> {
  bodies = new Table<Body<D>>();
  colliders = new Table<Collider<D>>();
  terrains = new Table<Terrain<D>>();
  /** From the last snapshot restored, which may hold exits of things that this world never had. */
  private restoredNames: Names = new Map();
  readonly subscriptions: Subscriptions<D>;
  steps = 0;
  /** Counts the steps, and the copies that were taken for snapshots and clones. */
  epoch = 0;

  constructor(
    readonly link: Link<D>,
    private readonly classes: Classes<D>,
  ) {
    this.subscriptions = new Subscriptions(link);
  }

  /** Reads the ids of a new body and its colliders. */
  addBody(reply: Reader<D>, labels: BodyLabels): Body<D> {
    const body = this.bodies.add(
      new this.classes.Body(this, reply.integer(), reply.number(), labels.name, labels.userData),
    );
    body.data = labels.data;
    for (let i = 0, count = reply.integer(); i < count; i++) this.addCollider(reply, body, labels.colliders[i]);
    return body;
  }

  /** Reads the ids and user data of a body that the engine made, and of its colliders. */
  addMadeBody(reply: Reader<D>, name: string | undefined): Body<D> {
    const body = this.bodies.add(new this.classes.Body(this, reply.integer(), reply.number(), name, reply.number()));
    reply.list(() => {
      const collider = this.addCollider(reply, body, { name: undefined, data: undefined, userData: 0, layer: 0 });
      collider.tag = reply.number();
      collider.resetLayer(reply.number());
    });
    return body;
  }

  /** Reads the id of a new collider. */
  addCollider(reply: Reader<D>, body: Body<D>, label: ColliderLabel): Collider<D> {
    const place = body.parts.length;
    const name = label.name ?? (place === 0 || body.name === undefined ? body.name : `${body.name}.${place}`);
    const collider = new this.classes.Collider(this, body, reply.integer(), reply.number(), name, label.userData);
    collider.data = label.data;
    collider.resetLayer(label.layer);
    if (place === 0) body.parts = [collider];
    else body.parts.push(collider);
    return this.colliders.add(collider);
  }

  /** Reads the id of a new terrain. */
  addTerrain(reply: Reader<D>, name: string | undefined): Terrain<D> {
    return this.terrains.add(this.makeTerrain(reply.integer(), reply.number(), name));
  }

  remove<H extends Handle<D>>(table: Table<H>, handle: H): void {
    table.remove(handle);
    this.retire(handle);
  }

  /** Notes new user data. One that changes in play, and not just as the thing is set up, cannot tell things apart. */
  retag(handle: Body<D> | Collider<D>, userData: number): void {
    if (userData !== handle.tag && handle.madeAt !== this.epoch) handle.established = true;
    handle.tag = userData;
  }

  step(): void {
    this.steps++;
    this.epoch++;
    this.bodies.step();
    this.colliders.step();
    this.terrains.step();
  }

  clear(): void {
    for (const handle of this.living()) this.retire(handle);
    this.bodies = new Table();
    this.colliders = new Table();
    this.terrains = new Table();
  }

  /** Reads a body's id and user data, then a collider's. One that is long gone gets a removed handle. */
  readCollider(reply: Reader<D>): Collider<D> {
    const bodyIndex = reply.integer();
    const bodyGeneration = reply.number();
    const bodyData = reply.number();
    const index = reply.integer();
    const generation = reply.number();
    const userData = reply.number();
    const known = this.colliders.find(index, generation);
    if (known) return known;
    const bodyName = this.restoredName("body", bodyIndex, bodyGeneration);
    const body =
      this.bodies.find(bodyIndex, bodyGeneration) ??
      gone(new this.classes.Body(this, bodyIndex, bodyGeneration, bodyName, bodyData));
    return gone(
      new this.classes.Collider(
        this,
        body,
        index,
        generation,
        this.restoredName("collider", index, generation),
        userData,
      ),
    );
  }

  /** Reads the id of a living body. */
  readBody(reply: Reader<D>): Body<D> {
    return this.bodies.find(reply.integer(), reply.number()) as Body<D>;
  }

  /** A removed body is allowed: a bullet may outlive its shooter. Names need not be unique, so one may give several. */
  bodiesFor(key: unknown, what: string): Handle<D>[] {
    if (typeof key !== "string") return [own(this.link, key, what, "body")].filter((body) => body.alive);
    const named = this.bodies.living().filter((body) => body.name === key);
    if (named.length === 0) throw invalid(what, "a body, or the name of one", key);
    return named;
  }

  /** Reads a terrain's id. */
  readTerrain(reply: Reader<D>): Terrain<D> {
    const index = reply.integer();
    const generation = reply.number();
    const known = this.terrains.find(index, generation);
    return known ?? gone(this.makeTerrain(index, generation, this.restoredName("terrain", index, generation)));
  }

  names(): Names {
    const names: Names = new Map();
    for (const table of [this.bodies, this.colliders, this.terrains]) {
      for (const { noun, name, id } of [...table.departed(), ...table.living()].filter(isNamed)) {
        names.set(`${noun} ${id}`, name);
      }
    }
    return names;
  }

  copy(): Tables<D> {
    this.epoch++;
    return { bodies: this.bodies.copy(), colliders: this.colliders.copy(), terrains: this.terrains.copy() };
  }

  /**
   * Matches the handles to an engine that was just restored. `then` has the handles of the moment that it went back to,
   * if those are known. `twins` are those of the world that it was copied from, whose `data` new handles take.
   */
  rebuild(names: Names, then: Tables<D> | undefined, twins?: Tables<D>): void {
    const before = this.living();
    const old = then ?? { bodies: this.bodies, colliders: this.colliders, terrains: this.terrains };
    this.restoredNames = names;
    this.bodies = old.bodies.emptied();
    this.colliders = old.colliders.emptied();
    this.terrains = old.terrains.emptied();

    const reply = this.link.ask("inventory");
    const identify = (noun: string): Identity => {
      const [index, generation] = [reply.integer(), reply.number()];
      return [index, generation, this.restoredName(noun, index, generation)];
    };
    // Two worlds give out the same ids to different things, so the id alone does not say that it is the same thing.
    const isSame = (known: Body<D> | Collider<D>, name: string | undefined, tag: number) =>
      known.name === name && (then !== undefined || name !== undefined || known.established || known.tag === tag);
    const adopt = <H extends Handle<D>>(handle: H, isNew: boolean, table: Table<H>, twin: Table<H> | undefined): H => {
      if (isNew) handle.data = twin?.live[handle.index]?.data;
      table.add(handle).born = -1;
      return handle;
    };

    reply.list(() => {
      const id = identify("terrain");
      const known = old.terrains.find(id[0], id[1]);
      const terrain = known && known.name === id[2] ? known : this.makeTerrain(...id);
      adopt(terrain, terrain !== known, this.terrains, twins?.terrains).forgetKinds();
    });
    reply.list(() => {
      const [id, tag] = [identify("body"), reply.number()];
      const known = old.bodies.find(id[0], id[1]);
      const body = known && isSame(known, id[2], tag) ? known : new this.classes.Body(this, ...id, tag);
      adopt(body, body !== known, this.bodies, twins?.bodies).tag = tag;
      body.established ||= !then;
      body.parts = reply.list(() => {
        const [id, tag] = [identify("collider"), reply.number()];
        const known = old.colliders.find(id[0], id[1]);
        const isKnown = known?.owner === body && isSame(known, id[2], tag);
        const collider = isKnown ? known : new this.classes.Collider(this, body, ...id, tag);
        adopt(collider, !isKnown, this.colliders, twins?.colliders).tag = tag;
        collider.established ||= !then;
        collider.resetLayer(reply.number());
        return collider;
      });
    });

    const after = this.living();
    for (const handle of before) handle.alive = false;
    for (const handle of after) handle.alive = true;
    for (const handle of before) if (!handle.alive) this.subscriptions.suspend(handle);
    for (const handle of after) this.subscriptions.resume(handle);
  }

  private makeTerrain(...identity: Identity): Terrain<D> {
    return new Terrain(this.link, (terrain) => this.remove(this.terrains, terrain), ...identity);
  }

  private living(): Handle<D>[] {
    return [...this.bodies.living(), ...this.colliders.living(), ...this.terrains.living()];
  }

  private retire(handle: Handle<D>): void {
    handle.alive = false;
    this.subscriptions.suspend(handle);
  }

  private restoredName(noun: string, index: number, generation: number): string | undefined {
    return this.restoredNames.size === 0 ? undefined : this.restoredNames.get(`${noun} ${idOf(index, generation)}`);
  }
}

function isNamed<H extends { name: string | undefined }>(handle: H): handle is H & { name: string } {
  return handle.name !== undefined;
}

function gone<H extends { alive: boolean }>(handle: H): H {
  handle.alive = false;
  return handle;
}
