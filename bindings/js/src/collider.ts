import {
  type ColliderChanges,
  type ColliderFacts,
  type Hears,
  type Response,
  readCollider,
  writeColliderChanges,
} from "./descriptions/collider.js";
import type { Shape, ShapeInput } from "./descriptions/shape.js";
import { Handle, ownerOf } from "./handle.js";
import type { Body, CellContact, Collider, Contact, Events } from "./interfaces.js";
import type { Dim, PropertyVector, Rotation, RotationLike, VectorInput } from "./math.js";
import type { Registry } from "./registry.js";
import { readEvent } from "./reports.js";
import type { Unsubscribe } from "./subscriptions.js";

/** @internal What can be read from a collider. */
export const COLLIDER_READS = ["collider", "contacts", "cell_contacts"] as const;

/** @internal */
export class ColliderHandle<D extends Dim> extends Handle<D> implements Collider<D> {
  owner: Body<D>;
  tag: number;
  readonly madeAt: number;
  established = false;
  private layerNow = 1;
  /** What its layer was before the first change after each of the last two steps. */
  private layersBefore: { step: number; layer: number }[] | null = null;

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
    this.madeAt = registry.epoch;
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

  set shape(shape: ShapeInput<D>) {
    this.set({ shape });
  }

  get offset(): PropertyVector<D> {
    return this.describe().offset;
  }

  set offset(offset: VectorInput<D>) {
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

  get oneWay(): PropertyVector<D> | null {
    return this.describe().one_way;
  }

  set oneWay(one_way: VectorInput<D> | null) {
    this.set({ one_way });
  }

  get hears(): Hears {
    return this.describe().hears;
  }

  set hears(hears: Hears) {
    this.set({ hears });
  }

  get ignore(): Body<D>[] {
    return this.describe().ignore as Body<D>[];
  }

  set ignore(ignore: readonly (Body<D> | string)[]) {
    this.set({ ignore });
  }

  get stops(): boolean {
    return this.describe().stops;
  }

  set stops(stops: boolean) {
    this.set({ stops });
  }

  get merge(): boolean {
    return this.describe().merge;
  }

  set merge(merge: boolean) {
    this.set({ merge });
  }

  get surfaceVelocity(): PropertyVector<D> {
    return this.describe().surface_velocity;
  }

  set surfaceVelocity(surface_velocity: VectorInput<D>) {
    this.set({ surface_velocity });
  }

  describe(): ColliderFacts<D> {
    const reply = this.ask("collider");
    return readCollider(reply, () => this.registry.readBody(reply));
  }

  moveTo(offset: VectorInput<D>, rotation?: RotationLike<D>): void {
    this.link.change("move_collider_to", this.args().pose(offset, "offset", rotation));
  }

  set(changes: ColliderChanges<D>): void {
    const args = this.args();
    const { userData, layer } = writeColliderChanges(args, changes, this.registry);
    this.link.change("edit_collider", args);
    if (userData !== undefined) this.registry.retag(this, userData);
    if (layer === undefined) return;
    const { steps } = this.registry;
    const before = this.layersBefore?.filter(({ step }) => step >= steps - 1) ?? [];
    this.layersBefore = before.at(-1)?.step === steps ? before : [...before, { step: steps, layer: this.layerNow }];
    this.layerNow = layer;
  }

  layerAt(step: number): number {
    return this.layersBefore?.find((before) => before.step >= step)?.layer ?? this.layerNow;
  }

  resetLayer(layer: number): void {
    this.layerNow = layer;
    this.layersBefore = null;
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
    const reply = this.ask("contacts");
    return reply.list(() => readEvent(this.registry, reply) as Contact<D>);
  }

  cellContacts(): CellContact<D>[] {
    const reply = this.ask("cell_contacts");
    return reply.list(() => readEvent(this.registry, reply) as CellContact<D>);
  }

  protected leave(): void {
    const { registry } = this;
    this.keep(COLLIDER_READS);
    this.link.change("remove_collider", this.args());
    this.owner.parts = this.owner.parts.filter((collider) => collider !== this);
    registry.remove(registry.colliders, this);
  }
}
