//! A deep crowd that a moving wall drives before it is as calm and as tight as one that presses on a still wall.

use crate::support::crowd::*;
use crate::support::*;

#[derive(Clone, Copy, Debug)]
enum Wall {
    Body,
    Terrain,
}

#[derive(Clone, Copy)]
enum WallId {
    Body(BodyId),
    Terrain(TerrainId),
}

/// A crowd in a shaft along x, whose end is a wall that can move.
struct Shaft<D: Space> {
    world: World<D>,
    bodies: Vec<BodyId>,
    end: WallId,
    travel: f32,
}

impl<D: Space> Shaft<D> {
    fn new(wall: Wall, walker: Option<Character<D>>) -> Self {
        let (mut world, mut rng, width) = (World::default(), Rng::new(1), [10, 4][D::N - 2]);
        let across = 1.1 * width as f32;
        for (axis, at) in (1..D::N).flat_map(|axis| [(axis, -0.5), (axis, across + 0.5)]) {
            let side = Shape::cuboid(D::Vector::from_fn(|each| if each == axis { 1.0 } else { 400.0 }));
            world.insert(Body::fixed().at(D::Vector::axis(axis) * at).with(Collider::solid(side))).unwrap();
        }
        let end = match wall {
            Wall::Body => {
                let slab = Collider::solid(Shape::cuboid(D::xyz(1.0, 40.0, 40.0)));
                WallId::Body(world.insert(Body::fixed().at(D::v(-0.5, 0.0)).with(slab)).unwrap())
            }
            Wall::Terrain => {
                let terrain = world.insert_terrain(D::Vector::ONE).unwrap();
                let mut cells = world.terrain_mut(terrain).unwrap();
                let rock = cells.add_kind(Kind::solid()).unwrap();
                cells.fill(D::cell(-1, -2, -2), D::cell(-1, 14, 14), rock).unwrap();
                WallId::Terrain(terrain)
            }
        };
        let insert = |index: usize| {
            let place = [index % 15, index / 15 % width, index / 15 / width];
            let at = D::Vector::from_fn(|axis| 1.1 * place[axis] as f32 + rng.float(0.51, 0.59));
            let body = Body::dynamic().mass(rng.pick(&[1.0, 3.0])).at(at).with(Collider::solid(Shape::ball(0.5)));
            world.insert(walker.into_iter().fold(body, Body::character)).unwrap()
        };
        let bodies = (0..15 * width.pow(D::N as u32 - 1)).map(insert).collect();
        Self { world, bodies, end, travel: 0.0 }
    }

    /// Steps once, with the wall advancing and the bodies falling toward it, and returns their moves.
    fn step(&mut self, advance: f32, fall: f32) -> Vec<D::Vector> {
        self.travel += advance;
        match self.end {
            WallId::Body(body) => self.world.set_velocity(body, D::v(advance / DT, 0.0)).unwrap(),
            WallId::Terrain(terrain) => {
                self.world.terrain_mut(terrain).unwrap().move_to(D::v(self.travel, 0.0)).unwrap()
            }
        }
        self.bodies.iter().for_each(|&body| self.world.set_velocity(body, D::v(-fall / DT, 0.0)).unwrap());
        moves_in_a_step(&mut self.world, &self.bodies)
    }
}

/// The mean of some moves along x.
fn along<V: Vector>(moves: &[V]) -> f32 {
    moves.iter().map(|each| each[0]).sum::<f32>() / moves.len() as f32
}

both_dimensions!(
    fn a_piston_or_a_lift_neither_crushes_nor_shakes_its_load<D: Space>() {
        let walkers = [0, 1].map(|up| Some(Character::default().up(D::Vector::axis(up))));
        for (wall, walker) in
            [(Wall::Body, None), (Wall::Terrain, None), (Wall::Body, walkers[0]), (Wall::Body, walkers[1])]
        {
            for fall in [0.0, 0.05] {
                let mut shaft = Shaft::<D>::new(wall, walker);
                let moves: Vec<_> = (0..240).map(|_| shaft.step(0.2, fall)).collect();
                let (shake, longest, worst) =
                    (shake(&moves[210..]) / DT, longest(&moves), worst_overlap(&shaft.world, &shaft.bodies));
                let case = format!("{wall:?}, {:?}, {fall}", walker.map(|walker| walker.up));
                assert!(
                    shake < 0.1 && longest < 0.5 && worst < 0.05,
                    "{case}: shake {shake}, move {longest}, overlap {worst}"
                );
            }
        }
    }

    fn a_driven_crowd_stops_when_the_wall_does<D: Space>() {
        let mut shaft = Shaft::<D>::new(Wall::Body, None);
        (0..120).for_each(|_| _ = shaft.step(0.2, 0.0));
        let moves: Vec<_> = (0..30).map(|_| shaft.step(0.0, 0.0)).collect();
        let (coasting, worst) =
            (moves.iter().map(|moves| along(moves)).sum::<f32>(), worst_overlap(&shaft.world, &shaft.bodies));
        assert!(coasting.abs() < 0.1 && worst < 0.01, "it coasted {coasting}, overlap {worst}");
    }

    fn a_driven_crowd_goes_on_the_same_from_a_snapshot<D: Space>() {
        let mut shaft = Shaft::<D>::new(Wall::Body, None);
        for step in 0..80 {
            let world = World::from_snapshot(&shaft.world.snapshot()).unwrap();
            let mut copy = Shaft { world, bodies: shaft.bodies.clone(), ..shaft };
            assert!(copy.step(0.2, 0.05) == shaft.step(0.2, 0.05), "step {step}");
            assert_eq!(copy.world.state_hash(), shaft.world.state_hash());
        }
    }

    fn a_small_wall_or_a_heavy_body_that_wades_through_a_packed_crowd_does_not_take_it_along<D: Space>() {
        for wader in [Body::fixed(), Body::dynamic().mass(1e6)] {
            let mut world = World::<D>::default();
            let (bodies, side) = crowd(&mut world, &mut Rng::new(2), 500, &[Sort::Ball], &[1.0]);
            let (middle, reach) = (D::Vector::splat(side as f32 / 2.0), side as f32 / 2.0);
            (0..100).for_each(|_| _ = chase(&mut world, &bodies, middle, 0.1));
            let wader = wader.at(middle - D::v(reach, 0.0)).velocity(D::v(0.1 / DT, 0.0));
            world.insert(wader.with(Collider::solid(Shape::ball(0.5)))).unwrap();
            let mut taken = 0.0;
            for step in 0..20 * side {
                taken += along(&chase(&mut world, &bodies, middle, 0.1));
                assert!(taken < 2.0, "by step {step} it has taken the crowd {taken}");
            }
        }
    }
);
