// The map and its tiles. A map from `this.load.tilemapTiledJSON` would do as well.

import type Phaser from "phaser";

export const TILE = 32;
export const [ROCK, RAMP, LEDGE] = [0, 1, 2];

const INDICES: Record<string, number> = { "#": ROCK, "/": RAMP, "<": RAMP, "-": LEDGE };
const ROWS = [
  "#                       #",
  "#                       #",
  "#                       #",
  "#              x        #",
  "#            -----      #",
  "#                       #",
  "#      ----             #",
  "#                       #",
  "#  @       /##<      x  #",
  "#########################",
];

export const [WIDTH, HEIGHT] = [ROWS[0].length * TILE, ROWS.length * TILE];

/** The middle of each cell that has a letter. */
export function placesOf(letter: string): { x: number; y: number }[] {
  const middle = (cell: number) => (cell + 0.5) * TILE;
  return ROWS.flatMap((row, y) =>
    [...row].flatMap((each, x) => (each === letter ? { x: middle(x), y: middle(y) } : [])),
  );
}

export function makeLayer(scene: Phaser.Scene): Phaser.Tilemaps.TilemapLayer {
  const pen = scene.add.graphics().fillStyle(0x6d7f9c);
  pen.fillRect(0, 0, TILE, TILE).fillTriangle(TILE, TILE, 2 * TILE, TILE, 2 * TILE, 0);
  pen.fillStyle(0xc98f5b).fillRect(2 * TILE, 0, TILE, 8);
  pen.generateTexture("tiles", 3 * TILE, TILE).destroy();

  const data = ROWS.map((row) => [...row].map((letter) => INDICES[letter] ?? -1));
  const map = scene.make.tilemap({ data, tileWidth: TILE, tileHeight: TILE });
  const layer = map.createLayer(0, map.addTilesetImage("tiles") ?? []) as Phaser.Tilemaps.TilemapLayer;
  layer.setCollision(ROCK);
  layer.forEachTile((tile) => {
    if (tile.index === LEDGE) tile.setCollision(false, false, true, false);
    tile.flipX = ROWS[tile.y][tile.x] === "<";
  });
  return layer;
}
