import { type InstancedMesh, Matrix4, type Object3D, Quaternion, Vector3 } from "three";

import type { Body } from "../3d.js";
import { BodyHandle } from "../body.js";
import { fields, integer } from "../check.js";
import { invalid } from "../error.js";

/** How an object follows its body. */
export interface FollowOptions {
  /** With false the object keeps its own rotation, as a character's model does that the game turns. */
  rotation?: boolean;
  /** Moves this instance of an `InstancedMesh`, and not the mesh. */
  instance?: number;
}

interface Pose {
  position: Vector3;
  rotation: Quaternion;
}

interface Track {
  object: Object3D;
  turns: boolean;
  instance: number | null;
  before: Pose;
  now: Pose;
}

/** The longest frame that is made up for, in seconds. After a longer one, such as in a hidden tab, the game just goes on. */
const LONGEST_FRAME = 0.25;

const followFields = fields("the options of follow", ["rotation", "instance"]);
const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
const [ownPosition, ownRotation, frameRotation, matrix] = [
  new Vector3(),
  new Quaternion(),
  new Quaternion(),
  new Matrix4(),
];

/** Keeps objects where their bodies are, between the last two steps, so that motion is smooth at any frame rate. */
export class Follower {
  private readonly tracks = new Map<Body, Track>();
  /** Time that has passed and is not yet stepped. */
  private owed = 0;

  /** `dt` is the length of the steps that `update` takes, in seconds. */
  constructor(readonly dt: number = 1 / 60) {
    if (!(Number.isFinite(dt) && dt >= 1e-4)) throw invalid("dt", "finite and at least 0.0001", dt);
  }

  /** Makes an object follow a body, in place of any before, until the body is removed. The object may have any parent. */
  follow(body: Body, object: Object3D, options: FollowOptions = {}): void {
    const isBody = (body as unknown) instanceof BodyHandle && body.link.wire.dim === 3;
    if (!isBody) throw invalid("the body", 'a body from "jostle/3d"', body);
    if (!(object as Object3D | undefined)?.isObject3D) throw invalid("the object", "an Object3D", object);
    const { rotation: turns = true, instance: given } = followFields(options);
    if (typeof turns !== "boolean") throw invalid("rotation", "true or false", turns);
    const { instanceMatrix } = object as Partial<InstancedMesh>;
    if (given != null && !instanceMatrix) throw invalid("an object with an instance", "an InstancedMesh", object);
    const instance = given == null ? null : integer(given, "instance", 0, (instanceMatrix?.count ?? 0) - 1);
    const [before, now] = [0, 1].map(() => read(body, { position: new Vector3(), rotation: new Quaternion() }));
    const track = { object, turns, instance, before, now };
    this.tracks.set(body, track);
    show(track, 1);
  }

  /** Leaves a body's object where it is. */
  unfollow(body: Body): void {
    this.tracks.delete(body);
  }

  /** Call it after a teleport, so that the object jumps too and is not drawn on the way. */
  snap(body: Body): void {
    const track = this.tracks.get(body);
    if (track) for (const pose of [track.before, track.now]) read(body, pose);
  }

  /** Call it once a frame with the seconds that have passed. It calls `step` as often as is due, and moves the objects. */
  update(seconds: number, step: (dt: number) => void): void {
    if (!(Number.isFinite(seconds) && seconds >= 0)) throw invalid("seconds", "finite and not negative", seconds);
    if (typeof step !== "function") throw invalid("step", "a function", step);
    this.owed += Math.min(seconds, Math.max(LONGEST_FRAME, this.dt));
    while (this.owed >= this.dt) {
      this.owed -= this.dt;
      step(this.dt);
      this.record();
    }
    this.interpolate(this.owed / this.dt);
  }

  /** For a loop of your own: call it after each step. */
  record(): void {
    this.tracks.forEach((track, body) => {
      if (body.removed) return void this.tracks.delete(body);
      const { before, now } = track;
      track.before = now;
      track.now = read(body, before);
    });
  }

  /** For a loop of your own: moves the objects, from the step before the last at 0 to the last at 1. */
  interpolate(fraction: number): void {
    if (!Number.isFinite(fraction)) throw invalid("fraction", "finite", fraction);
    for (const track of this.tracks.values()) show(track, fraction);
  }
}

function read(body: Body, pose: Pose): Pose {
  body.readPosition(pose.position);
  body.readRotation(pose.rotation).normalize();
  return pose;
}

function show({ object, turns, instance, before, now }: Track, fraction: number): void {
  position.lerpVectors(before.position, now.position, fraction);
  rotation.slerpQuaternions(before.rotation, now.rotation, fraction);
  const frame = instance === null ? object.parent : object;
  if (frame) {
    rotation.premultiply(frame.getWorldQuaternion(frameRotation).invert());
    position.applyMatrix4(matrix.copy(frame.matrixWorld).invert());
  }
  if (instance === null) {
    object.position.copy(position);
    if (turns) object.quaternion.copy(rotation);
    if (!object.matrixAutoUpdate) object.updateMatrix();
    return;
  }
  const mesh = object as InstancedMesh;
  mesh.getMatrixAt(instance, matrix);
  matrix.decompose(ownPosition, ownRotation, scale);
  mesh.setMatrixAt(instance, matrix.compose(position, turns ? rotation : ownRotation, scale));
  mesh.instanceMatrix.needsUpdate = true;
  // Or the mesh would be culled by where its instances used to be.
  mesh.boundingSphere = null;
}
