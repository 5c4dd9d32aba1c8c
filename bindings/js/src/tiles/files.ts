// Finding the files that a level refers to.

import { bytes } from "../check.js";
import { invalid, JostleError, messageOf } from "../error.js";
import { download, hasScheme, onDisk } from "../loader.js";
import type { FileContent, LevelOptions } from "./options.js";

type Fetch = NonNullable<LevelOptions["fetch"]>;

/** What errors call a map that came already parsed. */
const PARSED = "the parsed map";

/** The path that the readers are given for a level, and the way to it and to the files that it refers to. */
export function locate(source: unknown, own: Fetch | undefined): { path: string; fetch: Fetch } {
  if (typeof source === "string" || source instanceof URL) {
    return own ? { path: String(source), fetch: own } : beside(String(source));
  }
  const json = jsonOf(source);
  const fetch = own ?? fileOrFolder;
  return { path: PARSED, fetch: (wanted) => (wanted === PARSED ? json : fetch(wanted)) };
}

/** A Tiled world that finds its maps by a pattern asks for its folder, and takes the names in it, one a line. */
async function fileOrFolder(address: string | URL): Promise<FileContent> {
  if (!String(address).endsWith("/")) return download(address);
  const disk = onDisk(address);
  if (!disk) throw new Error("a folder on the web cannot be listed: name the maps in the world, or give `fetch`");
  return (await disk.files.readdir(disk.path)).join("\n");
}

function jsonOf(map: unknown): string {
  const rule = "an address, or the parsed JSON of a map (in Phaser, this.cache.tilemap.get(key).data)";
  const isMap =
    typeof map === "object" && map !== null && ["layers", "levels", "maps", "patterns"].some((key) => key in map);
  try {
    // Phaser's own Tilemap has `layers` too, in another form.
    if (isMap && !("tileWidth" in map)) return JSON.stringify(map);
  } catch {
    // It refers to itself, which parsed JSON never does.
  }
  throw invalid("the level", rule, map);
}

/** The readers join paths, not URLs. So they get a URL's last part, and what they ask for is looked up beside it. */
function beside(address: string): { path: string; fetch: Fetch } {
  const page = "location" in globalThis ? (globalThis.document?.baseURI ?? location.href) : undefined;
  if (page === undefined && !hasScheme(address)) return { path: address, fetch: fileOrFolder };
  const url = new URL(address, page);
  const path = /^(data|blob):$/.test(url.protocol) ? "level" : url.pathname.slice(url.pathname.lastIndexOf("/") + 1);
  const locate = (wanted: string) => new URL(`./${wanted.split("/").map(encodeURIComponent).join("/")}`, url);
  return { path, fetch: (wanted) => (wanted === path ? download(url) : fileOrFolder(locate(wanted))) };
}

export async function contentOf(fetch: Fetch, wanted: string, level: string): Promise<Uint8Array> {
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

/** The paths of an LDtk project's separate level files, going by the path of one of them. */
export function levelFiles(project: Uint8Array, one: string): string[] {
  const entries = new TextDecoder().decode(project).matchAll(/"externalRelPath":\s*"([^"\\]+)"/g);
  const listed = [...new Set(Array.from(entries, ([, path]) => path))];
  const known = listed.find((path) => one.endsWith(path));
  return known === undefined ? [] : listed.map((path) => one.slice(0, -known.length) + path);
}
