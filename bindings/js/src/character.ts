// A character's state and moves, on the wire.

import { object } from "./check.js";
import type { CharacterMove, CharacterState, Surface } from "./interfaces.js";
import type { Dim } from "./math.js";
import type { Reader } from "./reader.js";
import type { Registry } from "./registry.js";
import { readTarget, withTriangle } from "./reports.js";
import type { Writer } from "./writer.js";

/** @internal Null is a fresh state. */
export function writeState(writer: Writer, state: unknown): Writer {
  if (state === null) return writer.push(0);
  return writer.base64(object(state, "a character's state").encoded, "a character's state.encoded");
}

/** @internal */
export function readState<D extends Dim>(registry: Registry<D>, reply: Reader<D>): CharacterState<D> {
  const surface = (): Surface<D> | null =>
    reply.flag()
      ? Object.assign(readTarget(registry, reply), { normal: reply.vector(), velocity: reply.vector() })
      : null;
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

/** @internal Reads the triangles that follow a state. */
export function withTriangles<D extends Dim>(state: CharacterState<D>, reply: Reader<D>): CharacterState<D> {
  for (const surface of [state.ground, state.wall, state.ceiling]) withTriangle(surface ?? {}, reply);
  return state;
}

/** @internal */
export function readMove<D extends Dim>(registry: Registry<D>, reply: Reader<D>): CharacterMove<D> {
  return {
    position: reply.vector(),
    rotation: reply.rotation(),
    slid: reply.vector(),
    state: withTriangles(readState(registry, reply), reply),
  };
}
