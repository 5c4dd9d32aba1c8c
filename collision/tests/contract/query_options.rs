//! Room for a body, the filters that let things pass, rays between points, and queries against one shape.

use crate::support::oracle::Figure;
use crate::support::*;

/// How far parry's own iterations can be out.
const DOUBT: f32 = 5e-3;

/// A floor with its top at y = 0 and a wall from x = 4, as cells, as boxes or as a sheet.
fn rooms<D: Space>(one_way: bool) -> [World<D>; 3] {
    let mut worlds = [(); 3].map(|()| World::<D>::default());
    let facing = one_way.then_some(D::v(0.0, 1.0));
    let (terrain, mut part) = (worlds[0].insert_terrain(D::Vector::ONE).unwrap(), Part::solid());
    part.one_way = facing;
    let mut cells = worlds[0].terrain_mut(terrain).unwrap();
    let kind = cells.add_kind(Kind::default().with(part)).unwrap();
    cells.fill(D::cell(-8, -1, -4), D::cell(7, -1, 3), kind).unwrap();
    cells.fill(D::cell(4, 0, -4), D::cell(4, 3, 3), kind).unwrap();
    let mut add = |world: usize, shape, at| {
        let mut collider = Collider::solid(shape);
        collider.one_way = facing;
        worlds[world].insert(Body::fixed().at(at).with(collider)).unwrap();
    };
    [-4.0, 4.0].into_iter().for_each(|x| add(1, Shape::cuboid(D::xyz(8.0, 1.0, 8.0)), D::v(x, -0.5)));
    add(1, Shape::cuboid(D::xyz(1.0, 4.0, 8.0)), D::v(4.5, 2.0));
    add(
        2,
        D::sheet(&[D::v(-8.0, 0.0), D::v(0.0, 0.0), D::v(4.0, 0.0), D::v(4.0, 4.0)], D::xyz(0.0, 0.0, 4.0)),
        D::v(0.0, 0.0),
    );
    worlds
}

fn distance<D: Dim>(hit: Result<Option<Hit<D>>>) -> Option<f32> {
    hit.unwrap().map(|hit| (hit.distance * 100.0).round() / 100.0)
}

both_dimensions!(
    fn a_body_fits_where_parry_finds_no_overlap<D: Space>() {
        let mut answers = [0, 0];
        for mut rng in seeds(20) {
            let (mut world, mut solids) = (World::<D>::default(), vec![]);
            for _ in 0..8 {
                let body = rng.pick(&[Body::fixed(), Body::dynamic()]).at(rng.vector::<D::Vector>(-2.0, 2.0));
                let (shape, sort) = (random_convex(&mut rng), rng.below(8));
                let body = body.rotated(maybe_rotation::<D>(&mut rng)).with(match sort {
                    0 => Collider::trigger(shape),
                    1 => Collider::solid(shape).layer(2),
                    2 => Collider::solid(shape).mask(2),
                    3 => Collider::solid(shape).one_way(D::v(0.0, 1.0)),
                    _ => Collider::solid(shape),
                });
                solids.extend((sort > 3).then(|| Figure::of(&body)));
                world.insert(body).unwrap();
            }
            let own = Collider::solid(random_convex(&mut rng)).mask(1).at(rng.vector::<D::Vector>(-0.5, 0.5));
            let mut body = Body::dynamic().rotated(maybe_rotation::<D>(&mut rng)).with(own);
            body = body.with(Collider::trigger(Shape::ball(9.0)));
            body.enabled = rng.chance(0.5);
            let id = world.insert(body.clone()).unwrap();
            for _ in 0..15 {
                let at: D::Vector = rng.vector(-2.5, 2.5);
                let gap = solids.iter().map(|solid| Figure::of(&body).shifted(at).gap(solid)).fold(1.0, f32::min);
                let fits = world.fits(id, at).unwrap();
                assert!(gap.abs() < DOUBT || fits == (gap > 0.0), "{fits} with a gap of {gap}");
                answers[usize::from(fits)] += 1;
            }
        }
        assert!(answers.iter().all(|&count| count > 30), "{answers:?}");
    }

    fn touching_is_told_from_overlapping<D: Space>() {
        for mut world in rooms::<D>(false) {
            let (cube, filter) = (Shape::cuboid(D::Vector::ONE), Filter::default().skip_touching());
            let body = world.insert(Body::dynamic().at(D::v(0.0, 50.0)).with(Collider::solid(cube.clone()))).unwrap();
            for (x, y, depth) in [(0.0, 0.5, 0.0), (3.5, 0.5, 0.0), (0.5, 0.49, 0.01), (3.6, 2.5, 0.1)] {
                let (at, mut hits) = (Pose::at(D::xyz(x, y, 0.5)), vec![]);
                assert_eq!(world.fits(body, at.position), Ok(depth == 0.0));
                assert!(!world.overlap(&cube, at, Filter::default()).unwrap().is_empty());
                world.overlap_into(&cube, at, filter, &mut hits).unwrap();
                assert_eq!(hits.len(), usize::from(depth > 0.0));
                for hit in hits {
                    assert_close(hit.depth, depth);
                    assert_eq!(world.fits(body, at.position + hit.normal * hit.depth), Ok(true));
                }
            }
        }
    }

    fn a_ray_that_skips_touching_still_finds_what_it_enters<D: Space>() {
        for (index, world) in rooms::<D>(false).iter().enumerate() {
            let filter = Filter::default().skip_touching();
            for x in [-2.0, 0.0, 0.3] {
                let (above, on) = (D::v(x, 2.0), D::v(x, 0.0));
                assert_eq!(distance(world.ray_to(above, on, Filter::default())), Some(2.0));
                assert_eq!(distance(world.ray_to(above, on, filter)), None, "{index}");
                assert_eq!(distance(world.ray_to(on, above, filter)), None, "{index}");
                assert_eq!(distance(world.ray(on, D::v(-1.0, 0.0), filter)), None, "{index}");
                assert_eq!(distance(world.ray(above, D::v(0.0, -1.0), filter)), Some(2.0), "{index}");
                assert_eq!(distance(world.ray(on, D::v(1.0, 0.0), filter)), Some(4.0 - x), "{index}");
            }
        }
    }

    fn rays_and_casts_land_only_on_the_front_of_one_way_things<D: Space>() {
        for (index, world) in rooms::<D>(true).iter().enumerate() {
            for (shape, radius) in
                [(None, 0.0), (Some(Shape::ball(0.25)), 0.25), (Some(Shape::cuboid(D::Vector::splat(0.5))), 0.25)]
            {
                let ask = |from: D::Vector, direction: D::Vector, filter| match &shape {
                    Some(shape) => distance(world.cast(shape, Pose::at(from), direction, filter)),
                    None => distance(world.ray(from, direction, filter)),
                };
                let (up, right, filter) = (D::v(0.0, 1.0), D::v(1.0, 0.0), Filter::default().one_way());
                assert_eq!(ask(D::v(0.0, 2.0), -up, filter), Some(2.0 - radius), "{index} {shape:?}");
                for (from, direction) in [(D::v(0.0, -3.0), up), (D::v(0.0, 1.5), right)] {
                    assert!(ask(from, direction, Filter::default()).is_some());
                    assert_eq!(ask(from, direction, filter), None, "{index} {shape:?}");
                }
                assert_eq!(ask(D::v(0.5, -0.1), -up, filter), None, "{index} {shape:?}");
            }
        }
    }

    fn a_ray_between_points_ends_at_the_second<D: Space>() {
        for world in &rooms::<D>(false)[..2] {
            let between = |from, to| distance(world.ray_to(D::v(from, 1.5), D::v(to, 1.5), Filter::default()));
            assert_eq!([between(0.0, 3.9), between(0.0, 4.1), between(9.0, 0.0)], [None, Some(4.0), Some(4.0)]);
            assert_eq!([between(1.0, 1.0), between(4.0, 4.0), between(4.5, 4.5)], [None, None, Some(0.0)]);
            assert_eq!(world.ray_to(D::v(0.0, 1.5), D::v(9.0, 1.5), Filter::default().max_distance(3.0)), Ok(None));
            assert!(world.ray_to(D::v(0.0, 1.5), D::v(f32::NAN, 0.0), Filter::default()).is_err());
        }
    }

    fn one_shape_answers_as_a_world_that_holds_only_it<D: Space>() {
        let mut hits = 0;
        for mut rng in seeds(150) {
            let mut pose =
                |spread: f32| Pose::at(rng.vector::<D::Vector>(-spread, spread)).rotated(maybe_rotation::<D>(&mut rng));
            let (at, from, filter) = (pose(0.5), pose(2.0), Filter::default().max_distance(2.0));
            let (shape, other, mut world) = (random_shape::<D>(&mut rng), random_convex(&mut rng), World::default());
            world
                .insert(Body::fixed().at(at.position).rotated(at.rotation).with(Collider::solid(shape.clone())))
                .unwrap();
            let (direction, mut overlaps) = (rng.vector::<D::Vector>(-0.5, 0.5) - from.position, vec![]);
            world.overlap_into(&other, from, filter, &mut overlaps).unwrap();
            for (alone, in_world) in [
                (shape.ray(at, from.position, direction, 2.0), world.ray(from.position, direction, filter)),
                (shape.cast(at, &other, from, direction, 2.0), world.cast(&other, from, direction, filter)),
                (shape.overlap(at, &other, from), Ok(overlaps.pop())),
            ] {
                assert_eq!(alone.clone().unwrap().is_some(), in_world.clone().unwrap().is_some());
                let Some((alone, in_world)) = alone.unwrap().zip(in_world.unwrap()) else { continue };
                assert_close(alone.distance + alone.depth, in_world.distance + in_world.depth);
                assert_near(alone.normal, in_world.normal);
                assert_eq!((alone.inside, alone.triangle), (in_world.inside, in_world.triangle));
                hits += 1;
            }
        }
        assert!(hits > 150, "{hits}");
        let (bad, here) = (Shape::<D>::ball(-1.0), Pose::at(D::Vector::ZERO));
        assert!(bad.ray(here, D::Vector::ONE, D::Vector::ONE, 1.0).is_err() && bad.overlap(here, &bad, here).is_err());
    }
);
