// The entry point `jostle/levels`: the Tiled and LDtk readers, in a module of their own.

import type { ArrayForm } from "./descriptions/array-form.js";
import { JostleError } from "./error.js";
import { Loader, type WasmSource } from "./loader.js";
import { contentOf, levelFiles, locate } from "./tiles/files.js";
import type { Layer, Level, LevelObject } from "./tiles/level.js";
import { type LevelOptions as LevelInput, settingsOf, writeOptions } from "./tiles/options.js";
import { readTile, tileOf } from "./tiles/tile.js";
import instantiate, { Loading } from "./wasm/jostle_levels.js";
import { Wire } from "./wire.js";

export { JostleError } from "./error.js";
export type { WasmSource } from "./loader.js";
export type { Choice, Layer, Level, LevelObject, Properties, Room, TileInfo } from "./tiles/level.js";
export { type FileContent, LADDER_LAYER, type Role, type Select } from "./tiles/options.js";
export type LevelOptions = ArrayForm<LevelInput, 2>;

const loader = new Loader(
  "jostle/levels",
  async (module) => new Wire(2, await instantiate({ module_or_path: module })),
);

/** Loads the readers. `loadLevel` does so by itself; call this only to start early or to say where the `.wasm` is. */
export function init(source?: WasmSource | PromiseLike<WasmSource>): Promise<void> {
  return loader.load(source ?? new URL("./wasm/jostle_levels.wasm", import.meta.url));
}

/**
 * Reads a Tiled map or world or an LDtk project, with the tilesets, templates and level files that it refers to.
 * `source` is a URL, a path in Node, whatever your own `fetch` option understands, or a map's JSON already parsed.
 */
export async function loadLevel(source: string | URL | object, options: LevelInput = {}): Promise<Level> {
  await init();
  const wire = loader.get();
  const { path, fetch } = locate(source, options?.fetch);
  const added = new Set<string>();
  const loading = wire.direct(() => new Loading());
  try {
    wire.call(loading, "start", writeOptions(wire.args().text(path, "path"), options));
    wire.call(loading, "configure", wire.args().text(settingsOf(options), "the options"));
    const add = async (wanted: string) => {
      const content = await contentOf(fetch, wanted, path);
      wire.call(loading, "add_file", wire.args().text(wanted, "path"), content);
      added.add(wanted);
      return content;
    };
    const project = await add(path);
    for (let reply; (reply = wire.call(loading, "read", null)).flag();) {
      const [fault, missing] = [reply.text(), reply.flag() ? reply.text() : null];
      if (missing === null || added.has(missing)) throw new JostleError("file", fault);
      // Each miss starts the reading over, so get an LDtk project's files together. A wrong guess does no harm.
      if (added.size === 1 && !options.levels?.length) await Promise.allSettled(levelFiles(project, missing).map(add));
      if (!added.has(missing)) await add(missing);
    }
    return gather(wire, loading);
  } finally {
    try {
      loading.free();
    } catch {
      // After a failure inside the module it is still borrowed, and that failure is the one to report.
    }
  }
}

/** The facts as serde writes them. */
type Sized<T> = Omit<T, "tileSize"> & { tile_size: [number, number] };
interface Facts {
  grids: string[];
  level: Sized<Omit<Level, "layers" | "tileLayers" | "objects" | "collision">> & {
    layers: Sized<Omit<Layer, "cells">>[];
    tile_layers: Sized<Omit<Layer, "cells">>[];
    objects: (Omit<LevelObject, "tile"> & { tile: { id: number; flip: number } | null })[];
  };
}

function gather(wire: Wire<2>, loading: Loading): Level {
  const { grids, level } = JSON.parse(wire.direct(() => loading.facts())) as Facts;
  const { tile_size: tileSize, layers, tile_layers, objects, ...rest } = level;
  const collision = { bytes: wire.direct(() => loading.collision()), names: grids };
  const reply = wire.call(loading, "cells", null);
  const withCells = ({ tile_size, ...layer }: (typeof layers)[number]): Layer => ({
    ...layer,
    tileSize: tile_size,
    cells: reply.list(() => ({ cell: reply.vector(), tile: readTile(reply) })),
  });
  return {
    ...rest,
    tileSize,
    layers: layers.map(withCells),
    tileLayers: tile_layers.map(withCells),
    objects: objects.map(({ tile, ...object }) => ({ ...object, tile: tile && tileOf(tile.id, tile.flip) })),
    collision,
  };
}
