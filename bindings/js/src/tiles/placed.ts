import { bytes, list, object, optionalText } from "../check.js";
import type { Body } from "../interfaces.js";
import type { Registry } from "../registry.js";
import type { Level } from "./level.js";
import { Tilemap } from "./tilemap.js";

/** What a level put in a world. */
export interface PlacedLevel {
  /** One for each layer that collides, named after it. */
  tilemaps: Tilemap[];
  /** Fixed bodies. One made from an object has its name, or else its class, and the object as its `data`. */
  bodies: Body<2>[];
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
  return {
    tilemaps: terrains.map((terrain) => new Tilemap(terrain)),
    bodies,
    remove() {
      for (const thing of [...bodies, ...terrains]) if (!thing.removed) thing.remove();
    },
  };
}
