import { init } from "jostle/2d";

import { Camera } from "./camera.js";
import { Controls } from "./controls.js";
import { find, messageOf } from "./dom.js";
import { drawOutlines } from "./draw.js";
import { Horde } from "./horde.js";
import { LevelTab } from "./level/tab.js";
import { Platformer } from "./platformer.js";
import { DT, type Scene } from "./scene.js";

/** After a stall, the game slows down rather than catching up. */
const MOST_STEPS_A_FRAME = 3;

const canvas = find("canvas", HTMLCanvasElement);
const context = canvas.getContext("2d") as CanvasRenderingContext2D;
const pad = find("#pad", HTMLElement);
const status = find("#status", HTMLElement);
const outlines = find("#outlines", HTMLInputElement);
const camera = new Camera(canvas);
const controls = new Controls(canvas, pad);

await init().catch((error: unknown) => {
  status.textContent = `Jostle did not load: ${messageOf(error)}`;
  throw error;
});

// Each scene is made when it is first shown, and waits while another is.
let [platformer, horde, shown]: (Scene | null | undefined)[] = [];
const level = new LevelTab(canvas, camera);
const SCENES = {
  platformer: () => (platformer ??= new Platformer()),
  horde: () => (horde ??= new Horde(camera.size[0] / camera.size[1])),
  level: () => level.scene,
};
let tab: keyof typeof SCENES;

function showTab(): void {
  tab = (["horde", "level"] as const).find((name) => location.hash === `#${name}`) ?? "platformer";
  document.body.dataset.tab = tab;
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a"))
    link.ariaCurrent = String(link.hash === `#${tab}`);
  if (tab === "level") level.open();
}

function introduce(scene: Scene | null): void {
  find("#help .keys", HTMLElement).textContent = scene?.help.keys ?? "";
  find("#help .touch", HTMLElement).textContent = scene?.help.touch ?? "";
  for (const button of pad.querySelectorAll<HTMLElement>("[data-action]"))
    button.hidden = !scene?.actions.some((action) => action === button.dataset.action);
  status.textContent = "";
  context.reset();
}

let [lastFrame, owed, frameMs] = [performance.now(), 0, 1000 * DT];

function frame(now: number): void {
  requestAnimationFrame(frame);
  frameMs += (now - lastFrame - frameMs) / 10;
  owed = Math.min(owed + (now - lastFrame) / 1000, MOST_STEPS_A_FRAME * DT);
  lastFrame = now;
  const scene = SCENES[tab]();
  if (scene !== shown) introduce((shown = scene));
  if (!scene) return;

  for (; owed >= DT; owed -= DT)
    scene.step({ actions: controls.takeActions(), pointer: controls.pointer && camera.toWorld(controls.pointer) });
  scene.aim(camera);
  camera.begin(context);
  scene.draw(context, camera);
  if (outlines.checked) drawOutlines(context, scene.world, camera);
  status.textContent = `${scene.status()} · ${frameMs.toFixed(1)} ms a frame`;
}

addEventListener("hashchange", showTab);
showTab();
requestAnimationFrame(frame);
