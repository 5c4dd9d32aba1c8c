// swarm2d: circles of width 1 cover 30% of a pen, and each picks a new heading every second.

import { Box, Circle, type Response, System } from "detect-collisions";

import { jostleCrowd, rapierCrowd } from "./crowd.js";
import { measure } from "./measure.js";
import { type Counts, type Crowd, DT, escapedFrom, PairDiff, penOf, type Point, Random, SPEED } from "./scene.js";

/** Sets up an engine, and returns its frame: set the velocities, step, count the events, read the positions. */
type Peer = (crowd: Crowd) => Promise<() => Counts> | (() => Counts);

function detectCollisions({ positions, velocities, walls }: Crowd) {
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
  jostle: async (crowd) => (await jostleCrowd(crowd)).frame,
  rapier: async (crowd) => (await rapierCrowd(crowd, 4)).frame,
  "rapier-1": async (crowd) => (await rapierCrowd(crowd, 1)).frame,
  "detect-collisions": detectCollisions,
};

export const sameJob = { escaped: 0 };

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
  const turn = (step: number) => {
    for (let i = step % 60; i < count; i += 60) velocities[i] = random.heading(SPEED);
  };
  const movers = positions.map(() => ({ radius: 0.5, mass: 1 }));
  const timing = measure(turn, await peers[peer]({ movers, positions, velocities, walls: penOf(side) }));
  return { ...timing, ...overlap(positions), escaped: escapedFrom(side, positions) };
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
