//! A maze drawn as a 2D tilemap and walked in 3D: `cargo run -p jostle-tilemap --example walls`.

use jostle::{Body, Collider, Part, Result, Shape, World2, World3};
use jostle_tilemap::{Tile, Tilemap, Walls};

const MAZE: [&str; 3] = ["#########", "#...D...#", "#########"];

/// Where a ball that rolls down the corridor stops, with the door shut and then with it open.
fn roll() -> Result<[f32; 2]> {
    let mut plan = World2::default();
    let map = Tilemap::new(&mut plan, [2.0, 2.0])?;
    map.set_rule(&mut plan, '#'.into(), [Part::solid()])?;
    map.set_rule(&mut plan, 'D'.into(), [Part::solid().cuboid([0.4, 0.0], [0.6, 1.0])])?;
    map.load(&mut plan, [0, 0], [8, 2], |cell| {
        Some(Tile::new(MAZE[cell.y as usize].as_bytes()[cell.x as usize].into()))
    })?;

    let mut world = World3::default();
    let walls = Walls::new(&mut world, &plan, map, 3.0)?;
    let ball = Body::dynamic().at([3.0, 1.0, 3.0]).velocity([20.0, 0.0, 0.0]).with(Collider::solid(Shape::ball(0.5)));
    let ball = world.insert(ball)?;
    world.step(1.0)?;
    let shut = world.position(ball)?.x;

    // The walls are a copy, so an edit reaches them by a refresh.
    map.set_override(&mut plan, [4, 1], [])?;
    walls.refresh(&mut world, &plan, [4, 1], [4, 1])?;
    world.step(1.0)?;
    Ok([shut, world.position(ball)?.x])
}

fn main() -> Result<()> {
    let [shut, open] = roll()?;
    println!("The door stops the ball at x = {shut:.1}. Once it is open, the far wall does, at x = {open:.1}.");
    Ok(())
}

#[test]
fn the_door_and_then_the_wall_stop_the_ball() {
    let [shut, open] = roll().unwrap();
    assert!((shut - 8.3).abs() < 1e-3 && (open - 15.5).abs() < 1e-3, "{shut}, {open}");
}
