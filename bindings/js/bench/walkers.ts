// Capsule characters on a mesh, in each engine.

import rapier from "@dimforge/rapier3d-compat";
import { EventBuffer, init, World } from "jostle/3d";
import { Box3, type BufferGeometry, Line3, Vector3 } from "three";
import { type ExtendedTriangle, MeshBVH } from "three-mesh-bvh";

import { countsOf } from "./engines.js";
import { type Counts, DT } from "./scene.js";

export const [RADIUS, HEIGHT, STEP_HEIGHT, SNAP] = [0.4, 1.8, 0.5, 0.3];
/** From a capsule's middle to the centres of its caps. */
const REACH = HEIGHT / 2 - RADIUS;

export interface Character {
  /** The capsule's centre. */
  position: Vector3;
  velocity: Vector3;
  grounded: boolean;
  /** Whether the game has just put it at `position`. */
  teleported: boolean;
}

/** Returns a frame, which moves each character by its velocity, and writes back where it ends and whether it stands. */
type Peer = (level: BufferGeometry, characters: Character[]) => Promise<() => Counts> | (() => Counts);

async function jostle(level: BufferGeometry, characters: Character[]) {
  await init();
  const [world, events] = [new World(), new EventBuffer(["enter", "exit"])];
  const mesh = { vertices: level.attributes.position, triangles: level.index };
  world.insert({ colliders: [{ shape: { mesh }, response: "solid" }] });
  const bodies = characters.map(({ position }) =>
    world.insert({
      position,
      mass: 1,
      character: { step_height: STEP_HEIGHT, snap: SNAP },
      colliders: [{ shape: { capsule: { radius: RADIUS, height: HEIGHT } }, response: "solid", layer: 2, mask: 1 }],
    }),
  );
  return () => {
    characters.forEach(({ position, velocity, teleported }, i) => {
      if (teleported) bodies[i].position = position;
      bodies[i].velocity = velocity;
    });
    world.step(DT);
    characters.forEach((character, i) => {
      bodies[i].readPosition(character.position);
      character.grounded = bodies[i].grounded;
    });
    world.readEvents(events);
    return countsOf(events);
  };
}

/** Its fastest use: one capsule, which queries leave out, is moved to each character in turn, and the world never steps. */
async function withRapier(level: BufferGeometry, characters: Character[]) {
  await rapier.init();
  const world = new rapier.World({ x: 0, y: 0, z: 0 });
  const [vertices, triangles] = [
    Float32Array.from(level.attributes.position.array),
    Uint32Array.from(level.index?.array ?? []),
  ];
  world.createCollider(rapier.ColliderDesc.trimesh(vertices, triangles));
  const capsule = world.createCollider(rapier.ColliderDesc.capsule(REACH, RADIUS).setTranslation(0, 1e4, 0));
  world.step();
  const controller = world.createCharacterController(0.01);
  controller.enableAutostep(STEP_HEIGHT, 0.1, true);
  controller.enableSnapToGround(SNAP);
  // The default makes it hit the same face more often.
  controller.setNormalNudgeFactor(0.01);
  const wish = new Vector3();
  return (): Counts => {
    for (const character of characters) {
      capsule.setTranslation(character.position);
      controller.computeColliderMovement(capsule, wish.copy(character.velocity).multiplyScalar(DT));
      character.position.add(controller.computedMovement());
      character.grounded = controller.computedGrounded();
    }
    return [0, 0];
  };
}

/**
 * The usual capsule of three-mesh-bvh: move, then push out of each triangle in turn, in one substep. It does less than the
 * others: no sweep, slope limit, step or snap.
 */
function withBvh(level: BufferGeometry, characters: Character[]) {
  const tree = new MeshBVH(level);
  const [axis, bounds, onTriangle, onAxis] = [new Line3(), new Box3(), new Vector3(), new Vector3()];
  let grounded = false;
  const search = {
    intersectsBounds: (box: Box3) => box.intersectsBox(bounds),
    intersectsTriangle(triangle: ExtendedTriangle) {
      const gap = triangle.closestPointToSegment(axis, onTriangle, onAxis);
      if (gap >= RADIUS) return;
      const normal = onAxis.sub(onTriangle).normalize();
      grounded ||= normal.y > Math.SQRT1_2;
      for (const end of [axis.start, axis.end]) end.addScaledVector(normal, RADIUS - gap);
    },
  };
  return (): Counts => {
    for (const character of characters) {
      const position = character.position.addScaledVector(character.velocity, DT);
      axis.start.copy(position).y -= REACH;
      axis.end.copy(position).y += REACH;
      bounds.set(axis.start, axis.end).expandByScalar(RADIUS);
      grounded = false;
      tree.shapecast(search);
      axis.getCenter(position);
      character.grounded = grounded;
    }
    return [0, 0];
  };
}

export const peers: Record<string, Peer> = { jostle, rapier: withRapier, "three-mesh-bvh": withBvh };
