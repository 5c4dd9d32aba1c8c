/**
 * Why a call was refused.
 *
 * - `invalid`: a value has the wrong type or breaks a rule.
 * - `stale`: the body, collider or terrain was removed, or belongs to another world.
 * - `limit`: the job is larger than the engine takes on.
 * - `snapshot`: the bytes are truncated, damaged, of the other dimension or from a newer release.
 * - `state`: the call came at the wrong time, such as before `init` or after `dispose`.
 * - `file`: a level or the `.wasm` could not be read.
 * - `internal`: a bug in Jostle, or it ran out of memory.
 */
export type ErrorCode = "invalid" | "stale" | "limit" | "snapshot" | "state" | "file" | "internal";

/** A refused call. Unless its code is `internal`, the world is as it was. */
export class JostleError extends Error {
  override readonly name = "JostleError";
  /** The sort of mistake. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** @internal */
export function invalid(what: string, rule: string, got: unknown): JostleError {
  return new JostleError("invalid", `${what} must be ${rule}, got ${show(got)}`);
}

/** @internal A short text for any value, however large or circular. */
export function show(value: unknown, depth = 0): string {
  if (typeof value === "string") return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}...` : value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  const brief = (items: string[], count: number) => (count > items.length ? [...items, "..."] : items).join(", ");
  if (isList(value)) {
    const first = Array.from({ length: depth > 0 ? 0 : Math.min(value.length, 6) }, (_, i) => show(value[i], 1));
    return `[${brief(first, value.length)}]`;
  }
  const type = (value as { constructor?: { name?: string } }).constructor?.name ?? "Object";
  const keys = Object.keys(value);
  return type === "Object" ? `{${brief(keys.slice(0, 6), keys.length)}}` : `an instance of ${type}`;
}

/** @internal Whether a value is an array or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** @internal The message of whatever was thrown. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : show(thrown);
}
