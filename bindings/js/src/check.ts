// Checks of type and form. The engine checks the values.

import { invalid, isList, JostleError, show } from "./error.js";

/** Makes a check that a value is an object with no keys but these, so that a misspelt one is never ignored. */
export function fields<const K extends string>(what: string, keys: readonly K[]) {
  const known = new Set<string>(keys);
  return (value: unknown): Partial<Record<K, unknown>> => {
    const given = object(value, what);
    for (const key in given) if (!known.has(key)) throw unknownKey(what, key, keys);
    return given as Partial<Record<K, unknown>>;
  };
}

function unknownKey(what: string, key: string, keys: readonly string[]): JostleError {
  const plain = (name: string) => name.toLowerCase().replaceAll("_", "");
  const meant = keys.find((known) => plain(known) === plain(key));
  const advice = meant === undefined ? `its keys are ${keys.join(", ")}` : `write ${meant}`;
  return new JostleError("invalid", `${what} has no key ${show(key)}: ${advice}`);
}

export function object(value: unknown, what: string): Record<string, unknown> {
  if (typeof value !== "object" || value === null || isList(value)) throw invalid(what, "an object", value);
  return value as Record<string, unknown>;
}

export function list(value: unknown, what: string): ArrayLike<unknown> {
  if (!isList(value)) throw invalid(what, "an array", value);
  return value;
}

export function text(value: unknown, what: string): string {
  if (typeof value !== "string") throw invalid(what, "a string", value);
  return value;
}

export function optionalText(value: unknown, what: string): string | undefined {
  return value == null ? undefined : text(value, what);
}

export function integer(value: unknown, what: string, min: number, max: number): number {
  if (typeof value !== "number" || !Number.isInteger(value) || value < min || value > max) {
    throw invalid(what, `a whole number from ${min} to ${max}`, value);
  }
  return value;
}

export function choice<T>(value: unknown, what: string, choices: readonly T[]): number {
  const place = choices.indexOf(value as T);
  if (place < 0) throw invalid(what, `one of ${choices.map((each) => show(each)).join(", ")}`, value);
  return place;
}

/** Such as "x, y and z". */
export function axisNames(count: number): string {
  return ["x and y", "x, y and z", "x, y, z and w"][count - 2];
}

export function bytes(value: unknown, what: string): Uint8Array {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  throw invalid(what, "a Uint8Array or an ArrayBuffer", value);
}
