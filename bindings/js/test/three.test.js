import assert from "node:assert/strict";
import { test } from "node:test";

import { World } from "jostle/3d";
import { collidersOf, DebugView, Follower, insertObject } from "jostle/three";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { near, refuses, seeded, wasmBytes } from "./support/common.js";

const material = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });
const meshOf = (geometry, name = "") => Object.assign(new THREE.Mesh(geometry, material), { name });
const cube = (name) => meshOf(new THREE.BoxGeometry(), name);
const drop = (world, x, z = 0) => world.ray({ from: [x, 10, z], dir: [0, -1, 0] });

/** A ball in each of the layouts that loaders and optimisers give. */
function layouts() {
  const make = () => new THREE.SphereGeometry(1, 8, 6);
  const { array, count } = make().attributes.position;
  const padded = Array.from({ length: count * 5 }, (_, i) =>
    i % 5 < 2 ? 0.9 : array[3 * Math.floor(i / 5) + (i % 5) - 2],
  );
  const interleaved = (numbers, normalized) =>
    make().setAttribute(
      "position",
      new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(numbers, 5), 3, 2, normalized),
    );
  const part = make();
  part.setDrawRange(30, 120);
  const morphed = make();
  morphed.morphAttributes.position = [make().scale(1, 2, 1).attributes.position];
  const quantised = interleaved(
    Int16Array.from(padded, (number) => number * 32767),
    true,
  );
  return [make(), make().toNonIndexed(), interleaved(Float32Array.from(padded), false), quantised, part, morphed];
}

function randomTree(random) {
  const between = (low, high) => low + random() * (high - low);
  const scatter = (object) => {
    object.position.set(between(-3, 3), between(-3, 3), between(-3, 3));
    object.rotation.set(between(0, 6), between(0, 6), between(0, 6));
    if (random() < 0.6)
      object.scale.set(between(0.5, 1.5), between(0.5, 1.5) * (random() < 0.3 ? -1 : 1), between(0.5, 1.5));
    object.updateMatrix();
    return object;
  };
  const geometries = layouts();
  const instanced = new THREE.InstancedMesh(geometries[0], material, 4);
  const batched = new THREE.BatchedMesh(5, 500, 1000, material);
  const ids = [new THREE.BoxGeometry(), geometries[0]].map((geometry) => batched.addGeometry(geometry));
  for (let i = 0; i < 4; i++) {
    instanced.setMatrixAt(i, scatter(new THREE.Object3D()).matrix);
    batched.setMatrixAt(batched.addInstance(ids[i % 2]), scatter(new THREE.Object3D()).matrix);
  }
  batched.deleteInstance(1);
  const objects = [scatter(new THREE.Group())];
  for (const mesh of [...geometries.map((geometry) => meshOf(geometry)), instanced, batched]) {
    mesh.morphTargetInfluences?.fill(0.5);
    objects[Math.floor(random() * Math.min(objects.length, 3))].add(scatter(mesh));
    objects.push(mesh);
  }
  return objects[0];
}

test("rays hit a tree where three.js's own do, whatever its transforms, instances and layouts", () => {
  let hits = 0;
  for (let seed = 0; seed < 12; seed++) {
    const random = seeded(seed);
    const root = randomTree(random);
    const [apart, whole] = [new World(), new World()];
    // Under a shear, three.js makes a bounding sphere too small, and its own rays then miss.
    const everywhere = new THREE.Sphere(undefined, 1000);
    root.traverse((object) => object.geometry && (object.boundingSphere = object.geometry.boundingSphere = everywhere));
    root.traverse((object) => object.isBatchedMesh && (object.getBoundingSphereAt = (_, out) => out.copy(everywhere)));
    insertObject(apart, root);
    const rotation = root.getWorldQuaternion(new THREE.Quaternion());
    whole.insert({ position: root.position, rotation, colliders: collidersOf(root) });
    const point = (reach) => new THREE.Vector3(random(), random(), random()).subScalar(0.5).multiplyScalar(reach);
    for (let i = 0; i < 100; i++) {
      const from = point(40);
      const dir = point(6).add(root.position).sub(from).normalize();
      const [expected] = new THREE.Raycaster(from, dir).intersectObject(root);
      for (const world of [apart, whole])
        near(world.ray({ from, dir })?.distance ?? -1, expected?.distance ?? -1, 5e-3);
      assert.equal(apart.ray({ from, dir })?.body.data, expected?.object);
      if (expected) hits++;
    }
  }
  assert.ok(hits > 200, `only ${hits} hits`);
});

test("a skinned mesh collides as it is posed", () => {
  const geometry = new THREE.BoxGeometry();
  const perVertex = (values) => new THREE.Float32BufferAttribute(Array(24).fill(values).flat(), 4);
  geometry.setAttribute("skinIndex", perVertex([0, 0, 0, 0])).setAttribute("skinWeight", perVertex([1, 0, 0, 0]));
  const [mesh, bone, world] = [new THREE.SkinnedMesh(geometry, material), new THREE.Bone(), new World()];
  mesh.add(bone).bind(new THREE.Skeleton([bone]));
  [bone.position.y, mesh.position.x] = [2, 5];
  insertObject(world, mesh);
  near(drop(world, 5).point, [5, 2.5, 0]);
});

test("instances share one shape, at any scale, and those scaled to nothing are left out", () => {
  const instanced = new THREE.InstancedMesh(new THREE.SphereGeometry(1, 64, 32), material, 500);
  for (let i = 0; i < 500; i++)
    instanced.setMatrixAt(i, new THREE.Matrix4().makeScale(i, i, i).setPosition(1000 * i, 0, 0));
  const world = new World();
  const before = wasmBytes(world);
  const { parts, warnings } = insertObject(world, instanced);
  assert.deepEqual([parts.length, parts[0].instance, warnings], [499, 1, []]);
  assert.ok(wasmBytes(world) - before < 4e6);
});

test("conventions take what the names and properties mark, and say why", () => {
  const group = Object.assign(new THREE.Group(), { name: "Props-convcol.001" }).add(cube("inside"));
  const ignored = Object.assign(new THREE.Group(), { name: "guides_NOIMP" }).add(cube("never-col"));
  const names = [
    "floor-colonly",
    "step$Col",
    "grass",
    "protocol",
    "walk-navmesh",
    "UCX_Rock_00",
    "UBX_A",
    "USP_B",
    "UCP_C",
  ];
  const marked = Object.assign(cube("marked"), { userData: { data: "collision" } });
  const denied = Object.assign(cube("denied"), { userData: { collision: false } });
  const root = new THREE.Group().add(...names.map(cube), group, ignored, marked, denied);
  const { parts, warnings } = insertObject(new World(), root, { conventions: true });
  assert.deepEqual(warnings, []);
  assert.deepEqual(
    parts.map(({ body, form, collisionOnly, reason }) => `${body.name}: ${form}, ${collisionOnly}, ${reason}`),
    [
      "floor-colonly: mesh, true, its name ends in -colonly",
      "step$Col: mesh, false, its name ends in $Col",
      "UCX_Rock_00: convex, true, its name starts with UCX_",
      "UBX_A: box, true, its name starts with UBX_",
      "USP_B: ball, true, its name starts with USP_",
      "UCP_C: capsule, true, its name starts with UCP_",
      "inside: convex, false, its name ends in -convcol",
      "marked: mesh, false, its property data is collision",
    ],
  );
  const plain = insertObject(new World(), root);
  assert.equal(plain.bodies.length, 13);
  assert.match(plain.warnings[0], /conventions: true/);
});

const colliding = (...objects) =>
  insertObject(new World(), new THREE.Group().add(...objects), { conventions: true }).bodies.map(({ name }) => name);
const groupOf = (name, ...names) => Object.assign(new THREE.Group(), { name }).add(...names.map(cube));

test("Unreal's collision meshes replace only the meshes that they are named after", () => {
  const marks = ["UCX_Rock_00", "UCX_Rock_01", "UBX_Crate"];
  const drawn = () => [cube("Floor"), cube("Rock_LOD0"), groupOf("Crate", "wood", "iron")];
  assert.deepEqual(colliding(...drawn(), ...marks.map(cube)), ["Floor", ...marks]);
  assert.deepEqual(colliding(...drawn(), cube("UCX_Level")), ["UCX_Level"]);
  assert.deepEqual(colliding(...drawn(), cube("UBX_Crate"), cube("wall-col")), ["UBX_Crate", "wall-col"]);
});

test("the word collision in a name marks an object and its children, unless it is denied", () => {
  const others = [
    "art",
    "RoofCollider.002",
    "barrel-rigid",
    "fog_no_collision",
    "a-nocol",
    "b-occonly",
    "c-constructor",
  ];
  assert.deepEqual(colliding(groupOf("Collision", "ramp"), ...others.map(cube)), [
    "ramp",
    "RoofCollider.002",
    "barrel-rigid",
  ]);
  assert.deepEqual(colliding(...["floor", "NoCollision", "a-nocol"].map(cube)), ["floor"]);
});

test("where nothing is marked, conventions take the finest level of every mesh", () => {
  const lod = new THREE.LOD().addLevel(cube("near"), 0).addLevel(cube("far"), 50);
  const root = new THREE.Group().add(cube("Rock_LOD0"), cube("Rock_LOD1"), cube("a-navmesh"), lod);
  const { bodies, warnings } = insertObject(new World(), root, { conventions: true });
  assert.deepEqual(
    bodies.map(({ name }) => name),
    ["Rock_LOD0", "near"],
  );
  assert.match(warnings[0], /marks no collision/);
});

test("conventions take the shapes that a glTF file's physics extensions state", async () => {
  const omi = (role, shape) => ({ OMI_physics_body: { [role]: { shape } } });
  const khr = (geometry) => ({ KHR_physics_rigid_bodies: { collider: { geometry } } });
  const triangle = Buffer.from(new Float32Array([-1, 0, -1, 1, 0, -1, 0, 0, 1]).buffer).toString("base64");
  const nodes = [omi("collider", 0), omi("trigger", 1), khr({ shape: 0 }), khr({ mesh: 0 }), khr({ shape: 1 })];
  const file = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0, 1, 2, 3, 4, 5] }],
    nodes: [...nodes.map((extensions, i) => ({ name: `n${i}`, translation: [10 * i, 1, 0], extensions })), { mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [-1, 0, -1], max: [1, 0, 1] }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ byteLength: 36, uri: `data:application/octet-stream;base64,${triangle}` }],
    extensions: {
      OMI_physics_shape: {
        shapes: [
          { type: "box", box: { size: [2, 4, 2] } },
          { type: "sphere", sphere: { radius: 3 } },
        ],
      },
      KHR_implicit_shapes: {
        shapes: [{ type: "capsule", capsule: { height: 2, radiusTop: 0.5, radiusBottom: 0.5 } }, { type: "plane" }],
      },
    },
  };
  globalThis.ProgressEvent ??= Event;
  const world = new World();
  const { bodies, warnings } = insertObject(world, await new GLTFLoader().parseAsync(file, ""), { conventions: true });
  near(
    [0, 20, 30].map((x) => drop(world, x).point[1]),
    [3, 2.5, 1],
  );
  assert.deepEqual(
    [bodies.length, bodies[1].colliders[0].shape, bodies[1].colliders[0].response],
    [4, { ball: 3 }, "trigger"],
  );
  assert.match(warnings.join(), /^"n4" is left out/);
});

test("a simple shape is fitted along the mesh, and a flat hull becomes a mesh", () => {
  const log = meshOf(new THREE.CapsuleGeometry(0.5, 3).rotateZ(Math.PI / 2).translate(0, 1, 0));
  const world = new World();
  const { capsule } = insertObject(world, log, { form: "capsule" }).bodies[0].colliders[0].shape;
  near([capsule.radius, capsule.height, drop(world, 1.4).point[1]], [0.5, 4, 1.5]);
  const { parts, warnings } = insertObject(world, meshOf(new THREE.PlaneGeometry(), "sheet"), { form: "convex" });
  assert.deepEqual([parts[0].form, warnings], ["mesh", ['"sheet" is flat, so it is a mesh and not a hull']]);
});

test("a refused tree names the object, and changes nothing", () => {
  const world = new World();
  const before = world.hash();
  const root = new THREE.Group().add(cube("good"), cube("bad"));
  const collider = ({ name }) => ({ layer: name === "bad" ? 0 : 1 });
  refuses(() => insertObject(world, root, { collider }), "invalid", /^"bad": layer/);
  refuses(() => insertObject(world, root, { form: "hull" }), "invalid", /form must be one of/);
  refuses(() => insertObject(world, root, { convention: true }), "invalid", /no key/);
  refuses(() => insertObject(world, root.children), "invalid", /an Object3D/);
  root.children[1].geometry.attributes.position.setX(0, NaN);
  refuses(() => insertObject(world, root), "invalid", /^"bad": its vertex 0/);
  assert.equal(world.hash(), before);
});

test("objects and instances follow between steps, under any parent, and jump with a snap", () => {
  const world = new World();
  const [follower, object] = [new Follower(0.1), cube()];
  const instanced = new THREE.InstancedMesh(object.geometry, material, 2);
  const parent = new THREE.Group().add(object, instanced);
  parent.position.set(1, 2, 3);
  parent.rotation.y = 1;
  parent.scale.setScalar(2);
  const [a, b] = [0, 1].map(() => world.insert({ velocity: [10, 0, 0] }));
  follower.follow(a, object);
  follower.follow(b, instanced, { instance: 1 });
  const turn = (angle) => new THREE.Quaternion().setFromEuler(new THREE.Euler(angle, 0, 0));
  follower.update(0.225, (dt) => {
    world.step(dt);
    a.rotation = turn(a.position[0]);
  });
  const place = () => object.getWorldPosition(new THREE.Vector3()).toArray();
  near(place(), [1.25, 0, 0]);
  near(object.getWorldQuaternion(new THREE.Quaternion()).angleTo(turn(1.25)), 0, 2e-3);
  const matrix = new THREE.Matrix4();
  instanced.getMatrixAt(1, matrix);
  near(matrix.premultiply(instanced.matrixWorld).elements.slice(12, 15), [1.25, 0, 0]);

  a.position = [50, 0, 0];
  follower.snap(a);
  b.remove();
  follower.record();
  follower.interpolate(0.5);
  near(place(), [50, 0, 0]);
});

test("a debug view grows and shrinks with the world, and takes a Box3", () => {
  const [world, view] = [new World(), new DebugView()];
  const drawn = (region) => (view.update(world, region), view.geometry.drawRange.count / 2);
  assert.equal(drawn(), 0);
  for (const x of [0, 10, 20]) world.insert({ position: [x, 0, 0], colliders: [{ shape: { box: [1, 1, 1] } }] });
  assert.deepEqual([drawn(), drawn(new THREE.Box3().setFromArray([9, 0, 0, 11, 1, 1]))], [36, 12]);
  near(Math.abs(view.geometry.attributes.position.getX(0) - 10), 0.5);
  near([...view.geometry.attributes.color.array.slice(0, 3)], view.colors.trigger.toArray());
});
