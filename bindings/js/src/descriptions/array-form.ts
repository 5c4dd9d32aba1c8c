import type { Dim, Points, VectorLike } from "../math.js";
import type { Shape } from "./shape.js";

/** The keys that hold a vector or a cell. A filter's `one_way` is a flag. */
type VectorKey =
  | ("position" | "scale" | "velocity" | "offset" | "one_way" | "surface_velocity" | "up" | "origin" | "cell" | "size")
  | ("from" | "to" | "dir" | "at" | "min" | "max" | "movement" | "facing" | "dig" | "place" | "open" | "close");

/** The keys that hold a list or a record of other descriptions. */
type TableKey = "colliders" | "parts" | "kinds" | "rules" | "fill";

type Instead<Value, Form> = Value extends number | boolean | null | undefined ? Value : Form;

type Table<T, D extends Dim> = { [Key in keyof T]: ArrayForm<T[Key], D> };

/**
 * A description whose vectors are arrays and whose shapes are plain, so that a program can read it as well as give it.
 * Calls take more than this: objects for vectors, attributes and shared shapes.
 */
export type ArrayForm<T, D extends Dim> = {
  [Key in keyof T]: Key extends VectorKey | "rotation"
    ? Instead<T[Key], VectorLike>
    : Key extends "shape"
      ? Instead<T[Key], Shape<D>>
      : Key extends "convex"
        ? Instead<T[Key], Points>
        : Key extends TableKey
          ? Table<T[Key], D>
          : Key extends "character" | "kind"
            ? ArrayForm<T[Key], D>
            : T[Key];
};
