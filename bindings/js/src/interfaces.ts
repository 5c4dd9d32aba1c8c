// Bodies and colliders, and the reports that name them. These types all refer to each other, so they stand together,
// below the classes and readers that make them.

import type { CharacterDescription, CharacterFacts } from "./descriptions/body.js";
import type { ColliderChanges, ColliderDescription, ColliderFacts, Hears, Response } from "./descriptions/collider.js";
import type { Shape, ShapeInput } from "./descriptions/shape.js";
import type { Handle } from "./handle.js";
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
import type { Phase, Unsubscribe } from "./subscriptions.js";
import type { Terrain } from "./terrain.js";

/** A body in a world. Its vectors are copies: assign a whole one to change it. */
export interface Body<D extends Dim, Data = unknown> extends Handle<D> {
  /** @internal */ parts: Collider<D, Data>[];
  /** @internal The user data, kept here so that it outlives the body. */ tag: number;
  /** @internal The registry's epoch when it was made. */ readonly madeAt: number;
  /** @internal Whether its id finds it in a snapshot from elsewhere, whatever its user data there. */
  established: boolean;

  /** Yours: a sprite, an entity, anything. It stays in JavaScript, so a snapshot's bytes do not hold it. */
  data: Data | undefined;
  /** Setting it is a teleport, which sweeps nothing. */
  get position(): PropertyVector<D>;
  set position(position: VectorInput<D>);
  /** About the position. Correction never changes it. */
  get rotation(): Rotation<D>;
  set rotation(rotation: RotationLike<D>);
  /** Applied to offsets and shapes before the rotation. Negative mirrors; zero on any axis disables. */
  get scale(): PropertyVector<D>;
  set scale(scale: VectorInput<D>);
  /** In world units a second. A step never changes it. */
  get velocity(): PropertyVector<D>;
  set velocity(velocity: VectorInput<D>);
  /** The last step's velocity with the blocked parts removed: what to add gravity to. */
  get slidVelocity(): Vector<D>;
  /** The unit normal, toward the body, of all that stopped it in the last step, or null if nothing did. */
  get blocked(): Vector<D> | null;
  /** Its velocity, reflected off what blocked it. A restitution of 1 keeps all its speed, and 0 slides. */
  bounced(restitution: number): Vector<D>;
  /** Null for a fixed body. */
  get mass(): number | null;
  set mass(mass: number | null);
  /** A disabled body stays where it is, meets nothing, and queries miss it. */
  get enabled(): boolean;
  set enabled(enabled: boolean);
  /** A whole number of yours, which snapshots hold. It can be read after removal. */
  get userData(): number;
  set userData(userData: number);
  /** Its colliders, in the order in which they were made. */
  get colliders(): Collider<D, Data>[];
  /** Its pose from 0, before the last step, to 1, now: for drawing. It needs the setting `interpolation`. */
  interpolatedPose(fraction: number): Pose<D>;
  /** Writes its position, or the interpolated one, into an object or an array of yours, with no garbage. */
  readPosition<Out extends VectorOutput<D>>(out: Out, fraction?: number): Out;
  /** The same for its rotation, in 3D. */
  readRotation<Out extends RotationOutput<D>>(out: Out, fraction?: number): Out;
  /** The same for its velocity. */
  readVelocity<Out extends VectorOutput<D>>(out: Out): Out;
  /** The same for `slidVelocity`. */
  readSlidVelocity<Out extends VectorOutput<D>>(out: Out): Out;
  /** Travels there during the next step, in place of the velocity: it sweeps, carries riders and shoves. */
  moveTo(position: VectorInput<D>, rotation?: RotationLike<D>): void;
  /** Whether its solids would overlap no solid there. Touching is fine. For standing up, and for spawn points. */
  fits(position: VectorInput<D>): boolean;
  /** Gives it another collider. */
  addCollider(description: ColliderDescription<D, Data>): Collider<D, Data>;
  /** Calls a handler after each step, for each event that one of its colliders hears, until it or `owner` is removed. */
  on<Name extends keyof Events<D, Data>>(
    name: Name,
    handler: (contact: Events<D, Data>[Name]) => void,
    owner?: Handle<D>,
  ): Unsubscribe;
  /** The colliders that it touched in the last step. */
  contacts(): Contact<D, Data>[];
  /** The cells that it touched in the last step. */
  cellContacts(): CellContact<D, Data>[];
  /** Its controller's settings, or null if it is not a character. */
  get character(): CharacterFacts | null;
  set character(character: CharacterDescription | null);
  /** Whether the character stands on something. */
  get grounded(): boolean;
  /** What the character stands on and ran into. Assign a state from earlier to go back to it, or null for a fresh one. */
  get characterState(): CharacterState<D, Data>;
  set characterState(state: EncodedState | null);
  /** Moves the character at once, sliding along what it meets. Events follow at the next step. */
  moveCharacter(delta: VectorInput<D>): CharacterMove<D, Data>;
  /** Where a move would end. Nothing changes, so a client can replay its inputs by chaining the results. */
  dryRun(delta: VectorInput<D>, start?: DryRunStart<D>): CharacterMove<D, Data>;
  /** Lets the character fall through the one-way platform that it stands on. */
  dropThrough(): void;
}

/** A collider on a body. */
export interface Collider<D extends Dim, Data = unknown> extends Handle<D> {
  /** @internal Its layer during one of the last two steps, also after its removal. */
  layerAt(step: number): number;
  /** @internal Notes the layer that it has in the engine, and forgets those before. */
  resetLayer(layer: number): void;
  /** @internal */ owner: Body<D, Data>;
  /** @internal The user data, kept here so that it outlives the collider. */ tag: number;
  /** @internal The registry's epoch when it was made. */ readonly madeAt: number;
  /** @internal Whether its id finds it in a snapshot from elsewhere, whatever its user data there. */
  established: boolean;

  /** Yours: a sprite, an entity, anything. It stays in JavaScript, so a snapshot's bytes do not hold it. */
  data: Data | undefined;
  /** Its body. It can be read after removal. */
  get body(): Body<D, Data>;
  /** A whole number of yours, which snapshots hold. It can be read after removal. */
  get userData(): number;
  set userData(user_data: number);
  /** A copy of its shape. */
  get shape(): Shape<D>;
  set shape(shape: ShapeInput<D>);
  /** Its place in the body's frame. */
  get offset(): PropertyVector<D>;
  set offset(offset: VectorInput<D>);
  /** Its rotation in the body's frame. */
  get rotation(): Rotation<D>;
  set rotation(rotation: RotationLike<D>);
  /** Trigger or solid. */
  get response(): Response;
  set response(response: Response);
  /** What it is, as 32 bits. */
  get layer(): number;
  set layer(layer: number);
  /** The layers that it sees. */
  get mask(): number;
  set mask(mask: number);
  /** A disabled collider meets nothing, and queries miss it. */
  get enabled(): boolean;
  set enabled(enabled: boolean);
  /** Whether it is also tested along its path against triggers and other movers. */
  get swept(): boolean;
  set swept(swept: boolean);
  /** The direction that its one solid side faces. */
  get oneWay(): PropertyVector<D> | null;
  set oneWay(one_way: VectorInput<D> | null);
  /** Which events it hears. */
  get hears(): Hears;
  set hears(hears: Hears);
  /** The bodies that it never meets, whatever the masks say. It is a copy: assign a whole list. */
  get ignore(): Body<D, Data>[];
  set ignore(ignore: readonly (Body<D> | string)[]);
  /** Whether it is a projectile, whose body ends the step where it first touches a solid. */
  get stops(): boolean;
  set stops(stops: boolean);
  /** Whether it hears one enter and one exit for each other body and each kind of a terrain. */
  get merge(): boolean;
  set merge(merge: boolean);
  /** How fast it carries a character that stands on it. */
  get surfaceVelocity(): PropertyVector<D>;
  set surfaceVelocity(surface_velocity: VectorInput<D>);
  /** Travels on its body during the next step, as real motion: a sword in a hand, a hitbox on a limb. */
  moveTo(offset: VectorInput<D>, rotation?: RotationLike<D>): void;
  /** Its shape, filter and all the rest, as they are now. */
  describe(): ColliderFacts<D>;
  /** Makes all of the changes, or none. Contacts that they still allow go on as they were. */
  set(changes: ColliderChanges<D>): void;
  /** Calls a handler after each step, for each event that it hears, until it or `owner` is removed. */
  on<Name extends keyof Events<D, Data>>(
    name: Name,
    handler: (contact: Events<D, Data>[Name]) => void,
    owner?: Handle<D>,
  ): Unsubscribe;
  /** The colliders that it touched in the last step. */
  contacts(): Contact<D, Data>[];
  /** The cells that it touched in the last step. */
  cellContacts(): CellContact<D, Data>[];
}

/** What the handler of each event is given. */
export interface Events<D extends Dim, Data = unknown> {
  /** Two colliders began to touch. */
  enter: Contact<D, Data>;
  /** They touched at the last step too. */
  stay: Contact<D, Data>;
  /** They are now apart, filtered out, disabled or removed. */
  exit: Contact<D, Data>;
  /** A collider began to touch a terrain's cell. */
  cellenter: CellContact<D, Data>;
  /** It touched that cell at the last step too. */
  cellstay: CellContact<D, Data>;
  /** It left that cell. */
  cellexit: CellContact<D, Data>;
}

/** What a contact with a collider and one with a cell have in common. An exit repeats the last values. */
export interface Touch<D extends Dim, Data = unknown> {
  phase: Phase;
  /** The body that hears it. */
  self: Body<D, Data>;
  /** The collider that hears it. */
  collider: Collider<D, Data>;
  /** The unit normal from `self` toward what it met. */
  normal: Vector<D>;
  /** Where they touch. */
  point: Vector<D>;
  /** The largest overlap or blocked motion in the step. */
  depth: number;
  /** Solid if both sides are. */
  response: Response;
  /** Whether this pair moved or stopped a body. */
  resolved: boolean;
  /** The fraction of the step at first touch, if a swept collider met the other on its way. */
  fraction: number | null;
  /** Where a side is a mesh, a heightfield or a polyline: the number of the triangle or segment that was met. */
  triangle?: number;
}

/** Two colliders that touch, as one of them sees it. */
export interface Contact<D extends Dim, Data = unknown> extends Touch<D, Data> {
  /** The body that it met. In an exit, it may have been removed. */
  other: Body<D, Data>;
  /** The collider that it met. */
  otherCollider: Collider<D, Data>;
}

/** One cell of a terrain. */
export interface CellFacts<D extends Dim> {
  terrain: Terrain<D>;
  cell: Vector<D>;
  /** The name of its kind, or null for a cell that blocks because it is not loaded. */
  kind: string | null;
  /** The number of its kind, or -1 for a cell that is not loaded. */
  kindIndex: number;
  /** Its kind's `user_data`. */
  userData: number;
}

/** A collider that touches a cell, which is described as it was at the time. */
export interface CellContact<D extends Dim, Data = unknown> extends Touch<D, Data>, CellFacts<D> {
  /** The layer of the part that was met. */
  layer: number;
  /** The mask of the part that was met. */
  mask: number;
}

/** What a query found: a collider, or a cell. Test `body` or `terrain` to tell which. */
export type Target<D extends Dim, Data = unknown> =
  | ({ body: Body<D, Data>; collider: Collider<D, Data> } & { [Key in keyof CellFacts<D>]?: undefined })
  | (CellFacts<D> & { body?: undefined; collider?: undefined });

/** Where a query met a shape. */
export interface ShapeHit<D extends Dim> {
  /** How far from the start, in world units. */
  distance: number;
  /** The point on the target. */
  point: Vector<D>;
  /** The target's unit normal there. */
  normal: Vector<D>;
  /** Whether the query started inside the target. The distance is then 0. */
  inside: boolean;
  /** How far an overlap goes: a move of this length along the normal parts the two. */
  depth: number;
  /** On a mesh, a heightfield or a polyline: the number of the triangle or segment, as it was given. */
  triangle?: number;
}

/** Where a query met something in a world. */
export type Hit<D extends Dim, Data = unknown> = Target<D, Data> &
  Omit<ShapeHit<D>, "depth"> & {
    /** The axis step nearest to the normal: `cell + face` is the cell in front. Zero when it starts inside. */
    face: Vector<D>;
  };

/** Something that a shape overlaps, with the details. */
export type Overlap<D extends Dim, Data = unknown> = Hit<D, Data> & ShapeHit<D>;

/** Something that a character stands on or ran into. */
export type Surface<D extends Dim, Data = unknown> = Target<D, Data> & {
  /** Its unit normal, pointing at the character. */
  normal: Vector<D>;
  /** Its velocity under the character in the last step. */
  velocity: Vector<D>;
  /** On a mesh, a heightfield or a polyline: the number of the triangle or segment. A walker's state has none. */
  triangle?: number;
};

/** A state that Jostle gave out, as it was or after a trip through JSON. */
export interface EncodedState {
  /** The whole state, exactly. It is all that Jostle reads when the state is handed back. */
  readonly encoded: string;
}

/** All that a character remembers between moves. */
export interface CharacterState<D extends Dim, Data = unknown> extends EncodedState {
  /** Whether it stands on something. */
  readonly grounded: boolean;
  /** What it stands on. */
  readonly ground: Surface<D, Data> | null;
  /** The wall or steep face that stopped its last move. */
  readonly wall: Surface<D, Data> | null;
  /** The ceiling that stopped its last move. */
  readonly ceiling: Surface<D, Data> | null;
  /** Whether it is caught between solids with no room. */
  readonly crushed: boolean;
  /** Whether it is dropping through the one-way platform that it stood on. */
  readonly dropping: boolean;
}

/** Where a character's move ended. It can be the start of a dry run. */
export interface CharacterMove<D extends Dim, Data = unknown> {
  position: Vector<D>;
  rotation: Rotation<D>;
  /** The move that was asked for, with the blocked parts removed. */
  slid: Vector<D>;
  state: CharacterState<D, Data>;
}

/** Where a dry run starts. What is left out is taken from the body. */
export interface DryRunStart<D extends Dim> {
  position?: VectorInput<D>;
  rotation?: RotationLike<D>;
  state?: EncodedState;
  /** Other settings, for this move alone. */
  character?: CharacterDescription;
}
