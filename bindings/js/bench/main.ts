// Prints the table of the JavaScript benchmarks. `WORKLOAD PEER [N]` runs one row alone, and prints it as JSON.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import * as bullets from "./bullets.js";
import type { Timing } from "./measure.js";
import * as swarm from "./swarm.js";

const WORKLOADS = new Map([
  ["swarm2d", { ...swarm, count: 10_000 }],
  ["bullets2d", { ...bullets, count: 50_000 }],
] as [string, { peers: object; run(peer: string, count: number): Promise<Timing>; count: number }][]);

type Row = Timing & { mean_depth?: number; max_depth?: number };

/** Each in a process of its own, so that none inherits another's heap or compiled code. */
function runApart(workload: string, peer: string): Row {
  const output = execFileSync(process.execPath, [fileURLToPath(import.meta.url), workload, peer], { encoding: "utf8" });
  return JSON.parse(output) as Row;
}

function printTable(): void {
  console.log("| Workload | Engine | Median ms | p99 ms | Over Jostle | Begins a step | Overlap, mean / worst |");
  console.log("|---|---|--:|--:|--:|--:|--:|");
  for (const [workload, { peers }] of WORKLOADS) {
    let ours: number | undefined;
    for (const peer of Object.keys(peers)) {
      const { median_ms, p99_ms, begin_per_step, mean_depth, max_depth } = runApart(workload, peer);
      ours ??= median_ms;
      const times = [median_ms.toFixed(2), p99_ms.toFixed(2), `${(median_ms / ours).toFixed(1)}x`];
      const overlap = mean_depth === undefined ? "" : `${mean_depth.toFixed(3)} / ${max_depth?.toFixed(3)}`;
      console.log(`| ${[workload, peer, ...times, begin_per_step.toFixed(0), overlap].join(" | ")} |`);
    }
  }
  console.log("\n| Module | kB | Gzipped kB |\n|---|--:|--:|");
  for (const module of ["jostle/2d.wasm", "jostle/3d.wasm", "jostle/levels.wasm"]) {
    const bytes = readFileSync(new URL(import.meta.resolve(module)));
    const sizes = [bytes, gzipSync(bytes, { level: 9 })].map(({ length }) => (length / 1000).toFixed(0));
    console.log(`| ${[module, ...sizes].join(" | ")} |`);
  }
}

const [name, peer = "jostle", count] = process.argv.slice(2);
const workload = WORKLOADS.get(name);
const n = Number(count ?? workload?.count);
if (name === undefined) {
  printTable();
} else if (workload && Object.hasOwn(workload.peers, peer) && Number.isInteger(n) && n > 0) {
  console.log(JSON.stringify({ workload: name, peer: `js-${peer}`, n, ...(await workload.run(peer, n)) }));
} else {
  const choices = [...WORKLOADS].map(([each, { peers }]) => `  ${each} ${Object.keys(peers).join("|")} [N]`);
  console.error(`Give no arguments for the whole table, or one of:\n${choices.join("\n")}`);
  process.exitCode = 2;
}
