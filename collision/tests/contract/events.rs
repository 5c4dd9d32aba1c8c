//! Enter, Stay and Exit, and reading them while the world changes.

use crate::support::*;

fn drain<D: Space>(world: &mut World<D>) -> Vec<Event<D>> {
    std::iter::from_fn(|| world.next_event()).collect()
}

/// A zone with two small balls in it, which do not touch each other.
fn zone_with_two<D: Space>(s: &mut Stage<D>) -> [BodyId; 3] {
    s.add_all(|s| {
        let ball = |x, data| Body::dynamic().at(s.at([x, 0.0])).with(Collider::solid(s.ball(0.5)).user_data(data));
        [s.trigger(s.rect(8.0, 8.0), [0.0; 2]), ball(-2.0, 11).user_data(1), ball(2.0, 22).user_data(2)]
    })
}

/// Each way to end a body's contacts.
fn take_out<D: Space>(world: &mut World<D>, body: BodyId, way: &str) {
    match way {
        "remove" => world.remove(body).unwrap(),
        "remove collider" => world.remove_collider(first_collider(world, body)).unwrap(),
        "disable" => world.set_enabled(body, false).unwrap(),
        "disable collider" => edit(world, body, |collider| collider.enabled = false),
        "zero scale" => world.set_scale(body, D::Vector::ZERO).unwrap(),
        _ => edit(world, body, |collider| collider.mask = 0),
    }
}

const SILENCING: [&str; 5] = ["remove", "remove collider", "disable", "disable collider", "zero scale"];

both_dimensions!(
    fn a_survivor_hears_exit_with_the_last_payload<D: Space>() {
        for (mut s, way) in Stage::<D>::each(SILENCING.into_iter().chain(["mask"])) {
            let [zone, a, b] = zone_with_two(&mut s);
            s.tick();
            let about =
                |s: &Stage<D>, other| only(contacts(s, zone).into_iter().filter(|c| c.other.body == other).collect());
            let mut expected = about(&s, a);
            assert_eq!((expected.phase, expected.other.user_data, expected.other.body_data), (Enter, 11, 1));
            take_out(&mut s, a, way);
            s.add(|s| s.mover(s.ball(0.5), [99.0, 0.0]).user_data(3));
            s.tick();
            expected.phase = Exit;
            assert_eq!((about(&s, a), about(&s, b).phase), (expected, Stay));
            assert_eq!(heard(&s, a), if way.starts_with("remove") { vec![] } else { vec![(Exit, zone)] });
            s.tick();
            assert_eq!(heard(&s, zone), [(Stay, b)]);
        }
    }

    fn a_newcomer_in_the_same_slot_and_place_is_a_new_contact<D: Space>() {
        let mut s = Stage::<D>::plain();
        let [zone, a, b] = zone_with_two(&mut s);
        s.tick();
        let same = s.body(a).unwrap();
        s.remove(a).unwrap();
        let newcomer = s.insert(same).unwrap();
        s.tick();
        assert_eq!(heard(&s, zone), [(Exit, a), (Stay, b), (Enter, newcomer)]);
    }

    fn a_pooled_body_that_is_back_before_the_next_step_gives_exit_then_enter<D: Space>() {
        // After 70 steps the contacts are asleep.
        for (mut s, (way, steps)) in Stage::<D>::each(SILENCING[2..].iter().flat_map(|&way| [(way, 1), (way, 70)])) {
            s.tiles([0, 0], [0, 0], Kind::trigger());
            let [boss, shot, other] = s.add_all(|s| {
                [(9.0, 5.0), (0.1, 0.5), (0.1, 9.0)].map(|(radius, x)| s.trigger(s.ball(radius), [x, 0.5]))
            });
            s.run(steps);
            take_out(&mut s, shot, way);
            s.set_enabled(shot, true).unwrap();
            s.set_scale(shot, D::Vector::ONE).unwrap();
            edit(&mut s, shot, |collider| collider.enabled = true);
            s.world = World::from_snapshot(&s.snapshot()).unwrap();
            s.tick();
            assert_eq!(phases(&s, shot), [Exit, Enter, Exit, Enter]);
            assert_eq!(heard(&s, other), [(Stay, boss)]);
            s.tick();
            assert_eq!(phases(&s, shot), [Stay, Stay]);
        }
    }

    fn resizing_a_trigger_while_a_far_cell_is_toggled_gives_no_false_exit<D: Space>() {
        for (mut s, far) in Stage::<D>::each([3, 500]) {
            let terrain = s.grid([1.0; 2]);
            let kind = s.fill(terrain, [0, 0], [0, 0], Kind::solid());
            let trigger = s.add(|s| s.trigger(s.ball(0.1), [0.5, 0.5]));
            for step in 0..100 {
                let shape = s.ball(0.1 + 0.03 * (step % 10) as f32);
                edit(&mut s, trigger, |collider| collider.shape = shape);
                s.set_cell(terrain, [far, 0], (step % 2 == 0).then_some(kind));
                s.tick();
                assert_eq!(phases(&s, trigger), [if step == 0 { Enter } else { Stay }]);
            }
        }
    }

    fn both_sides_hear_one_contact_from_their_own_side<D: Space>() {
        for mut s in Stage::<D>::all() {
            let [a, b] = s.add_all(|s| [[0.0, 0.0], [0.9, 1.2]].map(|at| s.trigger(s.ball(1.0), at)));
            s.tick();
            let (of_a, of_b) = (only(contacts(&s, a)), only(contacts(&s, b)));
            assert_near(of_a.normal, s.direction([0.6, 0.8]));
            s.assert_length(of_a.depth, 0.5);
            assert!((of_a.point - s.at([0.45, 0.6])).length() <= s.length(0.25 + CLOSE));
            assert_eq!(
                (of_a.this, of_a.other, of_a.normal, of_a.depth),
                (of_b.other, of_b.this, -of_b.normal, of_b.depth)
            );
            assert_eq!((of_a.response, of_a.resolved, of_a.fraction), (Response::Trigger, false, None));
        }
    }

    fn taking_out_either_side_silences_what_is_left_unread<D: Space>() {
        for way in SILENCING {
            for steps_before in [0, 1] {
                println!("{way}, {steps_before} steps before");
                let mut s = Stage::<D>::plain();
                let [zone, a, b] = zone_with_two(&mut s);
                s.run(steps_before + 1);
                assert_eq!(s.next_event().unwrap().this().body, zone);
                take_out(&mut s, a, way);
                assert_eq!(drain(&mut s).iter().map(|event| event.this().body).collect::<Vec<_>>(), [zone, b]);
                s.tick();
                assert_eq!(heard(&s, zone), [(Exit, a), (Stay, b)]);
                // With no step before, its own Enter was silenced, and no Exit comes without one.
                assert_eq!(heard(&s, a).len(), usize::from(steps_before == 1 && !way.starts_with("remove")));
            }
        }
    }

    fn a_survivor_whose_enter_was_silenced_hears_no_exit<D: Space>() {
        let mut s = Stage::<D>::plain();
        let [bullet, mob] = s.add_all(|s| [0.0, 1.0].map(|x| s.trigger(s.ball(1.0), [x, 0.0])));
        s.tick();
        assert_eq!(s.next_event().unwrap().this().body, bullet);
        s.remove(bullet).unwrap();
        assert_eq!(s.next_event(), None);
        s.tick();
        assert_eq!(heard(&s, mob), []);
    }

    fn other_changes_while_reading_act_on_the_next_step<D: Space>() {
        let mut s = Stage::<D>::plain();
        let [zone, a, b] = zone_with_two(&mut s);
        s.tick();
        let expected: Vec<_> = s.events().collect();
        s.teleport(a, [50.0, 0.0]);
        edit(&mut s, b, |collider| collider.mask = 0);
        let late = s.add(|s| s.trigger(s.ball(0.1), [0.0; 2]));
        assert_eq!(drain(&mut s), expected);
        s.tick();
        assert_eq!(heard(&s, zone), [(Exit, a), (Exit, b), (Enter, late)]);
    }

    fn editing_a_shape_or_a_filter_that_still_allows_the_pair_gives_stay<D: Space>() {
        let mut s = Stage::<D>::plain();
        let [zone, a, b] = zone_with_two(&mut s);
        s.tick();
        edit(&mut s, a, |collider| collider.shape = Shape::capsule(0.2, 1.0));
        edit(&mut s, b, |collider| (collider.layer, collider.mask) = (4, 1));
        s.tick();
        assert_eq!(heard(&s, zone), [(Stay, a), (Stay, b)]);
    }

    fn a_pair_that_changes_its_response_gives_exit_then_enter<D: Space>() {
        let mut s = Stage::<D>::plain();
        let [a, b] = s.add_all(|s| [0.0, 2.0].map(|x| s.mover(s.ball(1.0), [x, 0.0])));
        s.tick();
        for (from, to) in [(Response::Solid, Response::Trigger), (Response::Trigger, Response::Solid)] {
            edit(&mut s, a, |collider| collider.response = to);
            s.tick();
            for body in [a, b] {
                let told: Vec<_> = contacts(&s, body).iter().map(|contact| (contact.phase, contact.response)).collect();
                assert_eq!(told, [(Exit, from), (Enter, to)]);
            }
        }
    }

    fn a_step_discards_unread_events<D: Space>() {
        let mut s = Stage::<D>::plain();
        zone_with_two(&mut s);
        s.tick();
        s.next_event();
        s.tick();
        assert_eq!(drain(&mut s).iter().map(Event::phase).collect::<Vec<_>>(), [Stay; 4]);
    }

    fn both_readers_filter_by_phase<D: Space>() {
        let mut s = Stage::<D>::plain();
        s.tiles([-3, 0], [3, 0], Kind::trigger());
        let [_, a, _] = zone_with_two(&mut s);
        s.tick();
        s.teleport(a, [50.0, 0.0]);
        s.add(|s| s.trigger(s.ball(0.1), [0.0; 2]));
        s.tick();
        for wanted in [Enter.into(), Stay.into(), Exit.into(), Enter | Exit, Phases::ALL] {
            let expected: Vec<_> = s.events().filter(|event| wanted.contains(event.phase())).collect();
            let mut reader = s.clone();
            assert!(expected.len() > 2);
            assert_eq!(s.events_in(wanted).collect::<Vec<_>>(), expected);
            assert_eq!(std::iter::from_fn(|| reader.next_event_in(wanted)).collect::<Vec<_>>(), expected);
        }
    }

    fn a_muted_collider_hears_nothing_but_is_heard_and_keeps_its_contacts<D: Space>() {
        for (hears, counts) in
            [(Hears::All, (1, 1)), (Hears::Colliders, (1, 0)), (Hears::Cells, (0, 1)), (Hears::Nothing, (0, 0))]
        {
            let mut s = Stage::<D>::plain();
            s.tiles([0, 0], [0, 0], Kind::trigger());
            let [muted, other] = s.add_all(|s| [0.3, 0.6].map(|x| s.trigger(s.ball(0.2), [x, 0.5])));
            edit(&mut s, muted, |collider| collider.hears = hears);
            s.tick();
            assert_eq!((contacts(&s, muted).len(), cell_contacts(&s, muted).len()), counts);
            assert_eq!(heard(&s, other), [(Enter, muted)]);
            let collider = first_collider(&s, muted);
            assert_eq!(
                (s.contacts_for(collider).unwrap().count(), s.cell_contacts_for(collider).unwrap().count()),
                (1, 1)
            );
        }
    }

    fn shifting_the_origin_moves_everything_and_sends_no_events<D: Space>() {
        let mut s = Stage::<D>::plain();
        s.tiles([4090, -1], [4110, -1], Kind::solid());
        let [walker, platform, _] = s.add_all(|s| {
            let zone = s.trigger(s.ball(3.0), [4096.0, 4.0]);
            [s.character(Sort::Cuboid, [4096.5, 0.0]), s.wall([4096.0, 20.0], [4098.0, 22.0]), zone]
        });
        s.walk(walker, [0.0, -0.1], 2);
        let count = s.events().count();
        s.travel(platform, [4099.0, 21.0], 0.0);
        s.shift_origin(D::v(4096.0, 0.0)).unwrap();
        assert_close(s.shoot([3.5, 1.0], [0.0, -1.0], Filter::default()).unwrap().distance, 1.0);
        s.tick();
        assert_eq!(s.events().map(|event| event.phase()).collect::<Vec<_>>(), vec![Stay; count]);
        s.assert_at(walker, [0.5, 0.0]);
        s.assert_at(platform, [3.0, 21.0]);
        assert_near(s.state(walker).ground.unwrap().velocity, D::Vector::ZERO);
    }
);
