// Fails if the top-level modules of any crate in the repository import one another in a ring.
// A name that the crate's root re-exports counts as an import of the module that it comes from.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const COMMENTS_AND_LITERALS = /\/\/.*|\/\*[^]*?\*\/|'\\?.'|#\[path = ".*"\]|r(#+)"[^]*?"\1|"(?:\\[^]|[^"\\])*"/g;

function codeOf(file) {
  return readFileSync(file, "utf8").replace(COMMENTS_AND_LITERALS, (text) => (text.startsWith("#[path") ? text : ""));
}

/** The name and the file of each module that `file` declares. */
function childrenOf(file) {
  const folder = /^(lib|main|mod)\.rs$/.test(basename(file)) ? dirname(file) : file.replace(/\.rs$/, "");
  const declarations = codeOf(file).matchAll(/(?:#\[path = "(.*)"\]\s*(?:#\[.*\]\s*)*)?(?:pub\S* )?\bmod (\w+);/g);
  return [...declarations].map(([, path, name]) => {
    const places = path ? [join(dirname(file), path)] : [join(folder, `${name}.rs`), join(folder, name, "mod.rs")];
    return { name, file: places.find(existsSync) ?? places[0] };
  });
}

/** The first name of each path in the path or `{group}` that `code` starts with. */
function headsOf(code) {
  const heads = [];
  let [depth, isHead] = [0, true];
  for (const [token] of code.matchAll(/\w+|[{},]/g)) {
    if (token === "{") depth++;
    else if (token === "}") depth--;
    else if (token !== "," && isHead) heads.push(token);
    isHead = depth === 1 && (token === "{" || token === ",");
    if (depth === 0) break;
  }
  return heads;
}

/** What a module that is `depth` below the root, and all inside it, take from the root. */
function namesTaken(file, depth) {
  const code = codeOf(file);
  // An inline module, as tests are, is indented and one deeper.
  const fromRoot = new RegExp(`\\bcrate::|^(?:pub\\S* )?use (?:super::){${depth}}|(?:super::){${depth + 1}}`, "gm");
  const own = [...code.matchAll(fromRoot)].flatMap((match) => headsOf(code.slice(match.index + match[0].length)));
  const inner = childrenOf(file).flatMap((child) => namesTaken(child.file, depth + 1));
  return [...own.map((name) => ({ name, file })), ...inner];
}

/** For each top-level module, the others that it imports, each with a file that does so. */
function importsOf(root) {
  const modules = childrenOf(root);
  const owners = new Map(modules.map(({ name }) => [name, name]));
  for (const [, module, names] of codeOf(root).matchAll(/\buse (?:crate::|self::)?(\w+)::([^;]*);/g)) {
    if (owners.get(module) !== module) continue;
    const texts = names.includes("*") ? modules.filter(({ name }) => name === module).map(({ file }) => codeOf(file)) : [];
    const globbed = texts.flatMap((text) => text.match(/(?<=^pub\S* (?:\w+ )+)\w+/gm) ?? []);
    for (const name of [...(names.match(/\w+\b(?!::)/g) ?? []), ...globbed]) if (!owners.has(name)) owners.set(name, module);
  }
  const imports = new Map(modules.map(({ name }) => [name, new Map()]));
  for (const module of modules) {
    for (const { name, file } of namesTaken(module.file, 1)) {
      const owner = owners.get(name);
      if (owner !== undefined && owner !== module.name) imports.get(module.name).set(owner, file);
    }
  }
  return imports;
}

function ringIn(imports) {
  const cleared = new Set();
  const visit = (module, path) => {
    if (path.includes(module)) return [...path.slice(path.indexOf(module)), module];
    if (cleared.has(module)) return undefined;
    for (const next of imports.get(module).keys()) {
      const ring = visit(next, [...path, module]);
      if (ring) return ring;
    }
    cleared.add(module);
  };
  return [...imports.keys()].map((module) => visit(module, [])).find(Boolean);
}

const roots = execFileSync("git", ["ls-files", "*/lib.rs", "*/main.rs"], { encoding: "utf8" }).trim().split("\n");
let count = 0;
for (const root of roots) {
  const imports = importsOf(root);
  for (const others of imports.values()) count += others.size;
  const ring = ringIn(imports);
  if (!ring) continue;
  console.error(`The modules of ${root} import one another in a ring:`);
  ring.slice(1).forEach((next, at) => console.error(`  ${imports.get(ring[at]).get(next)} imports ${next}`));
  process.exitCode = 1;
}
if (count < 200) throw new Error(`only ${count} imports were found`);
