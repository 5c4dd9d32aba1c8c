import {
  type ColliderChanges,
  type ColliderFacts,
  type Hears,
  type Response,
  readCollider,
  writeColliderChanges,
} from "./descriptions/collider.js";
import type { Shape } from "./descriptions/shape.js";
import { Handle, ownerOf } from "./handle.js";
import type { Body, CellContact, Collider, Contact, Events } from "./interfaces.js";
import type { Dim, Rotation, RotationLike, Vector, VectorLike } from "./math.js";
import type { Registry } from "./registry.js";
import { readEvent } from "./reports.js";
import type { Unsubscribe } from "./subscriptions.js";

/** @internal */
export class ColliderHandle<D extends Dim> extends Handle<D> implements Collider<D> {
  owner: Body<D>;
  tag: number;

  constructor(
    private readonly registry: Registry<D>,
    body: Body<D>,
    index: number,
    generation: number,
    name: string | undefined,
    userData: number,
  ) {
    super(body.link, index, generation, name);
    this.owner = body;
    this.tag = userData;
  }

  get noun(): string {
    return "collider";
  }

  get body(): Body<D> {
    return this.owner;
  }

  get userData(): number {
    return this.tag;
  }

  set userData(user_data: number) {
    this.set({ user_data });
  }

  get shape(): Shape<D> {
    return this.describe().shape;
  }

  set shape(shape: Shape<D>) {
    this.set({ shape });
  }

  get offset(): Vector<D> {
    return this.describe().offset;
  }

  set offset(offset: VectorLike) {
    this.set({ offset });
  }

  get rotation(): Rotation<D> {
    return this.describe().rotation;
  }

  set rotation(rotation: RotationLike<D>) {
    this.set({ rotation });
  }

  get response(): Response {
    return this.describe().response;
  }

  set response(response: Response) {
    this.set({ response });
  }

  get layer(): number {
    return this.describe().layer;
  }

  set layer(layer: number) {
    this.set({ layer });
  }

  get mask(): number {
    return this.describe().mask;
  }

  set mask(mask: number) {
    this.set({ mask });
  }

  get enabled(): boolean {
    return this.describe().enabled;
  }

  set enabled(enabled: boolean) {
    this.set({ enabled });
  }

  get swept(): boolean {
    return this.describe().swept;
  }

  set swept(swept: boolean) {
    this.set({ swept });
  }

  get oneWay(): Vector<D> | null {
    return this.describe().one_way;
  }

  set oneWay(one_way: VectorLike | null) {
    this.set({ one_way });
  }

  get hears(): Hears {
    return this.describe().hears;
  }

  set hears(hears: Hears) {
    this.set({ hears });
  }

  describe(): ColliderFacts<D> {
    return readCollider(this.link.ask("collider", this.args()));
  }

  set(changes: ColliderChanges<D>): void {
    const args = this.args();
    const userData = writeColliderChanges(args, changes);
    this.link.change("edit_collider", args);
    this.tag = userData ?? this.tag;
  }

  on<Name extends keyof Events<D>>(
    name: Name,
    handler: (contact: Events<D>[Name]) => void,
    owner?: Handle<D>,
  ): Unsubscribe {
    this.mustBeAlive();
    return this.registry.subscriptions.add(this, this.owner.index, name, handler, ownerOf(this.link, owner));
  }

  contacts(): Contact<D>[] {
    const reply = this.link.ask("contacts", this.args());
    return reply.list(() => readEvent(this.registry, reply) as Contact<D>);
  }

  cellContacts(): CellContact<D>[] {
    const reply = this.link.ask("cell_contacts", this.args());
    return reply.list(() => readEvent(this.registry, reply) as CellContact<D>);
  }

  remove(): void {
    const { registry } = this;
    this.link.change("remove_collider", this.args());
    this.owner.parts = this.owner.parts.filter((collider) => collider !== this);
    registry.remove(registry.colliders, this);
  }
}
