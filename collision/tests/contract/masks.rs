//! Who meets whom.

use crate::support::*;

fn filtered<D: Space>(mut body: Body<D>, layer: u32, mask: u32) -> Body<D> {
    (body.colliders[0].layer, body.colliders[0].mask) = (layer, mask);
    body
}

both_dimensions!(
    fn masks_decide_who_is_moved_and_told<D: Space>() {
        use Masks::*;
        for (mut s, (masks, seen, ends)) in Stage::<D>::each([
            (Mutual, [2, 1], [-0.5, 1.5]),
            (Mutual, [2, 0], [0.0, 1.0]),
            (Mutual, [1, 2], [0.0, 1.0]),
            (Directional, [2, 1], [-0.5, 1.5]),
            (Directional, [2, 0], [-1.0, 1.0]),
            (Directional, [0, 3], [0.0, 2.0]),
            (Directional, [1, 2], [0.0, 1.0]),
        ]) {
            s.configure(Settings::default().masks(masks));
            let ids = s.add_all(|s| [0, 1].map(|i| filtered(s.mover(s.ball(1.0), [i as f32, 0.0]), 1 << i, seen[i])));
            s.tick();
            for i in 0..2 {
                s.assert_at(ids[i], [ends[i], 0.0]);
                assert_eq!(heard(&s, ids[i]).len(), usize::from(ends[i] != i as f32));
            }
        }
    }

    fn a_shockwave_with_an_empty_mask_shoves_a_mob_and_flies_on<D: Space>() {
        for mut s in Stage::<D>::all() {
            s.configure(Settings::default().masks(Masks::Directional));
            let [wave, mob] = s.add_all(|s| {
                [filtered(s.mover(s.rect(1.0, 1.0), [0.0; 2]), 2, 0), s.mover(s.rect(1.0, 1.0), [2.0, 0.0])]
            });
            s.walk(wave, [0.25, 0.0], 20);
            s.assert_at(wave, [5.0, 0.0]);
            s.assert_at(mob, [6.0, 0.0]);
            assert_eq!((heard(&s, wave), heard(&s, mob)), (vec![], vec![(Stay, wave)]));
        }
    }

    fn walls_and_cells_stop_only_those_that_meet_them<D: Space>() {
        use Masks::*;
        let rules =
            [(Mutual, 2, 1, true), (Mutual, 2, 0, false), (Directional, 2, 0, true), (Directional, 1, 1, false)];
        for (s, (masks, mover_mask, wall_mask, stops)) in Stage::<D>::each(rules) {
            let (mut of_cells, mut of_a_body) = (s.clone(), s);
            of_cells.tiles([2, -3], [2, 3], Kind::default().with(Part::solid().layer(2).mask(wall_mask)));
            of_a_body.add(|s| filtered(s.wall([2.0, -3.0], [3.0, 3.0]), 2, wall_mask));
            for mut s in [of_cells, of_a_body] {
                s.configure(Settings::default().masks(masks));
                let slow = s.add(|s| filtered(s.mover(s.ball(0.3), [0.0, -2.0]), 1, mover_mask));
                let fast = s.add(|s| filtered(s.mover(s.ball(0.3), [-195.0, -1.0]), 1, mover_mask));
                let character = s.add(|s| filtered(s.character(Sort::Cuboid, [0.0; 2]), 1, mover_mask));
                s.drive(slow, [0.125, 0.0]);
                s.drive(fast, [5.0, 0.0]);
                s.walk(character, [0.125, 0.0], 40);
                for (id, y) in [(slow, -2.0), (fast, -1.0), (character, 0.0)] {
                    s.assert_at(id, [if stops { 1.7 } else { 5.0 }, y]);
                }
            }
        }
    }

    fn changing_the_rule_for_masks_acts_on_the_next_step<D: Space>() {
        let mut s = Stage::<D>::plain();
        let [blind, seeing] = s.add_all(|s| [0, 1].map(|mask| filtered(s.trigger(s.ball(1.0), [0.0; 2]), 1, mask)));
        for (masks, expected) in [(Masks::Mutual, None), (Masks::Directional, Some(Enter)), (Masks::Mutual, Some(Exit))]
        {
            s.configure(Settings::default().masks(masks));
            s.tick();
            assert_eq!((phases(&s, blind), phases(&s, seeing).pop()), (vec![], expected));
        }
    }

    fn every_kind_of_pair_is_detected_with_no_opt_in<D: Space>() {
        let sides = [None, Some(1.0)].into_iter().flat_map(|mass| [(mass, Response::Trigger), (mass, Response::Solid)]);
        let make = |s: &Stage<D>, (mass, response), x| {
            let mut body = s.trigger(s.ball(0.4), [x, 0.5]);
            (body.mass, body.colliders[0].response) = (mass, response);
            body
        };
        for one in sides.clone() {
            for other in sides.clone() {
                let mut s = Stage::<D>::plain();
                let [a, b] = s.add_all(|s| [make(s, one, 0.0), make(s, other, 0.5)]);
                s.tick();
                let contact = only(contacts(&s, a));
                assert_eq!((contact.other.body, contact.response), (b, one.1.min(other.1)));
                assert_eq!(contact.resolved, contact.response == Response::Solid && one.0.or(other.0).is_some());
            }
            for (kind, response) in [(Kind::solid(), Response::Solid), (Kind::trigger(), Response::Trigger)] {
                let mut s = Stage::<D>::plain();
                s.tiles([0, 0], [0, 0], kind);
                let body = s.add(|s| make(s, one, -0.2));
                s.tick();
                assert_eq!(only(cell_contacts(&s, body)).response, one.1.min(response));
            }
        }
    }

    fn the_sensors_and_hurtboxes_of_a_crowd_hear_just_what_they_reach<D: Space>() {
        const FILTERS: [(u32, u32); 6] = [(2, 4), (8, 16), (16, 8), (32, 0), (32, 1), (4, 6)];
        let mut heard = 0;
        for mut rng in seeds(12) {
            let masks = rng.pick(&[Masks::Mutual, Masks::Directional]);
            let (mut world, mut balls) = (World::<D>::new(Settings::default().masks(masks)).unwrap(), vec![]);
            let shares = FILTERS.map(|_| rng.pick(&[0.0, 0.02, 0.02, 0.9]));
            for _ in 0..120 {
                let body = if rng.chance(0.1) {
                    Body::fixed()
                } else {
                    Body::dynamic().velocity(rng.vector::<D::Vector>(-0.1, 0.1))
                };
                let body = world.insert(body.at(rng.vector::<D::Vector>(-1.0, 1.0) * [14.0, 6.0][D::N - 2])).unwrap();
                let (layer, mask) = if rng.chance(0.03) { (5, 3) } else { (1, 1) };
                let solid = Collider::solid(Shape::ball(0.4)).layer(layer).mask(mask);
                balls.push((world.add_collider(body, solid).unwrap(), body, 0.4, layer, mask));
                for ((layer, mask), _) in FILTERS.into_iter().zip(shares).filter(|&(_, share)| rng.chance(share)) {
                    let radius = if layer == 2 { 3.0 } else { 0.7 };
                    let trigger = Collider::trigger(Shape::ball(radius)).layer(layer).mask(mask);
                    balls.push((world.add_collider(body, trigger).unwrap(), body, radius, layer, mask));
                }
            }
            for step in 0..50 {
                world.step(1.0).unwrap();
                for &(own, body, radius, layer, mask) in balls.iter().filter(|ball| ball.2 > 0.4 && step % 7 == 0) {
                    let met: Vec<_> = world.contacts_for(own).unwrap().map(|met| met.other.collider).collect();
                    for &(other, its_body, its_radius, its_layer, its_mask) in &balls {
                        let apart = (world.position(body).unwrap() - world.position(its_body).unwrap()).length();
                        let sees = mask & its_layer != 0 && (masks == Masks::Directional || its_mask & layer != 0);
                        let gap = if sees && body != its_body { apart - radius - its_radius } else { 1.0 };
                        assert!(gap.abs() < 1e-3 || met.contains(&other) == (gap < 0.0), "step {step}, gap {gap}");
                    }
                    heard += met.len();
                }
            }
        }
        assert!(heard > 1000, "{heard}");
    }

    fn terrain_never_meets_terrain<D: Space>() {
        let mut s = Stage::<D>::plain();
        s.tiles([0, 0], [3, 3], Kind::solid());
        s.tiles([1, 1], [4, 4], Kind::trigger());
        assert_eq!((s.tick().narrow_tests, s.events().count()), (0, 0));
    }

    fn the_tolerance_defines_touching_for_every_pair_of_shapes<D: Space>() {
        let s = Stage::<D>::plain();
        let diamond = s.prism(&[[-0.5, 0.0], [0.0, -0.5], [0.5, 0.0], [0.0, 0.5]], 0.5);
        let shapes = [s.ball(0.5), s.rect(1.0, 1.0), s.capsule(0.5, 2.0), s.cylinder(0.5, 1.0), diamond];
        let gaps = [(1e-4, 0.0), (1e-4, 5e-5), (1e-4, 2e-4), (0.1, 0.09), (0.1, 0.11)];
        for (a, b) in shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b))) {
            for (tolerance, gap) in gaps {
                let mut s = s.clone();
                s.configure(Settings::default().tolerance(tolerance));
                let [left, _] = s.add_all(|s| [s.mover(a.clone(), [0.0; 2]), s.mover(b.clone(), [1.0 + gap, 0.0])]);
                s.tick();
                assert_eq!(heard(&s, left).len(), usize::from(gap < tolerance), "{a:?} and {b:?}, {gap} apart");
                s.assert_at(left, [0.0; 2]);
            }
        }
    }

    fn resting_contacts_never_flicker<D: Space>() {
        for mut rng in seeds(60) {
            let (mut world, centre) = (World::<D>::default(), D::Vector::splat(rng.pick(&[0.0, 30.0, -700.0, 9000.0])));
            let rotation = maybe_rotation::<D>(&mut rng);
            let up = D::rotate(rotation, D::v(0.0, 1.0));
            let floor = Collider::solid(Shape::cuboid(D::xyz(40.0, 2.0, 40.0)));
            world.insert(Body::fixed().at(centre).rotated(rotation).with(floor)).unwrap();
            let body = Body::dynamic().at(centre + up * 3.0).rotated(maybe_rotation::<D>(&mut rng)).velocity(-up);
            let body = world.insert(body.with(Collider::solid(random_convex(&mut rng)))).unwrap();
            for step in 0..80 {
                if step == 50 {
                    world.set_velocity(body, D::Vector::ZERO).unwrap();
                }
                world.step(0.1).unwrap();
                assert!(step < 25 || phases(&world, body) == [Stay], "step {step}: {:?}", phases(&world, body));
            }
        }
    }

    fn a_box_flush_against_a_far_face_stays_put_keeps_its_contact_and_slides<D: Space>() {
        for face in [2, 32, 512, 8192] {
            for (side, of_cells, character) in (0..8).map(|i| ([1.0, -1.0][i & 1], i & 2 != 0, i & 4 != 0)) {
                println!("face {face}, side {side}, cells {of_cells}, character {character}");
                let (mut s, x) = (Stage::<D>::plain(), side * face as f32);
                if of_cells {
                    let column = if side > 0.0 { face } else { -face - 1 };
                    s.tiles([column, -9], [column, 9], Kind::solid());
                } else {
                    s.add(|s| s.wall([x.min(x + side), -9.0], [x.max(x + side), 9.0]));
                }
                let mut body = s.mover(s.rect(0.6, 0.6), [x - side * 0.3, 0.5]);
                body.character = character.then(Character::default);
                let body = s.insert(body).unwrap();
                for step in 0..100 {
                    s.walk(body, [side * 0.1, 0.0], 1);
                    s.assert_at(body, [x - side * 0.3, 0.5]);
                    assert_eq!(phases(&s, body), [if step == 0 { Enter } else { Stay }]);
                }
                s.walk(body, [side * 0.1, 0.1], 30);
                s.assert_at(body, [x - side * 0.3, 3.5]);
            }
        }
    }
);
