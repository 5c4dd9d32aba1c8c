import {
  type CharacterMove,
  type CharacterState,
  type DryRunStart,
  type EncodedState,
  readMove,
  readState,
  writeState,
} from "./character.js";
import { fields } from "./check.js";
import type { Collider } from "./collider.js";
import { type CharacterDescription, readCharacter, writeCharacter } from "./descriptions/body.js";
import { type ColliderDescription, writeCollider } from "./descriptions/collider.js";
import { JostleError } from "./error.js";
import { Handle } from "./handle.js";
import type { Events, Unsubscribe } from "./handlers.js";
import type { Link, Method } from "./link.js";
import type { Dim, Rotation, RotationLike, Vector, VectorLike } from "./math.js";
import type { Reader } from "./reader.js";
import type { CellContact, Contact } from "./reports.js";
import type { Writer } from "./writer.js";

const startFields = fields("a dry run's start", ["position", "rotation", "state", "character", "slid"]);

/** A body in a world. Its vectors are copies: assign a whole one to change it. */
export class Body<D extends Dim> extends Handle<D> {
  /** @internal */ parts: Collider<D>[] = [];
  /** @internal The user data, kept here so that it outlives the body. */ tag: number;

  /** @internal */
  constructor(link: Link<D>, index: number, generation: number, name: string | undefined, userData: number) {
    super(link, index, generation, name);
    this.tag = userData;
  }

  /** @internal */
  get noun(): string {
    return "body";
  }

  /** Setting it is a teleport, which sweeps nothing. */
  get position(): Vector<D> {
    return this.link.ask("position", this.args()).vector();
  }

  set position(position: VectorLike) {
    this.link.change("set_position", this.args().vector(position, "position"));
  }

  /** About the position. Correction never changes it. */
  get rotation(): Rotation<D> {
    return this.link.ask("rotation", this.args()).rotation();
  }

  set rotation(rotation: RotationLike<D>) {
    this.link.change("set_rotation", this.args().rotation(rotation));
  }

  /** Applied to offsets and shapes before the rotation. Negative mirrors; zero on any axis disables. */
  get scale(): Vector<D> {
    return this.link.ask("scale", this.args()).vector();
  }

  set scale(scale: VectorLike) {
    this.link.change("set_scale", this.args().vector(scale, "scale"));
  }

  /** In world units a second. A step never changes it. */
  get velocity(): Vector<D> {
    return this.link.ask("velocity", this.args()).vector();
  }

  set velocity(velocity: VectorLike) {
    this.link.change("set_velocity", this.args().vector(velocity, "velocity"));
  }

  /** The last step's velocity with the blocked parts removed: what to add gravity to. */
  get slidVelocity(): Vector<D> {
    return this.link.ask("slid_velocity", this.args()).vector();
  }

  /** Null for a fixed body. */
  get mass(): number | null {
    const reply = this.link.ask("mass", this.args());
    return reply.flag() ? reply.number() : null;
  }

  set mass(mass: number | null) {
    this.link.change("set_mass", mass === null ? this.args().push(0) : this.args().push(1).number(mass, "mass"));
  }

  /** A disabled body stays where it is, meets nothing, and queries miss it. */
  get enabled(): boolean {
    return this.link.ask("enabled", this.args()).flag();
  }

  set enabled(enabled: boolean) {
    this.link.change("set_enabled", this.args().flag(enabled, "enabled"));
  }

  /** A whole number of yours, which snapshots hold. It can be read after removal. */
  get userData(): number {
    return this.tag;
  }

  set userData(userData: number) {
    this.link.change("set_user_data", this.args().userData(userData));
    this.tag = Number(userData);
  }

  /** Its colliders, in the order in which they were made. */
  get colliders(): Collider<D>[] {
    return [...this.parts];
  }

  /** Travels there during the next step, in place of the velocity: it sweeps, carries riders and shoves. */
  moveTo(position: VectorLike, rotation?: RotationLike<D>): void {
    this.link.change("move_to", this.args().pose(position, "position", rotation));
  }

  /** Gives it another collider. */
  addCollider(description: ColliderDescription<D>): Collider<D> {
    const args = this.args();
    const label = writeCollider(args, description);
    return this.link.registry.addCollider(this.link.change("add_collider", args), this, label);
  }

  /** Calls a handler after each step, for each event that one of its colliders hears, until it or `owner` is removed. */
  on<Name extends keyof Events<D>>(
    name: Name,
    handler: (contact: Events<D>[Name]) => void,
    owner?: Handle<D>,
  ): Unsubscribe {
    this.mustBeAlive();
    return this.link.handlers.on(this, this.index, name, handler, owner);
  }

  /** The colliders that it touched in the last step. */
  contacts(): Contact<D>[] {
    this.mustBeAlive();
    return this.parts.flatMap((collider) => collider.contacts());
  }

  /** The cells that it touched in the last step. */
  cellContacts(): CellContact<D>[] {
    this.mustBeAlive();
    return this.parts.flatMap((collider) => collider.cellContacts());
  }

  remove(): void {
    const { registry } = this.link;
    this.link.change("remove", this.args());
    for (const collider of this.parts) registry.remove(registry.colliders, collider);
    registry.remove(registry.bodies, this);
  }

  /** Its controller's settings, or null if it is not a character. */
  get character(): Readonly<Required<CharacterDescription>> | null {
    const reply = this.link.ask("character", this.args());
    return reply.flag() ? readCharacter(reply) : null;
  }

  set character(character: CharacterDescription | null) {
    const args = this.args();
    this.link.change("set_character", character === null ? args.push(0) : writeCharacter(args.push(1), character));
  }

  /** Whether the character stands on something. */
  get grounded(): boolean {
    return this.asCharacter("ask", "grounded", this.args()).flag();
  }

  /** What the character stands on and ran into. Assign a state from earlier to go back to it, or null for a fresh one. */
  get characterState(): CharacterState<D> {
    return readState(this.link, this.asCharacter("ask", "character_state", this.args()));
  }

  set characterState(state: EncodedState | null) {
    this.asCharacter("change", "set_character_state", writeState(this.args(), state));
  }

  /** Moves the character at once, sliding along what it meets. Events follow at the next step. */
  moveCharacter(delta: VectorLike): CharacterMove<D> {
    return readMove(this.link, this.asCharacter("change", "move_character", this.args().vector(delta, "delta")));
  }

  /** Where a move would end. Nothing changes, so a client can replay its inputs by chaining the results. */
  dryRun(delta: VectorLike, start: DryRunStart<D> = {}): CharacterMove<D> {
    const { position, rotation, state, character } = startFields(start);
    const args = writeCharacter(this.args(), character ?? this.character ?? {});
    args.pose(position ?? this.position, "position", rotation ?? this.rotation);
    writeState(args, state ?? this.characterState).vector(delta, "delta");
    return readMove(this.link, this.asCharacter("ask", "dry_run", args));
  }

  /** Lets the character fall through the one-way platform that it stands on. */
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
