import { BodyHandle } from "../body.js";
import { readState, writeState } from "../character.js";
import { fields, optionalText } from "../check.js";
import type { Body, CharacterState, EncodedState } from "../interfaces.js";
import type { Vector, VectorInput } from "../math.js";
import type { Reader } from "../reader.js";
import type { Registry } from "../registry.js";
import { registryOf, type World } from "../world.js";
import type { Writer } from "../writer.js";

/** How a player moves. Lengths are in world units and times in seconds. */
export interface WalkerSettings {
  /** The body's width and depth; default 0.6. */
  width?: number;
  /** Default 1.8. */
  height?: number;
  /** Default 1.62. */
  eye_height?: number;
  /** Default 1.35. */
  sneak_eye_height?: number;
  /** Highest ledge climbed without a jump; default 0.6. */
  step_height?: number;
  /** How far below the feet there can be ground; default 0.05. */
  snap?: number;
  /** Default 4.3. */
  walk_speed?: number;
  /** Default 5.6. */
  sprint_speed?: number;
  /** Default 1.3. */
  sneak_speed?: number;
  /** Default 12. At 0 it cannot take off. */
  fly_speed?: number;
  /** Default 2.6. */
  swim_speed?: number;
  /** The rate at which level velocity nears its target, times the friction of the block underfoot; default 12. */
  easing?: number;
  /** Default 8.4, which against the default gravity clears one block and not a fence. */
  jump_speed?: number;
  /** Default 32. */
  gravity?: number;
  /** Default 78. */
  max_fall_speed?: number;
  /** The longest time between two presses of jump that start or end flight; default 0.3. */
  double_tap?: number;
}

/** What the player holds down during one step. */
export interface WalkerInput {
  /** To the right and forward, each -1 to 1. Diagonals are no faster. */
  movement?: VectorInput<2>;
  /** The way that the player looks; default -z. Only its level part counts. */
  facing?: VectorInput<3>;
  /** Jumps, swims up or flies up. A double tap starts and ends flight. */
  jump?: boolean;
  sprint?: boolean;
  /** Creeps and holds edges, dives or flies down. */
  sneak?: boolean;
}

/** All that a walker remembers between steps: a plain value to keep, send as JSON and set. */
export interface WalkerState {
  /** The centre of the feet. */
  position: Vector<3>;
  /** Add to it to throw the player. */
  velocity: Vector<3>;
  up: Vector<3>;
  /** The way that gravity pulls, if not against `up`. */
  pull: Vector<3> | null;
  /** The time left for a second press of jump. */
  tapWindow: number;
  flying: boolean;
  swimming: boolean;
  /** Whether it swam into a wall in the last step, so that jump climbs out. */
  againstBank: boolean;
  sneaking: boolean;
  jumpHeld: boolean;
  /** What it stands on and what it ran into. */
  character: CharacterState<3>;
}

/** A state as a walker takes it. */
export type WalkerStateLike = Omit<WalkerState, "position" | "velocity" | "up" | "pull" | "character"> & {
  position: VectorInput<3>;
  velocity: VectorInput<3>;
  up: VectorInput<3>;
  pull: VectorInput<3> | null;
  character: EncodedState | null;
};

/** In the wire's order. */
const SETTINGS = [
  ...(["width", "height", "eye_height", "sneak_eye_height", "step_height", "snap"] as const),
  ...(["walk_speed", "sprint_speed", "sneak_speed", "fly_speed", "swim_speed"] as const),
  ...(["easing", "jump_speed", "gravity", "max_fall_speed", "double_tap"] as const),
];
const FLAGS = ["flying", "swimming", "againstBank", "sneaking", "jumpHeld"] as const;
const settingsFields = fields("a walker's settings", SETTINGS);
const walkerFields = fields("a walker", [...SETTINGS, "name", "position"]);
const inputFields = fields("a walker's input", ["movement", "facing", "jump", "sprint", "sneak"]);
const stateFields = fields("a walker's state", [
  "position",
  "velocity",
  "up",
  "pull",
  "tapWindow",
  ...FLAGS,
  "character",
]);

/** A first-person player that walks, sprints, sneaks, jumps, swims and flies. Snapshots hold its body, not its `state`. */
export class Walker {
  /** A character with one solid box, placed by its feet. */
  readonly body: Body<3>;
  private readonly registry: Registry<3>;
  private readonly settings: ReturnType<typeof settingsFields>;
  /** As the last step left it. The world may have moved the body since. */
  private last: WalkerState;

  /** Adds a walker's body to a world. */
  constructor(world: World<3>, description?: WalkerSettings & { name?: string; position?: VectorInput<3> });
  /** Takes up a walker's body, say in a clone or a snapshot from elsewhere. Then assign its `state`. */
  constructor(body: Body<3>, settings?: WalkerSettings);
  constructor(place: World<3> | Body<3>, description: object = {}) {
    this.registry = registryOf(place, 3);
    const { link } = this.registry;
    if (place instanceof BodyHandle) {
      this.settings = { ...settingsFields(description) };
      this.body = place as Body<3>;
      this.last = readWalkerState(this.registry, link.ask("walker_at", this.writeSettings(place.args())));
      return;
    }
    const { name, position, ...settings } = walkerFields(description);
    const label = optionalText(name, "name");
    this.settings = settings;
    const reply = link.change(
      "insert_walker",
      this.writeSettings(link.args()).vector(position ?? [0, 0, 0], "position"),
    );
    this.body = this.registry.addMadeBody(reply, label);
    this.last = readWalkerState(this.registry, reply);
  }

  /** A copy of its state. Assigning one teleports the body to it. */
  get state(): WalkerState {
    const { velocity, up, pull } = this.last;
    const { position, characterState: character } = this.body;
    return {
      ...this.last,
      position,
      velocity: [...velocity],
      up: [...up],
      pull: pull && [...pull],
      character,
    };
  }

  set state(state: WalkerStateLike) {
    this.change("set_walker_state", this.args(state));
  }

  /** Where the camera goes. */
  get eyes(): Vector<3> {
    return this.body.link.ask("eyes", this.args(this.last)).vector();
  }

  /** Moves the body at once by one input. Call it before each step of the world. */
  step(input: WalkerInput, dt: number): void {
    this.change("walk", writeInput(this.args(this.last), input).number(dt, "dt"));
  }

  /** The state that `step` would give from `state`, changing nothing: for replaying inputs after a host's correction. */
  dryRun(state: WalkerStateLike, input: WalkerInput, dt: number): WalkerState {
    const { link } = this.body;
    return readWalkerState(this.registry, link.ask("dry_walk", writeInput(this.args(state), input).number(dt, "dt")));
  }

  /** Gives it a new way up, with its feet on the side of its body that now faces down. */
  stand(up: VectorInput<3>): void {
    this.change("stand", this.args(this.last).vector(up, "up"));
  }

  private change(method: "walk" | "stand" | "set_walker_state", args: Writer): void {
    this.last = readWalkerState(this.registry, this.body.link.change(method, args));
  }

  private args(state: unknown): Writer {
    return writeWalkerState(this.writeSettings(this.body.args()), state);
  }

  private writeSettings(writer: Writer): Writer {
    for (const key of SETTINGS) if (writer.given(this.settings[key])) writer.number(this.settings[key], key);
    return writer;
  }
}

function writeInput(writer: Writer, input: unknown): Writer {
  const { movement, facing, jump, sprint, sneak } = inputFields(input);
  writer.vector(movement ?? [0, 0], "movement", 2).vector(facing ?? [0, 0, -1], "facing");
  return writer
    .flag(jump ?? false, "jump")
    .flag(sprint ?? false, "sprint")
    .flag(sneak ?? false, "sneak");
}

function writeWalkerState(writer: Writer, state: unknown): Writer {
  const given = stateFields(state);
  writer.vector(given.position, "position").vector(given.velocity, "velocity").vector(given.up, "up");
  if (writer.given(given.pull)) writer.vector(given.pull, "pull");
  writer.number(given.tapWindow, "tapWindow");
  for (const key of FLAGS) writer.flag(given[key], key);
  return writeState(writer, given.character);
}

function readWalkerState(registry: Registry<3>, reply: Reader<3>): WalkerState {
  return {
    position: reply.vector(),
    velocity: reply.vector(),
    up: reply.vector(),
    pull: reply.flag() ? reply.vector() : null,
    tapWindow: reply.number(),
    flying: reply.flag(),
    swimming: reply.flag(),
    againstBank: reply.flag(),
    sneaking: reply.flag(),
    jumpHeld: reply.flag(),
    character: readState(registry, reply),
  };
}
