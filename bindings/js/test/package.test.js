// The tarball, installed in a project of its own outside the repository.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { build, createServer } from "vite";

import { launch, serve, visit } from "./support/browser.js";
import { PACKAGE, REPOSITORY } from "./support/common.js";

const project = mkdtempSync(join(tmpdir(), "jostle app "));
let browser;

function run(command, args, cwd = project) {
  try {
    return execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" }).trim();
  } catch ({ stdout, stderr }) {
    assert.fail(`${args.join(" ")}\n${stdout}${stderr}`);
  }
}

const textOf = (page, selector) => page.locator(`${selector}:not(:empty)`).textContent();

before(async () => {
  cpSync(join(PACKAGE, "test/fixtures/app"), project, { recursive: true });
  for (const name of ["maps", "cave tiles.tsx"]) {
    cpSync(join(PACKAGE, "test/fixtures", name), join(project, "public", name), { recursive: true });
  }
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  const tarball = run("npm", ["pack", "--silent", "--pack-destination", project], PACKAGE);
  run("npm", ["install", "--offline", "--no-audit", `./${tarball}`]);
  browser = await launch();
});

after(async () => {
  await browser?.close();
  rmSync(project, { recursive: true });
});

test("it works in Node", () => {
  const script = 'import { play } from "./everything.js"; console.log(await play("public/maps/cave.tmx"))';
  assert.equal(run(process.execPath, ["--input-type=module", "--eval", script]), "3 3 48");
});

test("it works in a Vite production build, on the page and in a worker, under any base", async (t) => {
  const warnings = [];
  const customLogger = { info() {}, warn: (line) => warnings.push(line), warnOnce: (line) => warnings.push(line) };
  await build({ root: project, base: "./", configFile: false, customLogger });
  assert.deepEqual(warnings, []);
  const { page } = await visit(t, browser, `${await serve(t, project)}dist/`);
  assert.deepEqual([await textOf(page, "#page"), await textOf(page, "#worker")], ["3 3 48", "3"]);
});

test("it works in Vite's development server", async (t) => {
  const server = await createServer({
    root: project,
    configFile: false,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  t.after(() => server.close());
  await server.listen();
  const { page } = await visit(t, browser, server.resolvedUrls.local[0]);
  assert.equal(await textOf(page, "#page"), "3 3 48");
});

test("it works in a plain module script, which downloads only the module that it uses, and in a plain worker", async (t) => {
  const { page, requests } = await visit(t, browser, `${await serve(t, project)}plain.html`);
  assert.equal(await textOf(page, "#page"), "3");
  const fetched = requests.filter((url) => /jostle_/.test(url)).map((url) => url.split("/").pop());
  assert.deepEqual(fetched, ["jostle_2d.js", "jostle_2d.wasm"]);
  const fromWorker = () =>
    new Promise((resolve, reject) => {
      Object.assign(new Worker("plain-worker.js", { type: "module" }), {
        onmessage: ({ data }) => resolve(data),
        onerror: reject,
      });
    });
  assert.equal(await page.evaluate(fromWorker), "3 48");
});

test("the manual's examples pass strict TypeScript, and print what their comments say", () => {
  const pages = ["docs/javascript.md", "docs/javascript-terrain.md", "bindings/js/README.md", "README.md"];
  const blocks = pages.flatMap((page) => [
    ...readFileSync(join(REPOSITORY, page), "utf8").matchAll(/^```[jt]s\n(.*?)^```/gms),
  ]);
  assert.ok(blocks.length > 5);
  const files = blocks.map(([, code], i) => (writeFileSync(join(project, `example-${i}.ts`), code), `example-${i}.ts`));
  const options = ["--strict", "--target", "es2022", "--module", "nodenext", "--outDir", "examples"];
  run(process.execPath, [join(PACKAGE, "node_modules/typescript/bin/tsc"), ...options, ...files]);
  blocks.forEach(([, code], i) => {
    const said = [...code.matchAll(/\/\/ prints (.*)/g)].map(([, line]) => line);
    const printed = run(process.execPath, [`../examples/example-${i}.js`], join(project, "public"));
    if (said.length > 0) assert.equal(printed, said.join("\n"), code);
  });
});
