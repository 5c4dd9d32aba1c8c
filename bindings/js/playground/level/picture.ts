import type { Vector } from "jostle/2d";
import type { Role } from "jostle/levels";

import type { Camera } from "../camera.js";
import { covers, grown, overlaps, type Region, sizeOf } from "../region.js";
import type { Figure, Patch } from "./figures.js";

/** In the order of painting. */
export const COLOURS: Record<Role, string> = {
  nothing: "#262f41",
  solid: "#71819c",
  one_way: "#ff9f6b",
  ladder: "#8be9a8b0",
  trigger: "#ffd16670",
};

/** How far past the canvas the picture is painted, in CSS pixels. */
const MARGIN = 200;

/** A level's fills. They never move, so they are painted only when the view leaves what was painted. */
export class Picture {
  private readonly context = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  private painted: { region: Region; scale: number } | null = null;

  constructor(private readonly patches: Patch[]) {}

  draw(canvas: CanvasRenderingContext2D, { view, zoom }: Camera): void {
    const { a: scale, e: x, f: y } = canvas.getTransform();
    if (this.painted?.scale !== scale || !covers(this.painted.region, view)) {
      this.painted = { region: grown(view, MARGIN / zoom), scale };
      this.paint(this.painted.region, scale);
    }
    const [left, top] = this.painted.region.min.map((part) => Math.floor(part * scale));
    canvas.save();
    canvas.resetTransform();
    canvas.drawImage(this.context.canvas, left + x, top + y);
    canvas.restore();
  }

  private paint(region: Region, scale: number): void {
    const { context } = this;
    const [width, height] = sizeOf(region).map((length) => Math.ceil(length * scale) + 1);
    Object.assign(context.canvas, { width, height });
    const [left, top] = region.min.map((part) => Math.floor(part * scale));
    context.setTransform(scale, 0, 0, scale, -left, -top);
    context.lineWidth = (3 * devicePixelRatio) / scale;

    // One path for each role, so that no seam shows between cells.
    const paths = new Map(Object.keys(COLOURS).map((role) => [role, { fill: new Path2D(), line: new Path2D() }]));
    for (const patch of this.patches.filter(({ bounds, overhang }) => overlaps(grown(bounds, overhang), region))) {
      for (const figure of patch.figures(1 / scale)) {
        const path = paths.get(figure.role);
        if (path) trace(figure.isOpen || area(figure.points) === 0 ? path.line : path.fill, figure);
      }
    }
    for (const [role, { fill, line }] of paths) {
      context.fillStyle = context.strokeStyle = COLOURS[role as Role];
      context.fill(fill);
      context.stroke(line);
    }
  }
}

/** Twice the signed area. */
function area(points: Vector[]): number {
  return points.reduce((sum, [x, y], i) => {
    const [nextX, nextY] = points[(i + 1) % points.length];
    return sum + x * nextY - nextX * y;
  }, 0);
}

/** All are wound one way, or two that overlap would cancel. */
function trace(path: Path2D, { points }: Figure): void {
  const wound = area(points) < 0 ? points.toReversed() : points;
  wound.forEach(([x, y], i) => (i === 0 ? path.moveTo(x, y) : path.lineTo(x, y)));
}
