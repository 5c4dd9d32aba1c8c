// swarm2d: circles of width 1 cover 30% of a pen, and each picks a new heading every second.

import rapier from "@dimforge/rapier2d-compat";
import { Box, Circle, type Response, System } from "detect-collisions";

import { jostleWorld, rapierWorld } from "./engines.js";
import { measure } from "./measure.js";
import { type Counts, DT, PairDiff, type Point, Random } from "./scene.js";

const SPEED = 3;

interface Scene {
  positions: Point[];
  velocities: Point[];
  /** Each is a centre and half sizes. */
  walls: [x: number, y: number, halfWidth: number, halfHeight: number][];
}

/** Sets up an engine, and returns its frame: set the velocities, step, count the events, read the positions. */
type Peer = (scene: Scene) => Promise<() => Counts> | (() => Counts);

async function jostle({ positions, velocities, walls }: Scene) {
  const { world, step } = await jostleWorld();
  for (const { x, y } of positions) {
    world.insert({ position: [x, y], mass: 1, colliders: [{ shape: { ball: 0.5 }, response: "solid" }] });
  }
  for (const [x, y, w, h] of walls) {
    world.insert({ position: [x, y], colliders: [{ shape: { box: [2 * w, 2 * h] }, response: "solid" }] });
  }
  const [written, read] = [new Float32Array(world.indexCount * 2), new Float32Array(world.indexCount * 2)];
  return () => {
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
}

async function withRapier({ positions, velocities, walls }: Scene, substeps: number) {
  const { world, step } = await rapierWorld(substeps);
  const { ColliderDesc, RigidBodyDesc, ActiveEvents } = rapier;
  for (const [x, y, w, h] of walls) world.createCollider(ColliderDesc.cuboid(w, h).setTranslation(x, y).setFriction(0));
  const ball = ColliderDesc.ball(0.5).setFriction(0).setActiveEvents(ActiveEvents.COLLISION_EVENTS);
  const bodies = positions.map(({ x, y }) => {
    const body = world.createRigidBody(RigidBodyDesc.dynamic().setTranslation(x, y).lockRotations().setCanSleep(false));
    world.createCollider(ball, body);
    return body;
  });
  return () => {
    for (let i = 0; i < bodies.length; i++) bodies[i].setLinvel(velocities[i], false);
    const counts = step();
    for (let i = 0; i < bodies.length; i++) positions[i] = bodies[i].translation(positions[i]);
    return counts;
  };
}

function detectCollisions({ positions, velocities, walls }: Scene) {
  const [system, pairs] = [new System(), new PairDiff()];
  const fixed = walls.map(([x, y, w, h]) => new Box({ x: x - w, y: y - h }, 2 * w, 2 * h, { isStatic: true }));
  // The padding spares most updates of its tree.
  const circles = positions.map((position) => new Circle({ ...position }, 0.5, { padding: 0.3 }));
  const all = [...circles, ...fixed].map((body, id) => Object.assign(body, { id }));
  for (const body of all) system.insert(body);
  const touch = (response: Response) => {
    const [a, b] = [(response.a as { id: number }).id, (response.b as { id: number }).id];
    pairs.now.add(Math.min(a, b) * all.length + Math.max(a, b));
    return true;
  };
  return () => {
    circles.forEach((body, i) => body.setPosition(body.x + velocities[i].x * DT, body.y + velocities[i].y * DT));
    system.separate(touch);
    circles.forEach((body, i) => {
      positions[i].x = body.x;
      positions[i].y = body.y;
    });
    return pairs.finish();
  };
}

export const peers: Record<string, Peer> = {
  jostle,
  rapier: (scene) => withRapier(scene, 4),
  "rapier-1": (scene) => withRapier(scene, 1),
  "detect-collisions": detectCollisions,
};

export async function run(peer: string, count: number) {
  const random = new Random();
  const side = Math.sqrt((count * Math.PI) / 4 / 0.3);
  const perRow = Math.ceil(Math.sqrt(count));
  const pitch = side / perRow;
  const jittered = (place: number) => (place + 0.5) * pitch + (random.float() - 0.5) * (pitch - 1);
  const positions = Array.from({ length: count }, (_, i) => ({
    x: jittered(i % perRow),
    y: jittered(Math.floor(i / perRow)),
  }));
  const velocities = positions.map(() => random.heading(SPEED));
  const [middle, reach] = [side / 2, side / 2 + 2];
  const walls: Scene["walls"] = [
    [-1, middle, 1, reach],
    [side + 1, middle, 1, reach],
    [middle, -1, reach, 1],
    [middle, side + 1, reach, 1],
  ];
  const turn = (step: number) => {
    for (let i = step % 60; i < count; i += 60) velocities[i] = random.heading(SPEED);
  };
  const timing = measure(turn, await peers[peer]({ positions, velocities, walls }));
  const escaped = positions.filter(({ x, y }) => !(Math.min(x, y) >= 0 && Math.max(x, y) <= side)).length;
  return { ...timing, ...overlap(positions), escaped };
}

/** An exact check of the last frame, by no engine's own account. */
function overlap(positions: Point[]) {
  const sorted = positions.toSorted((a, b) => a.x - b.x);
  const depths = sorted.flatMap((a, i) => {
    const near = [];
    for (let j = i + 1; j < sorted.length && sorted[j].x - a.x < 1; j++) near.push(sorted[j]);
    return near.map((b) => 1 - Math.hypot(b.x - a.x, b.y - a.y)).filter((depth) => depth > 1e-4);
  });
  const mean_depth = depths.reduce((sum, depth) => sum + depth, 0) / (depths.length || 1);
  return { overlaps: depths.length, mean_depth, max_depth: depths.reduce((most, depth) => Math.max(most, depth), 0) };
}
