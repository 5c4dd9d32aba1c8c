import { type Vector, World } from "jostle/2d";

import type { Camera } from "./camera.js";
import { fillDisc } from "./draw.js";
import { around, clamp, grown, type Region } from "./region.js";
import { DT, type Input, type Scene } from "./scene.js";

const COUNT = 10_000;
const RADIUS = 2;
const HEAVY = { count: 6, radius: 14, mass: 200 };
const PILLAR = 18;
const AREA = 960 * 540;
const WALL = 40;
const SPEED = 60;
const ACCELERATION = 90;
/** The share of its sideways speed that a body keeps at each step, to flow round things. Near 1, the crowd whirls. */
const SIDEWAYS = 0.8;
/** The seconds for which they press at full strength toward a goal that stays where it is. Then they tire. */
const STAMINA = 12;
/** Multiples of these fill a square evenly: the inverse powers of the plastic number. */
const SCATTER = [0.7548776662, 0.569840291];

/** A crowd in a walled yard that chases the pointer, through the bulk path. */
export class Horde implements Scene {
  readonly world = new World();
  readonly help = { keys: "They chase the pointer. The large ones are heavy.", touch: "They chase your finger." };
  readonly actions = [];
  private readonly yard: Region;
  private readonly pillars: Vector[];
  private readonly velocities: Float32Array;
  private positions: Float32Array;
  private previous: Float32Array;
  private time = 0;
  private stepMs = 0;
  /** The last goal that was a body's width from the one before, and when it was set. */
  private goal = { x: 0, y: 0, since: 0 };

  /** The yard has the canvas's shape: `aspect` is its width over its height. */
  constructor(aspect: number) {
    const { world } = this;
    const halfWidth = Math.sqrt(AREA * clamp(aspect, 0.4, 2.5)) / 2;
    const halfHeight = AREA / 4 / halfWidth;
    this.yard = around([0, 0], halfWidth, halfHeight);
    // Inserted first, the small ones have the indices up to COUNT, and the heavy ones the next.
    for (let i = 0; i < COUNT + HEAVY.count; i++) {
      const { radius, mass } = i < COUNT ? { radius: RADIUS, mass: 1 } : HEAVY;
      const position = [halfWidth, halfHeight].map(
        (half, axis) => (2 * ((i * SCATTER[axis]) % 1) - 1) * (half - radius),
      );
      world.insert({ position, mass, colliders: [{ shape: { ball: radius }, response: "solid" }] });
    }
    this.pillars = [-0.5, 0.5].flatMap((x) => [-0.45, 0.45].map((y): Vector => [x * halfWidth, y * halfHeight]));
    for (const position of this.pillars)
      world.insert({ position, colliders: [{ shape: { ball: PILLAR }, response: "solid" }] });
    const walls = [-1, 1].flatMap((side) => [
      { offset: [side * (halfWidth + WALL / 2), 0], shape: { box: [WALL, 2 * (halfHeight + WALL)] } },
      { offset: [0, side * (halfHeight + WALL / 2)], shape: { box: [2 * (halfWidth + WALL), WALL] } },
    ]);
    world.insert({ colliders: walls.map((wall) => ({ ...wall, response: "solid" })) });

    this.velocities = new Float32Array(world.indexCount * 2);
    this.positions = new Float32Array(world.indexCount * 2);
    world.readPositions(this.positions);
    this.previous = this.positions.slice();
  }

  step({ pointer }: Input): void {
    const { world, yard } = this;
    this.time += DT;
    const wandering = [0.55 * yard.max[0] * Math.sin(this.time / 5), 0.25 * yard.max[1] * Math.sin(this.time / 2)];
    this.steer((pointer ?? wandering).map((part, axis) => clamp(part, yard.min[axis], yard.max[axis])));
    [this.previous, this.positions] = [this.positions, this.previous];
    const start = performance.now();
    world.writeVelocities(this.velocities);
    world.step(DT);
    world.readPositions(this.positions);
    this.stepMs += (performance.now() - start - this.stepMs) / 10;
  }

  aim(camera: Camera): void {
    const bounds = grown(this.yard, 8);
    camera.follow([0, 0], camera.zoomToFit(bounds), bounds);
  }

  draw(canvas: CanvasRenderingContext2D, { view }: Camera): void {
    const { positions } = this;
    canvas.fillStyle = "#3d4b63";
    for (const { min, max } of [view, this.yard]) canvas.rect(min[0], min[1], max[0] - min[0], max[1] - min[1]);
    canvas.fill("evenodd");
    for (const pillar of this.pillars) fillDisc(canvas, pillar, PILLAR, "#3d4b63");
    ["#7fd1ff", "#8be9a8", "#ffd166", "#ff9f6b"].forEach((colour, first, { length }) => {
      canvas.fillStyle = colour;
      for (let i = first; i < COUNT; i += length)
        canvas.fillRect(positions[2 * i] - 1.5, positions[2 * i + 1] - 1.5, 3, 3);
    });
    for (let i = COUNT; i < COUNT + HEAVY.count; i++)
      fillDisc(canvas, [positions[2 * i], positions[2 * i + 1]], HEAVY.radius, "#ff6b81");
  }

  status(): string {
    return `${(COUNT + HEAVY.count).toLocaleString("en")} bodies, ${this.stepMs.toFixed(1)} ms a step`;
  }

  /**
   * Each goes a little faster than it really came toward the goal in the last step. So one that is blocked only leans
   * on the next: if all ran at full speed for ever, the crowd would go on creeping.
   */
  private steer([goalX, goalY]: number[]): void {
    const { positions, previous, velocities, time } = this;
    if (Math.hypot(goalX - this.goal.x, goalY - this.goal.y) > 2 * RADIUS)
      this.goal = { x: goalX, y: goalY, since: time };
    const acceleration = ACCELERATION * Math.min(STAMINA / (time - this.goal.since), 1) ** 2;
    for (let i = 0; i < 2 * (COUNT + HEAVY.count); i += 2) {
      const [toX, toY] = [goalX - positions[i], goalY - positions[i + 1]];
      const distance = Math.max(Math.sqrt(toX * toX + toY * toY), 1);
      const [x, y] = [toX / distance, toY / distance];
      const [wentX, wentY] = [(positions[i] - previous[i]) / DT, (positions[i + 1] - previous[i + 1]) / DT];
      const toward = clamp(wentX * x + wentY * y, 0, SPEED) + acceleration * DT;
      const sideways = (wentY * x - wentX * y) * SIDEWAYS;
      velocities[i] = x * toward - y * sideways;
      velocities[i + 1] = y * toward + x * sideways;
    }
  }
}
