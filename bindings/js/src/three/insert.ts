import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";

import { type Body, type ColliderInput, World } from "../3d.js";
import { fields } from "../check.js";
import { invalid, JostleError } from "../error.js";
import { type Form, nameOf } from "./conventions.js";
import {
  type ColliderSettings,
  labelOf,
  type LoadedGltf,
  type ObjectOptions,
  type Part,
  partsOf,
  rootOf,
} from "./parts.js";
import { type PosedShape, Shapes } from "./shapes.js";

/** One mesh, instance or stated collider that went into a world. */
export interface PlacedPart {
  body: Body<Object3D>;
  object: Object3D;
  /** Its number in an `InstancedMesh` or a `BatchedMesh`. */
  instance: number | null;
  form: Form;
  /** The convention that chose it, such as "its name ends in -col". */
  reason: string | null;
  /** Whether its name says that it is not meant to be drawn. It is left for you to hide. */
  collisionOnly: boolean;
}

/** What a tree of objects put in a world. */
export interface PlacedObject {
  /** Fixed bodies, one for each of `parts`. Each has its object's name, and the object as its `data`. */
  bodies: Body<Object3D>[];
  parts: PlacedPart[];
  /** What you should know: marks that were not followed, and what was left out. */
  warnings: string[];
  /** Takes it all out again. */
  remove(): void;
}

const SETTINGS = ["response", "layer", "mask", "enabled", "swept", "one_way", "hears", "user_data"] as const;
const settingFields = fields("an object's collider", SETTINGS);

/** Adds the meshes of a tree as fixed bodies, where they are drawn now: all of them, or else none. */
export function insertObject(world: World, model: Object3D | LoadedGltf, options: ObjectOptions = {}): PlacedObject {
  if (!(world instanceof World)) throw invalid("the first argument", 'a World from "jostle/3d"', world);
  const warnings: string[] = [];
  const placed = place(partsOf(model, options, warnings), new Shapes("shared"), warnings);
  if (placed.length === 0) warnings.push("nothing in the model collides");
  const descriptions = placed.map(({ part, shape, position, rotation, scale }) => {
    const colliders = [{ ...settingsOf(part, options), shape }];
    return { name: nameOf(part.object) || undefined, data: part.object, position, rotation, scale, colliders };
  });

  // Tried on another world first, so that one refusal leaves this one as it was. The shapes are not built again.
  const trial = new World();
  try {
    for (const description of descriptions) naming(description.data, () => trial.insert(description).remove());
  } finally {
    trial.dispose();
  }
  const parts = placed.map(({ part: { object, instance, mark }, form }, i) => {
    const body = world.insert(descriptions[i]) as Body<Object3D>;
    return { body, object, instance, form, reason: mark?.reason ?? null, collisionOnly: mark?.collisionOnly ?? false };
  });
  const bodies = parts.map(({ body }) => body);
  return { bodies, parts, warnings, remove: () => parts.forEach(({ body }) => body.remove()) };
}

/**
 * The meshes of a tree as the colliders of one body, such as a lift or a crate. Give that body the root's position and
 * rotation in the world. The root's scale is in the shapes. A solid on a dynamic body needs a `form` other than `"mesh"`.
 */
export function collidersOf(model: Object3D | LoadedGltf, options: ObjectOptions = {}): ColliderInput<never>[] {
  const parts = partsOf(model, options, []);
  const [position, rotation] = [new Vector3(), new Quaternion()];
  rootOf(model).matrixWorld.decompose(position, rotation, new Vector3());
  const intoBody = new Matrix4().compose(position, rotation.normalize(), new Vector3(1, 1, 1)).invert();
  for (const { matrix } of parts) matrix.premultiply(intoBody);
  return place(parts, new Shapes("baked"), []).map(({ part, shape, position, rotation }) => {
    return { ...settingsOf(part, options), name: nameOf(part.object) || undefined, shape, offset: position, rotation };
  });
}

function place(parts: Part[], shapes: Shapes, warnings: string[]): (PosedShape & { part: Part })[] {
  const said = new Set<string>();
  const placed = parts.flatMap((part) => {
    // A scale of zero is how glTF hides a node, and how games hide an instance.
    if (part.matrix.getMaxScaleOnAxis() === 0) return [];
    const posed = naming(part.object, () => shapes.place(part.source, part.matrix));
    if (!posed) said.add(`${labelOf(part.object)} is left out: it has no size as a ${part.source.form}`);
    else if (posed.form !== part.source.form)
      said.add(`${labelOf(part.object)} is flat, so it is a mesh and not a hull`);
    return posed ? [{ ...posed, part }] : [];
  });
  for (const warning of said) warnings.push(warning);
  return placed;
}

function settingsOf({ object, trigger }: Part, { collider }: ObjectOptions): ColliderSettings {
  const given = settingFields((typeof collider === "function" ? collider(object) : collider) ?? {}) as ColliderSettings;
  return { ...given, response: given.response ?? (trigger ? "trigger" : "solid") };
}

function naming<T>(object: Object3D, run: () => T): T {
  try {
    return run();
  } catch (error) {
    if (!(error instanceof JostleError)) throw error;
    throw new JostleError(error.code, `${labelOf(object)}: ${error.message}`, { cause: error });
  }
}
