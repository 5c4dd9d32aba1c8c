// Turning three.js geometry, under any transform, into a shape with a pose.

import { Box3, type BufferGeometry, Matrix4, type Mesh, Quaternion, type SkinnedMesh, Vector3 } from "three";

import { type ShapeInput, SharedShape } from "../3d.js";
import { JostleError } from "../error.js";
import type { Form } from "./conventions.js";

/** @internal A simple shape by the size of its bounds. A round one stands along y. */
export interface Primitive {
  form: Exclude<Form, "mesh" | "convex">;
  size: [number, number, number];
}

/** @internal Some of a mesh's triangles, as a range of its index or else of its vertices. */
export interface Triangles {
  form: Form;
  mesh: Mesh;
  start: number;
  count: number;
}

/** @internal */
export interface PosedShape {
  shape: ShapeInput;
  /** What it became, which for a flat hull is a mesh. */
  form: Form;
  position: Vector3;
  rotation: Quaternion;
  /** What is still to be applied to the shape. */
  scale: Vector3;
}

interface Built {
  shape: SharedShape;
  form: Form;
}

/** @internal Builds each geometry once, however many meshes and instances use it. */
export class Shapes {
  private readonly built = new Map<BufferGeometry, Map<string, Built | null>>();

  /** With `"baked"` no scale is left over, as a collider needs. With `"shared"` scaled copies share one shape. */
  constructor(private readonly scaling: "shared" | "baked") {}

  /** Null if it has no area. */
  place(source: Primitive | Triangles, matrix: Matrix4): PosedShape | null {
    if (!matrix.elements.every(Number.isFinite)) throw new JostleError("invalid", "its transform must be finite");
    const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
    matrix.decompose(position, rotation, scale);
    const pose = { position, rotation, scale };
    if (!("mesh" in source)) return matrix.determinant() === 0 ? null : primitive(source, pose);
    if (source.form !== "mesh" && source.form !== "convex")
      return matrix.determinant() === 0 ? null : fit(source, source.form, matrix, pose);

    const isUnscaled = scale.toArray().every((axis) => Math.abs(axis - 1) < 1e-6);
    if (isUnscaled) scale.setScalar(1);
    if (isRebuiltBy(pose, matrix) && (isUnscaled || this.scaling === "shared") && !isDeformed(source.mesh)) {
      const built = this.share(source);
      return built && { ...built, ...pose };
    }
    const built = build(source, matrix.clone().setPosition(0, 0, 0));
    return built && { ...built, position, rotation: rotation.identity(), scale: scale.setScalar(1) };
  }

  private share(source: Triangles): Built | null {
    const { geometry } = source.mesh;
    const ranges = this.built.get(geometry) ?? new Map<string, Built | null>();
    const key = `${source.form} ${source.start} ${source.count}`;
    if (!ranges.has(key)) this.built.set(geometry, ranges.set(key, build(source, new Matrix4())));
    return ranges.get(key) ?? null;
  }
}

type Pose = Pick<PosedShape, "position" | "rotation" | "scale">;

/** False for a shear, which a child has that is turned inside a stretched parent, and for a flattened axis. */
function isRebuiltBy({ position, rotation, scale }: Pose, matrix: Matrix4): boolean {
  const rebuilt = new Matrix4().compose(position, rotation, scale).elements;
  const isNear = (element: number, i: number) =>
    Math.abs(element - rebuilt[i]) <= 1e-5 * Math.abs(scale.getComponent(i >> 2));
  return matrix.determinant() !== 0 && matrix.elements.slice(0, 12).every(isNear);
}

function isDeformed(mesh: Mesh): boolean {
  return (
    (mesh as Partial<SkinnedMesh>).isSkinnedMesh ||
    (mesh.morphTargetInfluences?.some((weight) => weight !== 0) ?? false)
  );
}

/** The triangles as they are drawn now, skins and morphs included, with only the vertices that they use. */
function read({ mesh, start, count }: Triangles, matrix: Matrix4): { vertices: number[]; triangles: number[] } {
  const { index } = mesh.geometry;
  const [vertices, triangles]: number[][] = [[], []];
  const places = new Map<number, number>();
  const point = new Vector3();
  for (let corner = start; corner < start + count - (count % 3); corner++) {
    const vertex = index ? index.getX(corner) : corner;
    if (!places.has(vertex)) {
      places.set(vertex, places.size);
      mesh.getVertexPosition(vertex, point).applyMatrix4(matrix);
      if (!Number.isFinite(point.lengthSq()))
        throw new JostleError("invalid", `its vertex ${vertex} must be there, and finite`);
      vertices.push(point.x, point.y, point.z);
    }
    triangles.push(places.get(vertex) ?? 0);
  }
  return { vertices, triangles };
}

function build(source: Triangles, matrix: Matrix4): Built | null {
  const mesh = read(source, matrix);
  const hull = source.form === "convex" ? unlessDegenerate({ convex: mesh.vertices }) : null;
  const shape = hull ?? unlessDegenerate({ mesh });
  return shape && { shape, form: hull ? "convex" : "mesh" };
}

function unlessDegenerate(shape: ShapeInput): SharedShape | null {
  try {
    return new SharedShape(shape);
  } catch (error) {
    if (error instanceof JostleError && error.code === "invalid") return null;
    throw error;
  }
}

/** A simple shape around the triangles. A capsule lies along their longest axis, and a cylinder along the odd one. */
function fit(source: Triangles, form: Primitive["form"], matrix: Matrix4, pose: Pose): PosedShape | null {
  const bounds = new Box3().setFromArray(read(source, new Matrix4()).vertices);
  const sizes = bounds.getSize(new Vector3()).multiply(pose.scale).toArray().map(Math.abs);
  const oddness = sizes.map((_, axis) => -Math.abs(sizes[(axis + 1) % 3] - sizes[(axis + 2) % 3]));
  const ranks = form === "capsule" ? sizes : form === "cylinder" ? oddness : [0, 1, 0];
  const along = ranks[1] >= Math.max(...ranks) - 1e-6 * Math.max(...sizes) ? 1 : ranks.indexOf(Math.max(...ranks));
  [sizes[1], sizes[along]] = [sizes[along], sizes[1]];
  const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), new Vector3().setComponent(along, 1));
  return primitive(
    { form, size: [sizes[0], sizes[1], sizes[2]] },
    {
      position: bounds.getCenter(new Vector3()).applyMatrix4(matrix),
      rotation: pose.rotation.multiply(turn),
      scale: new Vector3(1, 1, 1),
    },
  );
}

function primitive({ form, size }: Primitive, pose: Pose): PosedShape | null {
  const [x, y, z] = size.map((length, axis) => length * Math.abs(pose.scale.getComponent(axis)));
  if (Math.min(x, y, z) === 0) return null;
  const radius = Math.max(x, z) / 2;
  const shapes = {
    box: { box: [x, y, z] },
    ball: { ball: Math.max(x, y, z) / 2 },
    capsule: { capsule: { radius, height: Math.max(y, 2 * radius) } },
    cylinder: { cylinder: { radius, height: y } },
  };
  return { ...pose, shape: shapes[form], form, scale: new Vector3(1, 1, 1) };
}
