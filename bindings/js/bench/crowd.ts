// A crowd of circles in each engine. Its frame sets the velocities, steps, counts the events and reads the positions.

import rapier from "@dimforge/rapier2d-compat";

import { jostleWorld, rapierWorld } from "./engines.js";
import { type Crowd, DT } from "./scene.js";

export async function jostleCrowd({ movers, positions, velocities, walls }: Crowd) {
  const { world, step } = await jostleWorld();
  movers.forEach(({ radius, mass }, i) => {
    world.insert({ position: positions[i], mass, colliders: [{ shape: { ball: radius }, response: "solid" }] });
  });
  for (const [x, y, w, h] of walls) {
    world.insert({ position: [x, y], colliders: [{ shape: { box: [2 * w, 2 * h] }, response: "solid" }] });
  }
  const [written, read] = [new Float32Array(world.indexCount * 2), new Float32Array(world.indexCount * 2)];
  const frame = () => {
    for (let i = 0; i < velocities.length; i++) {
      written[2 * i] = velocities[i].x;
      written[2 * i + 1] = velocities[i].y;
    }
    world.writeVelocities(written);
    const counts = step(DT);
    world.readPositions(read);
    for (let i = 0; i < positions.length; i++) {
      positions[i].x = read[2 * i];
      positions[i].y = read[2 * i + 1];
    }
    return counts;
  };
  return { world, frame };
}

export async function rapierCrowd({ movers, positions, velocities, walls }: Crowd, substeps: number) {
  const { world, step } = await rapierWorld(substeps);
  const { ColliderDesc, RigidBodyDesc, ActiveEvents } = rapier;
  for (const [x, y, w, h] of walls) world.createCollider(ColliderDesc.cuboid(w, h).setTranslation(x, y).setFriction(0));
  const bodies = movers.map(({ radius, mass }, i) => {
    const { x, y } = positions[i];
    const body = world.createRigidBody(RigidBodyDesc.dynamic().setTranslation(x, y).lockRotations().setCanSleep(false));
    const ball = ColliderDesc.ball(radius).setMass(mass).setFriction(0).setActiveEvents(ActiveEvents.COLLISION_EVENTS);
    world.createCollider(ball, body);
    return body;
  });
  const frame = () => {
    for (let i = 0; i < bodies.length; i++) bodies[i].setLinvel(velocities[i], false);
    const counts = step();
    for (let i = 0; i < bodies.length; i++) positions[i] = bodies[i].translation(positions[i]);
    return counts;
  };
  return { world, frame };
}
