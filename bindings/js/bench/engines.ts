// Each engine's world, with a step that counts its begin and end events.

import rapier from "@dimforge/rapier2d-compat";
import { EventBuffer, init, World } from "jostle/2d";

import type { Counts } from "./scene.js";

export function countsOf(events: EventBuffer): Counts {
  let begin = 0;
  for (let i = 0; i < events.length; i++) if (events.phase[i] === 0) begin++;
  // Both sides of a pair hear it.
  return [begin / 2, (events.length - begin) / 2];
}

export async function jostleWorld() {
  await init();
  const world = new World();
  const events = new EventBuffer(["enter", "exit"]);
  const step = (dt: number): Counts => {
    world.step(dt);
    world.readEvents(events);
    return countsOf(events);
  };
  return { world, step };
}

/** Rapier at its best for this job: no gravity, sleep or CCD, and its pipeline alone, since `World.step` also rescans. */
export async function rapierWorld(substeps: number) {
  await rapier.init();
  const world = new rapier.World({ x: 0, y: 0 });
  const queue = new rapier.EventQueue(true);
  world.numSolverIterations = substeps;
  world.maxCcdSubsteps = 0;
  const step = (): Counts => {
    const counts: Counts = [0, 0];
    world.physicsPipeline.step(
      world.gravity,
      world.integrationParameters,
      world.islands,
      world.broadPhase,
      world.narrowPhase,
      world.bodies,
      world.colliders,
      world.softBodies,
      world.impulseJoints,
      world.multibodyJoints,
      world.ccdSolver,
      queue,
    );
    queue.drainCollisionEvents((_a, _b, started) => counts[started ? 0 : 1]++);
    return counts;
  };
  return { world, step };
}
