// The ways in which artists mark collision in a model's names and custom properties.

import type { Object3D } from "three";

/** @internal */
export const FORMS = ["mesh", "convex", "box", "ball", "capsule", "cylinder"] as const;

/** What a mesh collides as: its triangles, their hull, or a simple shape that is fitted to its bounds. */
export type Form = (typeof FORMS)[number];

/** @internal What an object's name or properties say about it and its children. */
export interface Mark {
  /** Null if it never collides. */
  form: Form | null;
  /** Whether it is there for collision alone, and is not meant to be drawn. */
  collisionOnly: boolean;
  reason: string;
}

const UNREAL: Record<string, Form> = { UCX: "convex", UBX: "box", USP: "ball", UCP: "capsule" };
const COLLISION = /^(collision|collisions|collider|colliders|collides|collide|collidable|solid|physics)$/i;
const DENIAL = /^(|0|false|no|none|off)$/i;

/** @internal The name that the artist gave. `GLTFLoader` rewrites `name`, and keeps the original in `userData`. */
export function nameOf(object: Object3D): string {
  const original: unknown = object.userData.name;
  return typeof original === "string" ? original : object.name;
}

/** @internal */
export function markOf(object: Object3D): Mark | null {
  // Blender numbers its copies, as in "wall-col.001".
  return markOfName(nameOf(object).replace(/\.\d+$/, "")) ?? markOfExtras(object.userData);
}

function markOfName(name: string): Mark | null {
  const [suffix, word] = /[-_$](col|colonly|convcol|convcolonly|navmesh|noimp)$/i.exec(name) ?? [];
  if (suffix) {
    const form = /^(navmesh|noimp)$/i.test(word) ? null : /^conv/i.test(word) ? "convex" : "mesh";
    return { form, collisionOnly: /only$/i.test(word), reason: `its name ends in ${suffix}` };
  }
  const [prefix, letters] = /^(UCX|UBX|USP|UCP)_/i.exec(name) ?? [];
  if (prefix)
    return { form: UNREAL[letters.toUpperCase()], collisionOnly: true, reason: `its name starts with ${prefix}` };
  const [detail] = /_LOD0*[1-9]\d*$/i.exec(name) ?? [];
  return detail ? { form: null, collisionOnly: false, reason: `its name ends in ${detail}` } : null;
}

function markOfExtras(extras: Record<string, unknown>): Mark | null {
  for (const [key, value] of Object.entries(extras)) {
    if (key === "name" || !(typeof value === "string" || typeof value === "number" || typeof value === "boolean"))
      continue;
    const written = String(value);
    if (!COLLISION.test(key) && !COLLISION.test(written)) continue;
    const named = /^(hull|convex_?hull)$/i.test(written)
      ? "convex"
      : /^sphere$/i.test(written)
        ? "ball"
        : written.toLowerCase();
    const form = DENIAL.test(written) ? null : (FORMS.find((each) => each === named) ?? "mesh");
    return { form, collisionOnly: false, reason: `its property ${key} is ${written}` };
  }
  return null;
}
