// The entry point `jostle/levels`: the Tiled and LDtk readers, in a module of their own.

import { bytes, text } from "./check.js";
import { JostleError, messageOf } from "./error.js";
import { download, hasScheme, Loader, type WasmSource } from "./loader.js";
import type { Layer, Level, LevelObject } from "./tiles/level.js";
import { type FileContent, type LevelOptions, writeOptions } from "./tiles/options.js";
import { readTile, tileOf } from "./tiles/tile.js";
import instantiate, { Loading } from "./wasm/jostle_levels.js";
import { Wire } from "./wire.js";

export { JostleError } from "./error.js";
export type { WasmSource } from "./loader.js";
export type { Layer, Level, LevelObject, Properties, Room } from "./tiles/level.js";
export type { FileContent, LevelOptions, Select } from "./tiles/options.js";

const loader = new Loader(
  "jostle/levels",
  async (module) => new Wire(2, await instantiate({ module_or_path: module })),
);

/** Loads the readers. `loadLevel` does so by itself; call this only to start early or to say where the `.wasm` is. */
export function init(source?: WasmSource | PromiseLike<WasmSource>): Promise<void> {
  return loader.load(source ?? new URL("./wasm/jostle_levels.wasm", import.meta.url));
}

/**
 * Reads a Tiled map (XML or JSON) or an LDtk project, with the tilesets, templates and level files that it refers to.
 * `address` is a URL, a path in Node, or whatever your own `fetch` option understands.
 */
export async function loadLevel(address: string | URL, options: LevelOptions = {}): Promise<Level> {
  await init();
  const wire = loader.get();
  const written = address instanceof URL ? address.href : text(address, "a level's address");
  const { path, fetch } = options?.fetch ? { path: written, fetch: options.fetch } : beside(written);
  const loading = wire.direct(() => new Loading());
  try {
    wire.call(loading, "start", writeOptions(wire.args().text(path, "path"), options));
    const fetched = new Set<string>();
    for (let wanted: string | null = path; wanted !== null;) {
      fetched.add(wanted);
      const content = await contentOf(fetch, wanted, path);
      wire.call(loading, "add_file", wire.args().text(wanted, "path"), content);
      const reply = wire.call(loading, "read", null);
      if (!reply.flag()) break;
      const fault = reply.text();
      wanted = reply.flag() ? reply.text() : null;
      if (wanted === null || fetched.has(wanted)) throw new JostleError("file", fault);
    }
    return gather(wire, loading);
  } finally {
    wire.direct(() => loading.free());
  }
}

type Fetch = NonNullable<LevelOptions["fetch"]>;

/** The readers join paths, not URLs. So they get a URL's last part, and what they ask for is looked up beside it. */
function beside(address: string): { path: string; fetch: Fetch } {
  const page = "location" in globalThis ? (globalThis.document?.baseURI ?? location.href) : undefined;
  if (page === undefined && !hasScheme(address)) return { path: address, fetch: download };
  const url = new URL(address, page);
  const path = /^(data|blob):$/.test(url.protocol) ? "level" : url.pathname.slice(url.pathname.lastIndexOf("/") + 1);
  const locate = (wanted: string) => new URL(`./${wanted.split("/").map(encodeURIComponent).join("/")}`, url);
  return { path, fetch: (wanted) => download(wanted === path ? url : locate(wanted)) };
}

async function contentOf(fetch: Fetch, wanted: string, level: string): Promise<Uint8Array> {
  try {
    const content: FileContent | undefined = await fetch(wanted);
    if (content == null) throw new Error("there is no such file");
    if (typeof content === "string") return new TextEncoder().encode(content);
    return bytes(content instanceof Blob ? await content.arrayBuffer() : content, "what fetch returns");
  } catch (cause) {
    const file = wanted === level ? level : `${level} refers to ${wanted}, which`;
    throw new JostleError("file", `${file} cannot be read: ${messageOf(cause)}`, { cause });
  }
}

/** The facts as serde writes them. */
type Sized<T> = Omit<T, "tileSize"> & { tile_size: [number, number] };
interface Facts {
  grids: string[];
  level: Sized<Omit<Level, "layers" | "objects" | "collision">> & {
    layers: Sized<Omit<Layer, "cells">>[];
    objects: (Omit<LevelObject, "tile"> & { tile: { id: number; flip: number } | null })[];
  };
}

function gather(wire: Wire<2>, loading: Loading): Level {
  const { grids, level } = JSON.parse(wire.direct(() => loading.facts())) as Facts;
  const { tile_size: tileSize, layers, objects, ...rest } = level;
  const collision = { bytes: wire.direct(() => loading.collision()), names: grids };
  const reply = wire.call(loading, "cells", null);
  return {
    ...rest,
    tileSize,
    layers: layers.map(({ tile_size, ...layer }) => ({
      ...layer,
      tileSize: tile_size,
      cells: reply.list(() => ({ cell: reply.vector(), tile: readTile(reply) })),
    })),
    objects: objects.map(({ tile, ...object }) => ({ ...object, tile: tile && tileOf(tile.id, tile.flip) })),
    collision,
  };
}
