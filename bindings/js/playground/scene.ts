import type { World } from "jostle/2d";

export const DT = 1 / 60;
export const [WIDTH, HEIGHT] = [960, 540];

/** What the player is doing. */
export interface Input {
  /** By `KeyboardEvent.code`. */
  keys: Set<string>;
  /** In the canvas's pixels, while it is over the canvas. */
  pointer: [number, number] | null;
}

/** One page of the playground. */
export interface Scene {
  readonly world: World;
  readonly help: string;
  step(input: Input): void;
  /** Leaves the canvas transformed to the world's coordinates. */
  draw(canvas: CanvasRenderingContext2D): void;
  status(): string;
}
