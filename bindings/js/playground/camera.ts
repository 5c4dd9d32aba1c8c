import type { Vector } from "jostle/2d";

import { around, centreOf, clamp, type Region, sizeOf } from "./region.js";

/** What part of a world a canvas shows. */
export class Camera {
  private centre: Vector = [0, 0];
  /** CSS pixels in one world unit. */
  zoom = 1;

  constructor(private readonly canvas: HTMLCanvasElement) {}

  /** In CSS pixels. */
  get size(): Vector {
    return [Math.max(this.canvas.clientWidth, 1), Math.max(this.canvas.clientHeight, 1)];
  }

  get view(): Region {
    const [width, height] = this.size;
    return around(this.centre, width / 2 / this.zoom, height / 2 / this.zoom);
  }

  /** The zoom at which all of a region is in view. */
  zoomToFit(region: Region): number {
    const [width, height] = sizeOf(region);
    return Math.min(this.size[0] / width, this.size[1] / height);
  }

  /** Looks as nearly at a point as it can without showing more of what is outside the bounds than it must. */
  follow(point: readonly number[], zoom: number, bounds: Region): void {
    this.zoom = zoom;
    for (const axis of [0, 1]) {
      const reach = this.size[axis] / 2 / zoom;
      const [low, high] = [bounds.min[axis] + reach, bounds.max[axis] - reach];
      this.centre[axis] = low < high ? clamp(point[axis], low, high) : centreOf(bounds)[axis];
    }
  }

  /** From CSS pixels on the canvas. */
  toWorld([x, y]: Vector): Vector {
    const { min } = this.view;
    return [min[0] + x / this.zoom, min[1] + y / this.zoom];
  }

  /** Clears the canvas, fits it to the screen's pixels, and leaves it in the world's coordinates. */
  begin(context: CanvasRenderingContext2D): void {
    const { canvas } = this;
    const [width, height] = this.size.map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.reset();
    const scale = this.zoom * devicePixelRatio;
    const [left, top] = this.view.min;
    context.setTransform(scale, 0, 0, scale, Math.round(-left * scale), Math.round(-top * scale));
  }
}
