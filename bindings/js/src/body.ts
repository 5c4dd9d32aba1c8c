import { readMove, readState, withTriangles, writeState } from "./character.js";
import { fields } from "./check.js";
import { COLLIDER_READS } from "./collider.js";
import { type CharacterDescription, type CharacterFacts, readCharacter, writeCharacter } from "./descriptions/body.js";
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
import type {
  Dim,
  Pose,
  PropertyVector,
  Rotation,
  RotationLike,
  RotationOutput,
  Vector,
  VectorInput,
  VectorOutput,
} from "./math.js";
import type { Reader } from "./reader.js";
import type { Registry } from "./registry.js";
import type { Unsubscribe } from "./subscriptions.js";
import type { Writer } from "./writer.js";

const startFields = fields("a dry run's start", ["position", "rotation", "state", "character", "slid"]);

const READS = [
  "position",
  "rotation",
  "scale",
  "velocity",
  "slid_velocity",
  "blocked",
  "mass",
  "enabled",
  "character",
] as const;

/** @internal */
export class BodyHandle<D extends Dim> extends Handle<D> implements Body<D> {
  parts: Collider<D>[] = [];
  tag: number;
  readonly madeAt: number;
  established = false;

  constructor(
    readonly registry: Registry<D>,
    index: number,
    generation: number,
    name: string | undefined,
    userData: number,
  ) {
    super(registry.link, index, generation, name);
    this.tag = userData;
    this.madeAt = registry.epoch;
  }

  get noun(): string {
    return "body";
  }

  get position(): PropertyVector<D> {
    return this.ask("position").vector();
  }

  set position(position: VectorInput<D>) {
    this.link.change("set_position", this.args().vector(position, "position"));
  }

  get rotation(): Rotation<D> {
    return this.ask("rotation").rotation();
  }

  set rotation(rotation: RotationLike<D>) {
    this.link.change("set_rotation", this.args().rotation(rotation));
  }

  get scale(): PropertyVector<D> {
    return this.ask("scale").vector();
  }

  set scale(scale: VectorInput<D>) {
    this.link.change("set_scale", this.args().vector(scale, "scale"));
  }

  get velocity(): PropertyVector<D> {
    return this.ask("velocity").vector();
  }

  set velocity(velocity: VectorInput<D>) {
    this.link.change("set_velocity", this.args().vector(velocity, "velocity"));
  }

  get slidVelocity(): Vector<D> {
    return this.ask("slid_velocity").vector();
  }

  get blocked(): Vector<D> | null {
    const reply = this.ask("blocked");
    return reply.flag() ? reply.vector() : null;
  }

  bounced(restitution: number): Vector<D> {
    return this.link.ask("bounced", this.args().number(restitution, "restitution")).vector();
  }

  get mass(): number | null {
    const reply = this.ask("mass");
    return reply.flag() ? reply.number() : null;
  }

  set mass(mass: number | null) {
    this.link.change("set_mass", mass === null ? this.args().push(0) : this.args().push(1).number(mass, "mass"));
  }

  get enabled(): boolean {
    return this.ask("enabled").flag();
  }

  set enabled(enabled: boolean) {
    this.link.change("set_enabled", this.args().flag(enabled, "enabled"));
  }

  get userData(): number {
    return this.tag;
  }

  set userData(userData: number) {
    this.link.change("set_user_data", this.args().userData(userData));
    this.registry.retag(this, Number(userData));
  }

  get colliders(): Collider<D>[] {
    return [...this.parts];
  }

  interpolatedPose(fraction: number): Pose<D> {
    return {
      position: this.askAt("position", fraction).vector(),
      rotation: this.askAt("rotation", fraction).rotation(),
    };
  }

  readPosition<Out extends VectorOutput<D>>(out: Out, fraction?: number): Out {
    const reply = fraction === undefined ? this.ask("position") : this.askAt("position", fraction);
    return reply.into(out, this.link.wire.dim);
  }

  readRotation<Out extends RotationOutput<D>>(out: Out, fraction?: number): Out {
    if (this.link.wire.dim === 3) {
      return (fraction === undefined ? this.ask("rotation") : this.askAt("rotation", fraction)).into(out, 4);
    }
    throw new JostleError("invalid", "in 2D a rotation is a number: read `rotation`");
  }

  readVelocity<Out extends VectorOutput<D>>(out: Out): Out {
    return this.ask("velocity").into(out, this.link.wire.dim);
  }

  readSlidVelocity<Out extends VectorOutput<D>>(out: Out): Out {
    return this.ask("slid_velocity").into(out, this.link.wire.dim);
  }

  moveTo(position: VectorInput<D>, rotation?: RotationLike<D>): void {
    this.link.change("move_to", this.args().pose(position, "position", rotation));
  }

  fits(position: VectorInput<D>): boolean {
    return this.link.ask("fits", this.args().vector(position, "position")).flag();
  }

  addCollider(description: ColliderDescription<D>): Collider<D> {
    const args = this.args();
    const label = writeCollider(args, description, this.registry);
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
    if (!this.link.remains?.has(this)) this.mustBeAlive();
    return this.parts.flatMap((collider) => collider.contacts());
  }

  cellContacts(): CellContact<D>[] {
    if (!this.link.remains?.has(this)) this.mustBeAlive();
    return this.parts.flatMap((collider) => collider.cellContacts());
  }

  protected leave(): void {
    const { registry } = this;
    if (this.link.remains) {
      this.keep(this.character ? [...READS, "grounded", "character_state"] : READS);
      for (const collider of this.parts) collider.keep(COLLIDER_READS);
    }
    this.link.change("remove", this.args());
    for (const collider of this.parts) registry.remove(registry.colliders, collider);
    registry.remove(registry.bodies, this);
  }

  get character(): CharacterFacts | null {
    const reply = this.ask("character");
    return reply.flag() ? readCharacter(reply) : null;
  }

  set character(character: CharacterDescription | null) {
    const args = this.args();
    this.link.change("set_character", character === null ? args.push(0) : writeCharacter(args.push(1), character));
  }

  get grounded(): boolean {
    return this.asCharacter("ask", "grounded").flag();
  }

  get characterState(): CharacterState<D> {
    const reply = this.asCharacter("ask", "character_state");
    return withTriangles(readState(this.registry, reply), reply);
  }

  set characterState(state: EncodedState | null) {
    this.asCharacter("change", "set_character_state", writeState(this.args(), state));
  }

  moveCharacter(delta: VectorInput<D>): CharacterMove<D> {
    return readMove(this.registry, this.asCharacter("change", "move_character", this.args().vector(delta, "delta")));
  }

  dryRun(delta: VectorInput<D>, start: DryRunStart<D> = {}): CharacterMove<D> {
    const { position, rotation, state, character } = startFields(start);
    const args = writeCharacter(this.args(), character ?? this.character ?? {});
    args.pose(position ?? this.position, "position", rotation ?? this.rotation);
    writeState(args, state ?? this.characterState).vector(delta, "delta");
    return readMove(this.registry, this.asCharacter("ask", "dry_run", args));
  }

  dropThrough(): void {
    this.asCharacter("change", "drop_through", this.args());
  }

  private askAt(part: "position" | "rotation", fraction: number): Reader<D> {
    const method = part === "position" ? "interpolated_position" : "interpolated_rotation";
    return this.link.ask(method, this.args().number(fraction, "fraction"));
  }

  /** The engine's own refusal of a body that is no character speaks of Rust's API. */
  private asCharacter(use: "ask" | "change", method: Method, args?: Writer): Reader<D> {
    try {
      return args ? this.link[use](method, args) : this.ask(method);
    } catch (error) {
      if (!(error instanceof JostleError && error.code === "invalid" && this.character === null)) throw error;
      throw new JostleError("invalid", `${this.toString()} is not a character: give it a mass and \`character: {}\``);
    }
  }
}
