//! Each kind of bad input gets an error that names the value and the rule, and changes nothing.

use crate::support::*;

const NOT_FINITE: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

struct Subject<D: Space> {
    world: World<D>,
    body: BodyId,
    collider: ColliderId,
    terrain: TerrainId,
}

impl<D: Space> Subject<D> {
    fn new() -> Self {
        let mut s = Stage::<D>::plain();
        let terrain = s.tiles([-2, -1], [2, -1], Kind::solid());
        let body = s.add(|s| s.character(Sort::Cuboid, [0.0; 2]));
        s.tick();
        Self { collider: first_collider(&s, body), world: s.world, body, terrain }
    }

    /// The call must be refused with these words in its message.
    #[track_caller]
    fn refuses<T>(&mut self, words: &[&str], call: impl FnOnce(&mut World<D>) -> Result<T>) {
        let before = self.world.state_hash();
        let message = call(&mut self.world).err().expect("the call was accepted").to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
        assert_eq!(self.world.state_hash(), before, "the world changed: {message}");
    }

    #[track_caller]
    fn refuses_shape(&mut self, words: &[&str], shape: Shape<D>) {
        let Self { body, collider, terrain, .. } = *self;
        let (good, bad, at) =
            (Collider::solid(Shape::ball(1.0)), Collider::trigger(shape.clone()), Pose::at(D::v(0.0, 0.0)));
        self.refuses(words, |_| shape.validate());
        self.refuses(words, |world| world.insert(Body::fixed().with(good).with(bad.clone())));
        self.refuses(words, |world| world.add_collider(body, bad.clone()));
        self.refuses(words, |world| world.edit_collider(collider, |collider| *collider = bad));
        self.refuses(words, |world| world.overlap(&shape, at, Filter::default()));
        self.refuses(words, |world| world.cast(&shape, at, D::v(1.0, 0.0), Filter::default()));
        let kind = Kind::solid().with(Part::solid().shape(shape, D::Vector::ZERO));
        self.refuses(words, |world| world.terrain_mut(terrain)?.add_kind(kind.clone()));
        self.refuses(words, |world| world.terrain_mut(terrain)?.set_kind(KindId(0), kind));
    }
}

both_dimensions!(
    fn numbers_must_be_finite_and_in_range<D: Space>() {
        let mut subject = Subject::<D>::new();
        let Subject { body, collider, terrain, .. } = subject;
        for (number, axis) in NOT_FINITE.into_iter().chain([1e30]).flat_map(|n| (0..D::N).map(move |axis| (n, axis))) {
            let (bad, text) = (D::Vector::from_fn(|i| if i == axis { number } else { 1.0 }), format!("{number:?}"));
            let (text, zero, rotation) = (text.as_str(), D::Vector::ZERO, D::raw_rotation([number; 4]));
            subject.refuses(&["position", text], |world| world.set_position(body, bad));
            subject.refuses(&["position", text], |world| world.insert(Body::fixed().at(bad)));
            subject.refuses(&["position", text], |world| world.move_to(body, bad, D::IDENTITY));
            subject.refuses(&["rotation", text], |world| world.move_to(body, zero, rotation));
            subject.refuses(&["rotation", text], |world| world.set_rotation(body, rotation));
            subject.refuses(&["velocity", text], |world| world.set_velocity(body, bad));
            subject.refuses(&["scale", text], |world| world.set_scale(body, bad));
            subject.refuses(&["offset", text], |world| world.edit_collider(collider, |collider| collider.offset = bad));
            subject.refuses(&["origin", text], |world| world.shift_origin(bad));
            subject.refuses(&["origin", text], |world| world.terrain_mut(terrain)?.set_origin(bad));
            subject.refuses(&["size", text], |world| world.insert_terrain(bad));
            subject.refuses(&[text], |world| world.move_character(body, bad));
            subject.refuses(&[text], |world| world.ray(bad, D::Vector::ONE, Filter::default()));
            subject.refuses(&[text], |world| world.point(bad, Filter::default()));
            subject.refuses(&[text], |world| world.nearest(bad, Filter::default()));
            subject.refuses(&[text], |world| world.overlap(&Shape::ball(1.0), Pose::at(bad), Filter::default()));
        }
    }

    fn sizes_masses_and_times_must_be_positive<D: Space>() {
        let mut subject = Subject::<D>::new();
        let body = subject.body;
        for number in NOT_FINITE.into_iter().chain([-1.0, 0.0]) {
            let text = &*number.to_string();
            subject.refuses_shape(&["radius", text], Shape::ball(number));
            subject.refuses_shape(&["size", text], Shape::cuboid(D::xyz(1.0, number, 1.0)));
            subject.refuses_shape(&[text], Shape::capsule(0.5, number));
            subject.refuses_shape(&[text], D::cylinder(1.0, number));
            subject.refuses(&["mass", text], |world| world.set_mass(body, Some(number)));
            subject.refuses(&["size", text], |world| world.insert_terrain(D::Vector::splat(number)));
        }
        for number in [f32::NAN, f32::INFINITY, -1.0] {
            let (text, character) = (&*number.to_string(), Character::default());
            subject.refuses(&["dt", text], |world| world.step(number));
            subject.refuses(&["tolerance", text], |world| world.set_settings(Settings::default().tolerance(number)));
            subject.refuses(&["step", text], |world| world.set_character(body, Some(character.step_height(number))));
            subject.refuses(&["slope", text], |world| world.set_character(body, Some(character.max_slope(number))));
            subject.refuses(&["snap", text], |world| world.set_character(body, Some(character.snap(number))));
        }
        for rounds in [0, 33] {
            subject.refuses(&["iterations", "32"], |world| world.set_settings(Settings::default().iterations(rounds)));
        }
    }

    fn empty_and_degenerate_shapes_are_refused<D: Space>() {
        let mut subject = Subject::<D>::new();
        let (point, line) = ([D::v(1.0, 1.0); 9], [0.0, 1.0, 2.0, 3.0].map(|t| D::xyz(t, t, t)));
        for points in [&[][..], &point[..1], &point, &line, &[D::v(0.0, 0.0), D::v(1.0, 0.0), D::v(f32::NAN, 1.0)]] {
            subject.refuses_shape(&[], Shape::convex(points.iter().copied()));
        }
        subject.refuses_shape(&[], D::sheet(&[], D::Vector::ZERO));
        subject.refuses_shape(&[], D::sheet(&point, D::Vector::ZERO));
        subject.refuses_shape(&["height"], Shape::capsule(1.0, 1.0));
    }

    fn layers_and_directions_must_not_be_zero<D: Space>() {
        let mut subject = Subject::<D>::new();
        let Subject { body, collider, terrain, .. } = subject;
        let zero = D::Vector::ZERO;
        subject.refuses(&["layer", "0"], |world| world.edit_collider(collider, |collider| collider.layer = 0));
        subject.refuses(&["layer"], |world| {
            world.terrain_mut(terrain)?.add_kind(Kind::default().with(Part::solid().layer(0)))
        });
        subject.refuses(&["one"], |world| world.edit_collider(collider, |collider| collider.one_way = Some(zero)));
        subject.refuses(&["up"], |world| world.set_character(body, Some(Character::default().up(zero))));
        subject.refuses(&["direction"], |world| world.ray(zero, zero, Filter::default()));
        subject.refuses(&["direction"], |world| world.ray_all(zero, -zero, Filter::default()));
        subject.refuses(&["direction"], |world| world.cast(&Shape::ball(1.0), Pose::at(zero), zero, Filter::default()));
        subject.refuses(&["distance"], |world| world.nearest(zero, Filter::default().max_distance(f32::NAN)));
    }

    fn stale_ids_are_refused<D: Space>() {
        let mut subject = Subject::<D>::new();
        let Subject { body, collider, terrain, .. } = subject;
        let cell = D::cell(0, 0, 0);
        subject.refuses(&["kind", "7"], |world| world.terrain_mut(terrain)?.set(cell, KindId(7)));
        let last_is_stale = |cell: D::Cell| Some(KindId(if cell[0] == 40 { 7 } else { 0 }));
        subject
            .refuses(&["kind", "7"], |world| world.terrain_mut(terrain)?.load(cell, D::cell(40, 0, 0), last_is_stale));
        let same = subject.world.body(body).unwrap();
        subject.world.remove(body).unwrap();
        subject.world.remove_terrain(terrain).unwrap();
        subject.world.insert(same).unwrap();
        subject.world.insert_terrain(D::Vector::ONE).unwrap();
        for body in [body, 0.into(), u64::MAX.into()] {
            subject.refuses(&["body"], |world| world.remove(body));
            subject.refuses(&["body"], |world| world.position(body));
            subject.refuses(&["body"], |world| world.set_velocity(body, D::Vector::ONE));
            subject.refuses(&["body"], |world| world.move_character(body, D::Vector::ONE));
        }
        subject.refuses(&["collider"], |world| world.remove_collider(collider));
        subject.refuses(&["collider"], |world| world.contacts_for(collider).map(Iterator::count));
        subject.refuses(&["terrain"], |world| world.remove_terrain(terrain));
    }

    fn only_a_dynamic_body_can_be_a_character<D: Space>() {
        let mut subject = Subject::<D>::new();
        let (character, plain) = (subject.body, subject.world.insert(Body::dynamic()).unwrap());
        subject.refuses(&["character"], |world| world.insert(Body::fixed().character(Character::default())));
        subject.refuses(&["character"], |world| world.set_mass(character, None));
        subject.refuses(&["character"], |world| world.move_character(plain, D::Vector::ONE));
        subject.refuses(&["character"], |world| world.drop_through(plain));
    }
);

#[test]
fn a_polygon_that_crosses_itself_and_a_triangle_with_no_such_corner_are_refused() {
    Subject::new().refuses_shape(&[], Shape::polygon([[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 3.0]]));
    Subject::new().refuses_shape(&["3"], Shape::mesh(glam::Vec3::AXES, [[0, 1, 3]]));
}
