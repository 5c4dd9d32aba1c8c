// What the engine tells the game, read in the order that `wasm/shared/reports.rs` writes it.

import { RESPONSES } from "./descriptions/collider.js";
import type { CellContact, CellFacts, Contact, Hit, Target, Touch } from "./interfaces.js";
import type { Dim } from "./math.js";
import type { Reader } from "./reader.js";
import type { Registry } from "./registry.js";
import { PHASES } from "./subscriptions.js";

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

function readCell<D extends Dim>(registry: Registry<D>, reply: Reader<D>): CellFacts<D> {
  const terrain = registry.readTerrain(reply);
  const cell = reply.vector();
  const kindIndex = reply.integer();
  return { terrain, cell, kind: terrain.nameOf(kindIndex), kindIndex, userData: reply.number() };
}

/** @internal */
export function readTarget<D extends Dim>(registry: Registry<D>, reply: Reader<D>): Target<D> {
  if (reply.flag()) return readCell(registry, reply);
  const collider = registry.readCollider(reply);
  return { body: collider.body, collider };
}

/** @internal */
export function readHit<D extends Dim>(registry: Registry<D>, reply: Reader<D>): Hit<D> {
  const hit = readTarget(registry, reply) as Hit<D>;
  hit.distance = reply.number();
  hit.point = reply.vector();
  hit.normal = reply.vector();
  hit.face = reply.vector();
  hit.inside = reply.flag();
  return withTriangle(hit, reply);
}

/** @internal Passes over what a hit has beyond its target. */
export function skipHit(reply: Reader<Dim>): void {
  reply.at += 3 * reply.dim + 2;
  if (reply.flag()) reply.at++;
}

/** @internal Reads the number of a triangle, if there is one. */
export function withTriangle<T extends { triangle?: number }>(report: T, reply: Reader<Dim>): T {
  if (reply.flag()) report.triangle = reply.integer();
  return report;
}

/** @internal */
export function readEvent<D extends Dim>(registry: Registry<D>, reply: Reader<D>): Contact<D> | CellContact<D> {
  const phase = reply.choice(PHASES);
  const collider = registry.readCollider(reply);
  const self = collider.body;
  if (reply.flag()) {
    const { terrain, cell, kind, kindIndex, userData } = readCell(registry, reply);
    const [layer, mask] = [reply.number(), reply.number()];
    return withGeometry({ phase, self, collider, terrain, cell, kind, kindIndex, userData, layer, mask }, reply);
  }
  const otherCollider = registry.readCollider(reply);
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
  return withTriangle(touch, reply);
}
