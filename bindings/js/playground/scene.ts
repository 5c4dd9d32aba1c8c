import type { Vector, World } from "jostle/2d";

import type { Camera } from "./camera.js";

export const DT = 1 / 60;

export type Action = "left" | "right" | "up" | "down" | "jump";

/** What the player is doing during one step. */
export interface Input {
  actions: ReadonlySet<Action>;
  /** In the world, while a mouse is over the canvas or a finger is on it. */
  pointer: Vector | null;
}

/** One tab of the playground. */
export interface Scene {
  readonly world: World;
  /** For a keyboard and mouse, and for a touch screen. */
  readonly help: { keys: string; touch: string };
  /** What it has buttons for on a touch screen. */
  readonly actions: readonly Action[];
  step(input: Input): void;
  aim(camera: Camera): void;
  draw(canvas: CanvasRenderingContext2D, camera: Camera): void;
  status(): string;
}
