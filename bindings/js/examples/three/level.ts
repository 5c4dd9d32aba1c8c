// The scenery. A model from GLTFLoader would do as well.

import { BoxGeometry, CylinderGeometry, Group, InstancedMesh, Matrix4, Mesh, MeshLambertMaterial } from "three";

const cube = new BoxGeometry();

export function block(color: number, size: [number, number, number], position: [number, number, number]): Mesh {
  const mesh = new Mesh(cube, new MeshLambertMaterial({ color }));
  mesh.scale.set(...size);
  mesh.position.set(...position);
  return mesh;
}

export function makeLevel(): Group {
  const floor = block(0x5d8a5a, [30, 1, 30], [0, -0.5, -5]);
  const terrace = block(0xb9a98c, [8, 1.5, 5], [0, 0.75, -9]);
  const wall = block(0x8d7f6a, [8, 4, 0.5], [0, 2, -11.75]);
  const tower = block(0x8d7f6a, [3, 4, 3], [-9, 2, -7]);
  const ramp = block(0xc98f5b, [2.5, 0.2, 5], [6.3, 0.65, -9]);
  ramp.rotation.set(0.31, Math.PI / 2, 0, "YXZ");

  const stairs = new Group();
  stairs.position.z = -3;
  for (let i = 1; i <= 5; i++) stairs.add(block(0xd8cbb0, [3, 0.25 * i, 0.7], [0, 0.125 * i, 0.35 - 0.7 * i]));

  const pillars = new InstancedMesh(new CylinderGeometry(0.4, 0.5, 3, 12), new MeshLambertMaterial(), 8);
  for (let i = 0; i < pillars.count; i++) {
    pillars.setMatrixAt(i, new Matrix4().makeTranslation(i % 2 ? 3.5 : -3.5, 1.5, 4 - 3 * Math.floor(i / 2)));
  }
  return new Group().add(floor, terrace, wall, tower, ramp, stairs, pillars);
}
