// The entry point `jostle/three`. It needs three.js, and worlds from `jostle/3d`.

export type { Form } from "./three/conventions.js";
export { DebugView } from "./three/debug-view.js";
export { Follower, type FollowOptions } from "./three/follower.js";
export { collidersOf, insertObject, type PlacedObject, type PlacedPart } from "./three/insert.js";
export type { ColliderSettings, LoadedGltf, ObjectOptions } from "./three/parts.js";
