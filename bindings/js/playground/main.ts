import { init } from "jostle/2d";

import { drawOutlines } from "./draw.js";
import { DroppedLevel, readDropped } from "./dropped.js";
import { Horde } from "./horde.js";
import { Platformer } from "./platformer.js";
import { DT, HEIGHT, type Input, type Scene, WIDTH } from "./scene.js";

/** After a stall, the game slows down rather than catching up. */
const MOST_STEPS_A_FRAME = 3;

function find<T extends Element>(selector: string, type: new () => T): T {
  const element = document.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`the page has no ${selector}`);
}

const canvas = find("canvas", HTMLCanvasElement);
const context = canvas.getContext("2d") as CanvasRenderingContext2D;
const status = find("#status", HTMLElement);
const outlines = find("#outlines", HTMLInputElement);
const picker = find("#files input", HTMLInputElement);
const input: Input = { keys: new Set(), pointer: null };
let scene: Scene | null = null;

function show(next: Scene, page: string): void {
  scene?.world.dispose();
  scene = next;
  find("#help", HTMLElement).textContent = next.help;
  find("#files", HTMLElement).hidden = page !== "#level";
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a"))
    link.ariaCurrent = String(link.hash === page);
  note([]);
}

function showPage(): void {
  if (location.hash === "#horde") show(new Horde(), "#horde");
  else if (location.hash === "#level") show(new DroppedLevel(null), "#level");
  else show(new Platformer(), "#platformer");
}

/** Lines hold names from the player's files, so they are set as text and never as markup. */
function note(lines: string[]): void {
  const items = lines.map((line) => Object.assign(document.createElement("li"), { textContent: line }));
  find("#notes", HTMLElement).replaceChildren(...items);
}

async function open(files: File[]): Promise<void> {
  if (files.length === 0) return;
  history.replaceState(null, "", "#level");
  try {
    const { name, level } = await readDropped(files);
    show(new DroppedLevel(level), "#level");
    const names = (things: { name: string }[]) =>
      [...new Set(things.map((thing) => thing.name))].filter(Boolean).join(", ");
    note([
      name,
      `Layers: ${names(level.layers) || "none"}`,
      `Objects: ${names(level.objects) || level.objects.length}`,
      ...level.warnings,
    ]);
  } catch (error) {
    show(new DroppedLevel(null), "#level");
    note([error instanceof Error ? error.message : String(error)]);
  }
}

function onCanvas(event: MouseEvent): [number, number] {
  return [(event.offsetX * WIDTH) / canvas.clientWidth, (event.offsetY * HEIGHT) / canvas.clientHeight];
}

function listen(): void {
  addEventListener("hashchange", showPage);
  addEventListener("blur", () => input.keys.clear());
  addEventListener("keyup", ({ code }) => input.keys.delete(code));
  addEventListener("keydown", (event) => {
    input.keys.add(event.code);
    if (/^(Space|Arrow)/.test(event.code)) event.preventDefault();
  });
  canvas.addEventListener("pointermove", (event) => (input.pointer = onCanvas(event)));
  canvas.addEventListener("pointerleave", () => (input.pointer = null));
  canvas.addEventListener("click", (event) => scene instanceof DroppedLevel && scene.click(onCanvas(event)));
  picker.addEventListener("change", () => void open([...(picker.files ?? [])]));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    void open([...(event.dataTransfer?.files ?? [])]);
  });
}

let [lastFrame, owed, frameMs] = [performance.now(), 0, 1000 * DT];

function frame(now: number): void {
  requestAnimationFrame(frame);
  if (!scene) return;
  frameMs += (now - lastFrame - frameMs) / 10;
  owed = Math.min(owed + (now - lastFrame) / 1000, MOST_STEPS_A_FRAME * DT);
  lastFrame = now;
  for (; owed >= DT; owed -= DT) scene.step(input);

  context.resetTransform();
  context.clearRect(0, 0, WIDTH, HEIGHT);
  scene.draw(context);
  if (outlines.checked) drawOutlines(context, scene.world);
  status.textContent = [scene.status(), `${frameMs.toFixed(1)} ms a frame`].filter(Boolean).join(" · ");
}

await init();
listen();
showPage();
requestAnimationFrame(frame);
