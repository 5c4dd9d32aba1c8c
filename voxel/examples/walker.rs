//! A first-person walker: up a slab, over a block with a jump, and through a wall with a spade.

use jostle::World3;
use jostle::glam::Vec3;
use jostle_voxel::{Block, Edit, Look, Registry, RenderType, Result, Voxels, Walker, WalkerInput, WalkerState};

const DT: f32 = 1.0 / 60.0;

/// Returns where the player's feet end, and how many blocks were dug.
fn play() -> Result<(Vec3, u32)> {
    let mut registry = Registry::default();
    let stone = registry.register(Block::new("stone"))?;
    let slab = registry.register(Block::of_type("slab", RenderType::Slab))?;
    let dirt = registry.register(Block::new("dirt"))?;

    let mut world = World3::default();
    let voxels = Voxels::new(&mut world, &registry)?;
    voxels.fill(&mut world, [-2, -1, -20], [2, -1, 2], stone)?;
    voxels.set(&mut world, [0, 0, -2], slab)?;
    voxels.set(&mut world, [0, 0, -6], stone)?;
    voxels.fill(&mut world, [0, 0, -12], [0, 1, -12], dirt)?;
    voxels.fill(&mut world, [0, 0, -16], [0, 1, -16], stone)?;

    let walker = Walker::default();
    let mut state = WalkerState::at([0.5, 0.0, 0.5]);
    let player = world.insert(walker.body(&state))?;
    let (mut look, mut dug) = (Look::default(), 0);
    look.turn([0.0, 150.0]);

    for _ in 0..360 {
        // A game would read these from its keys and mouse.
        let mut input = WalkerInput::new([0.0, 1.0], look.direction());
        input.jump = state.character.wall.is_some() && state.position.z > -8.0;
        walker.step(&mut world, player, &mut state, input, DT)?;
        world.step(DT)?;

        let aim = voxels.aim(&world, walker.eyes(&state), look.direction(), 6.0)?;
        if let Some(aim) = aim.filter(|aim| aim.voxel == dirt) {
            voxels.apply(&mut world, Edit::Dig(aim.cell))?;
            dug += 1;
        }
    }
    Ok((state.position, dug))
}

fn main() -> Result<()> {
    let (feet, dug) = play()?;
    println!("the player dug {dug} blocks, and stands at {feet:.2}");
    Ok(())
}

#[test]
fn the_player_digs_through_the_dirt_and_stops_at_the_stone() {
    let (feet, dug) = play().unwrap();
    assert!(feet.distance(Vec3::new(0.5, 0.0, -14.7)) < 1e-3 && dug == 2, "{feet}, {dug}");
    main().unwrap();
}
