//! A job past a limit is refused before it costs anything.

use jostle::*;

use crate::floor;
use crate::meter::measure;

#[track_caller]
fn assert_refused_cheaply<D: Dim, T>(world: &mut World<D>, call: impl FnOnce(&mut World<D>) -> Result<T>) {
    let before = world.state_hash();
    let (refusal, usage) = measure(|| call(world).err());
    assert!(matches!(refusal, Some(Error::Limit { .. } | Error::Invalid { .. })), "{refusal:?}");
    assert!(usage.peak < 1 << 16, "{usage:?}");
    assert_eq!(world.state_hash(), before);
}

capped_in_both_dimensions!(
    fn too_many_cells_at_once_are_refused<D: Dim>() {
        let mut world = World::<D>::default();
        let (terrain, rock) = floor(&mut world, 4);
        for reach in [5000, limits::CELL_COORDINATE, i32::MAX] {
            let [from, to]: [D::Cell; 2] = [-reach, reach].map(|end| Cell::from_fn(|_| end));
            assert_refused_cheaply(&mut world, |world| world.terrain_mut(terrain)?.fill(from, to, rock));
            assert_refused_cheaply(&mut world, |world| world.terrain_mut(terrain)?.unload(from, to));
            assert_refused_cheaply(&mut world, |world| {
                world.terrain_mut(terrain)?.load(from, to, |_| panic!("it began"))
            });
        }
        let beyond: D::Cell = Cell::from_fn(|_| limits::CELL_COORDINATE + 1);
        assert_refused_cheaply(&mut world, |world| world.terrain_mut(terrain)?.set(beyond, rock));
    }

    fn too_many_cells_under_a_query_or_a_collider_are_refused<D: Dim>() {
        let mut world = World::<D>::default();
        let (terrain, _) = floor(&mut world, 4);
        let (huge, at) = (Shape::ball(1e6), Pose::at(D::Vector::ZERO));
        world.insert(Body::dynamic().with(Collider::trigger(huge.clone()))).unwrap();
        world.step(1.0).expect("empty chunks do not count");
        assert_eq!(world.overlap(&huge, at, Filter::default()).unwrap().len(), 9usize.pow(D::N as u32 - 1));
        world.terrain_mut(terrain).unwrap().set_unloaded(Unloaded::Blocks);
        assert_refused_cheaply(&mut world, |world| world.overlap(&huge, at, Filter::default()));
        assert_refused_cheaply(&mut world, |world| world.cast(&huge, at, D::Vector::ONE, Filter::default()));
        assert_refused_cheaply(&mut world, |world| world.step(1.0));
    }

    fn a_tolerance_that_covers_too_many_cells_is_refused<D: Dim>() {
        let mut world = World::<D>::new(Settings::default().tolerance(1e6)).unwrap();
        let (terrain, _) = floor(&mut world, 4);
        world.terrain_mut(terrain).unwrap().set_unloaded(Unloaded::Blocks);
        world.insert(crate::ball(1.0, D::Vector::ZERO)).unwrap();
        assert_refused_cheaply(&mut world, |world| world.step(1.0));
    }

    fn a_terrain_so_far_out_that_rounding_covers_many_cells_is_refused<D: Dim>() {
        let (mut world, far) = (World::<D>::default(), D::Vector::axis(1) * 3e8);
        let (terrain, _) = floor(&mut world, 4);
        world.terrain_mut(terrain).unwrap().set_origin(far).unwrap();
        world.terrain_mut(terrain).unwrap().set_unloaded(Unloaded::Blocks);
        world.insert(crate::ball(1.0, far)).unwrap();
        assert_refused_cheaply(&mut world, |world| world.step(1.0));
        assert_refused_cheaply(&mut world, |world| world.point(far, Filter::default()));
    }

    fn a_part_that_sticks_out_too_far_is_refused<D: Dim>() {
        let mut world = World::<D>::default();
        let (terrain, _) = floor(&mut world, 4);
        let kind = Kind::default()
            .with(Part::solid().cuboid(D::Vector::ZERO, D::Vector::splat(limits::CELL_OVERHANG as f32 + 2.0)));
        assert_refused_cheaply(&mut world, |world| world.terrain_mut(terrain)?.add_kind(kind));
    }

    fn the_last_kind_is_accepted_and_the_next_is_refused<D: Dim>() {
        let mut world = World::<D>::default();
        let (terrain, _) = floor(&mut world, 4);
        (1..limits::KINDS).for_each(|_| _ = world.terrain_mut(terrain).unwrap().add_kind(Kind::default()).unwrap());
        assert_refused_cheaply(&mut world, |world| world.terrain_mut(terrain)?.add_kind(Kind::solid()));
    }

    fn a_hull_takes_points_up_to_the_limit_and_no_more<D: Dim>() {
        let point =
            |index: usize| D::Vector::from_fn(|axis| ((index * [7919, 104_729, 1_299_709][axis]) % 1009) as f32);
        Shape::<D>::convex((0..limits::CONVEX_VERTICES).map(point)).validate().unwrap();
        let endless = Shape::<D>::convex((0..).map(point));
        assert!(matches!(endless.validate(), Err(Error::Limit { .. })));
    }
);

#[test]
fn terrains_that_would_outgrow_their_memory_are_refused_until_room_is_made() {
    crate::meter::capped(|| {
        let mut world = World2::default();
        let [(first, rock), (second, _)] = [(); 2].map(|()| floor(&mut world, 1));
        // Kinds past the first 254 take two bytes a cell, so one row takes over half of the limit.
        let mut last_kind = |terrain| (0..300).map(|_| world.terrain_mut(terrain)?.add_kind(Kind::solid())).last();
        let [wide, _] = [first, second].map(|terrain| last_kind(terrain).unwrap().unwrap());
        let end = 64 * limits::CHUNKS_AT_ONCE as i32 - 1;
        world.terrain_mut(first).unwrap().fill([0, 64], [end, 64], wide).unwrap();
        for terrain in [first, second] {
            let (refusal, usage) = measure(|| world.terrain_mut(terrain)?.fill([0, 128], [end, 128], wide));
            assert!(matches!(refusal, Err(Error::Limit { limit: limits::TERRAIN_BYTES, .. })), "{refusal:?}");
            assert!(usage.peak < 1 << 16 && !world.terrain(terrain).unwrap().is_loaded([0, 128]), "{usage:?}");
        }
        world.terrain_mut(first).unwrap().fill([0, 64], [end / 16, 64], rock).unwrap();
        world.terrain_mut(first).unwrap().unload([end / 16, 64], [end, 64]).unwrap();
        world.terrain_mut(second).unwrap().fill([0, 128], [end, 128], wide).unwrap();
    });
}

#[test]
fn a_polygon_takes_corners_up_to_the_limit_and_no_more() {
    crate::meter::capped(|| {
        let comb = |corners: usize| {
            let teeth = (0..corners - 2).map(|index| [index as f32, 1.0 + (index % 2) as f32]);
            Shape::polygon(teeth.chain([[corners as f32, 0.0], [0.0, 0.0]]))
        };
        comb(limits::POLYGON_VERTICES).validate().unwrap();
        assert!(matches!(comb(limits::POLYGON_VERTICES + 1).validate(), Err(Error::Limit { .. })));
    });
}

#[test]
fn an_endless_mesh_or_polyline_is_refused() {
    crate::meter::capped(|| {
        let mesh = Shape::mesh(glam::Vec3::AXES, std::iter::repeat([0, 1, 2]));
        assert!(matches!(mesh.validate(), Err(Error::Limit { .. })));
        assert!(matches!(Shape::polyline((0..).map(|x| [x as f32, 0.0])).validate(), Err(Error::Limit { .. })));
    });
}

#[test]
fn a_heightfield_takes_little_more_than_its_heights() {
    let (shape, usage) = measure(|| Shape::heightfield(512, std::iter::repeat_n(1.0, 512 * 512), [100.0, 100.0]));
    assert_eq!(shape.validate(), Ok(()));
    assert!(usage.peak < 512 * 512 * 43 / 10, "{usage:?}");
}
