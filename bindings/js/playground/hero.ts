import type { Body, VectorLike, World } from "jostle/2d";

import { fillBox, fillDisc } from "./draw.js";
import { DT, type Input } from "./scene.js";

// In tiles and seconds. A full jump rises 3.3 tiles.
const RUN = 8;
const JUMP = 19;
const GRAVITY = 52;
const FALL = 30;

/** The player of a side view, with y down. */
export class Hero {
  readonly body: Body;
  private readonly size: [number, number];
  private facing = 1;
  private jumpHeld = false;

  constructor(
    world: World,
    position: VectorLike,
    private readonly tile: number,
  ) {
    this.size = [0.65 * tile, 0.9 * tile];
    this.body = world.insert({
      name: "hero",
      position,
      mass: 1,
      character: { up: [0, -1], max_slope: 50, step_height: 0.2 * tile, snap: 0.3 * tile },
      colliders: [{ shape: { box: this.size }, response: "solid" }],
    });
  }

  steer({ keys }: Input): void {
    const held = (...codes: string[]) => codes.some((code) => keys.has(code));
    const { body, tile } = this;
    const direction = Number(held("ArrowRight", "KeyD")) - Number(held("ArrowLeft", "KeyA"));
    const jump = held("Space", "ArrowUp", "KeyW");
    let fall = body.grounded ? 0 : body.slidVelocity[1];
    // Letting go of the key cuts the jump short.
    fall += GRAVITY * tile * DT * (fall < 0 && !jump ? 2.5 : 1);
    if (body.grounded && jump && !this.jumpHeld) fall = -JUMP * tile;
    else if (held("ArrowDown", "KeyS")) body.dropThrough();
    body.velocity = [direction * RUN * tile, Math.min(fall, FALL * tile)];
    this.facing = direction || this.facing;
    this.jumpHeld = jump;
  }

  respawn(position: VectorLike): void {
    this.body.position = position;
    this.body.velocity = [0, 0];
  }

  draw(canvas: CanvasRenderingContext2D): void {
    const [x, y] = this.body.position;
    fillBox(canvas, [x, y], this.size, "#7fd1ff");
    for (const eye of [0, 0.18])
      fillDisc(canvas, [x + this.facing * eye * this.tile, y - 0.17 * this.tile], this.tile / 16, "#11151c");
  }
}
