// The keyboard, the touch buttons and the pointer.

import type { Vector } from "jostle/2d";

import type { Action } from "./scene.js";

const KEYS: Record<string, Action | undefined> = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  KeyA: "left",
  KeyD: "right",
  KeyW: "up",
  KeyS: "down",
  Space: "jump",
};

export class Controls {
  /** In CSS pixels on the canvas. */
  pointer: Vector | null = null;
  /** By a key's code or a finger's id. */
  private readonly held = new Map<string | number, Action>();
  /** So that a tap between two steps still counts. */
  private readonly pressed = new Set<Action>();

  constructor(canvas: HTMLCanvasElement, pad: HTMLElement) {
    this.listenToKeys(canvas);
    this.listenToPad(pad);
    for (const type of ["pointerdown", "pointermove"] as const)
      canvas.addEventListener(type, ({ offsetX, offsetY }) => (this.pointer = [offsetX, offsetY]));
    canvas.addEventListener("pointerleave", () => (this.pointer = null));
    for (const target of [canvas, pad]) {
      // A finger held still would open a menu, which ends the touch.
      target.addEventListener("contextmenu", (event) => {
        if (matchMedia("(any-pointer: coarse)").matches) event.preventDefault();
      });
    }
  }

  /** What is held, or was pressed since the last call. */
  takeActions(): Set<Action> {
    const actions = new Set([...this.held.values(), ...this.pressed]);
    this.pressed.clear();
    return actions;
  }

  private hold(source: string | number, action: Action): void {
    this.held.set(source, action);
    this.pressed.add(action);
  }

  private listenToKeys(canvas: HTMLCanvasElement): void {
    let byPointer = false;
    addEventListener("pointerdown", () => (byPointer = true));
    addEventListener("blur", () => this.held.clear());
    addEventListener("keyup", ({ code }) => this.held.delete(code));
    addEventListener("keydown", (event) => {
      byPointer = false;
      const action = KEYS[event.code];
      const isForControl = event.target instanceof Element && event.target.closest("aside, input, button");
      if (!action || isForControl || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.hold(event.code, action);
    });
    // A control that was clicked hands the keys back to the game. One that was reached by keyboard keeps them.
    const handBack = () => byPointer && canvas.focus();
    addEventListener("change", handBack, { capture: true });
    addEventListener("click", ({ target }) => target instanceof HTMLButtonElement && handBack());
  }

  /** A finger may slide from one button to another. */
  private listenToPad(pad: HTMLElement): void {
    const press = ({ pointerId, clientX, clientY, buttons }: PointerEvent) => {
      const action = document.elementFromPoint(clientX, clientY)?.getAttribute("data-action");
      if (action && buttons) this.hold(pointerId, action as Action);
      else this.held.delete(pointerId);
    };
    pad.addEventListener("pointerdown", press);
    pad.addEventListener("pointermove", press);
    pad.addEventListener("pointerout", ({ pointerId }) => this.held.delete(pointerId));
    addEventListener("pointerup", ({ pointerId }) => this.held.delete(pointerId));
  }
}
