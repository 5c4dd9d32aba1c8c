//! Random calls with hostile numbers: no panic, hang or NaN, every Exit has its Enter, and a refusal changes nothing.

use std::collections::HashSet;

use crate::support::driver::Driver;
use crate::support::*;

#[track_caller]
fn assert_finite(text: &str) {
    assert!(!text.contains("NaN") && !text.contains("inf"), "{text:.2000}");
}

#[derive(Default)]
struct Ledger {
    /// The contacts that each collider has been told of and has not yet heard the end of.
    open: HashSet<(ColliderId, String)>,
    /// Those that were ever muted, and so may have missed an Exit.
    muted: HashSet<ColliderId>,
}

impl Ledger {
    fn note<D: Dim>(&mut self, event: Event<D>) {
        let (about, normal, depth) = match event {
            Event::Collider(c) => (format!("{:?}", (c.other.collider, c.response)), c.normal, c.depth),
            Event::Cell(c) => (format!("{:?}", (c.terrain, c.cell, c.response)), c.normal, c.depth),
        };
        assert!((normal.length() - 1.0).abs() < CLOSE && depth >= 0.0, "{event:?}");
        let entry = (event.this().collider, about);
        let in_turn = match event.phase() {
            Enter => self.open.insert(entry) || self.muted.contains(&event.this().collider),
            Stay => self.open.contains(&entry),
            Exit => self.open.remove(&entry),
        };
        assert!(in_turn, "out of turn: {event:?}");
    }

    fn note_the_muted<D: Dim>(&mut self, world: &World<D>) {
        let colliders = world.bodies().flat_map(|body| world.colliders(body).unwrap());
        self.muted.extend(colliders.filter(|&collider| world.collider(collider).unwrap().hears != Hears::All));
    }
}

fn attempt<D: Space>(world: &mut World<D>, call: impl FnOnce(&mut World<D>) -> Result<String>) -> bool {
    let before = world.state_hash();
    let answer = call(world);
    match &answer {
        Ok(answer) => assert_finite(answer),
        Err(error) => assert_eq!(world.state_hash(), before, "a refused call changed the world: {error}"),
    }
    answer.is_ok()
}

fn play<D: Space>(rng: Rng, hostility: f32) {
    let (mut world, mut driver, mut ledger) = (World::<D>::default(), Driver::new(rng, hostility), Ledger::default());
    for _ in 0..40 {
        for _ in 0..driver.rng.below(12) {
            attempt(&mut world, |world| driver.call(world));
        }
        ledger.note_the_muted(&world);
        if !attempt(&mut world, |world| driver.step(world).map(|_| String::new())) {
            continue;
        }
        for id in world.bodies() {
            assert_finite(&format!("{:?}", (world.pose(id), world.slid_velocity(id), world.character_state(id).ok())));
        }
        // Each attempt hashes the world, which a huge shape can fill with contacts.
        let mut attempts = 0..3;
        while let Some(event) = world.next_event() {
            assert_finite(&format!("{event:?}"));
            ledger.note(event);
            if driver.rng.chance(0.002) && attempts.next().is_some() {
                attempt(&mut world, |world| driver.call(world));
                ledger.note_the_muted(&world);
            }
        }
    }
    let restored = World::<D>::from_snapshot(&world.snapshot()).expect("a world must accept its own snapshot");
    assert_eq!(restored.state_hash(), world.state_hash());

    ledger.note_the_muted(&world);
    world.bodies().collect::<Vec<_>>().into_iter().for_each(|body| world.set_enabled(body, false).unwrap());
    world.step(0.0).unwrap();
    world.events().for_each(|event| ledger.note(event));
    ledger.open.retain(|(collider, _)| world.collider(*collider).is_ok() && !ledger.muted.contains(collider));
    assert!(ledger.open.is_empty(), "no Exit came for {:?}", ledger.open);
}

both_dimensions!(
    fn ordinary_calls_in_any_order_break_nothing<D: Space>() {
        seeds(20).for_each(|rng| play::<D>(rng, 0.0));
    }

    fn hostile_numbers_break_nothing<D: Space>() {
        seeds(60).for_each(|mut rng| {
            let hostility = rng.pick(&[0.01, 0.04, 0.15]);
            play::<D>(rng, hostility);
        });
    }
);
