// What the page says of a level, and the controls that change it.

import type { Choice, Role } from "jostle/levels";

import { element, find } from "../dom.js";
import { HERO_COLOUR, type View } from "../hero.js";
import { javascript, rust } from "./code.js";
import type { Reading } from "./library.js";
import { COLOURS } from "./picture.js";
import type { LevelScene } from "./scene.js";
import { keyOf, ROLE_NAMES, type Settings, withRole } from "./settings.js";

export interface Note {
  kind: "error" | "warning" | "info";
  text: string;
}

export interface Commands {
  open(path: string): void;
  /** Changes the settings as they are by then, which may be later than those on the page. */
  change(edit: (settings: Settings) => Settings): void;
}

const MOST_CHOICES = 500;

function swatch(colour: string): HTMLElement {
  const made = element("span", { className: "swatch" });
  made.style.background = colour;
  return made;
}

function menu(id: string, options: [value: string, text: string][], value: string, choose: (value: string) => void) {
  const items = options.map(([each, text]) => element("option", { value: each, selected: each === value }, text));
  const select = element("select", { id, onchange: () => choose(select.value) }, ...items);
  return select;
}

export class Panel {
  /** The readers list the likeliest layers first, but rows must not move while they are being set. */
  private rows = { path: "", order: new Map<string, number>() };

  constructor(private readonly commands: Commands) {
    const roles = Object.entries(ROLE_NAMES).map(([role, name]) => [COLOURS[role as Role], name]);
    const key = [[HERO_COLOUR, "hero"], ...roles].map(([colour, name]) => element("li", {}, swatch(colour), name));
    find("#key", HTMLElement).append(...key);
    find("#reset", HTMLElement).onclick = () => commands.change((settings) => ({ ...settings, roles: [] }));
    for (const button of document.querySelectorAll<HTMLElement>("[data-copy]"))
      button.onclick = () => void copy(button);
  }

  show(notes: Note[], levels: string[], shown: { reading: Reading; scene: LevelScene } | null): void {
    const focused = document.activeElement?.id;
    document.body.toggleAttribute("data-loaded", shown !== null);
    const items = notes.map(({ kind, text }) => element("li", { className: kind }, text));
    find("#notes", HTMLElement).replaceChildren(...items);
    if (notes.some(({ kind }) => kind === "error")) find("aside", HTMLElement).scrollTop = 0;

    const paths = (shown ? levels : ["", ...levels]).map((path): [string, string] => [path, path]);
    const level = menu("level-file", paths, shown?.reading.path ?? "", (path) => path && this.commands.open(path));
    const settings = { Level: levels.length > 0 && level, ...(shown && this.settings(shown.reading, shown.scene)) };
    const labels = Object.entries(settings).flatMap(([name, select]) =>
      select ? element("label", {}, name, select) : [],
    );
    find("#settings", HTMLElement).replaceChildren(...labels);
    if (shown) {
      find("#choices", HTMLElement).replaceChildren(...this.choices(shown.reading));
      find("#reset", HTMLButtonElement).disabled = !shown.reading.settings.roles?.length;
      find("#javascript", HTMLElement).textContent = javascript(shown.reading, shown.scene);
      find("#rust", HTMLElement).textContent = rust(shown.reading, shown.scene);
    }
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }

  private settings({ level: { rooms }, settings }: Reading, scene: LevelScene) {
    const set = (changes: Settings) => this.commands.change((settings) => ({ ...settings, ...changes }));
    const { world = null, depth = 0 } = rooms.find((room) => room.chosen) ?? {};
    const worlds = new Set(rooms.flatMap((room) => room.world ?? []));
    const depths = new Set(
      rooms
        .filter((room) => room.world === world)
        .map((room) => room.depth)
        .sort((a, b) => a - b),
    );
    const plain = (values: Iterable<string | number>) =>
      Array.from(values, (it): [string, string] => [`${it}`, `${it}`]);
    const views: [View, string][] = [
      ["side", "from the side"],
      ["top", "top-down"],
    ];
    const sizes = [0.5, 1, 2, 3, 4].map((size): [string, string] => [`${size}`, `× ${size}`]);
    return {
      World: worlds.size > 1 && menu("world", plain(worlds), world ?? "", (world) => set({ world, depth: undefined })),
      Depth: depths.size > 1 && menu("depth", plain(depths), `${depth}`, (depth) => set({ depth: Number(depth) })),
      View: menu("view", views, scene.view, (view) => set({ view: view as View })),
      "Hero size": menu("size", sizes, `${settings.size ?? 1}`, (size) => set({ size: Number(size) })),
    };
  }

  private choices({ path, level, settings }: Reading): HTMLElement[] {
    if (this.rows.path !== path) this.rows = { path, order: new Map() };
    const { order } = this.rows;
    const place = (choice: Choice) => order.get(keyOf(choice)) ?? -1;
    // A new layer or value may belong among the old ones, so it starts the order afresh.
    if (level.choices.some((choice) => place(choice) < 0))
      level.choices.forEach((choice, i) => order.set(keyOf(choice), i));
    const choices = level.choices.toSorted((a, b) => place(a) - place(b));
    const rows: HTMLElement[] = choices
      .slice(0, MOST_CHOICES)
      .map((choice, i) => this.choice(choice, settings, `choice-${i}`));
    if (choices.length > rows.length)
      rows.push(element("small", {}, `${choices.length - rows.length} more follow the file.`));
    return rows;
  }

  private choice(choice: Choice, settings: Settings, id: string): HTMLElement {
    const chosen = settings.roles?.find((each) => keyOf(each) === keyOf(choice))?.role;
    const counts = Object.entries(choice.counts).map(([role, count]) => `${count} ${ROLE_NAMES[role as Role]}`);
    const automatic = chosen ? "auto" : `auto: ${counts.length > 1 ? "mixed" : ROLE_NAMES[choice.role]}`;
    const select = menu(id, [["", automatic], ...Object.entries(ROLE_NAMES)], chosen ?? "", (role) =>
      this.commands.change((settings) => withRole(settings, choice, (role as Role | "") || undefined)),
    );
    select.ariaLabel = `${choice.kind} ${choice.name}`;
    const reason = choice.reason === "the options" ? "your choice" : choice.reason;
    const facts = element("small", {}, `${[choice.kind, ...counts].join(", ")}: ${reason}`);
    const name = element("span", {}, swatch(COLOURS[choice.role]), choice.name || "(no name)", facts);
    return element("label", { className: choice.kind }, name, select);
  }
}

async function copy(button: HTMLElement): Promise<void> {
  const code = find(`#${button.dataset.copy}`, HTMLElement);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    // A page that is not served over HTTPS has no clipboard.
    getSelection()?.selectAllChildren(code);
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 1500);
}
