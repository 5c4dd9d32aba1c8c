// `node shrink.js IN OUT` runs wasm-opt on a module that has names, and puts functions that are alike side by side.
// gzip looks back only 32 kB, so that order alone saves 5%.

import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const [CUSTOM_SECTION, CODE_SECTION, FUNCTION_NAMES] = [0, 10, 1];
const UNREACHABLE = 0;
/** Functions are compared by their runs of this many bytes. A run that more than `COMMON` of them have says nothing. */
const [RUN, COMMON] = [6, 60];
/** A function's pull on the next fades over about this many bytes. */
const FADE = 12_000;

/** Takes numbers, and runs of bytes that start with their length, from the front of some bytes. */
function readerOf(bytes) {
  let at = 0;
  const number = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * number());
  const sized = (length = number()) => bytes.subarray(at, (at += length));
  const section = (id) => {
    while (number() !== id) sized();
    return readerOf(sized());
  };
  return { number, sized, section, list: (item) => Array.from({ length: number() }, item) };
}

function functionsOf(module) {
  const code = readerOf(module.subarray(8)).section(CODE_SECTION);
  return code.list(() => code.sized());
}

const importsOf = (module) =>
  WebAssembly.Module.imports(new WebAssembly.Module(module)).filter(({ kind }) => kind === "function").length;

/** Makes a failed bounds check a plain trap, so that wasm-opt drops its arguments from every caller. That saves 2%. */
function trapOnBounds(module) {
  const [section] = WebAssembly.Module.customSections(new WebAssembly.Module(module), "name");
  const names = readerOf(Buffer.from(section)).section(FUNCTION_NAMES);
  const [bodies, imported] = [functionsOf(module), importsOf(module)];
  for (const [index, name] of names.list(() => [names.number(), names.sized().toString()]))
    if (/::(panic_bounds_check|slice_index_fail)$/.test(name))
      bodies[index - imported].subarray(0, -1).fill(UNREACHABLE);
  return module;
}

/** Greedily, each next function is the one with the most runs in common with those just before it. */
function orderOf(bodies) {
  const owners = new Map();
  const functions = bodies.map((body, index) => {
    const runs = new Set(Array.from({ length: body.length - RUN }, (_, at) => body.readUIntLE(at, RUN)));
    return { index, runs, length: body.length, pull: 0 };
  });
  for (const each of functions)
    for (const run of each.runs) (owners.get(run) ?? owners.set(run, []).get(run)).push(each);
  const score = ({ pull, runs }) => pull / Math.sqrt(runs.size + 20);
  const [left, order] = [new Set(functions), []];
  while (left.size > 0) {
    const next = [...left].reduce((best, each) => (score(each) > score(best) ? each : best));
    left.delete(next);
    order.push(next.index);
    for (const each of left) each.pull *= FADE / (FADE + next.length);
    for (const run of next.runs) {
      const sharers = owners.get(run);
      if (sharers.length < COMMON) for (const each of sharers) each.pull += 1 / sharers.length;
    }
  }
  return order;
}

/** wasm-opt takes no order, but it can sort by name. So each function is named after its place. */
function namesFor(order, imported) {
  const number = (value) => (value < 128 ? [value] : [(value % 128) + 128, ...number(value >> 7)]);
  const sized = (bytes) => [...number(bytes.length), ...bytes];
  const text = (string) => sized(Buffer.from(string));
  const names = [];
  order.forEach((index, place) => (names[index] = [...number(imported + index), ...text(`f${1e6 + place}`)]));
  const content = [...text("name"), FUNCTION_NAMES, ...sized([...number(names.length), ...names.flat()])];
  return Buffer.from([CUSTOM_SECTION, ...sized(content)]);
}

const [input, output] = process.argv.slice(2);
const tool = fileURLToPath(new URL("node_modules/binaryen/bin/wasm-opt", import.meta.url));
const wasmOpt = (from, ...options) =>
  execFileSync(process.execPath, [tool, from, ...options, "-o", output], { stdio: "inherit" });

writeFileSync(output, trapOnBounds(readFileSync(input)));
// Inlining and sharing expressions make more locals, which compress worse. The low memory is the far end of the stack.
// Running the passes a second time saves 3 kB.
const skipped = ["--skip-pass=inlining-optimizing", "--skip-pass=local-cse"];
wasmOpt(output, "-Oz", "-Oz", ...skipped, "--low-memory-unused", "--strip-debug");
const module = readFileSync(output);
appendFileSync(output, namesFor(orderOf(functionsOf(module)), importsOf(module)));
// The levels run no passes, but without them it writes longer code.
wasmOpt(output, "--reorder-functions-by-name", "--optimize-level=2", "--shrink-level=1");
