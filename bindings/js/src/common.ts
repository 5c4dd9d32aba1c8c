// What both entry points export as it is.

import type * as lines from "./debug-lines.js";
import type { ArrayForm } from "./descriptions/array-form.js";
import type * as body from "./descriptions/body.js";
import type * as chunk from "./descriptions/chunk.js";
import type * as terrain from "./descriptions/terrain.js";
import type { Dim } from "./math.js";

export { type ErrorCode, JostleError } from "./error.js";
export { EventBuffer } from "./event-buffer.js";
export { type Phase, PHASES, type Unsubscribe } from "./subscriptions.js";

export type { DebugLines, LineRole } from "./debug-lines.js";
export type { CharacterFacts } from "./descriptions/body.js";
export type { Hears, Response } from "./descriptions/collider.js";
export type { Settings } from "./descriptions/settings.js";
export type { KindKey, Unloaded } from "./descriptions/terrain.js";
export type { EncodedState } from "./interfaces.js";
export type { WasmSource } from "./loader.js";
export type { Attribute, Points, QuaternionObject, StridedPoints, VectorLike } from "./math.js";
export type { Diagnostics } from "./reports.js";
export type { Spread } from "./sampler.js";
export type { StepOptions } from "./world.js";

export type CharacterDescription = ArrayForm<body.CharacterDescription, Dim>;
export type Chunk = ArrayForm<chunk.Chunk, Dim>;
export type Fill = ArrayForm<terrain.Fill, Dim>;
export type Region = ArrayForm<lines.Region, Dim>;
