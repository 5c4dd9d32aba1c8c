// A platformer: Phaser's own tile layer, a character, targets, and bullets from a pool.

import { type Body, init, World } from "jostle/2d";
import { insertTileLayer } from "jostle/phaser";
import Phaser from "phaser";

import { HEIGHT, makeLayer, placesOf, RAMP, WIDTH } from "./level.js";

type Sprite = Phaser.GameObjects.Rectangle;

const [GROUND, HERO, TARGET, BULLET] = [1, 2, 4, 8];
const [DT, RUN, JUMP, GRAVITY, SHOT, RELOAD] = [1 / 60, 200, 600, 1600, 700, 0.15];

class Platformer extends Phaser.Scene {
  private readonly world = new World<Sprite>();
  private readonly spareBullets: Body<Sprite>[] = [];
  private hero!: Body<Sprite>;
  private keys?: Phaser.Types.Input.Keyboard.CursorKeys;
  private facing = 1;
  private reloading = 0;
  private owed = 0;
  private hits = 0;

  create(): void {
    const { world } = this;
    insertTileLayer(world, makeLayer(this), { rules: { [RAMP]: { response: "solid", convex: [0, 1, 1, 1, 1, 0] } } });
    this.hero = world.insert({
      position: placesOf("@")[0],
      mass: 1,
      character: { up: [0, -1], max_slope: 50, step_height: 6, snap: 8 },
      data: this.add.rectangle(0, 0, 20, 30, 0x4fc3f7),
      colliders: [{ shape: { box: [20, 30] }, response: "solid", layer: HERO }],
    });
    for (const position of placesOf("x")) {
      const data = this.add.rectangle(0, 0, 24, 32, 0xd0574a);
      world.insert({ position, data, colliders: [{ shape: { box: [24, 32] }, response: "solid", layer: TARGET }] });
    }

    world.onPair("cellenter", BULLET, GROUND, ({ self }) => this.putAway(self));
    world.onPair("enter", BULLET, TARGET, ({ self, other }) => {
      this.putAway(self);
      other.data?.destroy();
      other.remove();
      this.hits++;
      this.showScore();
    });
    this.keys = this.input.keyboard?.createCursorKeys();
    this.showScore();
  }

  override update(_: number, milliseconds: number): void {
    for (this.owed += milliseconds / 1000; this.owed >= DT; this.owed -= DT) {
      if (this.keys) this.steer(this.keys);
      this.world.step(DT);
    }
    for (const body of this.world.bodies) if (body.data) body.readPosition(body.data);
  }

  private steer({ left, right, up, down, space }: Phaser.Types.Input.Keyboard.CursorKeys): void {
    const { hero } = this;
    const direction = Number(right.isDown) - Number(left.isDown);
    const fall = hero.grounded ? (up.isDown ? -JUMP : 0) : hero.slidVelocity[1];
    hero.velocity = { x: direction * RUN, y: fall + GRAVITY * DT };
    if (down.isDown) hero.dropThrough();
    this.facing = direction || this.facing;
    this.reloading -= DT;
    if (space.isDown && this.reloading <= 0) this.fire();
  }

  private fire(): void {
    const bullet =
      this.spareBullets.shift() ??
      this.world.insert({
        data: this.add.rectangle(0, 0, 6, 6, 0xffcc33),
        colliders: [{ shape: { ball: 3 }, swept: true, layer: BULLET, mask: GROUND | TARGET }],
      });
    bullet.position = this.hero.position;
    bullet.velocity = [this.facing * SHOT, 0];
    bullet.enabled = true;
    bullet.data?.setVisible(true);
    this.reloading = RELOAD;
  }

  /** Disabling a body silences its other hits of the step, so no bullet is put away twice. */
  private putAway(bullet: Body<Sprite>): void {
    bullet.enabled = false;
    bullet.data?.setVisible(false);
    this.spareBullets.push(bullet);
  }

  private showScore(): void {
    document.querySelector("#score")?.replaceChildren(`Targets: ${this.hits} of ${placesOf("x").length}`);
  }
}

await init();
new Phaser.Game({
  width: WIDTH,
  height: HEIGHT,
  backgroundColor: 0x1b2230,
  scene: Platformer,
  scale: { mode: Phaser.Scale.FIT },
});
