use std::collections::VecDeque;

use jostle::glam::Vec3;
use jostle::{Body, Collider, Shape};
use jostle_voxel::{WalkerInput, WalkerPredictor, WalkerState};

use crate::stage::{DT, Stage, forward};

/// Ice, steps, a pond and a crate. Each world has its own ids for the crate.
fn course(bodies_before: usize) -> Stage {
    let mut stage = Stage::new();
    stage.fill([-9, -1, -9], [0, -1, 9], "ice");
    stage.fill([2, 0, -9], [2, 0, 9], "slab");
    stage.fill([4, 0, -9], [9, 1, 0], "water");
    for _ in 0..bodies_before {
        stage.world.insert(Body::fixed()).unwrap();
    }
    let a_crate = Collider::solid(Shape::cuboid([4.0, 1.0, 4.0]));
    stage.world.insert(Body::fixed().at([0.0, 0.0, -3.0]).with(a_crate)).unwrap();
    stage
}

fn wandering(seed: u64) -> impl Iterator<Item = WalkerInput> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let spells = std::iter::repeat_with(move || {
        let mut input = WalkerInput::new([0.0, 1.0], [rng.f32() - 0.5, 0.0, rng.f32() - 0.5]);
        [input.jump, input.sprint, input.sneak] = [(); 3].map(|()| rng.u8(..4) == 0);
        std::iter::repeat_n(input, rng.usize(1..30))
    });
    spells.flatten()
}

fn save(stage: &Stage) -> Vec<u8> {
    stage.walker.save(&stage.world, stage.body, &stage.state).unwrap()
}

fn restore(stage: &mut Stage, saved: &[u8]) -> jostle_voxel::Result<WalkerState> {
    stage.state = stage.walker.restore(&mut stage.world, stage.body, saved)?;
    Ok(stage.state)
}

#[test]
fn a_walker_restored_in_another_world_goes_on_as_the_original_does() {
    for seed in 0..40 {
        let (mut original, mut copy, mut inputs) = (course(0), course(3), wandering(seed));
        inputs.by_ref().take(20 + 5 * seed as usize).for_each(|input| _ = original.run(input, 1));
        restore(&mut copy, &save(&original)).unwrap();
        for input in inputs.take(30) {
            original.run(input, 1);
            copy.run(input, 1);
        }
        assert!(copy.state.position.distance(original.state.position) < 0.01, "seed {seed}");
    }
}

#[test]
fn version_1_is_read_and_damaged_bytes_change_nothing() {
    let numbers = |numbers: &[f32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>();
    let (motion, stance) = (numbers(&[3.5, 0.0, 2.5, 1.0, 0.0, 0.0]), numbers(&[0.0, 0.0, 1.0, 0.0]));
    let sample = [&[1][..], &motion, &[0], &stance, &[1, 0, 0, 0, 1, 0]].concat();
    let mut stage = Stage::new();
    let state = restore(&mut stage, &sample).unwrap();
    assert_eq!((state.position, state.velocity), (Vec3::new(3.5, 0.0, 2.5), Vec3::X));
    assert!(state.grounded() && state.sneaking && !state.flying && save(&stage) == sample);

    let before = stage.world.state_hash();
    let (newer, longer) = ([&[2][..], &sample[1..]].concat(), [&sample[..], &[0]].concat());
    let not_a_number = [&[1][..], &numbers(&[f32::NAN]), &sample[5..]].concat();
    for damaged in (0..sample.len()).map(|length| &sample[..length]).chain([&newer[..], &longer, &not_a_number]) {
        assert!(restore(&mut stage, damaged).is_err() && stage.world.state_hash() == before);
    }
}

/// Plays with the host nine ticks behind, and returns the corrections and how far apart the two end.
fn predicted(seed: u64, meddle: impl Fn(u32, &mut Stage)) -> (Vec<Vec3>, f32) {
    let (mut host, mut client, mut predictor) = (course(0), course(3), WalkerPredictor::default());
    let (mut in_flight, mut corrections) = (VecDeque::new(), Vec::new());
    for (tick, input) in (1..).zip(wandering(seed).take(200).chain([forward(); 20])) {
        client.run(input, 1);
        predictor.record(&client.world, client.body, &client.state, tick, input, DT).unwrap();
        meddle(tick, &mut host);
        host.run(input, 1);
        in_flight.push_back((tick, save(&host)));
        if in_flight.len() > 9 {
            let ((tick, saved), Stage { walker, world, body, state, .. }) =
                (in_flight.pop_front().unwrap(), &mut client);
            corrections.push(predictor.reconcile(walker, world, *body, state, tick, &saved).unwrap());
        }
    }
    corrections.retain(|correction| correction.length() > 0.01);
    (corrections, client.state.position.distance(host.state.position))
}

#[test]
fn a_predicted_walker_is_corrected_only_when_the_host_differs_and_then_ends_where_the_host_does() {
    for seed in 0..10 {
        assert_eq!(predicted(seed, |_, _| {}), (vec![], 0.0), "seed {seed}");
        let throw = |tick, host: &mut Stage| host.state.velocity.z += if tick == 60 { 9.0 } else { 0.0 };
        let (corrections, apart) = predicted(seed, throw);
        assert!((1..=2).contains(&corrections.len()) && apart < 0.01, "seed {seed}: {corrections:?}, {apart}");
    }
}
