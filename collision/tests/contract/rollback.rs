//! Same input, same bits: clones, snapshots and recordings.

use crate::support::driver::{Driver, lived_in};
use crate::support::*;

type Change<'a, D> = &'a dyn Fn(&mut Stage<D>);

/// Everything that a game can see after a step, as text that tells the two zeros apart.
fn observe<D: Space>(world: &World<D>) -> String {
    let bodies = world.bodies().map(|id| {
        (id, world.pose(id), world.interpolated_pose(id, 0.5), world.slid_velocity(id), world.character_state(id).ok())
    });
    format!(
        "{:?}\n{:?}\n{:?}",
        bodies.collect::<Vec<_>>(),
        world.moved().collect::<Vec<_>>(),
        world.events().collect::<Vec<_>>()
    )
}

#[track_caller]
fn assert_same_text(a: &str, b: &str, context: &str) {
    let alike = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let excerpt = |text: &str| text.chars().skip(alike.saturating_sub(300)).take(500).collect::<String>();
    assert!(a == b, "{context}:\n{}\nagainst\n{}", excerpt(a), excerpt(b));
}

/// One step of the pen: every ball heads for the middle, and every tenth step the scene changes.
fn jostle<D: Space>(s: &mut Stage<D>, step: usize) {
    let (mut rng, balls) = (Rng::new(step as u64), s.bodies().collect::<Vec<_>>());
    if step.is_multiple_of(10) {
        s.remove(rng.pick(&balls)).unwrap();
        s.add(|s| s.mover(s.ball(0.5), [rng.float(2.0, 18.0), 18.0]));
        let terrain = s.terrains().next().unwrap();
        s.set_cell(terrain, [rng.int(5, 15), rng.int(0, 5)], rng.chance(0.7).then_some(KindId(0)));
    }
    for ball in s.bodies().collect::<Vec<_>>() {
        let [x, y] = s.xy(ball);
        s.drive(ball, [(10.0 - x) * 0.01, (2.0 - y) * 0.01]);
    }
    s.tick();
}

both_dimensions!(
    fn a_pen_restored_from_bytes_matches_the_original_in_every_position_id_and_event<D: Space>() {
        for mut s in Stage::<D>::all().step_by(3) {
            let terrain = s.tiles([-1, -1], [20, 20], Kind::solid());
            s.fill(terrain, [0, 0], [19, 19], Kind::default());
            (0..200).for_each(|i| {
                _ = s.add(|s| s.mover(s.ball(0.5), [1.0 + (i % 15) as f32 * 1.25, 1.0 + (i / 15) as f32 * 1.25]))
            });
            (0..90).for_each(|step| jostle(&mut s, step));
            let mut copy = s.clone();
            copy.world = World::from_snapshot(&s.snapshot()).unwrap();
            for step in 90..360 {
                jostle(&mut s, step);
                jostle(&mut copy, step);
                let poses = |s: &Stage<D>| s.bodies().map(|id| (id, s.pose(id))).collect::<Vec<_>>();
                assert!(poses(&s) == poses(&copy) && s.events().eq(copy.events()), "step {step}");
            }
            assert_eq!(s.state_hash(), copy.state_hash());
        }
    }

    fn a_copy_made_at_any_point_continues_bit_for_bit<D: Space>() {
        let mut copy = lived_in::<D>(Rng::new(99));
        for rng in seeds(20) {
            let (mut world, mut driver, mut chooser) = (World::<D>::default(), Driver::new(rng.clone(), 0.0), rng);
            for round in 0..12 {
                match chooser.below(4) {
                    0 => copy = world.clone(),
                    1 => copy.clone_from(&world),
                    2 => copy = World::from_snapshot(&world.snapshot()).unwrap(),
                    _ => copy.restore(&world.snapshot()).unwrap(),
                }
                let mut twin = driver.clone();
                for call in 0..chooser.below(80) {
                    let play = |driver: &mut Driver, world: &mut World<D>| match driver.rng.below(10) {
                        0 | 1 => format!(
                            "{:?}",
                            driver.step(world).map(|report| (report.rounds, report.unresolved, observe(world)))
                        ),
                        2 => format!("{:?}", world.next_event()),
                        _ => format!("{:?}", driver.call(world)),
                    };
                    let context = format!("round {round}, call {call}");
                    assert_same_text(&play(&mut driver, &mut world), &play(&mut twin, &mut copy), &context);
                }
                assert_same_text(&observe(&world), &observe(&copy), "at the end of a round");
                assert!(
                    world.state_hash() == copy.state_hash() && world.snapshot() == copy.snapshot(),
                    "round {round}"
                );
            }
        }
    }

    fn a_clone_shares_no_change_with_its_original<D: Space>() {
        for rng in seeds(5) {
            let world = lived_in::<D>(rng.clone());
            let (before, mut clone, mut driver) = (world.snapshot(), world.clone(), Driver::new(rng, 0.0));
            (0..300).for_each(|_| _ = driver.call(&mut clone));
            assert!(world.snapshot() == before && clone.state_hash() != world.state_hash());
        }
    }

    fn the_hash_tells_apart_worlds_that_differ_in_one_thing<D: Space>() {
        let mut s = Stage::<D>::plain();
        let terrain = s.tiles([0, -1], [3, -1], Kind::solid());
        let body = s.add(|s| s.character(Sort::Cuboid, [1.0, 0.0]));
        let changes: [Change<D>; 13] = [
            &|_| (),
            &|s| _ = s.tick(),
            &|s| s.teleport(body, [1.000_000_1, 0.0]),
            &|s| s.drive(body, [1.0, 0.0]),
            &|s| s.travel(body, [2.0, 0.0], 0.0),
            &|s| s.set_user_data(body, 1).unwrap(),
            &|s| s.set_character(body, None).unwrap(),
            &|s| edit(s, body, |collider| collider.mask = 1),
            &|s| s.set_cell(terrain, [2, -1], None),
            &|s| s.set_cell(terrain, [2, 5], None),
            &|s| s.terrain_mut(terrain).unwrap().set_data([1]),
            &|s| s.configure(Settings::default().iterations(5)),
            &|s| {
                let spare = s.add(|_| Body::fixed());
                s.remove(spare).unwrap();
            },
        ];
        let hashes = changes.map(|change| {
            let mut changed = s.clone();
            change(&mut changed);
            changed.state_hash()
        });
        assert_eq!(std::collections::BTreeSet::from(hashes).len(), hashes.len(), "{hashes:#x?}");
    }

    fn a_recording_holds_the_accepted_calls_and_the_world_that_they_started_from<D: Space>() {
        let mut world = World::<D>::default();
        assert_eq!(world.stop_recording(), None);
        world.start_recording();
        let id = world.insert(Body::dynamic()).unwrap();
        world.step(-1.0).unwrap_err();
        world.step(0.5).unwrap();
        let (hash, recording) = (world.state_hash(), world.stop_recording().unwrap());
        assert_eq!(
            recording.calls,
            [Call::Insert { body: Body::dynamic(), id, colliders: vec![] }, Call::Step { dt: 0.5 }]
        );
        assert_eq!((recording.start, world.state_hash()), (None, hash));
        world.start_recording();
        let start = world.stop_recording().unwrap().start.unwrap();
        assert_eq!(World::<D>::from_snapshot(&start).unwrap().state_hash(), hash);
    }
);
