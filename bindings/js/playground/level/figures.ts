// A level's collision as polygons to paint, read back from the world so that the picture cannot disagree with it.

import type { Body, ColliderFacts, PartFacts, Shape, Terrain, Vector } from "jostle/2d";
import { LADDER_LAYER, type Layer, type Level, type Role } from "jostle/levels";

import { around, enclosing, fromCorner, type Region } from "../region.js";

export interface Figure {
  role: Role;
  points: Vector[];
  /** A line, with no inside. */
  isOpen?: boolean;
}

/** Figures that lie together, made only when they are in view. */
export interface Patch {
  /** Of its cells, or its body. */
  bounds: Region;
  /** How far a figure may stick out of the bounds. */
  overhang: number;
  /** `pixel` is the size of a screen pixel in the world. */
  figures(pixel: number): Figure[];
}

/** The side of a patch, in cells. A tile reaches no farther than this from its own cell. */
const PATCH = 32;

function roleOf({ response, one_way, layer }: PartFacts | ColliderFacts): Role {
  if (response === "solid") return one_way ? "one_way" : "solid";
  return layer & LADDER_LAYER ? "ladder" : "trigger";
}

function corners({ min, max }: Region): Vector[] {
  return [min, [max[0], min[1]], max, [min[0], max[1]]];
}

function outline(shape: Shape): Vector[] {
  if ("box" in shape) return corners(around([0, 0], shape.box[0] / 2, shape.box[1] / 2));
  if ("ball" in shape) return outline({ capsule: { radius: shape.ball, height: 2 * shape.ball } });
  if (!("capsule" in shape)) return Object.values(shape)[0] as Vector[];
  const { radius, height } = shape.capsule;
  return Array.from({ length: 34 }, (_, i): Vector => {
    const [angle, end] = i <= 16 ? [(i * Math.PI) / 16, 1] : [((i - 1) * Math.PI) / 16, -1];
    return [radius * Math.cos(angle), radius * Math.sin(angle) + end * (height / 2 - radius)];
  });
}

function figure(part: PartFacts | ColliderFacts, place: (point: Vector) => Vector): Figure {
  return { role: roleOf(part), points: outline(part.shape).map(place), isOpen: "polyline" in part.shape };
}

export function bodyPatch(body: Body): Patch {
  const figures = body.colliders.map((collider) => {
    const facts = collider.describe();
    const [cos, sin] = [Math.cos(facts.rotation), Math.sin(facts.rotation)];
    const [left, top] = body.position.map((part, axis) => part + facts.offset[axis]);
    return figure(facts, ([x, y]) => [left + x * cos - y * sin, top + x * sin + y * cos]);
  });
  const bounds = enclosing(figures.flatMap(({ points }) => points)) ?? around(body.position, 0);
  return { bounds, overhang: 0, figures: () => figures };
}

/** Groups the cells of a grid. `figures` is given each with its box. */
function gridPatches<Cell extends { cell: Vector }>(
  cells: Cell[],
  origin: readonly number[],
  size: Vector,
  figures: (cell: Cell, box: Region, pixel: number) => Figure[],
): Patch[] {
  const groups = Map.groupBy(cells, ({ cell }) => `${Math.floor(cell[0] / PATCH)} ${Math.floor(cell[1] / PATCH)}`);
  const boxOf = (cell: Vector) => fromCorner([origin[0] + cell[0] * size[0], origin[1] + cell[1] * size[1]], size);
  return Array.from(groups.values(), (group) => {
    const { min, max } = enclosing(group.map(({ cell }) => cell)) as Region;
    return {
      bounds: { min: boxOf(min).min, max: boxOf(max).max },
      overhang: PATCH * Math.max(...size),
      figures: (pixel) => group.flatMap((each) => figures(each, boxOf(each.cell), pixel)),
    };
  });
}

export function terrainPatches(terrain: Terrain): Patch[] {
  const size = terrain.cellSize;
  const firstParts = new Map<string, PartFacts | undefined>();
  const firstPart = (kind: string, cell: Vector) => {
    if (!firstParts.has(kind)) firstParts.set(kind, terrain.partsAt(cell).at(0));
    return firstParts.get(kind);
  };
  // Tiles that collide with nothing are cells of the terrain too.
  const cells = terrain.cells().filter(({ cell }) => terrain.partsAt(cell).length > 0);
  return gridPatches(cells, terrain.origin, size, ({ cell, kind }, box, pixel) => {
    // A cell too small to show its shapes is painted whole, in the role of others of its kind.
    const sample = size[0] < 2 * pixel && firstPart(kind, cell);
    if (sample) return [{ role: roleOf(sample), points: corners(box) }];
    const { min } = box;
    return terrain
      .partsAt(cell)
      .map((part) =>
        figure(part, ([x, y]) => [min[0] + (x + part.offset[0]) * size[0], min[1] + (y + part.offset[1]) * size[1]]),
      );
  });
}

/** The layers of the chosen rooms whose cells are boxes, each with its corner in the world. */
export function squareLayers(level: Level): { layer: Layer; corner: Vector }[] {
  return [...level.layers, ...level.tileLayers].flatMap((layer) => {
    const room = layer.room === null ? undefined : level.rooms[layer.room];
    const [x, y] = room?.position ?? [0, 0];
    const isShown = level.orientation === "orthogonal" && room?.chosen !== false;
    return isShown ? { layer, corner: [x + layer.offset[0], y + layer.offset[1]] } : [];
  });
}

/** The layers that have tiles with no collision, to lie under the rest. */
export function sceneryPatches(level: Level): Patch[] {
  const mixed = new Set(level.choices.filter((it) => it.kind === "layer" && it.counts.nothing).map((it) => it.name));
  return squareLayers(level)
    .filter(({ layer }) => layer.grid === null || mixed.has(layer.name))
    .flatMap(({ layer, corner }) =>
      gridPatches(layer.cells, corner, layer.tileSize, (_, box) => [{ role: "nothing", points: corners(box) }]),
    );
}
