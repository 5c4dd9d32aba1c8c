//! A top-down game: the player picks up a coin, slides along a wall, and shoves a crate into the corner.

use jostle::glam::{Vec2, vec2};
use jostle::{Body, Collider, Event, Phase, Result, Shape, World2};

const DT: f32 = 1.0 / 60.0;
/// User data, to tell coins from everything else.
const COIN: u64 = 1;

#[derive(Debug)]
struct Outcome {
    coins: u32,
    player: Vec2,
    cargo: Vec2,
}

fn play() -> Result<Outcome> {
    let mut world = World2::default();
    let room = Shape::polyline([[0.0, 0.0], [320.0, 0.0], [320.0, 180.0], [0.0, 180.0], [0.0, 0.0]]);
    world.insert(Body::fixed().with(Collider::solid(room)))?;
    world.insert(Body::fixed().at([80.0, 60.0]).user_data(COIN).with(Collider::trigger(Shape::ball(4.0))))?;
    let cargo =
        world.insert(Body::dynamic().mass(3.0).at([220.0, 16.0]).with(Collider::solid(Shape::rect(32.0, 32.0))))?;
    let player = world.insert(Body::dynamic().at([40.0, 100.0]).with(Collider::solid(Shape::ball(8.0))))?;

    let mut coins = 0;
    for _ in 0..600 {
        // A game would read this from its input.
        let stick = vec2(1.0, -1.0).normalize();
        world.set_velocity(player, stick * 120.0)?;
        world.step(DT)?;

        while let Some(event) = world.next_event_in(Phase::Enter) {
            if let Event::Collider(contact) = event
                && contact.this.body == player
                && contact.other.body_data == COIN
            {
                world.remove(contact.other.body)?;
                coins += 1;
            }
        }
    }
    Ok(Outcome { coins, player: world.position(player)?, cargo: world.position(cargo)? })
}

fn main() -> Result<()> {
    let Outcome { coins, player, cargo } = play()?;
    println!("coins: {coins}, player at {player:.1}, crate at {cargo:.1}");
    Ok(())
}

#[test]
fn the_coin_is_taken_and_the_crate_ends_in_the_corner() {
    let outcome = play().unwrap();
    assert_eq!(outcome.coins, 1);
    assert!(
        outcome.cargo.distance(vec2(304.0, 16.0)) < 0.01 && outcome.player.distance(vec2(280.0, 8.0)) < 0.1,
        "{outcome:?}"
    );
    main().unwrap();
}
