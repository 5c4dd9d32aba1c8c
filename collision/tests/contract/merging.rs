//! Colliders that hear one Enter and one Exit for a whole body or kind.

use std::collections::BTreeMap;

use crate::support::driver::Driver;
use crate::support::*;

fn merging<D: Space>(s: &Stage<D>, at: Xy) -> Body<D> {
    Body::fixed().at(s.at(at)).with(Collider::trigger(s.ball(0.3)).merge())
}

/// The Enters and Exits that a body hears over some steps.
fn changes<D: Space>(s: &mut Stage<D>, body: BodyId, steps: usize) -> Vec<Phase> {
    let mut heard = Vec::new();
    for _ in 0..steps {
        s.tick();
        assert!(phases(s, body).iter().filter(|&&phase| phase == Stay).count() <= 1);
        heard.extend(phases(s, body).into_iter().filter(|&phase| phase != Stay));
    }
    heard
}

/// Who hears, by body, layer, mask and response, and about which body, or terrain and kind.
type Group = ((BodyId, u32, u32, Response), (u64, Option<Option<KindId>>));

fn group_of<D: Space>(world: &World<D>, event: &Event<D>) -> Group {
    let hearer = world.collider(event.this().collider).unwrap();
    let about = match event {
        Event::Collider(contact) => (contact.other.body.into(), None),
        Event::Cell(contact) => (contact.terrain.into(), Some(contact.kind)),
    };
    ((event.this().body, hearer.layer, hearer.mask, hearer.response), about)
}

both_dimensions!(
    fn one_climb_of_a_ladder_is_one_enter_and_one_exit<D: Space>() {
        for (mut s, (pace, steps)) in Stage::<D>::each([(0.25, 60), (1.0, 15)]) {
            s.tiles([0, 0], [0, 9], Kind::trigger());
            let climber = s.add(|s| merging(s, [0.5, -1.5]));
            s.drive(climber, [0.0, pace]);
            assert_eq!(changes(&mut s, climber, steps), [Enter, Exit]);
        }
    }

    fn a_zone_of_several_pieces_acts_as_one_for_the_side_that_merges<D: Space>() {
        for (mut s, zone_merges) in Stage::<D>::each([false, true]) {
            let [zone, walker] = s.add_all(|s| {
                let mut zone = Body::fixed().at(s.at([0.0; 2]));
                for x in [0.0, 2.0, 4.0] {
                    zone = zone.with(Collider::trigger(s.rect(2.0, 2.0)).at(s.vector([x, 0.0])));
                }
                zone.colliders.iter_mut().for_each(|piece| piece.merge = zone_merges);
                [zone, merging(s, [-2.0, 0.0])]
            });
            s.drive(walker, [0.25, 0.0]);
            assert_eq!(changes(&mut s.clone(), walker, 32), [Enter, Exit]);
            let entered = (0..32).flat_map(|_| (s.tick(), phases(&s, zone)).1).filter(|&phase| phase == Enter);
            assert_eq!(entered.count(), if zone_merges { 1 } else { 3 });
        }
    }

    fn a_swept_collider_enters_at_the_first_cell_that_it_crosses<D: Space>() {
        for mut s in Stage::<D>::all() {
            s.tiles([2, 0], [6, 0], Kind::trigger());
            let shot = s.add(|s| merging(s, [0.0, 0.5]));
            edit(&mut s, shot, |collider| collider.swept = true);
            s.walk(shot, [10.0, 0.0], 1);
            let entered = only(cell_contacts(&s, shot));
            assert_eq!(entered.cell, s.cell([2, 0]));
            assert_close(entered.fraction.unwrap(), 0.17);
            assert_eq!(changes(&mut s, shot, 2), [Exit]);
        }
    }

    fn a_changed_cell_or_a_pooled_body_leaves_and_comes_again<D: Space>() {
        // After 70 steps the contacts are asleep.
        for (mut s, steps) in Stage::<D>::each([1, 70]) {
            let terrain = s.tiles([0, 0], [1, 0], Kind::trigger());
            let lava = s.terrain_mut(terrain).unwrap().add_kind(Kind::trigger()).unwrap();
            let swimmer = s.add(|s| merging(s, [1.0, 0.5]));
            assert_eq!(changes(&mut s, swimmer, steps), [Enter]);
            for (x, expected) in [(0, [(Enter, lava), (Stay, KindId(0))]), (1, [(Stay, lava), (Exit, KindId(0))])] {
                s.set_cell(terrain, [x, 0], Some(lava));
                s.tick();
                let heard: Vec<_> = cell_contacts(&s, swimmer).iter().map(|c| (c.phase, c.kind.unwrap())).collect();
                assert!(heard.len() == 2 && expected.iter().all(|each| heard.contains(each)), "{heard:?}");
            }
            [false, true].into_iter().for_each(|enabled| s.set_enabled(swimmer, enabled).unwrap());
            assert_eq!(changes(&mut s, swimmer, 2), [Exit, Enter]);
        }
    }

    fn each_group_that_touches_is_told_once_in_a_step<D: Space>() {
        let mut merged = 0;
        for rng in seeds(8) {
            let (mut world, mut driver) = (World::<D>::default(), Driver::new(rng, 0.0));
            for _ in 0..40 {
                (0..6).for_each(|_| _ = driver.call(&mut world));
                let colliders: Vec<_> = world.bodies().flat_map(|body| world.colliders(body).unwrap()).collect();
                for &id in &colliders {
                    world.edit_collider(id, |collider| (collider.merge, collider.hears) = (true, Hears::All)).unwrap();
                }
                world.step(0.05).unwrap();
                let mut groups = BTreeMap::<Group, usize>::new();
                for &id in &colliders {
                    let contacts = world.contacts_for(id).unwrap().map(Event::Collider);
                    for contact in contacts.chain(world.cell_contacts_for(id).unwrap().map(Event::Cell)) {
                        *groups.entry(group_of(&world, &contact)).or_default() += 1;
                    }
                }
                let mut told: Vec<_> = world.events_in(Enter | Stay).map(|event| group_of(&world, &event)).collect();
                told.sort();
                assert!(told.iter().eq(groups.keys()), "{told:?} against {groups:?}");
                merged += groups.values().filter(|&&count| count > 1).count();
            }
        }
        assert!(merged > 50, "only {merged} groups had several contacts");
    }
);
