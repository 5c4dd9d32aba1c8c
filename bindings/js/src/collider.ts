import type { Body } from "./body.js";
import {
  type ColliderChanges,
  type ColliderFacts,
  type Hears,
  type Response,
  readCollider,
  writeColliderChanges,
} from "./descriptions/collider.js";
import type { Shape } from "./descriptions/shape.js";
import { Handle } from "./handle.js";
import type { Events, Unsubscribe } from "./handlers.js";
import type { Dim, Rotation, RotationLike, Vector, VectorLike } from "./math.js";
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

  /** A whole number of yours, which snapshots hold. It can be read after removal. */
  get userData(): number {
    return this.tag;
  }

  set userData(user_data: number) {
    this.set({ user_data });
  }

  /** A copy of its shape. */
  get shape(): Shape<D> {
    return this.describe().shape;
  }

  set shape(shape: Shape<D>) {
    this.set({ shape });
  }

  /** Its place in the body's frame. */
  get offset(): Vector<D> {
    return this.describe().offset;
  }

  set offset(offset: VectorLike) {
    this.set({ offset });
  }

  /** Its rotation in the body's frame. */
  get rotation(): Rotation<D> {
    return this.describe().rotation;
  }

  set rotation(rotation: RotationLike<D>) {
    this.set({ rotation });
  }

  /** Trigger or solid. */
  get response(): Response {
    return this.describe().response;
  }

  set response(response: Response) {
    this.set({ response });
  }

  /** What it is, as 32 bits. */
  get layer(): number {
    return this.describe().layer;
  }

  set layer(layer: number) {
    this.set({ layer });
  }

  /** The layers that it sees. */
  get mask(): number {
    return this.describe().mask;
  }

  set mask(mask: number) {
    this.set({ mask });
  }

  /** A disabled collider meets nothing, and queries miss it. */
  get enabled(): boolean {
    return this.describe().enabled;
  }

  set enabled(enabled: boolean) {
    this.set({ enabled });
  }

  /** Whether it is also tested along its path against triggers and other movers. */
  get swept(): boolean {
    return this.describe().swept;
  }

  set swept(swept: boolean) {
    this.set({ swept });
  }

  /** The direction that its one solid side faces. */
  get oneWay(): Vector<D> | null {
    return this.describe().one_way;
  }

  set oneWay(one_way: VectorLike | null) {
    this.set({ one_way });
  }

  /** Which events it hears. */
  get hears(): Hears {
    return this.describe().hears;
  }

  set hears(hears: Hears) {
    this.set({ hears });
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
