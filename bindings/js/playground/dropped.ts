import { type Vector, World } from "jostle/2d";
import { type Level, loadLevel } from "jostle/levels";

import { drawOutlines, lookAt } from "./draw.js";
import { Hero } from "./hero.js";
import { DT, HEIGHT, type Input, type Scene, WIDTH } from "./scene.js";

/** Reads the level among some files. A drop has no folders, so the others are found by their names alone. */
export async function readDropped(files: File[]): Promise<{ name: string; level: Level }> {
  const byName = new Map(files.map((file) => [file.name.toLowerCase(), file]));
  const fetch = (path: string) => {
    const file = byName.get(path.slice(path.lastIndexOf("/") + 1).toLowerCase());
    if (!file) throw new Error("drop it together with the level");
    return file;
  };
  const isMap = async (file: File) => /\.(tmx|tmj|ldtk)$/i.test(file.name) || (await file.text()).includes('"layers"');
  const maps = await Promise.all(files.map(isMap));
  const { name } = files[Math.max(maps.indexOf(true), 0)];
  const level = await loadLevel(name, { fetch });
  if (level.collision.names.length > 0 || level.layers.length === 0) return { name, level };

  const fallback = await loadLevel(name, { fetch, solid: [{ layer: level.layers[0].name }] });
  fallback.warnings.push(`No tile has a shape, so the layer "${level.layers[0].name}" is shown as solid.`);
  return { name, level: fallback };
}

/** A level of the player's own, as outlines to run about in. */
export class DroppedLevel implements Scene {
  readonly world = new World();
  readonly help: string = "Drop a Tiled or LDtk file here, with the files that it refers to.";
  private readonly hero: Hero | null = null;
  private readonly view = { x: 0, y: 0, zoom: 1, bottom: 0 };
  private start: Vector = [0, 0];
  private touching = "";

  constructor(level: Level | null) {
    if (!level) return;
    this.help = "Arrows or WASD to run, Space to jump. Click to put the hero there.";
    for (const tilemap of this.world.insertLevel(level).tilemaps) {
      const passable = new Set(tilemap.terrain.kinds.filter((name) => /ladder|water|lava/i.test(name)));
      for (const name of passable) tilemap.setRule(name, { response: "trigger" });
    }
    this.fitView();
    const spawn = level.objects.find(({ name, class: type }) => /player|hero|start|spawn/i.test(name + type));
    const tile = Math.min(...level.tileSize);
    this.start = spawn ? [spawn.position[0], spawn.position[1] - tile] : [this.view.x, this.view.y];
    this.hero = new Hero(this.world, this.start, tile);
    this.hero.body.on("enter", ({ other }) => (this.touching = other.name ?? this.touching));
    this.hero.body.on("cellenter", ({ terrain, kind }) => (this.touching = `${terrain.name}: ${kind}`));
  }

  /** Puts the hero at a place on the canvas. */
  click([x, y]: Vector): void {
    const { view } = this;
    this.start = [view.x + (x - WIDTH / 2) / view.zoom, view.y + (y - HEIGHT / 2) / view.zoom];
    this.hero?.respawn(this.start);
  }

  step(input: Input): void {
    if (!this.hero) return;
    if (this.hero.body.position[1] > this.view.bottom) this.hero.respawn(this.start);
    this.hero.steer(input);
    this.world.step(DT);
  }

  draw(canvas: CanvasRenderingContext2D): void {
    lookAt(canvas, this.view.x, this.view.y, this.view.zoom);
    drawOutlines(canvas, this.world);
    this.hero?.draw(canvas);
    if (this.hero) return;
    Object.assign(canvas, { fillStyle: "#97a3b6", font: "22px system-ui, sans-serif", textAlign: "center" });
    canvas.fillText("Drop a .tmx, .tmj or .ldtk file", 0, 0);
  }

  status(): string {
    return this.touching && `Last touched ${this.touching}`;
  }

  private fitView(): void {
    const { points } = this.world.debugLines();
    if (points.length === 0) return;
    const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
      const along = points.filter((_, i) => i % 2 === axis).sort();
      return [along[0], along[along.length - 1]];
    });
    const zoom = 0.95 * Math.min(WIDTH / (right - left + 1), HEIGHT / (bottom - top + 1));
    Object.assign(this.view, { x: (left + right) / 2, y: (top + bottom) / 2, zoom, bottom: bottom + HEIGHT / zoom });
  }
}
