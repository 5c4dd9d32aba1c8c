//! A heightfield against the mesh of the same triangles, and against its heights.

use jostle::glam::{Vec2, Vec3};

use crate::support::*;

/// A random heightfield, and a mesh made by the documented rule. A hole's triangles have no area, so numbers agree.
fn twins(rng: &mut Rng) -> [Shape<Dim3>; 2] {
    let (columns, rows) = (rng.pick(&[2, 3, 9, 10, 40]), rng.pick(&[2, 8, 17, 33]));
    let (size, holes) = (rng.vector::<Vec2>(6.0, 20.0), rng.pick(&[0.0, 0.1]));
    let height = |sample: u32| (sample < 2 * columns || !rng.chance(holes)).then(|| rng.float(-1.0, 1.0));
    let heights: Vec<_> = (0..columns * rows).map(height).collect();
    let vertices = (0..columns * rows).map(|sample| {
        let share = Vec2::new((sample % columns) as f32, (sample / columns) as f32);
        let at = (share / Vec2::new((columns - 1) as f32, (rows - 1) as f32) - 0.5) * size;
        Vec3::new(at.x, heights[sample as usize].unwrap_or(0.0), at.y)
    });
    let cells = (0..columns * (rows - 1)).filter(|sample| sample % columns != columns - 1);
    let triangles = cells.flat_map(|i| [[i, i + columns, i + 1], [i + columns, i + columns + 1, i + 1]]);
    let is_whole = |corners: &[u32; 3]| corners.iter().all(|&corner| heights[corner as usize].is_some());
    let triangles = triangles.map(|corners| if is_whole(&corners) { corners } else { [0; 3] });
    [Shape::heightfield(columns as usize, heights.clone(), size), Shape::mesh(vertices, triangles)]
}

fn ground(shape: Shape<Dim3>) -> World3 {
    let mut world = World3::default();
    world.insert(Body::fixed().with(Collider::solid(shape))).unwrap();
    world
}

#[test]
fn every_query_finds_what_it_finds_in_the_same_mesh() {
    let mut hits = 0;
    for mut rng in seeds(16) {
        let body = Body::fixed().at(rng.vector::<Vec3>(-2.0, 2.0)).rotated(maybe_rotation::<Dim3>(&mut rng));
        let body = body.scaled(rng.pick(&[Vec3::ONE, Vec3::new(-1.5, 0.5, 1.0)]));
        let worlds = twins(&mut rng).map(|shape| {
            let mut world = World3::default();
            world.insert(body.clone().with(Collider::solid(shape))).unwrap();
            World3::from_snapshot(&world.snapshot()).unwrap()
        });
        for _ in 0..40 {
            let (from, filter) = (rng.vector::<Vec3>(-6.0, 6.0), Filter::default());
            let direction = if rng.chance(0.2) { Vec3::NEG_Y } else { rng.vector::<Vec3>(-3.0, 3.0) - from };
            let shape = rng.pick(&[Sort::Ball, Sort::Cuboid, Sort::Capsule]).random(&mut rng);
            let [field, mesh] = worlds.each_ref().map(|world| {
                let (ray, mut overlaps) = (world.ray(from, direction, filter).unwrap(), vec![]);
                world.overlap_into(&shape, Pose::at(from * 0.3), filter, &mut overlaps).unwrap();
                let cast = world.cast(&shape, Pose::at(from), direction, filter).unwrap();
                [ray, cast, world.nearest(from, filter).unwrap(), overlaps.pop()]
            });
            assert_eq!(field[0].map(|hit| hit.triangle), mesh[0].map(|hit| hit.triangle));
            for (field, mesh) in field.into_iter().zip(mesh) {
                let lengths = |hit: Option<Hit<Dim3>>| hit.map_or(-Vec2::ONE, |hit| Vec2::new(hit.distance, hit.depth));
                assert_near(lengths(field), lengths(mesh));
                hits += usize::from(field.is_some());
            }
        }
    }
    assert!(hits > 1000, "{hits}");
}

#[test]
fn it_is_drawn_and_exported_as_the_same_mesh() {
    for mut rng in seeds(4) {
        let [field, mesh] = twins(&mut rng);
        let (vertices, triangles) = field.view().to_mesh().unwrap();
        let lines = [field, mesh, Shape::mesh(vertices, triangles)].map(|shape| {
            let mut ends = vec![];
            ground(shape).debug_lines(|line| ends.extend([line.from, line.to]));
            ends
        });
        for other in &lines[1..] {
            assert_eq!(lines[0].len(), other.len());
            lines[0].iter().zip(other).for_each(|(&a, &b)| assert_near(a, b));
        }
    }
}

#[test]
fn rays_down_its_samples_and_edges_land_on_their_heights() {
    let height = |sample: usize| (sample * 7 % 5) as f32;
    let world = ground(Shape::heightfield(21, (0..21 * 13).map(height), [10.0, 24.0]));
    for sample in (0..21 * 13).filter(|sample| sample % 21 < 20) {
        for along in [0.0, 0.5] {
            let from = Vec3::new(((sample % 21) as f32 + along) * 0.5 - 5.0, 9.0, (sample / 21) as f32 * 2.0 - 12.0);
            let hit = world.ray(from, Vec3::NEG_Y, Filter::default()).unwrap().unwrap();
            assert_close(hit.point.y, height(sample) * (1.0 - along) + height(sample + 1) * along);
        }
    }
}

#[test]
fn sliding_over_its_cells_loses_no_distance() {
    for shape in [Shape::ball(0.5), Shape::cuboid([0.8, 1.0, 0.8]), Shape::capsule(0.3, 1.0)] {
        for character in [None, Some(Character::default())] {
            let mut world = ground(Shape::heightfield(65, [0.0; 65 * 65], [32.0, 32.0]));
            let mut body = Body::dynamic().at([-10.0, 0.5, -5.0]).with(Collider::solid(shape.clone()));
            (body.velocity, body.character) = (Vec3::new(0.1, -0.05, 0.04), character);
            let body = world.insert(body).unwrap();
            (0..150).for_each(|_| _ = world.step(1.0).unwrap());
            assert_near(world.position(body).unwrap(), Vec3::new(5.0, 0.5, 1.0));
        }
    }
}

#[test]
fn a_bad_grid_is_refused_by_its_rule() {
    let refusal = |shape: Shape<Dim3>| shape.validate().unwrap_err().to_string();
    for (shape, words) in [
        (Shape::heightfield(0, [0.0; 4], [1.0, 1.0]), "columns must be at least 2"),
        (Shape::heightfield(usize::MAX, [0.0; 4], [1.0, 1.0]), "whole rows"),
        (Shape::heightfield(2, [0.0; 5], [1.0, 1.0]), "5 heights for 2 columns"),
        (Shape::heightfield(4, [0.0; 4], [1.0, 1.0]), "two or more whole rows"),
        (Shape::heightfield(2, [0.0; 4], [1.0, 0.0]), "size must be finite and positive"),
        (Shape::heightfield(2, [0.0, 0.0, 0.0, f32::INFINITY], [1.0, 1.0]), "height must be finite"),
        (Shape::heightfield(2, [Some(0.0), None, None, Some(0.0)], [1.0, 1.0]), "only holes"),
        (Shape::heightfield(2, std::iter::repeat_n(0.0, 200_000), [1.0, 1.0]), "along a heightfield's side"),
    ] {
        assert!(refusal(shape.clone()).contains(words), "{}", refusal(shape));
    }
    let holed = || Shape::heightfield(2, [None, Some(0.0), Some(0.0), Some(0.0)], [1.0, 1.0]);
    assert_eq!(holed(), holed());
    assert!(World3::default().insert(Body::dynamic().with(Collider::solid(holed()))).is_err());
}
