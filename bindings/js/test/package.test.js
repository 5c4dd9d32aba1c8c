// The tarball, installed in a project of its own outside the repository.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, before, test } from "node:test";

import typescript from "typescript";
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
  assert.ok(!existsSync(join(project, "node_modules/three")), "three is optional");
  for (const name of ["three", "phaser", "@types"]) {
    symlinkSync(join(PACKAGE, "node_modules", name), join(project, "node_modules", name));
  }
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

/** Builds an example beside the installed tarball, and opens it. `SHOTS=folder` keeps a picture of each. */
async function play(t, name, keys, start, goal) {
  const root = join(project, name);
  const filter = (path) => !/^(node_modules|dist)$/.test(basename(path));
  cpSync(join(PACKAGE, "examples", name), root, { recursive: true, filter });
  await build({ root, base: "./", configFile: false, logLevel: "error", build: { minify: false } });
  const { page, requests } = await visit(t, browser, `${await serve(t, root)}dist/`, { width: 640, height: 360 });
  assert.equal(await textOf(page, "#score"), start);
  for (const key of keys) await page.keyboard.down(key);
  // This looks in every frame. A locator looks ever less often, and the score may have moved on by then.
  await page.waitForFunction((goal) => document.querySelector("#score").textContent === goal, goal);
  if (process.env.SHOTS) await page.screenshot({ path: join(process.env.SHOTS, `${name}.png`) });
  return requests.filter((url) => url.endsWith(".wasm")).map((url) => /jostle_[a-z\d]+/.exec(url)[0]);
}

test("in the three.js example, the player climbs the stairs to a coin", async (t) => {
  assert.deepEqual(await play(t, "three", ["g", "w"], "Coins: 0 of 3", "Coins: 1 of 3"), ["jostle_3d"]);
});

test("in the Phaser example, the hero crosses the ramps and shoots a target, with no levels module", async (t) => {
  const keys = ["ArrowRight", "Space"];
  assert.deepEqual(await play(t, "phaser", keys, "Targets: 0 of 2", "Targets: 1 of 2"), ["jostle_2d"]);
});

test("the README names every export, and every member of a class or a handle", () => {
  const readme = readFileSync(join(project, "node_modules/jostle/README.md"), "utf8");
  const entries = ["2d", "3d", "levels", "three", "phaser"].map((name) => join(PACKAGE, `dist/${name}.d.ts`));
  const program = typescript.createProgram(entries, { module: typescript.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const names = entries.flatMap((entry) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry))).flatMap((exported) => {
      const { Alias, Value } = typescript.SymbolFlags;
      const symbol = exported.flags & Alias ? checker.getAliasedSymbol(exported) : exported;
      if (!(symbol.flags & Value) && !/^(Body|Collider|Terrain)$/.test(symbol.name)) return [];
      const isOurs = ({ declarations: [first] }) =>
        !first.getSourceFile().fileName.includes("node_modules") && !/^(private|protected) /.test(first.getText());
      // A buffer's columns are described in its types alone.
      const members = symbol.name === "EventBuffer" ? [] : checker.getDeclaredTypeOfSymbol(symbol).getProperties();
      return [symbol, ...members.filter(isOurs)].map(({ name }) => name);
    }),
  );
  assert.ok(names.length > 200);
  assert.deepEqual(
    names.filter((name) => !new RegExp(`[\`. ]${name}[\`(<]`, "i").test(readme)),
    [],
  );
});

test("the manual's examples pass strict TypeScript, and print what their comments say", () => {
  const pages = [
    "docs/javascript.md",
    "docs/javascript-terrain.md",
    "docs/javascript-frameworks.md",
    "bindings/js/README.md",
    "README.md",
  ];
  const blocks = pages.flatMap((page) => [
    ...readFileSync(join(REPOSITORY, page), "utf8").matchAll(/^```[jt]s\n(.*?)^```/gms),
  ]);
  assert.ok(blocks.length > 5);
  const files = blocks.map(([, code], i) => (writeFileSync(join(project, `example-${i}.ts`), code), `example-${i}.ts`));
  const options = [
    "--strict",
    "--skipDefaultLibCheck",
    "--target",
    "es2022",
    "--module",
    "nodenext",
    "--outDir",
    "examples",
  ];
  const compile = (...args) =>
    run(process.execPath, [join(PACKAGE, "node_modules/typescript/bin/tsc"), ...options, ...args]);
  // The package's own declarations are checked, and those of the frameworks are not.
  const framed = files.filter((_, i) => /from "(three|phaser)/.test(blocks[i][1]));
  compile(...files.filter((file) => !framed.includes(file)), "types.ts");
  compile("--skipLibCheck", ...framed, "released.ts");
  blocks.forEach(([, code], i) => {
    const said = [...code.matchAll(/\/\/ prints (.*)/g)].map(([, line]) => line);
    const printed = run(process.execPath, [`../examples/example-${i}.js`], join(project, "public"));
    if (said.length > 0) assert.equal(printed, said.join("\n"), code);
  });
});
