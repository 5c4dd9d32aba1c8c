// What every workload is made of. The numbers are those of the Rust benchmarks, so the scenes are the same.

export const DT = 1 / 60;
/** Of bodies that wander. */
export const SPEED = 3;

export interface Point {
  x: number;
  y: number;
}

/** How many pairs began and ended touching in a frame. */
export type Counts = [begin: number, end: number];

export interface Crowd {
  movers: { radius: number; mass: number }[];
  positions: Point[];
  velocities: Point[];
  /** Each is a centre and half sizes. */
  walls: [x: number, y: number, halfWidth: number, halfHeight: number][];
}

/** Walls 2 thick round a square. */
export function penOf(side: number): Crowd["walls"] {
  const [middle, reach] = [side / 2, side / 2 + 2];
  return [
    [-1, middle, 1, reach],
    [side + 1, middle, 1, reach],
    [middle, -1, reach, 1],
    [middle, side + 1, reach, 1],
  ];
}

export function escapedFrom(side: number, positions: Point[]): number {
  return positions.filter(({ x, y }) => !(Math.min(x, y) >= 0 && Math.max(x, y) <= side)).length;
}

/** splitmix64, seeded with 1. */
export class Random {
  private state = 1n;

  /** From 0 up to 1, in 24 bits. */
  float(): number {
    const wrap = (value: bigint) => BigInt.asUintN(64, value);
    let mixed = (this.state = wrap(this.state + 0x9e3779b97f4a7c15n));
    mixed = wrap((mixed ^ (mixed >> 30n)) * 0xbf58476d1ce4e5b9n);
    mixed = wrap((mixed ^ (mixed >> 27n)) * 0x94d049bb133111ebn);
    return Number((mixed ^ (mixed >> 31n)) >> 40n) / 2 ** 24;
  }

  heading(speed: number): Point {
    const angle = this.float() * 2 * Math.PI;
    return { x: Math.cos(angle) * speed, y: Math.sin(angle) * speed };
  }
}

/** Begin and end events, for a peer that only lists what touches now. */
export class PairDiff {
  now = new Set<number>();
  private before = new Set<number>();

  finish(): Counts {
    let begin = 0;
    for (const pair of this.now) if (!this.before.delete(pair)) begin++;
    const end = this.before.size;
    [this.before, this.now] = [this.now, new Set()];
    return [begin, end];
  }
}
