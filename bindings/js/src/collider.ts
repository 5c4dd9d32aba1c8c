import type { Body } from "./body.js";
import {
  type ColliderChanges,
  type ColliderFacts,
  readCollider,
  writeColliderChanges,
} from "./descriptions/collider.js";
import { Handle } from "./handle.js";
import type { Events, Unsubscribe } from "./handlers.js";
import type { Dim } from "./math.js";
import { type CellContact, type Contact, readEvent } from "./reports.js";

/** A collider on a body. */
export class Collider<D extends Dim> extends Handle<D> {
  /** @internal */ owner: Body<D>;
  /** @internal The user data, kept here so that it outlives the collider. */ tag: number;

  /** @internal */
  constructor(body: Body<D>, index: number, generation: number, name: string | undefined, userData: number) {
    super(body.link, index, generation, name);
    this.owner = body;
    this.tag = userData;
  }

  /** @internal */
  get noun(): string {
    return "collider";
  }

  /** Its body. It can be read after removal. */
  get body(): Body<D> {
    return this.owner;
  }

  /** Its `user_data`. It can be read after removal. */
  get userData(): number {
    return this.tag;
  }

  /** A disabled collider meets nothing, and queries miss it. */
  get enabled(): boolean {
    return this.describe().enabled;
  }

  set enabled(enabled: boolean) {
    this.set({ enabled });
  }

  /** Its shape, filter and all the rest, as they are now. */
  describe(): ColliderFacts<D> {
    return readCollider(this.link.ask("collider", this.args()));
  }

  /** Makes all of the changes, or none. Contacts that they still allow go on as they were. */
  set(changes: ColliderChanges<D>): void {
    const args = this.args();
    const userData = writeColliderChanges(args, changes);
    this.link.change("edit_collider", args);
    this.tag = userData ?? this.tag;
  }

  /** Calls a handler after each step, for each event that it hears, until it or `owner` is removed. */
  on<Name extends keyof Events<D>>(
    name: Name,
    handler: (contact: Events<D>[Name]) => void,
    owner?: Handle<D>,
  ): Unsubscribe {
    this.mustBeAlive();
    return this.link.handlers.on(this, this.owner.index, name, handler, owner);
  }

  /** The colliders that it touched in the last step. */
  contacts(): Contact<D>[] {
    const reply = this.link.ask("contacts", this.args());
    return reply.list(() => readEvent(this.link, reply) as Contact<D>);
  }

  /** The cells that it touched in the last step. */
  cellContacts(): CellContact<D>[] {
    const reply = this.link.ask("cell_contacts", this.args());
    return reply.list(() => readEvent(this.link, reply) as CellContact<D>);
  }

  remove(): void {
    const { registry } = this.link;
    this.link.change("remove_collider", this.args());
    this.owner.parts = this.owner.parts.filter((collider) => collider !== this);
    registry.remove(registry.colliders, this);
  }
}
