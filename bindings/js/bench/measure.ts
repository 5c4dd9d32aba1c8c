import type { Counts } from "./scene.js";

const WARM_UP = 60;
const SAMPLES = 240;

export interface Timing {
  median_ms: number;
  p99_ms: number;
  steps: number;
  begin_per_step: number;
  end_per_step: number;
}

/** With `CLOCK=cpu` it is the process's CPU time, which other programs on a busy machine disturb less. */
function now(): number {
  if (process.env.CLOCK !== "cpu") return performance.now();
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Times `frame`, and not `prepare`. */
export function measure<Input>(prepare: (step: number) => Input, frame: (input: Input) => Counts): Timing {
  const times: number[] = [];
  let [begin, end] = [0, 0];
  for (let step = 0; step < WARM_UP + SAMPLES; step++) {
    const input = prepare(step);
    const start = now();
    const counts = frame(input);
    if (step < WARM_UP) continue;
    times.push(now() - start);
    begin += counts[0];
    end += counts[1];
  }
  times.sort((a, b) => a - b);
  const quantile = (share: number) => times[Math.ceil(SAMPLES * share) - 1];
  return {
    median_ms: quantile(0.5),
    p99_ms: quantile(0.99),
    steps: SAMPLES,
    begin_per_step: begin / SAMPLES,
    end_per_step: end / SAMPLES,
  };
}
