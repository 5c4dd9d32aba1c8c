import { object } from "./check.js";
import type { CharacterDescription } from "./descriptions/body.js";
import type { Link } from "./link.js";
import type { Dim, Rotation, RotationLike, Vector, VectorLike } from "./math.js";
import type { Reader } from "./reader.js";
import { readTarget, type Target } from "./reports.js";
import type { Writer } from "./writer.js";

/** Something that a character stands on or ran into. */
export type Surface<D extends Dim> = Target<D> & {
  /** Its unit normal, pointing at the character. */
  normal: Vector<D>;
  /** Its velocity under the character in the last step. */
  velocity: Vector<D>;
};

/** A state that Jostle gave out, as it was or after a trip through JSON. */
export interface EncodedState {
  /** The whole state, exactly. It is all that Jostle reads when the state is handed back. */
  readonly encoded: string;
}

/** All that a character remembers between moves. */
export interface CharacterState<D extends Dim> extends EncodedState {
  /** Whether it stands on something. */
  readonly grounded: boolean;
  /** What it stands on. */
  readonly ground: Surface<D> | null;
  /** The wall or steep face that stopped its last move. */
  readonly wall: Surface<D> | null;
  /** The ceiling that stopped its last move. */
  readonly ceiling: Surface<D> | null;
  /** Whether it is caught between solids with no room. */
  readonly crushed: boolean;
  /** Whether it is dropping through the one-way platform that it stood on. */
  readonly dropping: boolean;
}

/** Where a character's move ended. It can be the start of a dry run. */
export interface CharacterMove<D extends Dim> {
  position: Vector<D>;
  rotation: Rotation<D>;
  /** The move that was asked for, with the blocked parts removed. */
  slid: Vector<D>;
  state: CharacterState<D>;
}

/** Where a dry run starts. What is left out is taken from the body. */
export interface DryRunStart<D extends Dim> {
  position?: VectorLike;
  rotation?: RotationLike<D>;
  state?: EncodedState;
  /** Other settings, for this move alone. */
  character?: CharacterDescription;
}

/** @internal Null is a fresh state. */
export function writeState(writer: Writer, state: unknown): Writer {
  if (state === null) return writer.push(0);
  return writer.base64(object(state, "a character's state").encoded, "a character's state.encoded");
}

/** @internal */
export function readState<D extends Dim>(link: Link<D>, reply: Reader<D>): CharacterState<D> {
  const surface = (): Surface<D> | null =>
    reply.flag() ? Object.assign(readTarget(link, reply), { normal: reply.vector(), velocity: reply.vector() }) : null;
  const ground = surface();
  return Object.freeze({
    grounded: ground !== null,
    ground,
    wall: surface(),
    ceiling: surface(),
    crushed: reply.flag(),
    dropping: reply.flag(),
    encoded: btoa(reply.text()),
  });
}

/** @internal */
export function readMove<D extends Dim>(link: Link<D>, reply: Reader<D>): CharacterMove<D> {
  return { position: reply.vector(), rotation: reply.rotation(), slid: reply.vector(), state: readState(link, reply) };
}
