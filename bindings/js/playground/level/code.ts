// Programs that load a level as the playground did, and put the hero in it.

import type { Select } from "jostle/levels";

import { GRAVITY, heroCharacter, heroShape } from "../hero.js";
import type { Reading } from "./library.js";
import type { LevelScene } from "./scene.js";

const rounded = (value: number) => Number(value.toFixed(2));

/** A value as JavaScript source, on one line. */
function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value === "number") return String(rounded(value));
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return `{ ${Object.entries(value)
    .map(([key, each]) => `${key}: ${literal(each)}`)
    .join(", ")} }`;
}

export function javascript({ path, options }: Reading, { start, tile, view }: LevelScene): string {
  const { roles = [], ...rest } = options;
  const lines = Object.entries(rest).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}: ${literal(value)},`,
  );
  if (roles.length > 0) lines.push("roles: [", ...roles.map((role) => `  ${literal(role)},`), "],");
  const character = view === "side" ? `\n  character: ${literal(heroCharacter(tile))},` : "";
  const velocity =
    view === "side" ? `[0, (hero.grounded ? 0 : hero.slidVelocity[1]) + ${literal(GRAVITY * tile)} * dt]` : "[0, 0]";
  return `import { init, World } from "jostle/2d";
import { loadLevel } from "jostle/levels";

await init();
const level = await loadLevel(${literal(path)}, {
  ${lines.join("\n  ")}
});
const world = new World();
world.insertLevel(level);

const hero = world.insert({
  position: ${literal(start)},
  mass: 1,${character}
  colliders: [{ shape: ${literal(heroShape(tile, view))}, response: "solid" }],
});
// Your game loop goes here. Units are pixels, with y down.
const dt = 1 / 60;
for (let frame = 0; frame < 60; frame++) {
  hero.velocity = ${velocity};
  world.step(dt);
}
console.log(hero.position);
`;
}

function rustText(text: string): string {
  const escaped = text.replace(/["\\]/g, "\\$&").replace(/\p{C}/gu, (it) => `\\u{${it.codePointAt(0)?.toString(16)}}`);
  return `"${escaped}"`;
}

const float = (value: number) => String(rounded(value)).replace(/^-?\d+$/, "$&.0");

/** A choice selects by a layer, a class, or a layer and a value. */
function rustSelect(select: Select): string {
  const [first, ...rest] = Object.entries(select).map(
    ([key, value]) => `Select::${key}(${typeof value === "string" ? rustText(value) : String(value)})`,
  );
  return first + rest.map((test) => `.and(${test})`).join("");
}

const RUST_ROLES = { solid: "Solid", one_way: "OneWay", ladder: "Ladder", trigger: "Trigger", nothing: "Nothing" };

export function rust({ path, options }: Reading, { start, tile, view }: LevelScene): string {
  const { project, world, depth, roles = [] } = options;
  const calls = [
    "conventions()",
    project !== undefined && `project(${rustText(project)})`,
    world !== undefined && `world(${rustText(world)})`,
    depth !== undefined && `depth(${depth})`,
    ...roles.map(({ select, role }) => `role(${rustSelect(select)}, Role::${RUST_ROLES[role]})`),
  ];
  const shape = heroShape(tile, view);
  const { max_slope, step_height, snap } = heroCharacter(tile);
  const side = (code: string, otherwise = "") => (view === "side" ? code : otherwise);
  return `use jostle::{Body, ${side("Character, ")}Collider, Shape, World2};
use jostle_tilemap::{Level, Options${roles.length > 0 ? ", Role, Select" : ""}};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options = Options::default()
        .${calls.filter(Boolean).join("\n        .")};
    let level = Level::open(${rustText(path)}, &options)?;
    let mut world = World2::default();
    level.insert(&mut world)?;

    let shape = Shape::${shape.box ? `rect(${shape.box.map(float).join(", ")})` : `ball(${float(shape.ball)})`};${side(`
    let character = Character::default().up([0.0, -1.0]).max_slope(${float(max_slope)}).step_height(${float(step_height)}).snap(${float(snap)});`)}
    let hero = world.insert(Body::dynamic().at([${start.map(float).join(", ")}])${side(".character(character)")}.with(Collider::solid(shape)))?;
    // Your game loop goes here. Units are pixels, with y down.
    let dt = 1.0 / 60.0;
    for _ in 0..60 {${side(`
        let fall = if world.character_state(hero)?.grounded() { 0.0 } else { world.slid_velocity(hero)?.y };`)}
        world.set_velocity(hero, [0.0, ${side(`fall + ${float(GRAVITY * tile)} * dt`, "0.0")}])?;
        world.step(dt)?;
    }
    println!("{}", world.position(hero)?);
    Ok(())
}
`;
}
