import { type Body, type PartDescription, Tilemap, type Vector, World } from "jostle/2d";

import type { Camera } from "./camera.js";
import { fillBox, fillDisc } from "./draw.js";
import { Hero } from "./hero.js";
import { fromCorner } from "./region.js";
import { DT, type Input, type Scene } from "./scene.js";

const TILE = 30;

// H is the hero, o a coin and c a crate. A platform starts at - or |, and swings that way. The rest are tiles.
const MAP = `
#                                                              #
#                                                              #
#                                                              #
#                                                     o o o    #
#                                                   =========  #
#                  o o                                         #
#                 =====                       o                #
#                                                              #
#            c                                         o o     #
#           ====                              |      ######    #
#                       o o          o                         #
#      o o             /###L                                   #
#     =====           /#####L                                  #
#                    /#######L       -                     o   #
# H  o o   o    o   /#########L             #            /######
#################################         ####    c     /#######
#################################^^^^^^^^^######################
################################################################`
  .split("\n")
  .slice(1);

/** Each tile's outline in cell units, its colour and its rule. */
const TILES: Record<string, { outline: number[]; colour: string; rule: PartDescription }> = {
  "#": { outline: [0, 0, 1, 0, 1, 1, 0, 1], colour: "#3d4b63", rule: { response: "solid" } },
  "/": { outline: [0, 1, 1, 0, 1, 1], colour: "#3d4b63", rule: { response: "solid" } },
  L: { outline: [0, 0, 1, 1, 0, 1], colour: "#3d4b63", rule: { response: "solid" } },
  "=": { outline: [0, 0, 1, 0, 1, 0.25, 0, 0.25], colour: "#c98a5b", rule: { response: "solid", one_way: [0, -1] } },
  "^": { outline: [0.1, 1, 0.5, 0.3, 0.9, 1], colour: "#ff6b81", rule: { response: "trigger" } },
};

const BOUNDS = fromCorner([0, 0], [MAP[0].length * TILE, MAP.length * TILE]);
/** The map's whole height is in view, unless that would make the hero too small. */
const LEAST_ZOOM = 0.75;

const COIN = 7;
const CRATE = [26, 26];
const PLATFORM = [3 * TILE, 12];

/** Slopes, one-way and moving platforms, crates, spikes and coins. */
export class Platformer implements Scene {
  readonly world = new World();
  readonly help = {
    keys: "Arrows or WASD to run, Space to jump, Down to drop through a ledge.",
    touch: "Down drops through a ledge.",
  };
  readonly actions = ["left", "right", "down", "jump"] as const;
  private readonly hero: Hero;
  private readonly coins = new Set<Body>();
  private readonly coinCount: number;
  private readonly crates: Body[];
  private readonly platforms: { body: Body; middle: Vector; swing: Vector }[];
  private readonly scenery = new Map<string, Path2D>();
  private time = 0;

  constructor() {
    const { world } = this;
    this.layTiles();
    const [start] = placesOf("H");
    this.hero = new Hero(world, start, TILE, "side");
    this.hero.body.on("cellenter", ({ kind }) => {
      if (kind === "^") this.hero.respawn(start);
    });
    this.hero.body.on("enter", ({ other }) => {
      if (this.coins.delete(other)) other.remove();
    });

    for (const position of placesOf("o"))
      this.coins.add(world.insert({ position, colliders: [{ shape: { ball: COIN } }] }));
    this.coinCount = this.coins.size;
    this.crates = placesOf("c").map((position) =>
      world.insert({ position, mass: 1, colliders: [{ shape: { box: CRATE }, response: "solid" }] }),
    );
    const platform = (middle: Vector, swing: Vector) => {
      const body = world.insert({
        position: middle,
        colliders: [{ shape: { box: PLATFORM }, response: "solid", one_way: [0, -1] }],
      });
      return { body, middle, swing };
    };
    this.platforms = [
      ...placesOf("-").map((middle) => platform(middle, [3.5 * TILE, 0])),
      ...placesOf("|").map((middle) => platform(middle, [0, 3.5 * TILE])),
    ];
  }

  step(input: Input): void {
    this.time += DT;
    const phase = Math.sin(this.time);
    for (const { body, middle, swing } of this.platforms)
      body.moveTo([middle[0] + swing[0] * phase, middle[1] + swing[1] * phase]);
    for (const crate of this.crates) crate.velocity = [0, crate.slidVelocity[1] + 50 * TILE * DT];
    this.hero.steer(input);
    this.world.step(DT);
  }

  aim(camera: Camera): void {
    camera.follow(this.hero.body.position, Math.max(camera.size[1] / BOUNDS.max[1], LEAST_ZOOM), BOUNDS);
  }

  draw(canvas: CanvasRenderingContext2D): void {
    for (const [colour, path] of this.scenery) {
      canvas.fillStyle = colour;
      canvas.fill(path);
    }
    for (const { body } of this.platforms) fillBox(canvas, body.position, PLATFORM, "#8be9a8");
    for (const crate of this.crates) fillBox(canvas, crate.position, CRATE, "#a9794f");
    for (const coin of this.coins) fillDisc(canvas, coin.position, COIN, "#ffd166");
    this.hero.draw(canvas);
  }

  status(): string {
    return this.coins.size === 0
      ? "Every coin is yours!"
      : `${this.coinCount - this.coins.size} of ${this.coinCount} coins`;
  }

  private layTiles(): void {
    const tilemap = new Tilemap(this.world, { cell: [TILE, TILE] });
    Object.entries(TILES).forEach(([letter, { outline, colour, rule }], id) => {
      tilemap.setRule(id, letter === "#" ? rule : { ...rule, convex: outline });
      tilemap.setName(id, letter);
      const path = this.scenery.get(colour) ?? new Path2D();
      this.scenery.set(colour, path);
      for (const [column, row] of cellsOf(letter)) {
        tilemap.set([column, row], id);
        const corners = outline.map((offset, i) => ((i % 2 === 0 ? column : row) + offset) * TILE);
        path.addPath(new Path2D(`M${corners.join(" ")}Z`));
      }
    });
  }
}

function cellsOf(letter: string): Vector[] {
  return MAP.flatMap((line, row) =>
    [...line].flatMap((each, column): Vector[] => (each === letter ? [[column, row]] : [])),
  );
}

function placesOf(letter: string): Vector[] {
  return cellsOf(letter).map(([column, row]) => [(column + 0.5) * TILE, (row + 0.5) * TILE]);
}
