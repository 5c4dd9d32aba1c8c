// Prints the table of the JavaScript benchmarks. `WORKLOAD PEER [N]` runs one row alone, and prints it as JSON.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import * as bullets from "./bullets.js";
import type { Timing } from "./measure.js";
import * as shooter from "./shooter.js";
import * as swarm from "./swarm.js";
import * as walk from "./walk.js";

interface Workload {
  peers: object;
  run(peer: string, count: number): Promise<Timing>;
  count: number;
  /** Figures that show that a peer did the same job: each within this share of Jostle's, or with 0, zero for both. */
  sameJob: Record<string, number>;
  /** Why it cannot run here. */
  missing?: string;
}

const WORKLOADS = new Map<string, Workload>([
  ["swarm2d", { ...swarm, count: 10_000 }],
  ["bullets2d", { ...bullets, count: 50_000 }],
  ["shooter2d", { ...shooter, count: 10_000 }],
  ["level-walk", { ...walk, count: 500 }],
]);

type Row = Timing & Record<string, number | undefined>;

function differences({ sameJob }: Workload, ours: Row, theirs: Row): string[] {
  return Object.entries(sameJob).flatMap(([figure, share]) => {
    const [a, b] = [ours[figure] ?? NaN, theirs[figure] ?? NaN];
    const agrees = share === 0 ? b === 0 : Math.abs(a - b) <= share * a;
    return agrees ? [] : [`${figure} is ${b}, against ${share === 0 ? 0 : a}`];
  });
}

/** Each in a process of its own, so that none inherits another's heap or compiled code. */
function runApart(workload: string, peer: string): Row {
  const output = execFileSync(process.execPath, [fileURLToPath(import.meta.url), workload, peer], { encoding: "utf8" });
  return JSON.parse(output) as Row;
}

function printTable(): void {
  console.log("| Workload | Engine | Median ms | p99 ms | Over Jostle | Begins a step | Overlap, mean / worst |");
  console.log("|---|---|--:|--:|--:|--:|--:|");
  for (const [name, workload] of WORKLOADS) {
    if (workload.missing) console.error(`${name} is skipped: ${workload.missing}`);
    let ours: Row | undefined;
    for (const peer of workload.missing ? [] : Object.keys(workload.peers)) {
      const row = runApart(name, peer);
      const { median_ms, p99_ms, begin_per_step, mean_depth, max_depth } = row;
      ours ??= row;
      for (const difference of differences(workload, ours, row)) {
        console.error(`${peer} did not do the job of ${name}: ${difference}`);
        process.exitCode = 1;
      }
      const times = [median_ms.toFixed(2), p99_ms.toFixed(2), `${(median_ms / ours.median_ms).toFixed(1)}x`];
      const overlap = mean_depth === undefined ? "" : `${mean_depth.toFixed(3)} / ${max_depth?.toFixed(3)}`;
      console.log(`| ${[name, peer, ...times, begin_per_step.toFixed(0), overlap].join(" | ")} |`);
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
} else if (workload?.missing) {
  console.error(`${name} cannot run: ${workload.missing}`);
  process.exitCode = 2;
} else if (workload && Object.hasOwn(workload.peers, peer) && Number.isInteger(n) && n > 0) {
  console.log(JSON.stringify({ workload: name, peer: `js-${peer}`, n, ...(await workload.run(peer, n)) }));
} else {
  const choices = [...WORKLOADS].map(([each, { peers }]) => `  ${each} ${Object.keys(peers).join("|")} [N]`);
  console.error(`Give no arguments for the whole table, or one of:\n${choices.join("\n")}`);
  process.exitCode = 2;
}
