// shooter2d: circles of three sizes wander among pillars, under 40 rays and 10 blasts a frame.

import rapier from "@dimforge/rapier2d-compat";

import { jostleCrowd, rapierCrowd } from "./crowd.js";
import { measure } from "./measure.js";
import { type Counts, type Crowd, DT, escapedFrom, penOf, type Point, Random, SPEED } from "./scene.js";

const [RAYS, RAY_LENGTH, BLASTS, BLAST_RADIUS] = [40, 30, 10, 2.5];

interface Engine {
  frame(): Counts;
  /** The distance to the first hit, which is 0 from inside a body. */
  ray(from: Point, dir: Point): number;
  /** How many bodies and walls it overlaps. */
  blast(at: Point): number;
}

async function jostle(crowd: Crowd): Promise<Engine> {
  const { world, frame } = await jostleCrowd(crowd);
  const shape = { ball: BLAST_RADIUS };
  return {
    frame,
    ray: (from, dir) => world.ray({ from, dir, max: RAY_LENGTH })?.distance ?? RAY_LENGTH,
    blast: (at) => world.overlap({ shape, at }).length,
  };
}

async function withRapier(crowd: Crowd, substeps: number): Promise<Engine> {
  const { world, frame } = await rapierCrowd(crowd, substeps);
  const shape = new rapier.Ball(BLAST_RADIUS);
  return {
    frame,
    ray: (from, dir) => world.castRay(new rapier.Ray(from, dir), RAY_LENGTH, true)?.timeOfImpact ?? RAY_LENGTH,
    blast(at) {
      let caught = 0;
      world.intersectionsWithShape(at, 0, shape, () => ++caught > 0);
      return caught;
    },
  };
}

export const peers: Record<string, (crowd: Crowd) => Promise<Engine>> = {
  jostle,
  rapier: (crowd) => withRapier(crowd, 4),
  "rapier-1": (crowd) => withRapier(crowd, 1),
};

export const sameJob = { escaped: 0, mean_speed: 0.1, mean_ray_length: 0.1, caught_per_blast: 0.1 };

/** A square floor, 30% under bodies and 6% under pillars. Of every 50 circles, 39 are small, 10 middling and one large. */
function hall(count: number, random: Random): Crowd & { side: number } {
  const sizes = Array.from({ length: count }, (_, i) => (i % 50 === 0 ? 2 : i % 5 === 2 ? 1 : 0));
  const movers = sizes.map((size) => ({ radius: [0.4, 0.6, 0.9][size], mass: [1, 2, 5][size] }));
  const side = Math.sqrt(movers.reduce((area, { radius }) => area + Math.PI * radius ** 2, 0) / 0.3);
  const grid = (row: number) =>
    Array.from({ length: row * row }, (_, i) => ({
      x: ((i % row) + 0.5) * (side / row),
      y: (Math.floor(i / row) + 0.5) * (side / row),
    }));
  const pillarsPerRow = Math.ceil(side / 8);
  const pitch = side / pillarsPerRow;
  const half = (pitch * Math.sqrt(0.06)) / 2;
  const walls = [...grid(pillarsPerRow).map(({ x, y }): Crowd["walls"][number] => [x, y, half, half]), ...penOf(side)];
  const isClear = (along: number) => Math.abs((along % pitch) - pitch / 2) > half + 0.3;
  const free = grid(Math.ceil(Math.sqrt(Math.floor((count * 5) / 4) + 4))).filter(
    ({ x, y }) => isClear(x) || isClear(y),
  );
  const positions = movers.map((_, i) => ({ ...free[Math.floor((i * free.length) / count)] }));
  return { side, movers, walls, positions, velocities: movers.map(() => random.heading(SPEED)) };
}

export async function run(peer: string, count: number) {
  const random = new Random();
  const crowd = hall(count, random);
  const { side, positions, velocities } = crowd;
  const engine = await peers[peer](crowd);
  const anywhere = () => ({ x: 1 + random.float() * (side - 2), y: 1 + random.float() * (side - 2) });
  const before = new Float64Array(2 * count);
  let [frames, distance, caught] = [0, 0, 0];
  const aim = (step: number) => {
    for (let i = step % 60; i < count; i += 60) velocities[i] = random.heading(SPEED);
    positions.forEach(({ x, y }, i) => ((before[2 * i] = x), (before[2 * i + 1] = y)));
    const rays = Array.from({ length: RAYS }, () => ({ from: anywhere(), dir: random.heading(1) }));
    return { rays, blasts: Array.from({ length: BLASTS }, anywhere) };
  };
  const timing = measure(aim, ({ rays, blasts }) => {
    const counts = engine.frame();
    for (const { from, dir } of rays) distance += engine.ray(from, dir);
    for (const at of blasts) caught += engine.blast(at);
    frames++;
    return counts;
  });
  const moved = positions.reduce((sum, { x, y }, i) => sum + Math.hypot(x - before[2 * i], y - before[2 * i + 1]), 0);
  return {
    ...timing,
    escaped: escapedFrom(side, positions),
    mean_speed: moved / count / DT,
    mean_ray_length: distance / (frames * RAYS),
    caught_per_blast: caught / (frames * BLASTS),
  };
}
