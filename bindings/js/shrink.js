// `node shrink.js IN OUT` runs wasm-opt on a module that has no names, and puts functions that are alike side by side.
// gzip looks back only 32 kB, so that order alone saves 5%.

import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const [CUSTOM_SECTION, CODE_SECTION, FUNCTION_NAMES] = [0, 10, 1];
/** Functions are compared by their runs of this many bytes. A run that more than `COMMON` of them have says nothing. */
const [RUN, COMMON] = [6, 60];
/** A function's pull on the next fades over about this many bytes. */
const FADE = 12_000;

function functionsOf(module) {
  let at = 8;
  const number = () => (module[at] < 128 ? module[at++] : module[at++] - 128 + 128 * number());
  const sized = (length = number()) => module.subarray(at, (at += length));
  while (module[at++] !== CODE_SECTION) sized();
  number();
  return Array.from({ length: number() }, () => sized());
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

// Inlining and sharing expressions make more locals, which compress worse. The low memory is the far end of the stack.
// Rebuilding the control flow and running the passes again finds more.
const passes = ["-Oz", "--flatten", "--rereloop", "-Oz", "--flatten", "--rereloop", "-Oz", "-Oz"];
wasmOpt(input, ...passes, "--skip-pass=inlining-optimizing", "--skip-pass=local-cse", "--low-memory-unused");
const module = readFileSync(output);
const imported = WebAssembly.Module.imports(new WebAssembly.Module(module)).filter(({ kind }) => kind === "function");
appendFileSync(output, namesFor(orderOf(functionsOf(module)), imported.length));
// The levels run no passes, but without them it writes longer code.
wasmOpt(output, "--reorder-functions-by-name", "--optimize-level=2", "--shrink-level=1");
