//! A side-scroller in one layer of a block world: a ball rests on a slab, and falls when the slab is dug in 3D.

use jostle::{Body, Collider, Shape, World2, World3};
use jostle_voxel::{Block, Edit, Plane, Registry, RenderType, Result, Slice, Voxels};

/// Returns the height of the ball before and after the dig.
fn play() -> Result<[f32; 2]> {
    let mut registry = Registry::default();
    let stone = registry.register(Block::new("stone"))?;
    let slab = registry.register(Block::of_type("slab", RenderType::Slab))?;
    let mut world = World3::default();
    let voxels = Voxels::new(&mut world, &registry)?;
    voxels.fill(&mut world, [0, -1, 0], [15, -1, 15], stone)?;
    voxels.set(&mut world, [4, 2, 7], slab)?;

    let mut flat = World2::default();
    let slice = Slice::new(&world, voxels, Plane::Z(7), &mut flat)?;
    slice.refresh(&world, &mut flat, [0, -1], [15, 15])?;
    let falling = Body::dynamic().at([4.5, 6.0]).velocity([0.0, -10.0]);
    let ball = flat.insert(falling.with(Collider::solid(Shape::ball(0.25))))?;
    flat.step(1.0)?;
    let on_the_slab = flat.position(ball)?.y;

    voxels.apply(&mut world, Edit::Dig([4, 2, 7].into()))?;
    slice.refresh(&world, &mut flat, [4, 2], [4, 2])?;
    flat.step(1.0)?;
    Ok([on_the_slab, flat.position(ball)?.y])
}

fn main() -> Result<()> {
    let [before, after] = play()?;
    println!("the ball rests at {before:.2}, and after the dig at {after:.2}");
    Ok(())
}

#[test]
fn the_ball_falls_from_the_slab_to_the_floor() {
    let [before, after] = play().unwrap();
    assert!((before - 2.75).abs() < 1e-3 && (after - 0.25).abs() < 1e-3, "{before}, {after}");
    main().unwrap();
}
