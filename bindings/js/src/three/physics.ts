// The colliders that a glTF file states outright: OMI_physics_body with OMI_physics_shape, or KHR_physics_rigid_bodies
// with KHR_implicit_shapes. `GLTFLoader` leaves extensions that it does not know in `userData.gltfExtensions`.

import type { Primitive } from "./shapes.js";

/** @internal */
export interface Stated {
  extension: string;
  trigger: boolean;
  /** A simple shape, one of the file's meshes or nodes, or null for what Jostle has no shape for. */
  shape: Primitive | { list: "meshes" | "nodes"; index: number; convex: boolean } | null;
}

const EXTENSIONS = [
  ["OMI_physics_body", "OMI_physics_shape"],
  ["KHR_physics_rigid_bodies", "KHR_implicit_shapes"],
];

function at(value: unknown, ...keys: (string | number)[]): unknown {
  return keys.reduce((inner, key) => (inner as Record<string | number, unknown> | null | undefined)?.[key], value);
}

/** @internal The colliders of a node, from its `userData` and that of the file. */
export function statedBy(node: unknown, file: unknown): Stated[] {
  return EXTENSIONS.flatMap(([extension, library]) =>
    ["collider", "trigger"].flatMap((role): Stated[] => {
      const entry = at(node, "gltfExtensions", extension, role);
      const geometry = at(entry, "geometry") ?? entry;
      const [index, mesh, other] = ["shape", "mesh", "node"].map((key) => at(geometry, key));
      const [trigger, convex] = [role === "trigger", at(geometry, "convexHull") === true];
      if (typeof mesh === "number") return [{ extension, trigger, shape: { list: "meshes", index: mesh, convex } }];
      if (typeof other === "number") return [{ extension, trigger, shape: { list: "nodes", index: other, convex } }];
      if (typeof index !== "number" || index < 0) return [];
      const shape = at(file, "gltfExtensions", library, "shapes", index);
      return [{ extension, trigger, shape: shapeOf(shape, library === "KHR_implicit_shapes") }];
    }),
  );
}

function shapeOf(shape: unknown, isKhronos: boolean): Stated["shape"] {
  const type = String(at(shape, "type"));
  const number = (key: string, otherwise: number) => Number(at(shape, type, key) ?? otherwise);
  const usual = isKhronos ? 0.25 : 0.5;
  // Jostle's capsules and cylinders do not taper, so one that does gets its wider end's radius.
  const width = 2 * number("radius", Math.max(number("radiusTop", usual), number("radiusBottom", usual)));
  switch (type) {
    case "box": {
      const [x, y, z] = [0, 1, 2].map((axis) => Number(at(shape, "box", "size", axis) ?? 1));
      return { form: "box", size: [x, y, z] };
    }
    case "sphere": {
      const diameter = 2 * number("radius", 0.5);
      return { form: "ball", size: [diameter, diameter, diameter] };
    }
    case "capsule": {
      // With one `radius`, the height is the whole. With two, it is that between the centres of the caps.
      const isWhole = at(shape, type, "radius") !== undefined;
      const height = isWhole ? number("height", 2) : number("height", 2 * usual) + width;
      return { form: "capsule", size: [width, height, width] };
    }
    case "cylinder":
      return { form: "cylinder", size: [width, number("height", isKhronos ? 0.5 : 2), width] };
    case "convex":
    case "trimesh":
      return { list: "meshes", index: number("mesh", -1), convex: type === "convex" };
    default:
      return null;
  }
}
