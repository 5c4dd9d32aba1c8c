// Where the hero starts in a level, and which way it is seen.

import type { Vector, World } from "jostle/2d";
import type { Level, LevelObject } from "jostle/levels";

import { heroShape, type View } from "../hero.js";
import { around, clamp, contains, covers, type Region } from "../region.js";
import { squareLayers } from "./figures.js";

/** Of the places in each ring round a point, only so many of the nearest are tried. */
const MOST_TRIED = 2000;

/** The object that marks where the player starts. An enemy's "spawn" is the last resort. */
export function markerOf({ objects, rooms }: Level): LevelObject | undefined {
  const chosen = objects.filter(({ room }) => room === null || rooms[room].chosen);
  const words = [/player|hero/i, /(?<![a-z])[sS]tart|Start/, /spawn/i];
  return words.flatMap((word) => chosen.find((it) => word.test(`${it.name} ${it.class}`)) ?? []).at(0);
}

/** A level is seen from above if it is not square-on, or if it has a floor that can be walked over. */
export function guessView(level: Level, world: World): View {
  if (level.orientation !== "orthogonal") return "top";
  if (level.choices.some(({ counts }) => counts.ladder ?? counts.one_way)) return "side";
  const floors = squareLayers(level).filter(({ layer }) =>
    /floor|(?<!(back|fore).?)ground|grass|terrain/i.test(layer.name),
  );
  const centres = floors.flatMap(({ layer: { cells, tileSize, grid }, corner }) => {
    const stride = Math.ceil(cells.length / 100);
    const sample = grid === null ? cells.filter((_, i) => i % stride === 0) : [];
    return sample.map(({ cell }) => cell.map((part, axis) => corner[axis] + (part + 0.5) * tileSize[axis]));
  });
  const open = centres.filter((at) => world.point({ at }).length === 0);
  return open.length > centres.length / 2 ? "top" : "side";
}

/** Finds room for the hero, in a world that he is not yet in or in which he is disabled. */
export class Places {
  constructor(
    private readonly world: World,
    private readonly tile: number,
    private readonly view: View,
    private readonly bounds: Region,
    /** The parts of the bounds that are meant to be played in. */
    private readonly rooms: Region[],
  ) {}

  /** The free place nearest to a point, and from the side one with ground under it. Null if the level has none. */
  near(point: Vector): Vector | null {
    // A marker is often at his feet.
    const here = this.settle(point) ?? this.settle([point[0], point[1] - 0.5 * this.tile]);
    return here ?? this.search(point, (at) => this.isInRoom(at)) ?? this.search(point, () => true);
  }

  /** The same where nothing marks a start: not in a crack or a pool, nor on the roof, if there is anywhere better. */
  pleasantNear(point: Vector): Vector | null {
    const { world, tile } = this;
    const isPleasant = ([x, y]: Vector) =>
      this.isInRoom([x, y]) &&
      world.overlap({ shape: { box: [2.5 * tile, 1.6 * tile] }, at: [x, y - 0.5 * tile], triggers: true }).length === 0;
    const here = this.settle(point);
    return here && isPleasant(here) ? here : (this.search(point, isPleasant) ?? this.near(point));
  }

  private isInRoom(at: Vector): boolean {
    return this.rooms.some((room) => contains(room, at));
  }

  /** Where he would come to stand from a point, if he fits there. */
  private settle(at: Vector): Vector | null {
    const { world, tile, view } = this;
    const shape = heroShape(tile, view);
    if (world.overlap({ shape, at }).length > 0) return null;
    if (view === "top") return at;
    const ground = world.cast({ shape, from: at, dir: [0, 1] });
    return ground && ground.normal[1] < -0.65 ? [at[0], at[1] + ground.distance - 0.02 * tile] : null;
  }

  /** Tries beside the edges of solids, in ever wider rings, so that empty space and solid rock cost nothing. */
  private search(point: Vector, accepts: (at: Vector) => boolean): Vector | null {
    for (let reach = 4 * this.tile; ; reach *= 2) {
      const region = around(point, reach);
      const distance = ([x, y]: Vector) => Math.hypot(x - point[0], y - point[1]);
      const tries = this.besideEdges(region, point).sort((a, b) => distance(a) - distance(b));
      for (const at of tries.filter((at) => reach === 4 * this.tile || distance(at) > reach / 2).slice(0, MOST_TRIED)) {
        const place = this.settle(at);
        if (place && accepts(place)) return place;
      }
      if (covers(region, this.bounds) || !Number.isFinite(reach)) return null;
    }
  }

  private besideEdges(region: Region, [x, y]: Vector): Vector[] {
    const { points, roles } = this.world.debugLines(region);
    const gap = 0.75 * this.tile;
    return roles.flatMap((role, line) => {
      const [ax, ay, bx, by] = points.subarray(4 * line, 4 * line + 4);
      const [dx, dy] = [bx - ax, by - ay];
      const length = Math.hypot(dx, dy);
      if (role === "trigger" || length === 0) return [];
      const nearest = clamp(((x - ax) * dx + (y - ay) * dy) / length ** 2, 0, 1);
      const [nx, ny] = [(-dy * gap) / length, (dx * gap) / length];
      return [0.5, nearest].flatMap((t) =>
        [-1, 1].map((side): Vector => [ax + t * dx + side * nx, ay + t * dy + side * ny]),
      );
    });
  }
}
