//! Events in the order of time.

use crate::support::driver::Driver;
use crate::support::*;

fn fraction<D: Space>(event: &Event<D>) -> Option<f32> {
    match event {
        Event::Collider(contact) => contact.fraction,
        Event::Cell(contact) => contact.fraction,
    }
}

fn with_order<D: Space>(world: &mut World<D>, order: EventOrder) {
    world.set_settings(world.settings().order(order)).unwrap();
}

both_dimensions!(
    fn a_bullet_that_is_removed_at_its_first_enter_hits_the_nearest_thing<D: Space>() {
        for (mut s, wall_at) in Stage::<D>::each([3, 8]) {
            with_order(&mut s, EventOrder::Time);
            s.tiles([wall_at, 0], [wall_at, 0], Kind::solid());
            let [far, near, bullet] = s.add_all(|s| {
                let bullet = Body::fixed().at(s.at([0.0, 0.5])).with(Collider::trigger(s.ball(0.1)).swept());
                [s.trigger(s.ball(0.5), [12.0, 0.5]), s.trigger(s.ball(0.5), [6.0, 0.5]), bullet]
            });
            s.walk(bullet, [20.0, 0.0], 1);
            let mut hits = Vec::new();
            while let Some(event) = s.next_event_in(Enter) {
                assert_ne!(event.this().body, far);
                if event.this().body == bullet {
                    hits.push(if let Event::Collider(contact) = event { Some(contact.other.body) } else { None });
                    s.remove(bullet).unwrap();
                }
            }
            assert_eq!(hits, [(wall_at == 8).then_some(near)]);
        }
    }

    fn the_order_of_time_is_a_stable_sort_of_the_order_of_creation<D: Space>() {
        let mut reordered = 0;
        // In the last, a projectile stops in a character.
        for rng in seeds(10).chain([Rng::new(182)]) {
            let (mut world, mut driver) = (World::<D>::default(), Driver::new(rng, 0.0));
            for _ in 0..40 {
                (0..6).for_each(|_| _ = driver.call(&mut world));
                let mut timed = world.clone();
                with_order(&mut world, EventOrder::Creation);
                with_order(&mut timed, EventOrder::Time);
                world.step(0.2).unwrap();
                timed.step(0.2).unwrap();
                let time = |event: &Event<D>| if event.phase() == Exit { -1.0 } else { fraction(event).unwrap_or(2.0) };
                let mut expected: Vec<_> = world.events().collect();
                expected.sort_by(|a, b| time(a).partial_cmp(&time(b)).unwrap());
                reordered += usize::from(!world.events().eq(expected.iter().copied()));

                // A new setting waits for the next step, and readers of different phases share one place.
                with_order(&mut timed, EventOrder::Creation);
                assert_eq!(timed.events().count(), expected.len());
                timed.events().zip(&expected).for_each(|(got, expected)| assert_eq!(got, *expected));
                let mut unread = expected.into_iter();
                for turn in 0..20 {
                    let wanted = if turn % 3 == 2 { Enter | Exit } else { Phases::ALL };
                    assert_eq!(timed.next_event_in(wanted), unread.find(|event| wanted.contains(event.phase())));
                    if turn == 4 {
                        timed = World::from_snapshot(&timed.snapshot()).unwrap();
                    }
                }
            }
        }
        assert!(reordered > 50, "only {reordered} steps had another order");
    }
);
