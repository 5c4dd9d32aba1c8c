// Choosing what collides in a tree of objects.

import { type BatchedMesh, type InstancedMesh, type LOD, Matrix4, type Mesh, type Object3D } from "three";

import type { ColliderInput } from "../3d.js";
import { choice, fields } from "../check.js";
import { invalid } from "../error.js";
import { type Form, FORMS, type Mark, markOf, nameOf, replacedBy } from "./conventions.js";
import { type Stated, statedBy } from "./physics.js";
import type { Primitive, Triangles } from "./shapes.js";

/** What `GLTFLoader` gives. It holds the shapes of glTF's physics extensions, which its `scene` alone lacks. */
export interface LoadedGltf {
  scene: Object3D;
  userData?: unknown;
  parser?: { associations: ReadonlyMap<unknown, { meshes?: number; nodes?: number }> };
}

/** A collider's keys, but for those that its mesh decides. */
export type ColliderSettings = Omit<ColliderInput, "shape" | "offset" | "rotation" | "name" | "data">;

/** How to read a tree of objects. By default every mesh is solid as its triangles, hidden or not. */
export interface ObjectOptions {
  /** Takes only the collision that the model marks by names, custom properties or physics extensions, if it marks any. */
  conventions?: boolean;
  /** What meshes collide as. A function may return null to leave one out, or nothing for the default. */
  form?: Form | ((mesh: Mesh) => Form | null | undefined);
  /** Settings such as `layer`, for all or for each. The `response` is `"solid"` unless it is given. */
  collider?: ColliderSettings | ((object: Object3D) => ColliderSettings | undefined);
}

/** @internal One collider to be. */
export interface Part {
  object: Object3D;
  instance: number | null;
  /** From its own frame to the world. */
  matrix: Matrix4;
  source: Primitive | Triangles;
  trigger: boolean;
  mark: Mark | null;
}

const optionFields = fields("an object's options", ["conventions", "form", "collider"]);

/** @internal */
export function labelOf(object: Object3D): string {
  return nameOf(object) === "" ? `a ${object.type} with no name` : JSON.stringify(nameOf(object));
}

/** @internal */
export function rootOf(model: Object3D | LoadedGltf): Object3D {
  const given = model as Partial<Object3D & LoadedGltf> | null | undefined;
  const root = given?.isObject3D ? (model as Object3D) : given?.scene;
  if (!root?.isObject3D) throw invalid("the model", "an Object3D, or what GLTFLoader gives", model);
  return root;
}

/** @internal */
export function partsOf(model: Object3D | LoadedGltf, options: ObjectOptions, warnings: string[]): Part[] {
  const { conventions, form } = optionFields(options) as ObjectOptions;
  if (typeof (conventions ?? false) !== "boolean") throw invalid("conventions", "true or false", conventions);
  const root = rootOf(model);
  root.updateWorldMatrix(true, false);
  // Unlike `updateWorldMatrix`, this brings a skinned mesh's bind matrix up to date.
  root.updateMatrixWorld(true);

  const objects = [...walk(root, null)];
  const stated = objects.flatMap(({ object }) =>
    statedBy(object.userData, model.userData).map((each) => ({ object, ...each })),
  );
  const meshes = objects.filter(({ object }) => isMesh(object));
  const solids = meshes.flatMap(({ mark }) => (mark?.form ? [mark] : []));
  const unmarked = meshes.filter(({ mark }) => !mark).map(({ object }) => object);
  const isMarked = stated.length > 0 || solids.length > 0;
  const replaced = stated.length > 0 ? new Set(unmarked) : replacedBy(solids, unmarked);
  if (isMarked && !conventions && form == null) {
    warnings.push("the model marks its own collision, but every mesh collides: give `conventions: true` to follow it");
  } else if (!isMarked && conventions) {
    warnings.push(
      "the model marks no collision, so every mesh collides, but for navigation meshes and lower levels of detail",
    );
  }

  const parts = objects.flatMap(({ object, mark: written }) => {
    if (!isMesh(object)) return [];
    const mark = conventions ? written : null;
    const usual = mark ? mark.form : conventions && replaced.has(object) ? null : "mesh";
    const given = typeof form === "function" ? form(object) : usual && !mark ? (form ?? undefined) : undefined;
    const chosen = given === undefined ? usual : given;
    return chosen === null ? [] : meshParts(object, FORMS[choice(chosen, "form", FORMS)], mark, warnings);
  });
  return conventions ? [...parts, ...stated.flatMap((each) => statedParts(each, model, warnings))] : parts;
}

function isMesh(object: Object3D): object is Mesh {
  return (object as Partial<Mesh>).isMesh === true;
}

/** Every object, with its own mark or else its nearest ancestor's. Of an `LOD`, only the finest level. */
function* walk(object: Object3D, inherited: Mark | null): Generator<{ object: Object3D; mark: Mark | null }> {
  const mark = inherited?.form === null ? inherited : (markOf(object) ?? inherited);
  yield { object, mark };
  const coarser = (object as Partial<LOD>).isLOD ? (object as LOD).levels.slice(1).map((level) => level.object) : [];
  for (const child of object.children) if (!coarser.includes(child)) yield* walk(child, mark);
}

function drawnRange(mesh: Mesh): { start: number; count: number } {
  const { index, attributes, drawRange } = mesh.geometry;
  const all = "position" in attributes ? (index ?? attributes.position).count : 0;
  return { start: drawRange.start, count: Math.max(0, Math.min(drawRange.count, all - drawRange.start)) };
}

function meshParts(mesh: Mesh, form: Form, mark: Mark | null, warnings: string[]): Part[] {
  const kind = mesh as Partial<Pick<InstancedMesh, "isInstancedMesh"> & Pick<BatchedMesh, "isBatchedMesh">>;
  const part = (instance: number | null, range = drawnRange(mesh)): Part => {
    const matrix = new Matrix4();
    if (instance !== null) (mesh as InstancedMesh).getMatrixAt(instance, matrix);
    const source = { form, mesh, start: range.start, count: range.count };
    return { object: mesh, instance, matrix: matrix.premultiply(mesh.matrixWorld), source, trigger: false, mark };
  };
  if (kind.isInstancedMesh) return Array.from({ length: (mesh as InstancedMesh).count }, (_, i) => part(i));
  if (kind.isBatchedMesh) return [...batched(mesh as BatchedMesh)].map(([instance, range]) => part(instance, range));
  if (!("isInstancedBufferGeometry" in mesh.geometry)) return [part(null)];
  warnings.push(`${labelOf(mesh)} is left out: only its shader knows where its instances are`);
  return [];
}

function* batched(mesh: BatchedMesh): Generator<[number, { start: number; count: number }]> {
  for (let instance = 0, left = mesh.instanceCount; left > 0 && instance < mesh.maxInstanceCount; instance++) {
    let range;
    try {
      range = mesh.getGeometryRangeAt(mesh.getGeometryIdAt(instance));
    } catch {
      // Throwing is the only way in which three.js tells of an instance that was deleted.
      continue;
    }
    left--;
    if (range) yield [instance, range];
  }
}

function statedParts(stated: Stated & { object: Object3D }, model: Object3D | LoadedGltf, warnings: string[]): Part[] {
  const { object, extension, trigger, shape } = stated;
  const part = (source: Primitive | Triangles): Part => {
    const mark = { form: source.form, collisionOnly: false, reason: `${extension} states it` };
    return { object, instance: null, matrix: object.matrixWorld.clone(), source, trigger, mark };
  };
  if (shape && "size" in shape) return [part(shape)];
  const associations = "parser" in model ? model.parser?.associations : undefined;
  const [found] = [...(associations ?? [])].find(([, place]) => shape && place?.[shape.list] === shape.index) ?? [];
  // A glTF mesh of several primitives is a group of meshes, none of which is a node.
  const owner = found as Object3D | undefined;
  const isNode = (each: Object3D) => associations?.get(each)?.nodes !== undefined;
  const whole = owner && !isNode(owner) && owner.parent ? owner.parent : owner;
  const meshes = whole ? [whole, ...whole.children.filter((child) => !isNode(child))].filter(isMesh) : [];
  if (meshes.length === 0) {
    const cause =
      "scene" in model
        ? "is a plane, or a mesh that no node draws"
        : "is not in the scene: give all that GLTFLoader gave";
    warnings.push(`${labelOf(object)} is left out: its shape in ${extension} ${cause}`);
  }
  return meshes.map((mesh) => part({ form: shape?.convex ? "convex" : "mesh", mesh, ...drawnRange(mesh) }));
}
