/** The number of axes. */
export type Dim = 2 | 3;

/** A point, a direction or a cell, as Jostle returns it. It is a copy: changing it changes nothing in the world. */
export type Vector<D extends Dim> = D extends 2 ? [x: number, y: number] : [x: number, y: number, z: number];

/** A point, a direction or a cell, as Jostle takes it: an array or a typed array with one number for each axis. */
export type VectorLike = ArrayLike<number>;

/** Radians from +x toward +y in 2D, a quaternion in 3D. */
export type Rotation<D extends Dim> = D extends 2 ? number : [x: number, y: number, z: number, w: number];

/** A rotation as Jostle takes it. */
export type RotationLike<D extends Dim> = D extends 2 ? number : ArrayLike<number>;

/** A list of points, or all of their numbers in one flat array. */
export type Points = readonly VectorLike[] | ArrayLike<number>;
