//! A game that has warmed up allocates nothing, and copying it is cheap.

use jostle::*;

use crate::meter::measure;
use crate::{ball, floor, lattice};

/// Every sort of mover, on cells and among fixed bodies.
fn busy<D: Dim>() -> (World<D>, Vec<BodyId>) {
    let (mut world, up) = (World::default(), D::Vector::axis(1));
    floor(&mut world, 30);
    let hull = Shape::convex((0..D::N).flat_map(|axis| [0.5, -0.4].map(|end| D::Vector::axis(axis) * end)));
    let shapes = [Shape::ball(0.4), Shape::cuboid(D::Vector::splat(0.8)), Shape::capsule(0.3, 1.2), hull];
    let mut movers = vec![];
    for index in 0..90 {
        let (at, solid) = (lattice::<D>(index, 90) * 1.5 + up, Collider::solid(shapes[index % 4].clone()));
        let body = match index % 9 {
            0 => Body::fixed().with(solid),
            1 => Body::fixed().with(Collider::trigger(solid.shape).swept()),
            2 => Body::dynamic().with(solid.swept()),
            3 | 4 => Body::dynamic().character(Character::default().step_height(0.5).snap(0.2)).with(solid),
            _ => Body::dynamic().with(solid),
        };
        let id = world.insert(body.at(at)).unwrap();
        movers.extend((index % 9 != 0).then_some(id));
    }
    (world, movers)
}

/// Drives everything down and to and fro, and reads all that a game would. Returns the number of events.
fn frame<D: Dim>(world: &mut World<D>, movers: &[BodyId], number: usize) -> usize {
    for (index, &body) in movers.iter().enumerate() {
        let way = if (number / 20 + index).is_multiple_of(2) { 3.0 } else { -3.0 };
        let fall = if world.mass(body).unwrap().is_some() { 3.0 } else { 0.0 };
        world.set_velocity(body, D::Vector::axis(0) * way - D::Vector::axis(1) * fall).unwrap();
    }
    world.step(1.0 / 60.0).unwrap();
    std::hint::black_box(world.moved().map(|body| world.position(body).unwrap()[0]).sum::<f32>());
    std::iter::from_fn(|| world.next_event()).count()
}

capped_in_both_dimensions!(
    fn a_steady_step_allocates_nothing<D: Dim>() {
        let (mut world, movers) = busy::<D>();
        (0..600).for_each(|number| _ = frame(&mut world, &movers, number));
        let (events, usage) = measure(|| (600..720).map(|number| frame(&mut world, &movers, number)).sum::<usize>());
        assert!(events > 1000 && usage.allocations == 0, "{events} events, {usage:?}");
    }

    fn rays_nearest_and_character_moves_allocate_nothing<D: Dim>() {
        let (mut world, movers) = busy::<D>();
        frame(&mut world, &movers, 0);
        let down = -D::Vector::axis(1);
        let mut ask = || {
            for index in 0..50 {
                let from = lattice::<D>(index, 50) * 1.3 - down * 20.0;
                assert!(world.ray(from, down, Filter::default()).unwrap().is_some());
                assert!(world.nearest(from, Filter::default()).unwrap().is_some());
                world.move_character(movers[2], down * 0.1).unwrap();
            }
        };
        ask();
        assert_eq!(measure(ask).1.allocations, 0);
    }

    fn frames_of_queries_into_a_list_allocate_nothing<D: Dim>() {
        let ((mut world, movers), mut hits, mut found) = (busy::<D>(), Vec::new(), 0);
        let mut play = |number: usize| {
            frame(&mut world, &movers, number);
            for from in (0..20).map(|index| lattice::<D>(index, 20) * 2.0) {
                world.overlap_into(&Shape::ball(2.0), Pose::at(from), Filter::default().triggers(), &mut hits).unwrap();
                found += hits.len();
                world.ray_all_into(from, -D::Vector::ONE, Filter::default(), &mut hits).unwrap();
                world.point_into(from, Filter::default(), &mut hits).unwrap();
            }
        };
        (0..600).for_each(&mut play);
        let usage = measure(|| (600..720).for_each(play)).1;
        assert!(found > 10_000 && usage.allocations == 0, "{found} found, {usage:?}");
    }

    fn a_terrain_takes_the_same_memory_however_it_was_edited<D: Dim>() {
        let mut world = World::<D>::default();
        let (terrain, rock) = floor(&mut world, 1);
        let mut cells = world.terrain_mut(terrain).unwrap();
        let (corner, far): (_, D::Cell) = (D::Cell::default(), Cell::from_fn(|_| 63));
        let wide = (0..300).map(|_| cells.add_kind(Kind::solid()).unwrap()).last();
        cells.fill(corner, far, rock).unwrap();
        let whole = cells.memory();
        for (kind, bytes) in [(None, 4096), (wide, 8192), (None, 4096), (Some(rock), 0), (wide, 8192), (Some(rock), 0)]
        {
            cells.set(far, kind).unwrap();
            assert_eq!((cells.get(far), cells.get(corner), cells.memory()), (kind, Some(rock), whole + bytes));
        }
    }

    fn endless_inserts_and_removals_leave_memory_flat<D: Dim>() {
        for steps_every in [10, usize::MAX] {
            let mut world = World::<D>::default();
            world.insert(Body::fixed().with(Collider::trigger(Shape::ball(50.0)))).unwrap();
            let mut churn = || {
                for index in 1..10_000 {
                    let body = world.insert(ball(0.5, lattice::<D>(index, 10_000))).unwrap();
                    if index % steps_every == 0 {
                        world.step(0.1).unwrap();
                    }
                    world.remove(body).unwrap();
                }
            };
            churn();
            let usage = measure(churn).1;
            assert!(usage.held < 4096, "{usage:?}");
        }
    }

    fn cloning_a_world_copies_none_of_its_terrain<D: Dim>() {
        let mut world = World::<D>::default();
        let (terrain, rock) = floor(&mut world, 1);
        let far: D::Cell = Cell::from_fn(|_| if D::N == 2 { 1000 } else { 100 });
        let speckled = |cell: D::Cell| ((cell[0] * 7 + cell[1]) % 3 == 0).then_some(rock);
        world.terrain_mut(terrain).unwrap().load(D::Cell::default(), far, speckled).unwrap();
        let (_copy, usage) = measure(|| {
            let mut copy = world.clone();
            copy.terrain_mut(terrain).unwrap().set(far, None).unwrap();
            copy
        });
        let whole = world.terrain(terrain).unwrap().memory() as isize;
        assert!(usage.peak < whole / 5, "{usage:?} of {whole} bytes");
    }
);
