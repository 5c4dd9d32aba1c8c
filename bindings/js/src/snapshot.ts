// Names live in JavaScript, so a world that has some wraps the engine's snapshot in an envelope:
// the magic, a version, the length and the checksum of the names (u32 each, little-endian), the names as JSON.

import { JostleError } from "./error.js";
import type { Names } from "./registry.js";

const MAGIC = new TextEncoder().encode("JOSTNAME");
const VERSION = 1;
const HEADER = MAGIC.length + 12;

export function wrap(snapshot: Uint8Array, names: Names): Uint8Array<ArrayBuffer> {
  if (names.size === 0) return snapshot as Uint8Array<ArrayBuffer>;
  const json = new TextEncoder().encode(JSON.stringify([...names]));
  const bytes = new Uint8Array(HEADER + json.length + snapshot.length);
  const header = new DataView(bytes.buffer, MAGIC.length);
  [VERSION, json.length, checksum(json)].forEach((field, i) => header.setUint32(i * 4, field, true));
  bytes.set(MAGIC);
  bytes.set(json, HEADER);
  bytes.set(snapshot, HEADER + json.length);
  return bytes;
}

export function unwrap(bytes: Uint8Array): { snapshot: Uint8Array; names: Names } {
  if (!MAGIC.every((byte, i) => bytes[i] === byte)) return { snapshot: bytes, names: new Map() };
  if (bytes.length < HEADER) throw refusal("it is truncated");
  const header = new DataView(bytes.buffer, bytes.byteOffset + MAGIC.length);
  const [version, length, sum] = [0, 4, 8].map((at) => header.getUint32(at, true));
  if (version !== VERSION)
    throw refusal(`its names are of version ${version}, and this release reads version ${VERSION}`);
  const json = bytes.subarray(HEADER, HEADER + length);
  if (json.length < length) throw refusal("it is truncated");
  const names = checksum(json) === sum ? parse(json) : null;
  if (!names) throw refusal("its names are damaged");
  return { snapshot: bytes.subarray(HEADER + length), names };
}

function parse(json: Uint8Array): Names | null {
  try {
    const names = new Map(JSON.parse(new TextDecoder().decode(json)) as [string, unknown][]);
    return [...names.values()].every((name) => typeof name === "string") ? (names as Names) : null;
  } catch {
    return null;
  }
}

/** FNV-1a. */
function checksum(bytes: Uint8Array): number {
  return bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0;
}

function refusal(reason: string): JostleError {
  return new JostleError("snapshot", `the snapshot cannot be restored: ${reason}`);
}
