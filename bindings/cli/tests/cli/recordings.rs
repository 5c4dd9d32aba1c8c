//! A recorded world replays to the same hash.

use jostle::glam::Quat;
use jostle::{
    Body, Cell, Character, Collider, Dim, Dim2, Dim3, EventOrder, Hears, Kind, KindId, Masks, Part, Settings, Shape,
    Unloaded, Vector, World,
};

use crate::run;

/// What the two dimensions do not share.
trait Sampled: Dim {
    fn rotation(dice: &mut Dice) -> Self::Rotation;
    fn own_shapes(dice: &mut Dice) -> [Shape<Self>; 2];
}

impl Sampled for Dim2 {
    fn rotation(dice: &mut Dice) -> f32 {
        dice.number()
    }

    fn own_shapes(dice: &mut Dice) -> [Shape<Self>; 2] {
        let notched = [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [1.0, dice.size().min(1.5)], [0.0, 2.0]];
        [Shape::polygon(notched), Shape::polyline([0; 3].map(|_| dice.vector::<Self>()))]
    }
}

impl Sampled for Dim3 {
    fn rotation(dice: &mut Dice) -> Quat {
        Quat::from_array([0; 4].map(|_| dice.number()))
    }

    fn own_shapes(dice: &mut Dice) -> [Shape<Self>; 2] {
        let vertices = [0; 4].map(|_| dice.vector::<Self>());
        [Shape::cylinder(dice.size(), dice.size()), Shape::mesh(vertices, [[0, 1, 2], [2, 1, 3]])]
    }
}

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    fn pick<T: Clone>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items: Vec<_> = items.into_iter().collect();
        items.get(self.below(items.len().max(1))).cloned()
    }

    /// Mostly within 4 of zero. The rest are hard to write down, or are refused.
    fn number(&mut self) -> f32 {
        let awkward = [0.0, -0.0, 1.0, 7.038531e-26, 1e-42, f32::NAN, 1e30];
        awkward.get(self.below(100)).copied().unwrap_or_else(|| self.below(1 << 24) as f32 / 2_097_169.0 - 4.0)
    }

    fn size(&mut self) -> f32 {
        0.2 + self.number().abs() / 4.0
    }

    fn vector<D: Dim>(&mut self) -> D::Vector {
        Vector::from_fn(|_| self.number())
    }

    fn cell<D: Dim>(&mut self) -> D::Cell {
        Cell::from_fn(|_| self.below(6) as i32 - 3)
    }

    fn user_data(&mut self) -> u64 {
        [0, 7, self.0, u64::MAX][self.below(4)]
    }

    fn shape<D: Sampled>(&mut self) -> Shape<D> {
        match self.below(6) {
            0 => Shape::ball(self.size()),
            1 => Shape::cuboid(D::Vector::from_fn(|_| self.size())),
            2 => Shape::capsule(0.1, self.size()),
            3 => Shape::convex([0; 5].map(|_| self.vector::<D>() * 0.3)),
            own => D::own_shapes(self)[own - 4].clone(),
        }
    }

    fn collider<D: Sampled>(&mut self) -> Collider<D> {
        let collider = if self.one_in(3) { Collider::trigger(self.shape()) } else { Collider::solid(self.shape()) };
        let mut collider = collider.layer(1 + self.below(3) as u32).user_data(self.user_data());
        match self.below(11) {
            0 => collider = collider.at(self.vector::<D>() * 0.2).rotated(D::rotation(self)),
            1 => collider.mask = self.below(4) as u32,
            2 => collider.swept = true,
            3 => collider.one_way = Some(self.vector::<D>()),
            4 => collider.enabled = false,
            5 => collider.hears = [Hears::Cells, Hears::Colliders, Hears::Nothing][self.below(3)],
            6 => collider.merge = true,
            7 => collider.stops = true,
            8 => collider.surface_velocity = self.vector::<D>(),
            _ => {}
        }
        collider
    }

    fn character<D: Dim>(&mut self) -> Character<D> {
        let character = Character::default().step_height(self.size()).snap(self.size()).max_slope(self.size() * 50.0);
        match self.below(6) {
            0 | 1 => character.up(self.vector::<D>()).edge_guard(),
            2 => character.floating(),
            3 => character.bodies_as_ground().corner_correction(self.size()),
            _ => character,
        }
    }

    fn body<D: Sampled>(&mut self) -> Body<D> {
        let body = Body::fixed().at(self.vector::<D>()).velocity(self.vector::<D>()).user_data(self.user_data());
        let body = match self.below(6) {
            0 => body.rotated(D::rotation(self)).scaled(D::Vector::splat(-self.size())),
            1 => body.disabled(),
            2 | 3 => body.mass(self.size()).character(self.character()),
            _ => body.mass(self.size()),
        };
        (0..[1, 1, 2, 0][self.below(4)]).fold(body, |body, _| body.with(self.collider()))
    }

    fn kind<D: Sampled>(&mut self) -> Kind<D> {
        let part = match self.below(5) {
            0 => Part::trigger().layer(2).mask(1),
            1 => Part::query_only(),
            2 => Part::solid().shape(self.shape(), self.vector::<D>() * 0.1),
            3 => Part::solid().one_way(self.vector::<D>()),
            _ => Part::solid(),
        };
        let kind = Kind::default().named(["", "rock", "\"\\\n"][self.below(3)]).user_data(self.user_data());
        let kind = if self.one_in(4) { kind.surface_velocity(self.vector::<D>()) } else { kind };
        std::iter::repeat_n(part, self.below(3)).fold(kind.data(vec![255; self.below(3)]), Kind::with)
    }
}

/// Makes one call, which the world may refuse.
fn call<D: Sampled>(world: &mut World<D>, dice: &mut Dice, saved: &mut Vec<u8>) -> Option<jostle::Result<()>> {
    let body = dice.pick(world.bodies());
    let collider = body.and_then(|body| dice.pick(world.colliders(body).unwrap()));
    let walker = dice.pick(world.bodies().filter(|&body| world.character(body).unwrap().is_some()));
    Some(match dice.below(47) {
        0..6 => world.insert(dice.body()).map(drop),
        6..12 => world.step([0.0, 0.1, 0.1, 1.0 / 60.0][dice.below(4)]).map(drop),
        12 => world.remove(body?),
        13 => world.set_position(body?, dice.vector::<D>()),
        14 => world.set_rotation(body?, D::rotation(dice)),
        15 => world.set_scale(body?, D::Vector::splat(dice.number() / 3.0)),
        16 => world.set_velocity(body?, dice.vector::<D>()),
        17 => world.set_mass(body?, dice.one_in(2).then(|| dice.size())),
        18 => world.set_enabled(body?, dice.one_in(2)),
        19 => world.set_user_data(body?, dice.user_data()),
        20 if dice.one_in(2) => world.move_collider_to(collider?, dice.vector::<D>() * 0.2, D::rotation(dice)),
        20 => world.move_to(body?, dice.vector::<D>(), D::rotation(dice)),
        21 => world.add_collider(body?, dice.collider()).map(drop),
        22 => world.remove_collider(collider?),
        23 => world.edit_collider(collider?, |collider| *collider = dice.collider()),
        24 if dice.one_in(2) => {
            let other = dice.pick(world.bodies())?;
            world.edit_collider(collider?, |collider| collider.ignore.push(other))
        }
        24 => world.edit_collider(collider?, |collider| collider.swept ^= true),
        25 => world.set_character(body?, dice.one_in(2).then(|| dice.character())),
        26 => world.move_character(walker?, dice.vector::<D>()).map(drop),
        27 => world.drop_through(walker?),
        28 => {
            let (pose, state) = (world.pose(walker?).unwrap(), world.character_state(walker?).unwrap());
            let moved = world.dry_run(walker?, dice.character(), pose, state, dice.vector::<D>()).ok()?;
            world.set_character_state(walker?, moved.state)
        }
        29 => world.shift_origin(dice.vector::<D>() * 0.1),
        30 => {
            let masks = [Masks::Mutual, Masks::Directional][dice.below(2)];
            let order = [EventOrder::Creation, EventOrder::Time][dice.below(2)];
            let mut settings = Settings::default().iterations(dice.below(9) as u32).masks(masks).order(order);
            settings.interpolation = dice.one_in(2);
            world.set_settings(settings.tolerance(dice.size() / 1e3))
        }
        31 => {
            *saved = if dice.one_in(2) { world.snapshot() } else { world.rollback_snapshot() };
            Ok(())
        }
        32 if dice.one_in(4) => world.restore(saved),
        33 if dice.one_in(8) => {
            world.clear();
            Ok(())
        }
        34 if world.terrains().count() < 2 => world.insert_terrain(D::Vector::splat(0.5 + dice.size())).map(drop),
        35 if dice.one_in(4) => world.remove_terrain(dice.pick(world.terrains())?),
        36 => world.terrain_mut(dice.pick(world.terrains())?).ok()?.move_to(dice.vector::<D>() * 0.1),
        _ => return call_on_terrain(world, dice),
    })
}

fn call_on_terrain<D: Sampled>(world: &mut World<D>, dice: &mut Dice) -> Option<jostle::Result<()>> {
    let mut terrain = world.terrain_mut(dice.pick(world.terrains())?).unwrap();
    let kinds: Vec<Option<KindId>> = terrain.kinds().map(|(id, _)| Some(id)).chain([None]).collect();
    let (from, to, kind) = (dice.cell::<D>(), dice.cell::<D>(), kinds[dice.below(kinds.len())]);
    match dice.below(12) {
        0..2 => return Some(terrain.add_kind(dice.kind()).map(drop)),
        2 => return Some(terrain.set_kind(kind?, dice.kind())),
        3 => return Some(terrain.set(from, kind)),
        4..6 => return Some(terrain.fill(from, to, kind)),
        6 => return Some(terrain.load(from, to, |_| kinds[dice.below(kinds.len())])),
        7 => return Some(terrain.unload(from, to)),
        8 => return Some(terrain.set_origin(dice.vector::<D>())),
        9 => terrain.set_enabled(!dice.one_in(4)),
        10 => terrain.set_unloaded(if dice.one_in(4) { Unloaded::Blocks } else { Unloaded::Empty }),
        _ => terrain.set_data(vec![3; dice.below(4)]),
    }
    Some(Ok(()))
}

fn random_recordings_replay<D: Sampled>() {
    for seed in 0..40 {
        let (mut world, mut dice, mut saved) = (World::<D>::default(), Dice(seed), Vec::new());
        let (unrecorded, mut accepted) = (if seed % 2 == 0 { 0 } else { 60 }, 0);
        for index in 0..240 {
            if index == unrecorded {
                world.start_recording();
            }
            accepted += usize::from(call(&mut world, &mut dice, &mut saved) == Some(Ok(())));
        }
        assert!(accepted > 60, "seed {seed} hardly did anything");
        let scene = jostle_scene::record(&world.stop_recording().unwrap()).unwrap();
        let last = run(&scene).ok().lines().pop().unwrap();
        assert_eq!(last["hash"], format!("{:016x}", world.state_hash()), "seed {seed}");
    }
}

#[test]
fn random_recordings_replay_in_2d() {
    random_recordings_replay::<Dim2>();
}

#[test]
fn random_recordings_replay_in_3d() {
    random_recordings_replay::<Dim3>();
}
