// A third-person level: a character, a camera that keeps out of walls, a lift and coins.

import { init, World } from "jostle/3d";
import { collidersOf, DebugView, Follower, insertObject } from "jostle/three";
import * as THREE from "three";

import { block, makeLevel } from "./level.js";

const [SCENERY, PLAYER, COIN] = [1, 2, 4];
const [WALK, TURN, JUMP, GRAVITY, BOOM] = [5, 2.5, 8, 22, 6];
const START = { x: 0, y: 1, z: 3 };
const COINS = [new THREE.Vector3(0, 2.3, -9), new THREE.Vector3(-9, 4.8, -7), new THREE.Vector3(9, 0.8, 2)];

await init();
const world = new World<THREE.Object3D>();
const follower = new Follower();
const scene = new THREE.Scene();
scene.background = new THREE.Color(0x9cc4e4);
const sun = new THREE.DirectionalLight(0xffffff, 2);
sun.position.set(3, 6, 4);
const debug = new DebugView();
debug.visible = false;

const level = makeLevel();
insertObject(world, level, { collider: { layer: SCENERY } });

const platform = block(0xd0574a, [2.5, 0.3, 2.5], [-9, 0.15, -4.2]);
const lift = world.insert({ position: platform.position, colliders: collidersOf(platform, { form: "box" }) });
follower.follow(lift, platform);

const avatar = new THREE.Mesh(new THREE.CapsuleGeometry(0.4, 1), new THREE.MeshLambertMaterial({ color: 0x3a6fd8 }));
const player = world.insert({
  position: START,
  mass: 70,
  character: { step_height: 0.35, snap: 0.35 },
  colliders: [{ shape: { capsule: { radius: 0.4, height: 1.8 } }, response: "solid", layer: PLAYER }],
});
follower.follow(player, avatar, { rotation: false });
scene.add(new THREE.HemisphereLight(0xffffff, 0x445544, 1.5), sun, debug, level, platform, avatar);

for (const position of COINS) {
  const coin = new THREE.Mesh(new THREE.OctahedronGeometry(0.4), new THREE.MeshLambertMaterial({ color: 0xffcc33 }));
  coin.position.copy(position);
  scene.add(coin);
  world.insert({ position, data: coin, colliders: [{ shape: { ball: 0.5 }, layer: COIN }] });
}
let score = 0;
const showScore = () => document.querySelector("#score")?.replaceChildren(`Coins: ${score} of ${COINS.length}`);
world.onPair("enter", PLAYER, COIN, ({ other }) => {
  other.data?.removeFromParent();
  other.remove();
  score++;
  showScore();
});

const keys = new Set<string>();
const held = (code: string) => Number(keys.has(code));
addEventListener("keydown", ({ code }) => keys.add(code));
addEventListener("keyup", ({ code }) => keys.delete(code));
addEventListener("keypress", ({ code }) => code === "KeyG" && (debug.visible = !debug.visible));

const velocity = new THREE.Vector3();
let time = 0;
function step(dt: number): void {
  time += dt;
  avatar.rotation.y += (held("KeyA") - held("KeyD")) * TURN * dt;
  const rise = player.grounded ? held("Space") * JUMP : player.readSlidVelocity(velocity).y;
  velocity.set(0, rise - GRAVITY * dt, (held("KeyS") - held("KeyW")) * WALK);
  player.velocity = velocity.applyQuaternion(avatar.quaternion);
  lift.moveTo({ x: -9, y: 2 - 1.85 * Math.cos(time), z: -4.2 });
  world.step(dt);
  if (avatar.position.y < -20) {
    player.position = START;
    follower.snap(player);
  }
}

const camera = new THREE.PerspectiveCamera(60);
const back = new THREE.Vector3();
function placeCamera(): void {
  back.set(0, 0.5, 1).normalize().applyQuaternion(avatar.quaternion);
  const hit = world.cast({ shape: { ball: 0.3 }, from: avatar.position, dir: back, max: BOOM, mask: SCENERY });
  camera.position.copy(avatar.position).addScaledVector(back, hit?.distance ?? BOOM);
  camera.lookAt(avatar.position);
}

const renderer = new THREE.WebGLRenderer();
document.body.append(renderer.domElement);
function resize(): void {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();
showScore();

let last: number | undefined;
renderer.setAnimationLoop((now) => {
  follower.update((now - (last ?? now)) / 1000, step);
  last = now;
  placeCamera();
  if (debug.visible) debug.update(world);
  renderer.render(scene, camera);
});
