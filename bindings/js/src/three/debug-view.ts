import { BufferAttribute, BufferGeometry, Color, LineBasicMaterial, LineSegments } from "three";

import { type LineRole, type Region, World } from "../3d.js";
import { invalid } from "../error.js";

/** A world's outlines and contact normals, as an object to add to the scene itself. */
export class DebugView extends LineSegments<BufferGeometry, LineBasicMaterial> {
  /** Yours to change. */
  readonly colors: Record<LineRole, Color> = {
    dynamic: new Color(0x4fc3f7),
    fixed: new Color(0xe0e0e0),
    trigger: new Color(0xffd54f),
    terrain: new Color(0x81c784),
    one_way: new Color(0xba68c8),
    query_only: new Color(0x90a4ae),
    contact: new Color(0xff5252),
  };

  constructor() {
    super(new BufferGeometry(), new LineBasicMaterial({ vertexColors: true, toneMapped: false }));
    this.frustumCulled = false;
    this.reserve(0);
  }

  /** Shows a world as it is now: everywhere, or in a region such as a `Box3` around the player. */
  update(world: World, region?: Region): void {
    if (!(world instanceof World)) throw invalid("the first argument", 'a World from "jostle/3d"', world);
    const { points, roles } = world.debugLines(region);
    if (points.length > this.geometry.getAttribute("position").array.length) this.reserve(2 * points.length);
    const { position, color } = this.geometry.attributes;
    position.array.set(points);
    roles.forEach((role, line) => {
      const { r, g, b } = this.colors[role];
      color.setXYZ(2 * line, r, g, b).setXYZ(2 * line + 1, r, g, b);
    });
    position.needsUpdate = color.needsUpdate = true;
    this.geometry.setDrawRange(0, 2 * roles.length);
  }

  /** Lines are for looking at: a `Raycaster` passes through them. */
  override raycast(): void {}

  /** Frees what it holds on the graphics card. It calls no `super`, which older versions of three.js lack. */
  override dispose(): void {
    this.geometry.dispose();
    this.material.dispose();
  }

  /** three.js cannot resize a buffer that it has uploaded. */
  private reserve(floats: number): void {
    this.geometry.dispose();
    this.geometry = new BufferGeometry();
    for (const name of ["position", "color"])
      this.geometry.setAttribute(name, new BufferAttribute(new Float32Array(floats), 3));
  }
}
