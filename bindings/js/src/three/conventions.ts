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
  /** For one of Unreal's, the rest of its name, which is that of the mesh that it stands in for. */
  replaces?: string;
}

const UNREAL: Record<string, Form> = { UCX: "convex", UBX: "box", USP: "ball", UCP: "capsule" };
const GODOT: Record<string, Form | null> = {
  col: "mesh",
  colonly: "mesh",
  convcol: "convex",
  convcolonly: "convex",
  rigid: "convex",
  navmesh: null,
  noimp: null,
  occonly: null,
  nocol: null,
};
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
  const [suffix, word = ""] = /[-_$]([a-z]+)$/i.exec(name) ?? [];
  if (Object.hasOwn(GODOT, word.toLowerCase())) {
    return {
      form: GODOT[word.toLowerCase()],
      collisionOnly: /colonly$/i.test(word),
      reason: `its name ends in ${suffix}`,
    };
  }
  const [prefix, letters] = /^(UCX|UBX|USP|UCP)_/i.exec(name) ?? [];
  if (prefix) {
    const replaces = name.slice(prefix.length).toLowerCase();
    return {
      form: UNREAL[letters.toUpperCase()],
      collisionOnly: true,
      reason: `its name starts with ${prefix}`,
      replaces,
    };
  }
  const [detail] = /_LOD0*[1-9]\d*$/i.exec(name) ?? [];
  if (detail) return { form: null, collisionOnly: false, reason: `its name ends in ${detail}` };
  const words = name.toLowerCase().split(/\P{L}/u);
  const found = words.find((each) => /(collisions?|colliders?|collides?|collidable)$/.test(each));
  if (found === undefined) return null;
  const isDenied = words.includes("no") || words.includes("non") || /^non?coll/.test(found);
  return { form: isDenied ? null : "mesh", collisionOnly: !isDenied, reason: `its name has the word ${found}` };
}

/**
 * @internal The unmarked meshes that do not collide beside marked ones: those that Unreal's collision meshes are named
 * after, or all of them if there is a solid mark of any other sort.
 */
export function replacedBy(solids: Mark[], unmarked: Object3D[]): Set<Object3D> {
  // A mesh of several materials is loaded as a group, which has its name.
  const namesOf = (mesh: Object3D) =>
    [mesh, mesh.parent ?? mesh].map((each) =>
      nameOf(each)
        .toLowerCase()
        .replace(/_lod0+(\.\d+)?$/, ""),
    );
  const [drawn, replaced] = [new Set(unmarked.flatMap(namesOf)), new Set<string>()];
  for (const { replaces = "" } of solids) {
    // Several for one mesh are numbered, as in "UCX_Rock_01".
    const name = [replaces, replaces.replace(/_\d+$/, "")].find((each) => each !== "" && drawn.has(each));
    if (name === undefined) return new Set(unmarked);
    replaced.add(name);
  }
  return new Set(unmarked.filter((mesh) => namesOf(mesh).some((name) => replaced.has(name))));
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
