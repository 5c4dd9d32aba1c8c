// What both entry points export as it is.

export { type ErrorCode, JostleError } from "./error.js";
export { EventBuffer } from "./event-buffer.js";
export { type Phase, PHASES, type Unsubscribe } from "./subscriptions.js";

export type { DebugLines, LineRole, Region } from "./debug-lines.js";
export type { CharacterDescription, CharacterFacts } from "./descriptions/body.js";
export type { Chunk } from "./descriptions/chunk.js";
export type { Hears, Response } from "./descriptions/collider.js";
export type { Settings } from "./descriptions/settings.js";
export type { Fill, KindKey, Unloaded } from "./descriptions/terrain.js";
export type { EncodedState } from "./interfaces.js";
export type { WasmSource } from "./loader.js";
export type { Attribute, Points, QuaternionObject, StridedPoints, VectorLike } from "./math.js";
export type { Diagnostics } from "./reports.js";
export type { Spread } from "./sampler.js";
export type { StepOptions } from "./world.js";
