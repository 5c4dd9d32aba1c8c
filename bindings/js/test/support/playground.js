import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const shows = (page, selector, hasText) => page.locator(selector).filter({ hasText }).first().waitFor();

/** Writes files into a folder that lasts as long as the test. Returns the way from their names to their paths. */
export function folderWith(t, files) {
  const folder = mkdtempSync(join(tmpdir(), "jostle-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return (name) => join(folder, name);
}

/** Drops files and folders from the disk, as a file manager does. */
export async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
}

/** Returns a function that leaves one finger on each of some places, and lifts the rest. */
export async function fingers(page) {
  const session = await page.context().newCDPSession(page);
  return (...points) =>
    session.send("Input.dispatchTouchEvent", {
      type: points.length > 0 ? "touchStart" : "touchEnd",
      touchPoints: points.map(({ x, y }, id) => ({ x, y, id })),
    });
}

export async function middleOf(page, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Waits for some frames. Each shows at least a sixtieth of a second of play, however slow the machine is. */
export function frames(page, count) {
  return page.evaluate(async (count) => {
    for (let i = 0; i < count; i++) await new Promise(requestAnimationFrame);
  }, count);
}

/** Waits until the hero of a level is in a box of the world. */
export function heroReaches(page, { left = -1e9, right = 1e9, top = -1e9, bottom = 1e9 }) {
  return page.waitForFunction(
    ([left, right, top, bottom]) => {
      const [, x, y] = /^At (-?\d+), (-?\d+)/.exec(document.querySelector("#status").textContent) ?? [];
      return left <= +x && +x <= right && top <= +y && +y <= bottom;
    },
    [left, right, top, bottom],
  );
}

/** How many of the canvas's pixels have the hero's colour, and their mean place as shares of the canvas. */
export function heroPixels(page) {
  return page.locator("canvas").evaluate((canvas) => {
    const { width, height } = canvas;
    let [count, x, y] = [0, 0, 0];
    new Uint32Array(canvas.getContext("2d").getImageData(0, 0, width, height).data.buffer).forEach((pixel, i) => {
      if (pixel === 0xffffd17f) [count, x, y] = [count + 1, x + (i % width), y + i / width];
    });
    return { count, x: x / count / width, y: y / count / height };
  });
}

/** A Tiled map of 16 px tiles, with each layer drawn as rows in which # is a tile. */
export function tmx(layers, objects = "") {
  const [first] = Object.values(layers);
  const size = `width="${first[0].length}" height="${first.length}"`;
  const csv = (rows) => [...rows.join("")].map((letter) => Number(letter === "#"));
  const each = ([name, rows]) => `<layer name="${name}" ${size}><data encoding="csv">${csv(rows)}</data></layer>`;
  return `<map version="1.10" orientation="orthogonal" ${size} tilewidth="16" tileheight="16">
    <tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>
    ${Object.entries(layers).map(each).join("")}${objects}</map>`;
}
