// level-walk: capsule characters wander Recast's dungeon under gravity, with steps and snap. They ignore each other.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { type BufferGeometry, DoubleSide, type Mesh, Ray, Triangle, Vector3 } from "three";
import { MeshBVH } from "three-mesh-bvh";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { mergeGeometries, mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";

import { measure } from "./measure.js";
import { DT, Random, SPEED } from "./scene.js";
import { type Character, HEIGHT, peers, SNAP } from "./walkers.js";

export { peers };

const GRAVITY = 32;
const FOLDER =
  process.env.BENCH_LEVELS ?? fileURLToPath(new URL("../../../../../shared/levels/mesh/recast", import.meta.url));
const FILE = join(FOLDER, "dungeon.obj");

export const missing = existsSync(FILE) ? undefined : "it needs Recast's dungeon.obj in the folder BENCH_LEVELS";
export const sameJob = { tunnelled: 0, mean_speed: 0.1, grounded: 0.1 };

function readLevel(): BufferGeometry {
  const parts = new OBJLoader().parse(readFileSync(FILE, "utf8")).children.map((child) => (child as Mesh).geometry);
  return mergeVertices(mergeGeometries(parts.map((part) => part.deleteAttribute("normal").deleteAttribute("uv"))));
}

/** What is asked of the level outside the timed frame. */
class Survey {
  private readonly tree: MeshBVH;
  /** The triangles that are flat enough to stand on, each with the area of all up to it. */
  private readonly floors: { triangle: Triangle; area: number }[] = [];

  constructor(level: BufferGeometry) {
    this.tree = new MeshBVH(level.clone());
    const { position } = level.toNonIndexed().attributes;
    for (let corner = 0, area = 0; corner < position.count; corner += 3) {
      const triangle = new Triangle().setFromAttributeAndIndices(position, corner, corner + 1, corner + 2);
      if (triangle.getNormal(new Vector3()).y > 0.85)
        this.floors.push({ triangle, area: (area += triangle.getArea()) });
    }
  }

  crosses(from: Vector3, to: Vector3): boolean {
    const line = to.clone().sub(from);
    const length = line.length();
    return length > 0 && this.tree.raycastFirst(new Ray(from, line.normalize()), DoubleSide, 0, length) !== null;
  }

  /** A random point of the floor, with room for someone to stand there. */
  standingPlace(random: Random): Vector3 {
    const sides = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((z) => new Vector3(x, 0, z).setLength(0.6)));
    for (;;) {
      const share = random.float() * this.floors[this.floors.length - 1].area;
      const { a, b, c } = (this.floors.find(({ area }) => area >= share) ?? this.floors[0]).triangle;
      const [along, across] = [Math.sqrt(random.float()), random.float()];
      const feet = a.clone().lerp(b.clone().lerp(c, across), along);
      const [knee, head] = [0.5, 2.2].map((height) => feet.clone().setY(feet.y + height));
      const isClear = (side: Vector3) => {
        const [low, high] = [knee, head].map((point) => point.clone().add(side));
        return [
          [knee, low],
          [head, high],
          [low, high],
          [knee, high],
        ].every(([from, to]) => !this.crosses(from, to));
      };
      if (sides.every(isClear)) return feet;
    }
  }
}

export async function run(peer: string, count: number) {
  const [level, random] = [readLevel(), new Random()];
  const survey = new Survey(level);
  level.computeBoundingBox();
  const bottom = (level.boundingBox?.min.y ?? 0) - HEIGHT;
  const heading = (fall: number) => {
    const { x, y } = random.heading(SPEED);
    return new Vector3(x, fall, y);
  };
  const spawn = (): Character => {
    const position = survey.standingPlace(random).add(new Vector3(0, HEIGHT / 2 + 0.2, 0));
    return { position, velocity: heading(0), grounded: false, teleported: true };
  };
  const characters = Array.from({ length: count }, spawn);
  const frame = await peers[peer](level, characters);

  let before: Vector3[] = [];
  let [moves, distance, onGround, tunnelled] = [0, 0, 0, 0];
  const steer = (step: number) => {
    before.forEach((from, i) => {
      const to = characters[i].position;
      moves++;
      distance += Math.hypot(to.x - from.x, to.z - from.z);
      onGround += Number(survey.crosses(to, to.clone().setY(to.y - HEIGHT / 2 - SNAP)));
      tunnelled += Number(survey.crosses(from, to));
    });
    characters.forEach((character, i) => {
      const fall = (character.grounded ? 0 : character.velocity.y) - GRAVITY * DT;
      character.velocity = i % 60 === step % 60 ? heading(fall) : character.velocity.setY(fall);
      character.teleported = false;
      // The level has open ends.
      if (character.position.y < bottom) Object.assign(character, spawn());
    });
    before = characters.map(({ position }) => position.clone());
  };
  const timing = measure(steer, frame);
  return { ...timing, mean_speed: distance / moves / DT, grounded: onGround / moves, tunnelled };
}
