import type { Vector } from "jostle/2d";

/** A box along the axes. */
export interface Region {
  min: Vector;
  max: Vector;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function around([x, y]: readonly number[], reachX: number, reachY = reachX): Region {
  return { min: [x - reachX, y - reachY], max: [x + reachX, y + reachY] };
}

export function fromCorner([x, y]: readonly number[], [width, height]: readonly number[]): Region {
  return { min: [x, y], max: [x + width, y + height] };
}

export function grown({ min, max }: Region, margin: number): Region {
  return { min: [min[0] - margin, min[1] - margin], max: [max[0] + margin, max[1] + margin] };
}

/** Null if there are no points. */
export function enclosing(points: Iterable<readonly number[]>): Region | null {
  const { min, max } = around([0, 0], -Infinity);
  for (const point of points) {
    for (const axis of [0, 1]) {
      min[axis] = Math.min(min[axis], point[axis]);
      max[axis] = Math.max(max[axis], point[axis]);
    }
  }
  return min[0] <= max[0] ? { min, max } : null;
}

export function centreOf({ min, max }: Region): Vector {
  return [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2];
}

export function sizeOf({ min, max }: Region): Vector {
  return [max[0] - min[0], max[1] - min[1]];
}

export function contains({ min, max }: Region, [x, y]: readonly number[]): boolean {
  return min[0] <= x && x <= max[0] && min[1] <= y && y <= max[1];
}

export function covers(outer: Region, inner: Region): boolean {
  return contains(outer, inner.min) && contains(outer, inner.max);
}

export function overlaps(a: Region, b: Region): boolean {
  return [0, 1].every((axis) => a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis]);
}
