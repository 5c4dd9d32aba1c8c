import { bytes, list, object, optionalText } from "../check.js";
import type { Body, CellContact, Target } from "../interfaces.js";
import type { Registry } from "../registry.js";
import type { Level, TileInfo } from "./level.js";
import { Tilemap } from "./tilemap.js";

/** What a level put in a world. */
export interface PlacedLevel {
  /** One for each layer that collides, named after it. */
  tilemaps: Tilemap[];
  /** Fixed bodies. One made from an object has its name, or else its class, and the object as its `data`. */
  bodies: Body<2>[];
  /** The class and properties of the tile in a hit or a contact, if it is one of this level's. */
  tileOf(found: Target<2> | CellContact<2>): TileInfo | null;
  /** Takes it all out again, skipping whatever is already removed. */
  remove(): void;
}

/** @internal */
export function insertLevel(registry: Registry<2>, level: Level): PlacedLevel {
  const collision = object(object(level, "a level").collision, "a level's collision (await loadLevel for one)");
  const names = Array.from(list(collision.names, "a level's names"), (name) => optionalText(name, "a layer's name"));
  const objects = new Map(
    Array.from(list(level.objects, "a level's objects"), (each) => {
      const data = object(each, "a level's object");
      return [
        data.body,
        { data, name: optionalText(data.name, "name") || optionalText(data.class, "class") || undefined },
      ];
    }),
  );

  const reply = registry.link.change("insert_level", null, bytes(collision.bytes, "a level's bytes"));
  const terrains = Array.from({ length: reply.integer() }, (_, i) => registry.addTerrain(reply, names[i]));
  const bodies = Array.from({ length: reply.integer() }, (_, i) => {
    const body = registry.addMadeBody(reply, objects.get(i)?.name);
    body.data = objects.get(i)?.data;
    return body;
  });
  const tilemaps = terrains.map((terrain) => new Tilemap(terrain));
  return {
    tilemaps,
    bodies,
    tileOf(found) {
      const grid = terrains.findIndex((terrain) => terrain === object(found, "a hit or a contact").terrain);
      const tile = grid < 0 ? null : tilemaps[grid].tileOf(found);
      // A level that an earlier release read has neither `tileLayers` nor `tiles`.
      const layers = [...level.layers, ...(level.tileLayers ?? [])].filter((layer) => layer.grid === grid);
      return (tile && layers.map((layer) => layer.tiles?.[tile.id]).find(Boolean)) ?? null;
    },
    remove() {
      for (const thing of [...bodies, ...terrains]) thing.remove();
    },
  };
}
