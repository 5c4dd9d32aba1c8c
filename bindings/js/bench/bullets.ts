// bullets2d: triggers fly among 1,000 fixed targets, and 1% of them are replaced in each frame.

import rapier, { type Collider } from "@dimforge/rapier2d-compat";
import { Circle, type Response, System } from "detect-collisions";
import type { Body } from "jostle/2d";

import { jostleWorld, rapierWorld } from "./engines.js";
import { measure } from "./measure.js";
import { type Counts, DT, PairDiff, type Point, Random } from "./scene.js";

const TARGETS = 1000;
const [TARGET_RADIUS, BULLET_RADIUS] = [1, 0.1];
/** For the peers: the layer in the high half, and the mask in the low. */
const [TARGET_GROUPS, BULLET_GROUPS] = [0x0001_0002, 0x0002_0001];

interface Bullet {
  id: number;
  position: Point;
  velocity: Point;
}

/** Sets up an engine, and returns its frame: replace some bullets, move all, count the events, know the positions. */
type Frame = (spawns: Bullet[]) => Counts;
type Peer = (targets: Point[], count: number) => Promise<Frame> | Frame;

async function jostle(targets: Point[], count: number): Promise<Frame> {
  const { world, step } = await jostleWorld();
  for (const { x, y } of targets) {
    world.insert({ position: [x, y], colliders: [{ shape: { ball: TARGET_RADIUS }, layer: 1, mask: 2 }] });
  }
  const bodies = new Array<Body | undefined>(count);
  let positions = new Float32Array();
  return (spawns) => {
    for (const { id, position, velocity } of spawns) {
      bodies[id % count]?.remove();
      bodies[id % count] = world.insert({
        position: [position.x, position.y],
        velocity: [velocity.x, velocity.y],
        colliders: [{ shape: { ball: BULLET_RADIUS }, layer: 2, mask: 1 }],
      });
    }
    const counts = step(DT);
    if (positions.length < world.indexCount * 2) positions = new Float32Array(world.indexCount * 3);
    world.readPositions(positions);
    return counts;
  };
}

/** The peers do not move triggers, so the game does. */
function fly(slots: Bullet[], spawns: Bullet[], count: number, moved: (bullet: Bullet) => void): void {
  for (const bullet of spawns) slots[bullet.id % count] = bullet;
  for (const bullet of slots) {
    bullet.position.x += bullet.velocity.x * DT;
    bullet.position.y += bullet.velocity.y * DT;
    moved(bullet);
  }
}

async function rapierSensors(targets: Point[], count: number): Promise<Frame> {
  const { world, step } = await rapierWorld(1);
  const target = rapier.ColliderDesc.ball(TARGET_RADIUS)
    .setCollisionGroups(TARGET_GROUPS)
    .setActiveCollisionTypes(rapier.ActiveCollisionTypes.FIXED_FIXED)
    .setActiveEvents(rapier.ActiveEvents.COLLISION_EVENTS);
  for (const { x, y } of targets) world.createCollider(target.setTranslation(x, y));
  const sensor = rapier.ColliderDesc.ball(BULLET_RADIUS).setSensor(true).setCollisionGroups(BULLET_GROUPS);
  const [slots, colliders]: [Bullet[], Collider[]] = [[], []];
  return (spawns) => {
    for (const { id, position } of spawns) {
      if (id >= count) world.removeCollider(colliders[id % count], false);
      colliders[id % count] = world.createCollider(sensor.setTranslation(position.x, position.y));
    }
    fly(slots, spawns, count, ({ id, position }) => colliders[id % count].setTranslation(position));
    return step();
  };
}

/** The fastest way found to use a peer: only the targets are in it, and the game asks once for each bullet. */
function detectCollisionsQueries(targets: Point[], count: number): Frame {
  const [system, pairs] = [new System(), new PairDiff()];
  const fixed = { isStatic: true, isTrigger: true, group: TARGET_GROUPS };
  targets.forEach((position, id) => system.insert(Object.assign(new Circle(position, TARGET_RADIUS, fixed), { id })));
  const probe = new Circle({ x: 0, y: 0 }, BULLET_RADIUS, { isTrigger: true, group: BULLET_GROUPS, padding: 0 });
  const slots: Bullet[] = [];
  let asking = 0;
  const hit = (response: Response) => void pairs.now.add(asking * TARGETS + (response.b as { id: number }).id);
  const ask = ({ id, position }: Bullet) => {
    asking = id;
    probe.setPosition(position.x, position.y, false);
    probe.bbox = probe.getAABBAsBBox();
    ({ minX: probe.minX, minY: probe.minY, maxX: probe.maxX, maxY: probe.maxY } = probe.bbox);
    system.checkOne(probe, hit);
  };
  return (spawns) => {
    fly(slots, spawns, count, ask);
    return pairs.finish();
  };
}

export const peers: Record<string, Peer> = {
  jostle,
  "detect-collisions-query": detectCollisionsQueries,
  rapier: rapierSensors,
};

export const sameJob = { begin_per_step: 0.02 };

export async function run(peer: string, count: number) {
  const random = new Random();
  const place = () => ({ x: random.float() * 500, y: random.float() * 500 });
  const frame = await peers[peer](Array.from({ length: TARGETS }, place), count);
  let made = 0;
  const spawn = (): Bullet => ({ id: made++, position: place(), velocity: random.heading(20) });
  return measure((step) => Array.from({ length: step === 0 ? count : count / 100 }, spawn), frame);
}
