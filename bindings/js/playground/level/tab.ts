// The "Your level" tab: files and choices come in, and a level that can be played comes out.

import type { Camera } from "../camera.js";
import { find, messageOf } from "../dom.js";
import { dropped, levelsAmong, nameOf, type Offer, picked, take } from "./files.js";
import { Library, type Reading } from "./library.js";
import { type Note, Panel } from "./panel.js";
import { LevelScene } from "./scene.js";
import type { Settings } from "./settings.js";

function listed(paths: string[]): string {
  const more = paths.length > 4 ? ` and ${paths.length - 4} more` : "";
  return paths.slice(0, 4).map(nameOf).join(", ") + more;
}

export class LevelTab {
  private readonly library = new Library();
  private readonly panel = new Panel({
    open: (path) => this.run("all", () => this.choose(path)),
    change: (edit) => this.run("settings", () => this.change(edit)),
  });
  private shown: { reading: Reading; scene: LevelScene } | null = null;
  /** What came of the last thing that the player did. */
  private notes: Note[] = [];
  /** Tasks run one at a time, after the one that restores the last visit. */
  private queue: Promise<void> | null = null;

  constructor(canvas: HTMLCanvasElement, camera: Camera) {
    this.listenForFiles();
    this.listenToStage(canvas, camera);
  }

  get scene(): LevelScene | null {
    return this.shown?.scene ?? null;
  }

  /** The first call brings back what the browser has kept. */
  open(): void {
    this.queue ??= this.perform(null, async () => {
      const { library } = this;
      await library.restore();
      this.play(await library.reopen());
      if (library.shelf.waiting !== null) await this.show(library.shelf.waiting);
    });
  }

  private run(saves: "settings" | "all", task: () => Promise<void> | void): void {
    this.open();
    this.queue = Promise.resolve(this.queue).then(() => this.perform(saves, task));
  }

  private async perform(saves: "settings" | "all" | null, task: () => Promise<void> | void): Promise<void> {
    const aside = find("aside", HTMLElement);
    aside.ariaBusy = "true";
    this.notes = [];
    try {
      await task();
    } catch (error) {
      this.note("error", messageOf(error));
    }
    try {
      if (saves) await this.library.save(saves);
    } catch (error) {
      this.note("warning", `This browser did not keep your level, so a reload will lose it: ${messageOf(error)}`);
    }
    this.panel.show([...this.notes, ...this.notesOnLevel()], this.library.shelf.levels, this.shown);
    this.showZoom();
    aside.ariaBusy = "false";
  }

  private note(kind: Note["kind"], text: string): void {
    this.notes.push({ kind, text });
  }

  private notesOnLevel(): Note[] {
    if (!this.shown) return [];
    const { reading, scene } = this.shown;
    const warnings = [...reading.level.warnings];
    if (!scene.hasGround) {
      const outcome = scene.view === "top" ? "he walks as if seen from above" : "he falls";
      warnings.push(`The hero has no ground to stand on, so ${outcome}. Make a layer solid below.`);
    }
    const others = [...reading.files.keys()].filter((path) => path !== reading.path);
    const text = `Playing ${nameOf(reading.path)}${others.length > 0 ? `, with ${listed(others)}` : ""}.`;
    return [{ kind: "info", text }, ...warnings.map((text): Note => ({ kind: "warning", text }))];
  }

  private async add(offers: Offer[]): Promise<void> {
    const { shelf } = this.library;
    const { taken, others, failures } = await take(shelf.files, offers);
    for (const failure of failures) this.note("error", failure);
    const levels = levelsAmong(shelf.files, taken);
    shelf.levels = [...new Set([...shelf.levels, ...levels])];
    if (taken.length === 0) {
      const what = others.length > 0 ? `${listed(others)}: not a level.` : "There are no files in that.";
      if (failures.length === 0)
        this.note("error", `${what} Add a .tmx, .tmj, .json, .world or .ldtk file. Pictures are not needed.`);
    } else if (levels.length > 0) {
      // Dropping a folder again keeps to the level that was being played.
      const again = levels.find((path) => path === shelf.shown?.path);
      await this.choose(again ?? levels[0]);
      if (levels.length > 1)
        this.note("info", `${levels.length} levels came: ${listed(levels)}. Choose one under "Level".`);
    } else await this.addParts(taken);
  }

  /** Takes in files that do not look like levels, such as tilesets. */
  private async addParts(paths: string[]): Promise<void> {
    const { shelf } = this.library;
    for (const level of new Set([shelf.shown?.path, shelf.waiting])) if (level) await this.show(level);
    if (shelf.waiting !== null || paths.some((path) => this.shown?.reading.files.has(path)) || this.notes.length > 0)
      return;
    // A map with a plain ending may be in a form that only the readers can tell.
    const reading =
      paths.length === 1 &&
      /\.(json|xml|ldtkl)$/i.test(paths[0]) &&
      (await this.library.open(paths[0]).catch(() => null));
    if (reading) this.play(reading);
    else if (shelf.waiting !== null) await this.show(shelf.waiting);
    else this.note("warning", `${listed(paths)}: not a level, but kept for any level that refers to it.`);
  }

  private async choose(path: string): Promise<void> {
    this.library.shelf.waiting = null;
    await this.show(path);
  }

  private async show(path: string): Promise<void> {
    try {
      this.play(await this.library.open(path));
    } catch (error) {
      this.note("error", messageOf(error));
    }
  }

  private async change(edit: (settings: Settings) => Settings): Promise<void> {
    if (this.shown) this.play(await this.library.reopen(edit(this.shown.reading.settings)));
  }

  private play(reading: Reading | null): void {
    const { shown } = this;
    const place = (it?: Reading | null) => JSON.stringify([it?.path, it?.settings.world, it?.settings.depth]);
    const previous = place(shown?.reading) === place(reading) ? shown?.scene : undefined;
    this.shown = reading && { reading, scene: new LevelScene(reading, previous) };
    if (reading) this.library.keep(reading);
    shown?.scene.world.dispose();
  }

  private listenForFiles(): void {
    const receive = (offers: Offer[] | Promise<Offer[]>) => {
      location.hash = "#level";
      this.run("all", async () => this.add(await offers));
    };
    for (const id of ["files", "folder"]) {
      const picker = find(`#${id}`, HTMLInputElement);
      find(`#add-${id}`, HTMLElement).onclick = () => picker.click();
      picker.onchange = () => {
        receive(picked(picker.files ?? []));
        // Or choosing the same file again would be no change.
        picker.value = "";
      };
    }
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      if (event.dataTransfer?.types.includes("Files")) receive(dropped(event.dataTransfer));
    });
    const sample = async () =>
      new File([await (await fetch(new URL("./sample.tmx", import.meta.url))).blob()], "sample.tmx");
    find("#sample", HTMLElement).onclick = () => receive(sample().then((file) => picked([file])));
    find("#forget", HTMLElement).onclick = () => {
      if (!confirm("Forget your files and choices? The files on your disk stay as they are.")) return;
      this.run("all", () => {
        this.library.clear();
        this.play(null);
      });
    };
  }

  private listenToStage(canvas: HTMLCanvasElement, camera: Camera): void {
    const inView = () => (location.hash === "#level" ? this.scene : null);
    const zoomBy = (factor: number) => {
      inView()?.zoomBy(factor, camera);
      this.showZoom();
    };
    canvas.addEventListener("click", ({ offsetX, offsetY }) => inView()?.put(camera.toWorld([offsetX, offsetY])));
    canvas.addEventListener("wheel", ({ ctrlKey, deltaY }) => ctrlKey || zoomBy(2 ** (-deltaY / 400)), {
      passive: true,
    });
    find("#zoom-in", HTMLElement).onclick = () => zoomBy(1.5);
    find("#zoom-out", HTMLElement).onclick = () => zoomBy(1 / 1.5);
    find("#zoom-whole", HTMLElement).onclick = () => {
      if (this.scene) this.scene.showsWhole = !this.scene.showsWhole;
      this.showZoom();
    };
  }

  private showZoom(): void {
    find("#zoom-whole", HTMLElement).ariaPressed = String(this.scene?.showsWhole ?? false);
  }
}
