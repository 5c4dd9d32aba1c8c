// Edits that a client makes at once and a host checks. Requests and replies are plain JSON, for any transport.

import { fields, object } from "../check.js";
import type { ArrayForm } from "../descriptions/array-form.js";
import { invalid } from "../error.js";
import type { VectorInput } from "../math.js";
import type { Terrain } from "../terrain.js";
import * as wasm from "../wasm/jostle_3d.js";
import { type Change, type Edit, type Outcome, readChanges, readOutcome, writeEdit } from "./edit.js";
import { type VoxelLike, writeVoxel } from "./voxel.js";
import { Voxels } from "./voxels.js";

/** What a client sends to the host. */
export interface EditRequest {
  /** Counts up from 1 for each client. */
  id: number;
  /** The tick of the input that made the edit. */
  tick: number;
  /** Where the player's eyes were. */
  position: number[];
  edit: ArrayForm<Edit, 3>;
}

/** What the host sends back. The other clients need its changes too. */
export interface EditReply extends Outcome {
  /** The request's id. */
  id: number;
}

/** What a host allows. */
export interface HostRules {
  /** The farthest from the eyes to the cell, in world units; default 6. */
  reach?: number;
  /** How far a request's position may be from the host's; default 1. Too small, and a jostled player is refused. */
  position_slack?: number;
  /** The age of the oldest request that is heard, in ticks; default 120. It must cover the latency. */
  max_age?: number;
  /** The ticks that one edit takes to earn; default 5. 0 is no limit. */
  ticks_per_edit?: number;
  /** How many edits can be saved up and made at once; default 4. */
  burst?: number;
}

const rulesFields = fields("a host's rules", ["reach", "position_slack", "max_age", "ticks_per_edit", "burst"]);
const requestFields = fields("a request", ["id", "tick", "position", "edit"]);
const replyFields = fields("a reply", ["id", "changes", "refusal"]);

function terrainOf(voxels: unknown): Terrain<3> {
  if (voxels instanceof Voxels) return voxels.terrain;
  throw invalid("the first argument", "a Voxels", voxels);
}

/** Applies a client's edits at once, and takes back those that the host refuses. */
export class Predictor {
  private readonly terrain: Terrain<3>;
  private readonly pending: wasm.Predictor;

  constructor(voxels: Voxels) {
    this.terrain = terrainOf(voxels);
    this.pending = this.terrain.link.wire.direct(() => new wasm.Predictor());
  }

  /** Applies an edit, and gives the request to send unless it is refused here. `position` is the eyes' at `tick`. */
  predict(edit: Edit, tick: number, position: VectorInput<3>): Outcome & { request: EditRequest | null } {
    const args = this.terrain.args();
    const cell = writeEdit(args, edit);
    const eyes = args.count(tick, "tick").vector(position, "position").lastVector();
    const reply = this.terrain.link.change("predict", args, this.pending);
    const id = reply.number();
    const outcome = readOutcome(reply);
    return {
      ...outcome,
      request: outcome.refusal ? null : { id, tick, position: eyes, edit: plain(edit, cell) },
    };
  }

  /** Takes the host's reply, in any order, and returns what that changed here: nothing, if the prediction was right. */
  settle(reply: EditReply): Change[] {
    const { id, changes } = replyFields(reply);
    const args = this.terrain.args().count(id, "id");
    args.list(changes, "changes", (change) => {
      const { cell, before, after } = object(change, "a change");
      writeVoxel(writeVoxel(args.cell(cell, "cell"), before), after);
    });
    return readChanges(this.terrain.link.change("settle", args, this.pending));
  }

  /** Takes word of what the host has in a cell, say after another player's edit, and returns what that changed here. */
  receive(cell: VectorInput<3>, voxel: VoxelLike): Change[] {
    const args = writeVoxel(this.terrain.args().cell(cell, "cell"), voxel);
    return readChanges(this.terrain.link.change("receive", args, this.pending));
  }

  /** Takes back every edit that awaits a reply, say when the connection is lost. */
  rollBack(): void {
    this.terrain.link.change("roll_back", this.terrain.args(), this.pending);
  }
}

/** A copy whose cell is a plain array, which JSON can carry. */
function plain(edit: Edit, cell: number[]): EditRequest["edit"] {
  const entries = Object.entries<unknown>(edit).map(([key, value]) => [key, key === "voxel" ? value : value && cell]);
  return JSON.parse(JSON.stringify(Object.fromEntries(entries))) as EditRequest["edit"];
}

/** Judges one player's requests. A host keeps one for each player, and gives it the requests in the order sent. */
export class Host {
  private readonly terrain: Terrain<3>;
  private readonly seen: wasm.Host;

  constructor(voxels: Voxels, rules: HostRules = {}) {
    this.terrain = terrainOf(voxels);
    const { wire } = this.terrain.link;
    const given = rulesFields(rules);
    const args = wire.args();
    for (const key of ["reach", "position_slack"] as const) if (args.given(given[key])) args.number(given[key], key);
    for (const key of ["max_age", "ticks_per_edit", "burst"] as const)
      if (args.given(given[key])) args.count(given[key], key);
    this.seen = wire.direct(() => new wasm.Host());
    wire.call(this.seen, "set_rules", args);
  }

  /** Notes where the host has the player's eyes. Call it on every tick. */
  observe(tick: number, position: VectorInput<3>): void {
    const { wire } = this.terrain.link;
    wire.call(this.seen, "observe", wire.args().count(tick, "tick").vector(position, "position"));
  }

  /** Checks a request's tick, position, reach, rate and overlap, and applies it if all is well. */
  judge(request: EditRequest): EditReply {
    const { id, tick, position, edit } = requestFields(request);
    const args = this.terrain.args().count(id, "id");
    writeEdit(args, edit);
    args.count(tick, "tick").vector(position, "position");
    return { id: id as number, ...readOutcome(this.terrain.link.change("judge", args, this.seen)) };
  }
}
