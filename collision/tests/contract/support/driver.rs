//! Random calls on a world, covering the whole API.

use super::*;

const HOSTILE: [f32; 16] = [
    f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::MAX,
    f32::MIN_POSITIVE,
    1e-45,
    0.0,
    -0.0,
    -1.0,
    1e30,
    1e-20,
    1e-7,
    1e6,
    1e9,
    -1e9,
    1e12,
];

/// The calls depend only on the driver and the world's answers, so copies of both go on alike.
#[derive(Clone)]
pub struct Driver {
    pub rng: Rng,
    /// The chance that a number or an id is a hostile one.
    hostility: f32,
    /// Ids that were given out at some time, many of them stale.
    seen: Vec<u64>,
}

fn text(answer: impl std::fmt::Debug) -> String {
    format!("{answer:?}")
}

impl Driver {
    pub fn new(rng: Rng, hostility: f32) -> Self {
        Self { rng, hostility, seen: vec![0, 1, u64::MAX, 1 << 32] }
    }

    fn number(&mut self, low: f32, high: f32) -> f32 {
        if self.rng.chance(self.hostility) { self.rng.pick(&HOSTILE) } else { self.rng.float(low, high) }
    }

    fn vector<D: Space>(&mut self, low: f32, high: f32) -> D::Vector {
        let vector: D::Vector = Vector::from_fn(|_| self.number(low, high));
        // Round numbers make exact ties and exact touches.
        if self.rng.chance(0.3) { Vector::from_fn(|axis| (vector[axis] * 2.0).ceil() / 2.0) } else { vector }
    }

    fn place<D: Space>(&mut self) -> D::Vector {
        self.vector::<D>(-4.0, 4.0)
    }

    fn rotation<D: Space>(&mut self) -> D::Rotation {
        if self.rng.chance(self.hostility) {
            return D::raw_rotation(std::array::from_fn(|_| self.rng.pick(&HOSTILE)));
        }
        maybe_rotation::<D>(&mut self.rng)
    }

    fn pose<D: Space>(&mut self) -> Pose<D> {
        Pose { position: self.place::<D>(), rotation: self.rotation::<D>() }
    }

    fn cell<D: Space>(&mut self) -> D::Cell {
        let hostile = [i32::MIN, i32::MAX, 1 << 24, -(1 << 24), (1 << 24) + 1];
        Cell::from_fn(|_| if self.rng.chance(self.hostility) { self.rng.pick(&hostile) } else { self.rng.int(-5, 5) })
    }

    fn id<T: From<u64> + Into<u64> + Copy>(&mut self, living: impl Iterator<Item = T>) -> T {
        let living: Vec<_> = living.collect();
        if living.is_empty() || self.rng.chance(self.hostility) {
            return self.rng.pick(&self.seen).into();
        }
        let id = self.rng.pick(&living);
        self.seen.push(id.into());
        id
    }

    fn shape<D: Space>(&mut self) -> Shape<D> {
        let points: Vec<_> = (0..self.rng.below(7)).map(|_| self.vector::<D>(-1.0, 1.0)).collect();
        match self.rng.below(9) {
            0 | 1 => Shape::ball(self.number(0.2, 1.0)),
            2 | 3 => Shape::cuboid(self.vector::<D>(0.2, 3.0)),
            4 => Shape::capsule(self.number(0.2, 0.5), self.number(1.0, 2.0)),
            5 => D::cylinder(self.number(0.2, 1.0), self.number(0.2, 2.0)),
            6 => Shape::convex(points),
            7 => D::sheet(&points, self.vector::<D>(-1.0, 1.0)),
            _ => D::concave(&mut self.rng),
        }
    }

    fn collider<D: Space>(&mut self) -> Collider<D> {
        let mut collider = Collider::solid(self.shape()).user_data(self.rng.bits());
        for _ in 0..self.rng.below(4) {
            self.change_collider(&mut collider);
        }
        collider.hears(self.rng.pick(&[Hears::All, Hears::All, Hears::All, Hears::Colliders, Hears::Nothing]))
    }

    fn change_collider<D: Space>(&mut self, collider: &mut Collider<D>) {
        match self.rng.below(12) {
            10 => {
                (collider.stops, collider.response) =
                    (self.rng.chance(0.8), self.rng.pick(&[Response::Trigger, Response::Trigger, collider.response]))
            }
            11 => collider.surface_velocity = self.vector::<D>(-3.0, 3.0),
            0 => collider.shape = self.shape(),
            1 => collider.offset = self.vector::<D>(-1.0, 1.0),
            2 => collider.rotation = self.rotation::<D>(),
            3 => collider.response = self.rng.pick(&[Response::Solid, Response::Trigger]),
            4 => collider.layer = self.rng.below(4) as u32,
            5 => collider.mask = self.rng.below(4) as u32,
            6 => collider.enabled = self.rng.chance(0.7),
            7 => collider.swept = self.rng.chance(0.8),
            8 => collider.hears = self.rng.pick(&[Hears::All, Hears::Colliders, Hears::Cells, Hears::Nothing]),
            _ => collider.one_way = self.rng.chance(0.7).then(|| self.vector::<D>(-1.0, 1.0)),
        }
    }

    fn character<D: Space>(&mut self) -> Character<D> {
        let mut character = Character::default().step_height(self.number(0.0, 0.6)).snap(self.number(0.0, 0.4));
        [character.edge_guard, character.floating, character.bodies_as_ground] =
            [0.3, 0.15, 0.3].map(|odds| self.rng.chance(odds));
        character.corner_correction = if self.rng.chance(0.3) { self.number(0.0, 0.4) } else { 0.0 };
        if self.rng.chance(0.3) {
            character = character.up(self.vector::<D>(-1.0, 1.0)).max_slope(self.number(0.0, 90.0));
        }
        character
    }

    fn body<D: Space>(&mut self) -> Body<D> {
        let mut body = Body::fixed().at(self.place::<D>()).rotated(self.rotation::<D>()).user_data(self.rng.bits());
        if self.rng.chance(0.7) {
            body.mass = Some(self.number(0.1, 10.0));
            body.character = self.rng.chance(0.3).then(|| self.character());
        }
        if self.rng.chance(0.6) {
            body.velocity = self.vector::<D>(-4.0, 4.0);
        }
        body.colliders = (0..self.rng.pick(&[0, 1, 1, 1, 1, 2, 3])).map(|_| self.collider()).collect();
        body
    }

    fn kind<D: Space>(&mut self) -> Kind<D> {
        let mut kind = Kind::default().user_data(self.rng.bits()).named(self.rng.pick(&["", "stone", "<é>"]));
        for _ in 0..self.rng.pick(&[0, 1, 1, 1, 2]) {
            let part = self.rng.pick(&[Part::solid(), Part::solid(), Part::trigger(), Part::query_only()]);
            kind = kind.with(match self.rng.below(6) {
                0 => part.shape(self.shape(), self.vector::<D>(0.0, 1.0)),
                1 => part.cuboid(D::Vector::ZERO, self.vector::<D>(0.2, 1.5)),
                2 => part.one_way(self.vector::<D>(-1.0, 1.0)),
                3 => part.layer(self.rng.below(4) as u32).mask(self.rng.below(4) as u32),
                _ => part,
            });
        }
        kind.surface_velocity = if self.rng.chance(0.2) { self.vector::<D>(-3.0, 3.0) } else { D::Vector::ZERO };
        kind.data(self.rng.bits().to_le_bytes())
    }

    pub fn step<D: Space>(&mut self, world: &mut World<D>) -> Result<Diagnostics> {
        world.step(self.number(0.0, 0.1))
    }

    /// Makes one call that is not a step, and returns its answer as text.
    pub fn call<D: Space>(&mut self, world: &mut World<D>) -> Result<String> {
        match self.rng.below(20) {
            0..=3 if world.body_count() < 24 => world.insert(self.body()).map(text),
            0..=10 => self.call_on_body(world),
            11..=14 => self.call_on_terrain(world),
            15..=18 => self.query(world),
            _ => self.call_on_world(world),
        }
    }

    fn call_on_world<D: Space>(&mut self, world: &mut World<D>) -> Result<String> {
        match self.rng.below(30) {
            0 => world.clear(),
            1..=6 => world.shift_origin(self.vector::<D>(-1.0, 1.0))?,
            _ => {
                let mut settings = Settings::default().iterations(self.rng.pick(&[0, 1, 2, 6, 32, 33]));
                let masks = self.rng.pick(&[Masks::Mutual, Masks::Directional]);
                let order = self.rng.pick(&[EventOrder::Creation, EventOrder::Time]);
                settings.interpolation = order == EventOrder::Time;
                world.set_settings(settings.tolerance(self.number(1e-5, 1e-3)).masks(masks).order(order))?;
            }
        }
        Ok(String::new())
    }

    fn call_on_body<D: Space>(&mut self, world: &mut World<D>) -> Result<String> {
        let body = self.id(world.bodies());
        let collider = self.id(world.colliders(body).into_iter().flatten());
        match self.rng.below(20) {
            0 => world.remove(body)?,
            1 | 2 => world.set_position(body, self.place::<D>())?,
            3 => world.set_rotation(body, self.rotation::<D>())?,
            4 if self.rng.chance(0.5) => world.set_scale(body, self.vector::<D>(-2.0, 2.0))?,
            4 => world.set_scale(body, D::Vector::splat(self.number(-2.0, 2.0)))?,
            5 | 6 => world.set_velocity(body, self.vector::<D>(-20.0, 20.0))?,
            7 => world.set_mass(body, self.rng.chance(0.7).then(|| self.number(0.1, 100.0)))?,
            8 => world.set_enabled(body, self.rng.chance(0.7))?,
            9 | 10 if self.rng.chance(0.3) => {
                world.move_collider_to(collider, self.vector::<D>(-1.0, 1.0), self.rotation::<D>())?
            }
            9 if self.rng.chance(0.5) => {
                return Ok(text((world.blocked(body)?, world.bounced(body, self.number(0.0, 1.0))?)));
            }
            9 => world.set_user_data(body, self.rng.bits())?,
            10 => world.move_to(body, self.place::<D>(), self.rotation::<D>())?,
            11 => return world.add_collider(body, self.collider()).map(text),
            12 => world.remove_collider(collider)?,
            13 if self.rng.chance(0.5) => {
                let other = self.id(world.bodies());
                world.edit_collider(collider, |collider| collider.ignore.push(other))?;
            }
            13 | 14 => world.edit_collider(collider, |collider| self.change_collider(collider))?,
            15 => world.set_character(body, self.rng.chance(0.8).then(|| self.character()))?,
            16 => return world.move_character(body, self.vector::<D>(-2.0, 2.0)).map(text),
            17 => world.drop_through(body)?,
            18 => {
                let mut state = world.character_state(self.id(world.bodies()))?;
                if let Some(ground) = &mut state.ground {
                    (ground.normal, ground.velocity) = (self.vector::<D>(-1.0, 1.0), self.place::<D>());
                }
                world.set_character_state(body, state)?;
            }
            _ => {
                let state = world.character_state(body)?;
                return world.dry_run(body, self.character(), self.pose(), state, self.place::<D>()).map(text);
            }
        }
        Ok(String::new())
    }

    fn call_on_terrain<D: Space>(&mut self, world: &mut World<D>) -> Result<String> {
        if self.rng.below(8) >= 4 * world.terrains().count() {
            let size = if self.rng.chance(0.6) { D::Vector::ONE } else { self.vector::<D>(0.5, 2.0) };
            return world.insert_terrain(size).map(text);
        }
        let id = self.id(world.terrains());
        if self.rng.chance(0.02) {
            return world.remove_terrain(id).map(text);
        }
        let mut terrain = world.terrain_mut(id)?;
        let some_kind = KindId(self.rng.below(terrain.kinds().len() + 1) as u16);
        let kind = self.rng.chance(0.8).then_some(some_kind);
        let from = self.cell::<D>();
        let to: D::Cell = Cell::from_fn(|axis| from[axis].wrapping_add(self.rng.int(-3, 3)));
        match self.rng.below(14) {
            0 | 1 => return terrain.add_kind(self.kind()).map(text),
            2 => terrain.set_kind(some_kind, self.kind())?,
            3..=5 => terrain.set(from, kind)?,
            6 | 7 => terrain.fill(from, to, kind)?,
            8 => terrain.load(from, to, |_| kind.filter(|_| self.rng.chance(0.5)))?,
            9 => terrain.unload(from, to)?,
            10 if self.rng.chance(0.5) => terrain.move_to(self.vector::<D>(-1.0, 1.0))?,
            10 => terrain.set_origin(self.vector::<D>(-1.0, 1.0))?,
            11 => terrain.set_enabled(self.rng.chance(0.8)),
            12 => terrain.set_unloaded(if self.rng.chance(0.15) { Unloaded::Blocks } else { Unloaded::Empty }),
            _ => terrain.set_data(self.rng.bits().to_le_bytes()),
        }
        Ok(text((terrain.get(from), terrain.is_loaded(to), terrain.cell_at(self.place::<D>()))))
    }

    fn query<D: Space>(&mut self, world: &World<D>) -> Result<String> {
        let filter = Filter::default().mask(self.rng.pick(&[0, 1, 2, u32::MAX, u32::MAX]));
        let filter = self.rng.pick(&[filter, filter.triggers(), filter.skip_inside()]);
        let filter = if self.rng.chance(0.5) { filter.max_distance(self.number(0.0, 10.0)) } else { filter };
        let (from, direction) = (self.place::<D>(), self.vector::<D>(-1.0, 1.0));
        match self.rng.below(7) {
            0 => world.ray(from, direction, filter).map(text),
            1 => world.ray_all(from, direction, filter).map(text),
            2 => world.cast(&self.shape(), self.pose(), direction, filter).map(text),
            3 => world.overlap(&self.shape(), self.pose(), filter).map(text),
            4 => world.point(from, filter).map(text),
            5 => world.nearest(from, filter).map(text),
            _ => {
                let mut sum = 0.0;
                world
                    .debug_lines_in(from, from + direction.abs(), |line| sum += f64::from(line.to[0] - line.from[1]))?;
                Ok(text(sum))
            }
        }
    }
}

/// A world after some hundreds of random calls.
pub fn lived_in<D: Space>(rng: Rng) -> World<D> {
    let (mut world, mut driver) = (World::default(), Driver::new(rng, 0.0));
    for _ in 0..30 {
        (0..6).for_each(|_| _ = driver.call(&mut world));
        driver.step(&mut world).unwrap();
    }
    world
}
