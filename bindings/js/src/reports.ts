// What the engine tells the game, read in the order that `wasm/shared/reports.rs` writes it.

import type { Body } from "./body.js";
import type { Collider } from "./collider.js";
import { type Response, RESPONSES } from "./descriptions/collider.js";
import type { Link } from "./link.js";
import type { Dim, Vector } from "./math.js";
import type { Reader } from "./reader.js";
import type { Terrain } from "./terrain.js";

/** The phases, in the order by which an `EventBuffer` numbers them. */
export const PHASES = ["enter", "stay", "exit"] as const;

/** Where a contact is in its life. */
export type Phase = (typeof PHASES)[number];

/** What a contact with a collider and one with a cell have in common. An exit repeats the last values. */
export interface Touch<D extends Dim> {
  phase: Phase;
  /** The body that hears it. */
  self: Body<D>;
  /** The collider that hears it. */
  collider: Collider<D>;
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
}

/** Two colliders that touch, as one of them sees it. */
export interface Contact<D extends Dim> extends Touch<D> {
  /** The body that it met. In an exit, it may have been removed. */
  other: Body<D>;
  /** The collider that it met. */
  otherCollider: Collider<D>;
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
export interface CellContact<D extends Dim> extends Touch<D>, CellFacts<D> {
  /** The layer of the part that was met. */
  layer: number;
  /** The mask of the part that was met. */
  mask: number;
}

/** What a query found: a collider, or a cell. Test `body` or `terrain` to tell which. */
export type Target<D extends Dim> =
  | ({ body: Body<D>; collider: Collider<D> } & { [Key in keyof CellFacts<D>]?: undefined })
  | (CellFacts<D> & { body?: undefined; collider?: undefined });

/** Where a ray, a cast or a search for the nearest thing ended. */
export type Hit<D extends Dim> = Target<D> & {
  /** How far from the start, in world units. */
  distance: number;
  /** The point on the target. */
  point: Vector<D>;
  /** The target's unit normal there. */
  normal: Vector<D>;
  /** The axis step nearest to the normal: `cell + face` is the cell in front. Zero when it starts inside. */
  face: Vector<D>;
  /** Whether the query started inside the target. The distance is then 0. */
  inside: boolean;
};

/** The work that a step did, and what it could not finish. */
export interface Diagnostics {
  /** Rounds of correction used. */
  rounds: number;
  /** Pairs that moved a body. */
  corrections: number;
  /** Pairs that the broad phase proposed. */
  candidates: number;
  /** Exact tests between two shapes. */
  narrowTests: number;
  /** Solid pairs with a dynamic side that still overlap beyond the tolerance. */
  unresolved: number;
  /** Bodies inside a wall with no free place nearby. They stayed where they were. */
  buried: number;
  /** So many colliders shared one place that each met only some of the others. */
  overcrowded: boolean;
}

/** @internal */
export function readDiagnostics(reply: Reader<Dim>): Diagnostics {
  return {
    rounds: reply.number(),
    corrections: reply.number(),
    candidates: reply.number(),
    narrowTests: reply.number(),
    unresolved: reply.number(),
    buried: reply.number(),
    overcrowded: reply.flag(),
  };
}

function readCell<D extends Dim>(link: Link<D>, reply: Reader<D>): CellFacts<D> {
  const terrain = link.registry.readTerrain(reply);
  const cell = reply.vector();
  const kindIndex = reply.integer();
  return { terrain, cell, kind: terrain.nameOf(kindIndex), kindIndex, userData: reply.number() };
}

/** @internal */
export function readTarget<D extends Dim>(link: Link<D>, reply: Reader<D>): Target<D> {
  if (reply.flag()) return readCell(link, reply);
  const collider = link.registry.readCollider(reply);
  return { body: collider.body, collider };
}

/** @internal */
export function readHit<D extends Dim>(link: Link<D>, reply: Reader<D>): Hit<D> {
  const hit = readTarget(link, reply) as Hit<D>;
  hit.distance = reply.number();
  hit.point = reply.vector();
  hit.normal = reply.vector();
  hit.face = reply.vector();
  hit.inside = reply.flag();
  return hit;
}

/** @internal */
export function readEvent<D extends Dim>(link: Link<D>, reply: Reader<D>): Contact<D> | CellContact<D> {
  const phase = reply.choice(PHASES);
  const collider = link.registry.readCollider(reply);
  const self = collider.body;
  if (reply.flag()) {
    const { terrain, cell, kind, kindIndex, userData } = readCell(link, reply);
    const [layer, mask] = [reply.number(), reply.number()];
    return withGeometry({ phase, self, collider, terrain, cell, kind, kindIndex, userData, layer, mask }, reply);
  }
  const otherCollider = link.registry.readCollider(reply);
  return withGeometry({ phase, self, collider, other: otherCollider.body, otherCollider }, reply);
}

function withGeometry<D extends Dim, T>(sides: T, reply: Reader<D>): T & Touch<D> {
  const touch = sides as T & Touch<D>;
  touch.normal = reply.vector();
  touch.point = reply.vector();
  touch.depth = reply.number();
  touch.response = reply.choice(RESPONSES);
  touch.resolved = reply.flag();
  const fraction = reply.number();
  touch.fraction = fraction < 0 ? null : fraction;
  return touch;
}
