// The player's files, as they are gathered from drops and pickers and found again by the readers.

import { messageOf } from "../dom.js";

/** Contents by path, oldest first. A file that came without its folder has only its name. */
export type Files = Map<string, ArrayBuffer>;

/** A file that is yet to be read. */
export interface Offer {
  path: string;
  file: File;
}

/** The readers' own limit. */
const MOST_BYTES = 128 * 2 ** 20;
const READABLE = /\.(tmx|tmj|tsx|tsj|tx|tj|world|tiled-project|ldtk|ldtkl|json|xml)$/i;
/** Folders that hold copies of levels, or thousands of other files. */
const PASSED_OVER = /(^|\/)(\.[^/]+|node_modules|backups)\//;

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** With its last slash. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function picked(files: Iterable<File>): Offer[] {
  return Array.from(files, (file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** Call it during the drop event, after which the browser withdraws the items. */
export async function dropped({ items }: DataTransfer): Promise<Offer[]> {
  const offers = Array.from(items, async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? walk(entry) : picked(file ? [file] : []);
  });
  return (await Promise.all(offers)).flat();
}

async function walk(entry: FileSystemEntry): Promise<Offer[]> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile)
    return [{ path, file: await new Promise((...done) => (entry as FileSystemFileEntry).file(...done)) }];
  if (isPassedOver(`${path}/`)) return [];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const entries: FileSystemEntry[] = [];
  // A folder is listed in batches, until one is empty.
  for (let before = -1; entries.length > before;) {
    before = entries.length;
    entries.push(...(await new Promise<FileSystemEntry[]>((...done) => reader.readEntries(...done))));
  }
  return (await Promise.all(entries.map(walk))).flat();
}

/** The folder that the player chose is taken, whatever its name. */
function isPassedOver(path: string): boolean {
  return PASSED_OVER.test(path.slice(path.indexOf("/") + 1));
}

/** Copies in what the readers could use. `others` are the paths of the rest, such as pictures. */
export async function take(files: Files, offers: Offer[]) {
  const [taken, others, failures]: string[][] = [[], [], []];
  for (const { path, file } of offers.filter(({ path }) => !isPassedOver(path))) {
    if (!READABLE.test(path)) others.push(path);
    else if (file.size > MOST_BYTES) failures.push(`${path} is over the limit of 128 MiB.`);
    else {
      // A file chosen again, without its folder, replaces itself.
      const namesakes = path.includes("/") ? [] : [...files.keys()].filter((known) => nameOf(known) === path);
      const place = namesakes.length === 1 ? namesakes[0] : path;
      try {
        const content = await file.arrayBuffer();
        files.delete(place);
        files.set(place, content);
        taken.push(place);
      } catch (error) {
        failures.push(`${path} cannot be read: ${messageOf(error)}`);
      }
    }
  }
  return { taken, others, failures };
}

/** The path among the files that ends most like the one that is wanted, in any case. Of equals, the newest. */
export function lookUp(files: Files, wanted: string): string | undefined {
  if (files.has(wanted)) return wanted;
  const backwards = (path: string) => path.normalize().toLowerCase().split("/").reverse();
  const target = backwards(wanted);
  let [best, most]: [string | undefined, number] = [undefined, 1];
  for (const path of files.keys()) {
    const differs = backwards(path).findIndex((part, i) => part !== target[i]);
    const alike = differs < 0 ? path.split("/").length : differs;
    if (alike >= most) [best, most] = [path, alike];
  }
  return best;
}

/** The Tiled project nearest above a map. */
export function projectOf(files: Files, map: string): string | undefined {
  if (/\.ldtkl?$/i.test(map)) return undefined;
  const above = [...files.keys()].filter((path) => /\.tiled-project$/i.test(path) && map.startsWith(folderOf(path)));
  return above.sort((a, b) => folderOf(a).length - folderOf(b).length).at(-1);
}

/** The paths that look like levels: worlds and projects first, then by name. */
export function levelsAmong(files: Files, paths: string[]): string[] {
  const hasProject = [...files.keys()].some((path) => /\.ldtk$/i.test(path));
  const isLevel = (path: string) => {
    if (!/\.(json|xml)$/i.test(path))
      return /\.(tmx|tmj|world|ldtk)$/i.test(path) || (/\.ldtkl$/i.test(path) && !hasProject);
    const text = new TextDecoder().decode(files.get(path));
    return /<map\s|"jsonVersion"\s*:/.test(text) || (/"layers"\s*:/.test(text) && /"tilesets"\s*:/.test(text));
  };
  const rank = (path: string) => Number(!/\.(world|ldtk)$/i.test(path));
  return paths.filter(isLevel).sort((a, b) => rank(a) - rank(b) || a.localeCompare(b, "en", { numeric: true }));
}
