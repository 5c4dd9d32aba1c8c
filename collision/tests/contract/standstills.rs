//! A body that stands still notices every change. The oracle is a copy of the world, which remembers no earlier move.

use crate::support::*;

/// Bodies that stand on cells, a box, a sheet and a one-way deck, some of them in a zone, and a lift nearby.
struct Yard<D: Space> {
    world: World<D>,
    terrain: TerrainId,
    rock: KindId,
    fixed: Vec<BodyId>,
    idlers: Vec<BodyId>,
}

fn idler<D: Space>(rng: &mut Rng) -> Body<D> {
    let body = Body::dynamic().at(D::v(rng.float(-15.0, 15.0), 1.5)).velocity(D::v(0.0, -0.2));
    let mut body = body.rotated(maybe_rotation::<D>(rng)).with(Collider::solid(random_convex(rng)));
    if rng.chance(0.3) {
        body = body.with(Collider::trigger(Shape::ball(2.0)));
    }
    let mut character = Character::default().step_height(0.3).snap(0.2);
    character.floating = rng.chance(0.2);
    if rng.chance(0.6) { body.character(character) } else { body }
}

impl<D: Space> Yard<D> {
    fn new(rng: &mut Rng) -> Self {
        let mut world = World::<D>::default();
        let terrain = world.insert_terrain(D::Vector::ONE).unwrap();
        let mut cells = world.terrain_mut(terrain).unwrap();
        let rock = cells.add_kind(Kind::solid()).unwrap();
        cells.fill(D::cell(-20, -1, -5), D::cell(-9, -1, 5), rock).unwrap();
        cells.fill(D::cell(-20, -4, -5), D::cell(20, -4, 5), rock).unwrap();
        let slab = || Shape::cuboid(D::xyz(8.0, 1.0, 8.0));
        let scenery = [
            (D::v(-4.0, -0.5), Collider::solid(slab())),
            (D::v(0.0, 0.0), Collider::solid(D::sheet(&[D::v(0.0, 0.0), D::v(8.0, 0.0)], D::xyz(0.0, 0.0, 8.0)))),
            (D::v(12.0, -0.5), Collider::solid(slab()).one_way(D::v(0.0, 1.0))),
            (D::v(-8.0, 0.5), Collider::trigger(slab())),
            (D::v(20.0, 1.0), Collider::solid(slab())),
        ];
        let fixed = scenery.map(|(at, collider)| world.insert(Body::fixed().at(at).with(collider)).unwrap()).to_vec();
        let idlers = (0..8).map(|_| world.insert(idler(rng)).unwrap()).collect();
        Self { world, terrain, rock, fixed, idlers }
    }

    fn change_scenery(&mut self, rng: &mut Rng) {
        let (world, wall) = (&mut self.world, rng.pick(&self.fixed));
        let (at, cell) = (world.position(wall).unwrap(), D::cell(rng.int(-16, -8), rng.int(-1, 0), rng.int(-1, 0)));
        match rng.below(11) {
            0 => world.set_enabled(wall, !world.enabled(wall).unwrap()).unwrap(),
            1 => world.set_user_data(wall, rng.bits()).unwrap(),
            2 => world.move_to(wall, at + D::v(rng.float(-5.0, 1.0), rng.float(-0.1, 0.1)), D::IDENTITY).unwrap(),
            3 => edit(world, wall, |collider| collider.surface_velocity = D::v(rng.pick(&[0.0, 0.1]), 0.0)),
            4 => world.terrain_mut(self.terrain).unwrap().set(cell, rng.pick(&[None, Some(self.rock)])).unwrap(),
            5 => world.terrain_mut(self.terrain).unwrap().move_to(rng.vector::<D::Vector>(-0.1, 0.1)).unwrap(),
            6 => {
                let kind = Kind::solid().user_data(rng.bits());
                world.terrain_mut(self.terrain).unwrap().set_kind(self.rock, kind).unwrap();
            }
            7 => world.set_settings(Settings::default().tolerance(rng.pick(&[1e-4, 1e-2]))).unwrap(),
            8 => {
                let post = Body::fixed().at(D::v(rng.float(-15.0, 15.0), 0.0));
                self.fixed.push(world.insert(post.with(Collider::solid(Shape::ball(0.5)))).unwrap());
            }
            9 => world.shift_origin(rng.vector::<D::Vector>(-0.1, 0.1)).unwrap(),
            _ => {
                let blade = Collider::trigger(Shape::ball(0.5)).swept();
                let blade = Body::fixed().at(D::v(-20.0, 0.5)).velocity(D::v(3.0, 0.0)).with(blade);
                self.fixed.push(world.insert(blade).unwrap());
            }
        }
    }

    fn change_idler(&mut self, rng: &mut Rng) {
        let (world, index) = (&mut self.world, rng.below(self.idlers.len()));
        let (body, walks) = (self.idlers[index], world.character_state(self.idlers[index]).is_ok());
        match rng.below(12) {
            0 => world.set_velocity(body, D::v(rng.pick(&[0.0, 0.0, 0.1]), rng.pick(&[0.0, -0.1, -0.3]))).unwrap(),
            1 => world.set_rotation(body, D::random_rotation(rng)).unwrap(),
            2 => world.set_scale(body, D::Vector::splat(rng.float(0.5, 1.5))).unwrap(),
            3 => edit(world, body, |collider| collider.swept ^= true),
            4 => edit(world, body, |collider| collider.ignore = vec![rng.pick(&self.fixed)]),
            5 => world.set_character(body, (!walks).then(Character::default)).unwrap(),
            6 if walks => world.set_character(body, Some(Character::default().up(D::v(1.0, 0.0)))).unwrap(),
            7 if walks => world.drop_through(body).unwrap(),
            8 if walks => world.set_character_state(body, CharacterState::default()).unwrap(),
            9 if walks => {
                // It is equal, but its zeros are negative.
                let mut state = world.character_state(body).unwrap();
                state.ground.iter_mut().for_each(|ground| ground.normal = -(D::Vector::ZERO - ground.normal));
                world.set_character_state(body, state).unwrap();
            }
            10 => world
                .move_collider_to(first_collider(world, body), rng.vector::<D::Vector>(-0.1, 0.1), D::IDENTITY)
                .unwrap(),
            _ => {
                world.remove(body).unwrap();
                self.idlers[index] = world.insert(idler(rng)).unwrap();
            }
        }
    }
}

both_dimensions!(
    fn a_world_of_idle_bodies_goes_on_as_a_fresh_copy_does_whatever_changes<D: Space>() {
        let (mut stood, mut moves) = (0, 0);
        for mut rng in seeds(24) {
            let mut yard = Yard::<D>::new(&mut rng);
            let mut earlier = yard.world.snapshot();
            for step in 0..400 {
                match rng.below(100) {
                    0..3 => yard.change_scenery(&mut rng),
                    3..10 => yard.change_idler(&mut rng),
                    10 => yard.world.restore(&earlier).unwrap(),
                    _ => {}
                }
                let (world, dt) = (&mut yard.world, if rng.chance(0.02) { 0.5 } else { 1.0 });
                earlier = world.snapshot();
                let mut fresh = world.clone();
                assert_eq!(world.step(dt), fresh.step(dt), "step {step}");
                assert_eq!(world.state_hash(), fresh.state_hash(), "step {step}");
                assert!(world.events().eq(fresh.events()), "step {step}");
                stood += yard.idlers.iter().filter(|&&body| world.moved().all(|moved| moved != body)).count();
                moves += yard.idlers.len();
            }
        }
        assert!(2 * stood > moves, "they stood still in only {stood} of {moves} moves");
    }

    fn a_ball_that_is_put_from_a_sheet_onto_a_box_counts_its_tests_as_a_copy_does<D: Space>() {
        let mut world = World::<D>::default();
        let sheet = D::sheet(&[D::v(-4.0, 0.0), D::v(4.0, 0.0), D::v(4.0, 9.0)], D::xyz(0.0, 0.0, 8.0));
        world.insert(Body::fixed().with(Collider::solid(sheet))).unwrap();
        world
            .insert(Body::fixed().at(D::v(0.0, 3.0)).with(Collider::solid(Shape::cuboid(D::Vector::splat(2.0)))))
            .unwrap();
        let ball = Body::dynamic().at(D::v(0.0, 0.5)).velocity(D::v(0.0, -0.1));
        let ball = world.insert(ball.with(Collider::solid(Shape::ball(0.5)))).unwrap();
        (0..70).for_each(|_| _ = world.step(1.0).unwrap());
        world.set_position(ball, D::v(0.0, 4.5)).unwrap();
        for step in 0..5 {
            assert_eq!(world.clone().step(1.0), world.step(1.0), "step {step}");
        }
    }
);
