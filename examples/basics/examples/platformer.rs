//! A platformer on a tilemap: run up a slope, jump a pit, and land on a one-way ledge.

use jostle::glam::{Vec2, vec2};
use jostle::{Body, Character, Collider, Part, Result, Shape, World2};
use jostle_tilemap::{Edge, Tilemap, half, slope};

const DT: f32 = 1.0 / 60.0;
/// In tiles and seconds, with y up.
const GRAVITY: f32 = 40.0;
const RUN: f32 = 7.0;
const JUMP: f32 = 15.0;

#[rustfmt::skip]
const LEVEL: [&str; 5] = [
    "                 #",
    "            =====#",
    "                 #",
    "    /####    #####",
    "#########    #####",
];

fn build_level(world: &mut World2) -> Result<()> {
    let map = Tilemap::new(world, [1.0, 1.0])?;
    map.set_rule(world, '#'.into(), [Part::solid()])?;
    map.set_rule(world, '/'.into(), [slope(Edge::MinY, 0.0, 1.0)])?;
    map.set_rule(world, '='.into(), [half(Edge::MaxY).one_way([0.0, 1.0])])?;
    for (y, row) in (0..).zip(LEVEL.iter().rev()) {
        for (x, tile) in (0..).zip(row.chars()) {
            map.set(world, [x, y], u32::from(tile))?;
        }
    }
    Ok(())
}

/// Returns where the player's feet end.
fn play() -> Result<Vec2> {
    let mut world = World2::default();
    build_level(&mut world)?;
    let controller = Character::default().step_height(0.3).max_slope(50.0).snap(0.3);
    let shape = Collider::solid(Shape::rect(0.6, 0.9)).at([0.0, 0.45]);
    let player = world.insert(Body::dynamic().at([1.0, 1.0]).character(controller).with(shape))?;

    for _ in 0..240 {
        // A game would read these from its input.
        let (stick, jump_held) = (1.0, (8.5..9.0).contains(&world.position(player)?.x));

        // Gravity is the game's. A floor or a ceiling takes away the speed that it blocks.
        let grounded = world.character_state(player)?.grounded();
        let rise = match grounded {
            true if jump_held => JUMP,
            true => 0.0,
            false => world.slid_velocity(player)?.y,
        };
        world.set_velocity(player, vec2(stick * RUN, rise - GRAVITY * DT))?;
        world.step(DT)?;
    }
    world.position(player)
}

fn main() -> Result<()> {
    println!("the player's feet end at {:.2}", play()?);
    Ok(())
}

#[test]
fn the_player_ends_on_the_ledge_against_the_far_wall() {
    let feet = play().unwrap();
    assert!(feet.distance(vec2(16.7, 4.0)) < 1e-3, "{feet}");
    main().unwrap();
}
