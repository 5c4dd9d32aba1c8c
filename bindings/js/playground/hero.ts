import type { Body, ShapeInput, VectorLike, World } from "jostle/2d";
import { LADDER_LAYER } from "jostle/levels";

import { fillBox, fillDisc } from "./draw.js";
import { clamp } from "./region.js";
import { DT, type Input } from "./scene.js";

// In tiles and seconds. A full jump rises 3.3 tiles.
const RUN = 8;
const CLIMB = 5;
const JUMP = 19;
export const GRAVITY = 52;
const FALL = 30;
const [WIDTH, HEIGHT] = [0.65, 0.9];
const RADIUS = 0.4;

export const HERO_COLOUR = "#7fd1ff";
const LADDERS = { mask: LADDER_LAYER, triggers: true };

/** Where a level is seen from. */
export type View = "side" | "top";

/** From above he is round, to slip past corners. */
export function heroShape(tile: number, view: View) {
  return view === "top" ? { ball: RADIUS * tile } : { box: [WIDTH * tile, HEIGHT * tile] };
}

/** His settings in a side view. */
export function heroCharacter(tile: number) {
  return { up: [0, -1], max_slope: 50, step_height: 0.3 * tile, snap: 0.3 * tile };
}

/** The player, with y down. */
export class Hero {
  readonly body: Body;
  /** The middle of him, which must be on a ladder for him to hold it. */
  private readonly spine: ShapeInput;
  private facing = 1;
  private jumpHeld = false;
  private climbing = false;

  constructor(
    private readonly world: World,
    position: VectorLike,
    private readonly tile: number,
    private readonly view: View,
  ) {
    this.spine = { box: [0.3 * tile, HEIGHT * tile] };
    this.body = world.insert({
      name: "hero",
      position,
      mass: 1,
      character: view === "top" ? null : heroCharacter(tile),
      colliders: [{ shape: heroShape(tile, view), response: "solid" }],
    });
  }

  steer({ actions }: Input): void {
    const x = Number(actions.has("right")) - Number(actions.has("left"));
    const y = Number(actions.has("down")) - Number(actions.has("up"));
    const inTiles =
      this.view === "top"
        ? [x, y].map((part) => (part * RUN) / (Math.hypot(x, y) || 1))
        : this.runOrClimb(x, y, actions.has("jump"));
    this.body.velocity = inTiles.map((part) => part * this.tile);
    this.facing = x || this.facing;
  }

  respawn(position: VectorLike): void {
    this.body.position = position;
    this.body.velocity = [0, 0];
    this.climbing = false;
  }

  draw(canvas: CanvasRenderingContext2D): void {
    const { tile } = this;
    const [x, y] = this.body.position;
    if (this.view === "top") fillDisc(canvas, [x, y], RADIUS * tile, HERO_COLOUR);
    else fillBox(canvas, [x, y], [WIDTH * tile, HEIGHT * tile], HERO_COLOUR);
    for (const eye of [0, 0.18])
      fillDisc(canvas, [x + this.facing * eye * tile, y - 0.17 * tile], tile / 16, "#11151c");
  }

  /** The velocity, in tiles a second. */
  private runOrClimb(x: number, y: number, jumpButton: boolean): number[] {
    const { body, tile } = this;
    const ladder = this.ladder();
    const wasRising = !body.grounded && !this.climbing && body.slidVelocity[1] < 0;
    // Up jumps too, where there is no ladder to climb.
    const jump = jumpButton || (y < 0 && !ladder && !this.climbing);
    const jumps = jump && !this.jumpHeld;
    this.jumpHeld = jumpButton || y < 0;

    const toLadderTop = ladder ? Infinity : this.dropToLadder();
    const isHeldUp = body.grounded || this.climbing || toLadderTop < 0.05;
    if (jumps && isHeldUp) {
      this.climbing = false;
      return [x * RUN, -JUMP];
    }
    if (y > 0) body.dropThrough();
    const grabs = y !== 0 && !(wasRising && jumpButton);
    this.climbing = ladder !== undefined && (grabs || (this.climbing && !body.grounded));
    if (ladder && this.climbing) {
      // Drawn to the middle of a ladder's cell, he clears the sides of a shaft that is one cell wide.
      const middle = ladder.terrain && ladder.terrain.corner(ladder.cell)[0] + ladder.terrain.cellSize[0] / 2;
      const pull = middle === undefined || y === 0 ? 0 : (middle - body.position[0]) / tile / DT;
      return [x === 0 ? clamp(pull, -CLIMB, CLIMB) : x * CLIMB, y * CLIMB];
    }
    let fall = body.grounded ? 0 : body.slidVelocity[1] / tile;
    // Letting go of the key cuts the jump short.
    fall += GRAVITY * DT * (fall < 0 && !jump ? 2.5 : 1);
    // The top of a ladder bears him, until he climbs down.
    return [x * RUN, Math.min(fall, FALL, y > 0 ? Infinity : (toLadderTop - 0.01) / DT)];
  }

  private ladder() {
    return this.world.overlap({ shape: this.spine, at: this.body.position, ...LADDERS }).at(0);
  }

  /** In tiles. */
  private dropToLadder(): number {
    const { spine: shape, body, tile } = this;
    const hit = this.world.cast({ shape, from: body.position, dir: [0, 1], max: tile, ...LADDERS });
    return hit ? hit.distance / tile : Infinity;
  }
}
