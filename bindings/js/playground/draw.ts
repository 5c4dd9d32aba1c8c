import type { LineRole, World } from "jostle/2d";

import type { Camera } from "./camera.js";

const COLOURS: Record<LineRole, string> = {
  dynamic: "#7fd1ff",
  fixed: "#c3ccdb",
  trigger: "#ffd166",
  terrain: "#8be9a8",
  one_way: "#ff9f6b",
  query_only: "#b79cff",
  contact: "#ff6b81",
};

/** Draws the world's debug lines, as far as they are in view. */
export function drawOutlines(canvas: CanvasRenderingContext2D, world: World, camera: Camera): void {
  const { points, roles } = world.debugLines(camera.view);
  canvas.lineWidth = 1 / camera.zoom;
  for (const role of new Set(roles)) {
    canvas.beginPath();
    roles.forEach((each, line) => {
      if (each !== role) return;
      canvas.moveTo(points[4 * line], points[4 * line + 1]);
      canvas.lineTo(points[4 * line + 2], points[4 * line + 3]);
    });
    canvas.strokeStyle = COLOURS[role];
    canvas.stroke();
  }
}

export function fillDisc(canvas: CanvasRenderingContext2D, [x, y]: number[], radius: number, colour: string): void {
  canvas.fillStyle = colour;
  canvas.beginPath();
  canvas.arc(x, y, radius, 0, 2 * Math.PI);
  canvas.fill();
}

export function fillBox(
  canvas: CanvasRenderingContext2D,
  [x, y]: number[],
  [width, height]: number[],
  colour: string,
): void {
  canvas.fillStyle = colour;
  canvas.beginPath();
  canvas.roundRect(x - width / 2, y - height / 2, width, height, Math.min(width, height) / 5);
  canvas.fill();
}
