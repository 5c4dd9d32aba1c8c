/** The number of axes. */
export type Dim = 2 | 3;

/** A point, a direction or a cell, as Jostle returns it. It is a copy: changing it changes nothing in the world. */
export type Vector<D extends Dim> = D extends 2 ? [x: number, y: number] : [x: number, y: number, z: number];

/** The checks that a program has asked for. `jostle/strict` adds to it. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Checks {}

/** The same, from a property that can be assigned. With `jostle/strict`, writing to one of its numbers is an error. */
export type PropertyVector<D extends Dim> = Checks extends { lostWrites: true } ? ReadonlyVector<D> : Vector<D>;

/** Unlike a read-only tuple, it can be given to whatever takes a `Vector` or a `number[]`. It cannot be spread. */
type ReadonlyVector<D extends Dim> = D extends 2 ? ReadonlyVector2 : ReadonlyVector3;

interface ReadonlyVector2 extends Array<number> {
  readonly 0: number;
  readonly 1: number;
  readonly length: 2;
}

interface ReadonlyVector3 extends Array<number> {
  readonly 0: number;
  readonly 1: number;
  readonly 2: number;
  readonly length: 3;
}

/** An array or a typed array with one number for each axis. */
export type VectorLike = ArrayLike<number>;

/** A vector as three.js, Phaser and most other libraries keep it. */
export type VectorObject<D extends Dim> = D extends 2 ? { x: number; y: number } : { x: number; y: number; z: number };

/** A point, a direction or a cell, as Jostle takes it: an array, a typed array or an object. */
export type VectorInput<D extends Dim = Dim> =
  // Naming element 0 makes TypeScript count the elements of a literal, so that it refuses one too many.
  | (VectorLike & { readonly 0?: number } & (D extends 2 ? { readonly 2?: never } : { readonly 3?: never }))
  | Readonly<VectorObject<D>>;

/** An object or an array of yours that Jostle writes a vector into. */
export type VectorOutput<D extends Dim> = VectorObject<D> | { length: number; [axis: number]: number };

/** Radians from +x toward +y in 2D, a quaternion in 3D. */
export type Rotation<D extends Dim> = D extends 2 ? number : [x: number, y: number, z: number, w: number];

/** Where a thing is, and how it is turned. */
export interface Pose<D extends Dim> {
  position: Vector<D>;
  rotation: Rotation<D>;
}

/** A quaternion as three.js and most other libraries keep it. */
export interface QuaternionObject {
  x: number;
  y: number;
  z: number;
  w: number;
}

/** A rotation as Jostle takes it. */
export type RotationLike<D extends Dim> = D extends 2 ? number : ArrayLike<number> | Readonly<QuaternionObject>;

/** An object or an array of yours that Jostle writes a quaternion into. In 2D a rotation is a plain number. */
export type RotationOutput<D extends Dim> = D extends 2
  ? never
  : QuaternionObject | { length: number; [axis: number]: number };

/** A list of points, or all of their numbers in one flat array. */
export type Points = readonly VectorLike[] | ArrayLike<number>;

/** Points in a flat array that holds other numbers between them, such as normals. */
export interface StridedPoints {
  array: ArrayLike<number>;
  /** How many numbers there are from the start of one point to the start of the next. */
  stride: number;
  /** Where the first point starts; default 0. */
  offset?: number;
}

/** A vertex attribute or an index of three.js: plain, interleaved or quantised. */
export interface Attribute {
  readonly count: number;
  readonly itemSize: number;
  getX(index: number): number;
  getY(index: number): number;
  getZ(index: number): number;
}

/** Points as Jostle takes them. */
export type PointsInput<D extends Dim> = Points | readonly VectorInput<D>[] | StridedPoints | Attribute;
