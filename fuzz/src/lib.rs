//! What the fuzz targets share.

use std::io;

use jostle::{Body, Collider, Dim, Filter, Shape, Terrain, Vector, World, World3};
use jostle_mesh::{Model, Sampler, Spread};
use jostle_voxel::{Registry, Voxel, Voxels};

/// Splits an input at `=====`: into a first file, and a function that gives the others in turn whatever the path.
pub fn files(input: &[u8]) -> (&[u8], impl FnMut(&str) -> io::Result<Vec<u8>>) {
    let mut rest = Some(input);
    let mut next = move || {
        let bytes = rest?;
        let end = bytes.windows(5).position(|window| window == b"=====");
        rest = end.map(|end| &bytes[end + 5..]);
        Some(&bytes[..end.unwrap_or(bytes.len())])
    };
    (next().unwrap_or_default(), move |_| next().map(Vec::from).ok_or(io::ErrorKind::NotFound.into()))
}

/// Uses a world as a game would. Whatever a reader let in must step, answer queries and survive a snapshot.
pub fn exercise<D: Dim>(mut world: World<D>) {
    let first_cell = |terrain: &Terrain<D>| Some(terrain.corner(terrain.cells().next()?.0));
    let start = world.terrains().find_map(|id| first_cell(world.terrain(id).ok()?)).unwrap_or_default();
    let probe = Body::dynamic().at(start).velocity(D::Vector::splat(200.0)).with(Collider::solid(Shape::ball(0.4)));
    world.insert(probe).ok();
    for _ in 0..3 {
        world.step(1.0 / 60.0).ok();
        while world.next_event().is_some() {}
    }
    for body in world.bodies() {
        assert!(world.position(body).is_ok_and(|position| (0..D::N).all(|axis| position[axis].is_finite())));
    }
    world.ray(start, D::Vector::ONE, Filter::default().triggers()).ok();
    world.nearest(start, Filter::default()).ok();
    let restored = World::<D>::from_snapshot(&world.snapshot()).expect("a world's own snapshot restores");
    assert_eq!(restored.state_hash(), world.state_hash());
}

/// Samples a model, and uses a world that has its colliders and its hull.
pub fn exercise_model(model: &Model) {
    let mesh = model.mesh();
    assert_eq!(model.materials().count(), mesh.triangles().len());
    if let Ok(sampler) = Sampler::mesh(&mesh, Spread::Surface) {
        assert!(sampler.sample(|| 0.5).point.is_finite());
    }
    let mut world = World3::default();
    for collider in model.colliders().into_iter().flatten().chain(mesh.hull().map(Collider::solid)) {
        world.insert(Body::fixed().with(collider)).ok();
    }
    exercise(world);
}

/// Lays a row of a registry's blocks, and uses that world.
pub fn exercise_registry(registry: &Registry) {
    let mut world = World3::default();
    let Ok(voxels) = Voxels::new(&mut world, registry) else { return };
    for id in 0..16 {
        voxels.set(&mut world, [id.into(), 0, 0], Voxel::new(id)).ok();
    }
    exercise(world);
}
