// The player's files and choices, kept in the browser so that a reload finds them again.

import { createStore, getMany, set } from "idb-keyval";
import { type Level, loadLevel } from "jostle/levels";

import { type Files, folderOf, lookUp, nameOf, projectOf } from "./files.js";
import { type Options, optionsOf, type Settings } from "./settings.js";

/** A change to what is stored takes a new name. */
const store = createStore("jostle-playground-1", "library");

interface Shelf {
  files: Files;
  /** The paths of those that are levels. */
  levels: string[];
  /** The level on show, with its files as they were when it was read: a broken save of one cannot take it away. */
  shown: { path: string; files: Files } | null;
  /** A level that waits for a file that it refers to. */
  waiting: string | null;
}

/** A level that has been read. */
export interface Reading {
  path: string;
  level: Level;
  settings: Settings;
  options: Options;
  /** Those that it took. */
  files: Files;
}

const emptyShelf = (): Shelf => ({ files: new Map(), levels: [], shown: null, waiting: null });

export class Library {
  shelf = emptyShelf();
  /** By a level's path. */
  private settings = new Map<string, Settings>();

  async restore(): Promise<void> {
    const [shelf, settings] = await getMany<unknown>(["shelf", "settings"], store);
    this.shelf = (shelf as Shelf | undefined) ?? this.shelf;
    this.settings = (settings as Map<string, Settings> | undefined) ?? this.settings;
  }

  async save(what: "settings" | "all"): Promise<void> {
    await set("settings", this.settings, store);
    if (what === "all") await set("shelf", this.shelf, store);
  }

  clear(): void {
    this.shelf = emptyShelf();
    this.settings.clear();
  }

  /** Reads a level from the newest files. */
  async open(path: string): Promise<Reading> {
    const settings = this.settings.get(path) ?? {};
    return this.read(path, this.shelf.files, settings).catch((error: unknown) => {
      if (settings.world === undefined && settings.depth === undefined) throw error;
      // The file may no longer have the world or the depth that was chosen.
      return this.read(path, this.shelf.files, { ...settings, world: undefined, depth: undefined });
    });
  }

  /** Reads the level on show again, with the settings that it had or with others. */
  async reopen(settings?: Settings): Promise<Reading | null> {
    const { shown, files } = this.shelf;
    if (!shown) return null;
    return this.read(shown.path, new Map([...files, ...shown.files]), settings ?? this.settings.get(shown.path) ?? {});
  }

  /** Notes that a reading is the one on show. */
  keep({ path, files, settings }: Reading): void {
    const { shelf } = this;
    shelf.shown = { path, files };
    if (!shelf.levels.includes(path)) shelf.levels.push(path);
    this.settings.set(path, settings);
  }

  private async read(path: string, available: Files, settings: Settings): Promise<Reading> {
    const files: Files = new Map();
    let isIncomplete = false;
    const fetch = (wanted: string) => {
      if (wanted.endsWith("/")) {
        // A Tiled world's patterns may match maps that are yet to come.
        isIncomplete = true;
        return [...available.keys()]
          .filter((each) => [folderOf(path), ""].includes(folderOf(each)))
          .map(nameOf)
          .join("\n");
      }
      const found = lookUp(available, wanted);
      const content = found === undefined ? undefined : available.get(found);
      if (found !== undefined && content) return files.set(found, content).get(found);
      isIncomplete = true;
      throw new Error("it is not among your files. Add it, or the whole folder");
    };
    const options = optionsOf(settings, projectOf(available, path));
    if (this.shelf.waiting === path) this.shelf.waiting = null;
    try {
      return { path, level: await loadLevel(path, { ...options, fetch }), settings, options, files };
    } catch (error) {
      if (isIncomplete) this.shelf.waiting = path;
      throw error;
    }
  }
}
