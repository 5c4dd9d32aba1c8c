import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";

import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

/** Chromium from `CHROMIUM` or the PATH. */
export function launch() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "these tests need Chromium: put it on the PATH, or its path in CHROMIUM");
  const quiet = ["background-networking", "component-update", "sync", "quic", "gpu"].map((what) => `--disable-${what}`);
  // Chromium refuses to run its sandbox as root.
  return chromium.launch({
    executablePath,
    args: [...quiet, "--enable-unsafe-swiftshader"],
    chromiumSandbox: process.getuid?.() !== 0,
  });
}

/** Serves a folder as it is, on this machine only, until the test ends. Returns its address. */
export async function serve(t, folder) {
  const server = createServer(async (request, response) => {
    const path = decodeURI(new URL(request.url, "http://localhost").pathname).replace(/\/$/, "/index.html");
    const content = path.includes("..") ? null : await readFile(join(folder, path)).catch(() => null);
    response.writeHead(content ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" });
    response.end(content);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Opens a page, and fails the test if the page throws. `requests` gathers what it fetches. */
export async function visit(t, browser, address, viewport = { width: 1000, height: 760 }, device = {}) {
  const page = await browser.newPage({ viewport, ...device });
  const [errors, requests] = [[], []];
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => requests.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(address);
  return { page, requests };
}
