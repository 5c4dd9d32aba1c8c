import { readMove, readState, writeState } from "./character.js";
import { fields } from "./check.js";
import { type CharacterDescription, readCharacter, writeCharacter } from "./descriptions/body.js";
import { type ColliderDescription, writeCollider } from "./descriptions/collider.js";
import { JostleError } from "./error.js";
import { Handle, ownerOf } from "./handle.js";
import type {
  Body,
  CellContact,
  CharacterMove,
  CharacterState,
  Collider,
  Contact,
  DryRunStart,
  EncodedState,
  Events,
} from "./interfaces.js";
import type { Method } from "./link.js";
import type { Dim, Rotation, RotationLike, Vector, VectorLike } from "./math.js";
import type { Reader } from "./reader.js";
import type { Registry } from "./registry.js";
import type { Unsubscribe } from "./subscriptions.js";
import type { Writer } from "./writer.js";

const startFields = fields("a dry run's start", ["position", "rotation", "state", "character", "slid"]);

/** @internal */
export class BodyHandle<D extends Dim> extends Handle<D> implements Body<D> {
  parts: Collider<D>[] = [];
  tag: number;

  constructor(
    readonly registry: Registry<D>,
    index: number,
    generation: number,
    name: string | undefined,
    userData: number,
  ) {
    super(registry.link, index, generation, name);
    this.tag = userData;
  }

  get noun(): string {
    return "body";
  }

  get position(): Vector<D> {
    return this.link.ask("position", this.args()).vector();
  }

  set position(position: VectorLike) {
    this.link.change("set_position", this.args().vector(position, "position"));
  }

  get rotation(): Rotation<D> {
    return this.link.ask("rotation", this.args()).rotation();
  }

  set rotation(rotation: RotationLike<D>) {
    this.link.change("set_rotation", this.args().rotation(rotation));
  }

  get scale(): Vector<D> {
    return this.link.ask("scale", this.args()).vector();
  }

  set scale(scale: VectorLike) {
    this.link.change("set_scale", this.args().vector(scale, "scale"));
  }

  get velocity(): Vector<D> {
    return this.link.ask("velocity", this.args()).vector();
  }

  set velocity(velocity: VectorLike) {
    this.link.change("set_velocity", this.args().vector(velocity, "velocity"));
  }

  get slidVelocity(): Vector<D> {
    return this.link.ask("slid_velocity", this.args()).vector();
  }

  get mass(): number | null {
    const reply = this.link.ask("mass", this.args());
    return reply.flag() ? reply.number() : null;
  }

  set mass(mass: number | null) {
    this.link.change("set_mass", mass === null ? this.args().push(0) : this.args().push(1).number(mass, "mass"));
  }

  get enabled(): boolean {
    return this.link.ask("enabled", this.args()).flag();
  }

  set enabled(enabled: boolean) {
    this.link.change("set_enabled", this.args().flag(enabled, "enabled"));
  }

  get userData(): number {
    return this.tag;
  }

  set userData(userData: number) {
    this.link.change("set_user_data", this.args().userData(userData));
    this.tag = Number(userData);
  }

  get colliders(): Collider<D>[] {
    return [...this.parts];
  }

  moveTo(position: VectorLike, rotation?: RotationLike<D>): void {
    this.link.change("move_to", this.args().pose(position, "position", rotation));
  }

  addCollider(description: ColliderDescription<D>): Collider<D> {
    const args = this.args();
    const label = writeCollider(args, description);
    return this.registry.addCollider(this.link.change("add_collider", args), this, label);
  }

  on<Name extends keyof Events<D>>(
    name: Name,
    handler: (contact: Events<D>[Name]) => void,
    owner?: Handle<D>,
  ): Unsubscribe {
    this.mustBeAlive();
    return this.registry.subscriptions.add(this, this.index, name, handler, ownerOf(this.link, owner));
  }

  contacts(): Contact<D>[] {
    this.mustBeAlive();
    return this.parts.flatMap((collider) => collider.contacts());
  }

  cellContacts(): CellContact<D>[] {
    this.mustBeAlive();
    return this.parts.flatMap((collider) => collider.cellContacts());
  }

  remove(): void {
    const { registry } = this;
    this.link.change("remove", this.args());
    for (const collider of this.parts) registry.remove(registry.colliders, collider);
    registry.remove(registry.bodies, this);
  }

  get character(): Readonly<Required<CharacterDescription>> | null {
    const reply = this.link.ask("character", this.args());
    return reply.flag() ? readCharacter(reply) : null;
  }

  set character(character: CharacterDescription | null) {
    const args = this.args();
    this.link.change("set_character", character === null ? args.push(0) : writeCharacter(args.push(1), character));
  }

  get grounded(): boolean {
    return this.asCharacter("ask", "grounded", this.args()).flag();
  }

  get characterState(): CharacterState<D> {
    return readState(this.registry, this.asCharacter("ask", "character_state", this.args()));
  }

  set characterState(state: EncodedState | null) {
    this.asCharacter("change", "set_character_state", writeState(this.args(), state));
  }

  moveCharacter(delta: VectorLike): CharacterMove<D> {
    return readMove(this.registry, this.asCharacter("change", "move_character", this.args().vector(delta, "delta")));
  }

  dryRun(delta: VectorLike, start: DryRunStart<D> = {}): CharacterMove<D> {
    const { position, rotation, state, character } = startFields(start);
    const args = writeCharacter(this.args(), character ?? this.character ?? {});
    args.pose(position ?? this.position, "position", rotation ?? this.rotation);
    writeState(args, state ?? this.characterState).vector(delta, "delta");
    return readMove(this.registry, this.asCharacter("ask", "dry_run", args));
  }

  dropThrough(): void {
    this.asCharacter("change", "drop_through", this.args());
  }

  /** The engine's own refusal of a body that is no character speaks of Rust's API. */
  private asCharacter(use: "ask" | "change", method: Method, args: Writer): Reader<D> {
    try {
      return this.link[use](method, args);
    } catch (error) {
      if (!(error instanceof JostleError && error.code === "invalid" && this.character === null)) throw error;
      throw new JostleError("invalid", `${this.toString()} is not a character: give it a mass and \`character: {}\``);
    }
  }
}
