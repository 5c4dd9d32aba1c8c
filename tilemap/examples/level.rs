//! Walks through a Tiled map to its exit: `cargo run -p jostle-tilemap --example level`.

use std::error::Error;

use jostle::{Body, Character, Collider, Event, Part, Phase, Shape, World2};
use jostle_tilemap::{Level, Options, Select};

/// What the player meets on the way.
fn walk() -> Result<Vec<String>, Box<dyn Error>> {
    // Tiles with collision shapes are solid already. Up is -y, as in the editor.
    let options = Options::default()
        .rule(Select::class("water"), [Part::trigger(), Part::solid().cuboid([0.0, 0.25], [1.0, 1.0])])
        .rule(Select::class("plank"), [Part::solid().one_way([0.0, -1.0])]);
    let level = Level::open(concat!(env!("CARGO_MANIFEST_DIR"), "/levels/cave.tmx"), &options)?;
    let mut world = World2::default();
    let placed = level.insert(&mut world)?;

    let start = level.object("start").ok_or("the map has no start")?.position;
    let character = Character::default().up([0.0, -1.0]).step_height(5.0).max_slope(50.0);
    let player = Body::dynamic().at(start).velocity([60.0, 60.0]).character(character);
    let player = world.insert(player.with(Collider::solid(Shape::rect(10.0, 14.0))))?;

    let mut met = Vec::new();
    for _ in 0..300 {
        world.step(1.0 / 60.0)?;
        for event in world.events_in(Phase::Enter).filter(|event| event.this().body == player) {
            let name = match event {
                Event::Cell(contact) => {
                    let map = placed.tilemaps[0];
                    map.tile_touched(&contact).map(|tile| map.name(&world, tile.id)).transpose()?.flatten()
                }
                Event::Collider(contact) => level.object_of(&placed, contact.other.body).map(|door| door.name.as_str()),
            };
            met.extend(name.map(String::from).filter(|name| !met.contains(name)));
        }
    }
    Ok(met)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("The player met: {}.", walk()?.join(", "));
    Ok(())
}

#[test]
fn the_player_wades_and_climbs_to_the_exit() {
    assert_eq!(walk().unwrap(), ["rock", "water", "ramp", "exit"]);
}
