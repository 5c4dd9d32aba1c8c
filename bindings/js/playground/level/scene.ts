import { type Vector, World } from "jostle/2d";

import type { Camera } from "../camera.js";
import { fillDisc } from "../draw.js";
import { Hero, HERO_COLOUR, type View } from "../hero.js";
import { around, centreOf, clamp, enclosing, fromCorner, grown, type Region } from "../region.js";
import { type Action, DT, type Input, type Scene } from "../scene.js";
import { bodyPatch, sceneryPatches, terrainPatches } from "./figures.js";
import type { Reading } from "./library.js";
import { Picture } from "./picture.js";
import { guessView, markerOf, Places } from "./start.js";

/** The hero's tile on the screen, in CSS pixels: at first, and at the most. */
const [TILE_PIXELS, MOST_TILE_PIXELS] = [28, 160];

const HELP = {
  side: { keys: "Arrows to run and climb, Space to jump. Click to put him there.", touch: "Tap to put him there." },
  top: { keys: "Arrows or WASD to walk. Click to put him there.", touch: "Tap to put him there." },
};

/** A level of the player's own, to run about in. */
export class LevelScene implements Scene {
  readonly world = new World();
  readonly help: Scene["help"];
  readonly actions: Action[] = ["left", "right", "up", "down"];
  readonly view: View;
  /** The length that the hero's size and speed go by. */
  readonly tile: number;
  readonly start: Vector;
  /** Whether he has somewhere to stand, if seen from the side. */
  readonly hasGround: boolean;
  showsWhole = false;
  private zoom: number;
  private readonly bounds: Region;
  private readonly places: Places;
  private readonly picture: Picture;
  private readonly hero: Hero;
  /** Where he comes back after a fall. */
  private checkpoint: Vector;
  private hasMoved = false;
  private touching = "";

  /** It carries on from the `previous` scene of the same level, as far as it can. */
  constructor({ level, settings }: Reading, previous?: LevelScene) {
    const { world } = this;
    const { tilemaps, bodies } = world.insertLevel(level);
    const patches = [
      ...sceneryPatches(level),
      ...tilemaps.flatMap((it) => terrainPatches(it.terrain)),
      ...bodies.map(bodyPatch),
    ];
    this.picture = new Picture(patches);

    const marker = markerOf(level);
    // A level that is made of objects says nothing by its grid.
    const height = tilemaps.length === 0 && marker?.size[1];
    const tile = (this.tile = (height || Math.min(...level.tileSize) || 16) * (settings.size ?? 1));
    const rooms = level.rooms.filter((room) => room.chosen).map((room) => fromCorner(room.position, room.size));
    const extent = [...rooms, ...patches.map((patch) => patch.bounds)].flatMap(({ min, max }) => [min, max]);
    this.bounds = enclosing(extent) ?? around([0, 0], 8 * tile);
    if (rooms.length === 0) rooms.push(this.bounds);

    const marked = marker && (marker.body === null ? marker.position : centreOf(bodyPatch(bodies[marker.body]).bounds));
    const middle = centreOf(rooms[0]);
    const placesIn = (view: View) => new Places(world, tile, view, this.bounds, rooms);
    const startIn = (view: View) => (marked ? placesIn(view).near(marked) : placesIn(view).pleasantNear(middle));
    const standing = startIn("side");
    this.hasGround = standing !== null;
    this.view = settings.view ?? (standing ? guessView(level, world) : "top");
    this.places = placesIn(this.view);
    this.start = (this.view === "side" ? standing : startIn("top")) ?? marked ?? middle;
    this.help = HELP[this.view];
    if (this.view === "side") this.actions.push("jump");

    this.zoom = previous?.zoom ?? TILE_PIXELS / tile;
    this.showsWhole = previous?.showsWhole ?? false;
    this.hasMoved = previous?.hasMoved ?? false;
    const [x, y] = previous?.hero.body.position ?? this.start;
    this.checkpoint = (this.hasMoved && this.places.near([x, y])) || this.start;
    this.hero = new Hero(world, this.checkpoint, tile, this.view);
    this.hero.body.on("enter", ({ other }) => (this.touching = other.name ?? "an object"));
    this.hero.body.on("cellenter", ({ terrain, kind }) => (this.touching = `${terrain.name}: ${kind}`));
  }

  /** Puts the hero at the free place nearest to a point. */
  put(point: Vector): void {
    const { body } = this.hero;
    body.enabled = false;
    this.checkpoint = this.places.near(point) ?? point;
    body.enabled = true;
    this.hero.respawn(this.checkpoint);
    this.hasMoved = true;
  }

  zoomBy(factor: number, camera: Camera): void {
    const least = Math.min(camera.zoomToFit(this.frame()), TILE_PIXELS / this.tile);
    this.zoom = clamp(camera.zoom * factor, least, Math.max(camera.zoom, MOST_TILE_PIXELS / this.tile));
    this.showsWhole = false;
  }

  step(input: Input): void {
    const { hero } = this;
    const { min, max } = grown(this.bounds, 8 * this.tile);
    const [x, y] = hero.body.position;
    if (y > max[1] || (this.view === "top" && (y < min[1] || x < min[0] || x > max[0]))) hero.respawn(this.checkpoint);
    this.hasMoved ||= input.actions.size > 0;
    hero.steer(input);
    this.world.step(DT);
  }

  aim(camera: Camera): void {
    const { position } = this.hero.body;
    const frame = this.frame();
    if (this.showsWhole) return camera.follow(position, camera.zoomToFit(frame), frame);
    const { min, max } = around(position, 5 * this.tile);
    camera.follow(position, this.zoom, enclosing([frame.min, frame.max, min, max]) ?? frame);
  }

  draw(canvas: CanvasRenderingContext2D, camera: Camera): void {
    this.picture.draw(canvas, camera);
    // From afar he is a dot that can still be found.
    if (this.tile * camera.zoom < 10) fillDisc(canvas, this.hero.body.position, 5 / camera.zoom, HERO_COLOUR);
    else this.hero.draw(canvas);
  }

  status(): string {
    const place = `At ${this.hero.body.position.map(Math.round).join(", ")}`;
    return this.touching ? `${place} · last touched ${this.touching}` : place;
  }

  private frame(): Region {
    return grown(this.bounds, this.tile);
  }
}
