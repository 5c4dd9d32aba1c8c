// Fails if files in src/ import each other in a ring. Imports of types count too, which ESLint's rules pass over.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

import typescript from "typescript";

const files = readdirSync("src", { recursive: true }).filter((name) => /(?<!\.d)\.ts$/.test(name));
const imports = new Map(files.map((file) => [file, importsOf(file)]));
const cleared = new Set();

function importsOf(file) {
  const { importedFiles } = typescript.preProcessFile(readFileSync(join("src", file), "utf8"));
  const relative = importedFiles.filter(({ fileName }) => fileName.startsWith("."));
  return relative.map(({ fileName }) => join(dirname(file), fileName.replace(/\.js$/, ".ts")));
}

function visit(file, path) {
  if (path.includes(file)) {
    console.error(`src/ has a ring of imports: ${[...path.slice(path.indexOf(file)), file].join(" -> ")}`);
    process.exit(1);
  }
  if (cleared.has(file)) return;
  for (const next of imports.get(file) ?? []) visit(next, [...path, file]);
  cleared.add(file);
}

for (const file of files) visit(file, []);
