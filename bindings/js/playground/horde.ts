import { World } from "jostle/2d";

import { fillDisc, lookAt } from "./draw.js";
import { DT, HEIGHT, type Input, type Scene, WIDTH } from "./scene.js";

const COUNT = 10_000;
const RADIUS = 2;
const SPEED = 24;
const PILLARS = [-300, -100, 100, 300].flatMap((x) => [-110, 110].map((y) => [x, y]));
const PILLAR = 24;

/** A crowd that chases the pointer, through the bulk path. */
export class Horde implements Scene {
  readonly world = new World();
  readonly help = "They chase the pointer.";
  private readonly positions: Float32Array;
  private readonly velocities: Float32Array;
  private time = 0;
  private stepMs = 0;

  constructor() {
    const { world } = this;
    // Inserted first, they have the indices 0 to COUNT - 1.
    for (let i = 0; i < COUNT; i++) {
      const position = [(Math.random() - 0.5) * WIDTH, (Math.random() - 0.5) * HEIGHT];
      world.insert({ position, mass: 1, colliders: [{ shape: { ball: RADIUS }, response: "solid" }] });
    }
    for (const position of PILLARS)
      world.insert({ position, colliders: [{ shape: { ball: PILLAR }, response: "solid" }] });
    this.positions = new Float32Array(world.indexCount * 2);
    this.velocities = new Float32Array(world.indexCount * 2);
    world.readPositions(this.positions);
  }

  step({ pointer }: Input): void {
    const { world, positions, velocities } = this;
    this.time += DT;
    const goalX = pointer ? pointer[0] - WIDTH / 2 : 260 * Math.sin(this.time / 5);
    const goalY = pointer ? pointer[1] - HEIGHT / 2 : 60 * Math.sin(this.time / 2);
    for (let i = 0; i < 2 * COUNT; i += 2) {
      const x = goalX - positions[i];
      const y = goalY - positions[i + 1];
      const pace = SPEED / Math.max(Math.sqrt(x * x + y * y), 1);
      velocities[i] = x * pace;
      velocities[i + 1] = y * pace;
    }
    const start = performance.now();
    world.writeVelocities(velocities);
    world.step(DT);
    world.readPositions(positions);
    this.stepMs += (performance.now() - start - this.stepMs) / 10;
  }

  draw(canvas: CanvasRenderingContext2D): void {
    const { positions } = this;
    lookAt(canvas, 0, 0, 1);
    for (const pillar of PILLARS) fillDisc(canvas, pillar, PILLAR, "#3d4b63");
    ["#7fd1ff", "#8be9a8", "#ffd166", "#ff9f6b"].forEach((colour, first, { length }) => {
      canvas.fillStyle = colour;
      for (let i = first; i < COUNT; i += length)
        canvas.fillRect(positions[2 * i] - 1.5, positions[2 * i + 1] - 1.5, 3, 3);
    });
  }

  status(): string {
    return `${COUNT.toLocaleString("en")} bodies, ${this.stepMs.toFixed(1)} ms a step`;
  }
}
