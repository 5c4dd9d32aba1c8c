//! Snapshots as stored bytes: damaged, newer, and from the first release.

use crate::support::driver::{Driver, lived_in};
use crate::support::*;

/// Where the header keeps the format's version, and the checksum of all that follows the header.
const VERSION: usize = 4;
const CHECKSUM: std::ops::Range<usize> = 6..14;

/// Gives changed bytes a good checksum, so that the checks behind it are reached.
fn reseal(bytes: &mut [u8]) {
    let mix = |state: u64, word: u64| {
        let product = (state ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ product >> 29
    };
    let mut padded = bytes[CHECKSUM.end..].to_vec();
    let length = padded.len();
    padded.resize(length / 8 * 8 + 16, 0);
    let sum = padded.as_chunks().0.iter().fold(!(length as u64), |state, &word| mix(state, u64::from_le_bytes(word)));
    bytes[CHECKSUM].copy_from_slice(&sum.to_le_bytes());
}

/// The world that the samples hold, before its one step: every shape, and things at rest that touch.
fn sample_world<D: Space>(special: Shape<D>) -> World<D> {
    let mut s = Stage::<D>::plain();
    s.configure(Settings::default().iterations(4).masks(Masks::Directional));
    let terrain = s.tiles([-20, -1], [20, -1], Kind::solid().named("rock").user_data(1).data([1, 2]));
    let plank = s.slab([0.0, 0.75], [1.0, 1.0]).one_way(D::v(0.0, 1.0));
    let ramp = s.wedge(&[[0.0; 2], [1.0, 0.0], [1.0, 0.5]]);
    s.fill(terrain, [70, 3], [71, 3], Kind::trigger().with(plank).with(ramp).with(Part::query_only().layer(2)));
    s.terrain_mut(terrain).unwrap().set_data([3]);
    s.add(|s| s.character(Sort::Capsule, [-9.5, 0.0]).user_data(7).velocity(D::v(0.0, -1.0)));
    s.add_all(|s| [s.swept_mover(s.ball(0.5), [0.5, 0.5]).mass(2.0), s.mover(s.rect(1.0, 1.0), [1.5, 0.5])]);
    let hull = s.prism(&[[0.0; 2], [1.0, 0.0], [0.0, 1.0]], 0.5);
    let sheet = D::sheet(&[D::v(0.0, 0.0), D::v(1.0, 1.0)], s.across());
    for shape in [hull.clone(), hull, sheet, special] {
        let body = s.trigger(shape, [0.0, 9.0]).rotated(D::raw_rotation([0.5; 4]));
        s.insert(body.scaled(D::Vector::splat(-2.0))).unwrap();
    }
    let gone = s.add(|s| s.wall([0.0, 20.0], [1.0, 21.0]).disabled());
    s.remove(gone).unwrap();
    s.world
}

/// The samples were written by the first release, and must never be written again.
fn check_sample<D: Space>(special: Shape<D>) {
    let (mut expected, path) = (sample_world(special), format!("tests/samples/version-1-{}d.snapshot", D::N));
    expected.step(0.0).unwrap();
    let mut world = World::<D>::from_snapshot(&std::fs::read(path).unwrap()).unwrap();
    let describe = |world: &mut World<D>| {
        let terrain = world.terrain(world.terrains().next().unwrap()).unwrap();
        let cells = (
            terrain.origin(),
            terrain.data(),
            terrain.kinds().collect::<Vec<_>>(),
            terrain.cells().collect::<Vec<_>>(),
        );
        let bodies: Vec<_> = world.bodies().map(|id| (id, world.body(id), world.character_state(id).ok())).collect();
        let text = format!("{:?}", (world.settings(), cells, bodies));
        let events: Vec<_> = world.events().map(|event| (event.phase(), event.this())).collect();
        (text, events, world.insert(Body::fixed()).unwrap())
    };
    assert_eq!(describe(&mut world), describe(&mut expected));
    let entered = world.events_in(Enter).count();
    world.step(0.1).unwrap();
    assert!(entered > 10 && world.events().map(|event| event.phase()).eq(vec![Stay; entered]));
}

#[test]
fn version_1_is_version_2_with_no_extras() {
    let old = std::fs::read("tests/samples/version-1-2d.snapshot").unwrap();
    let mut world = World2::from_snapshot(&old).unwrap();
    let new = world.snapshot();
    assert_eq!((old[VERSION], new[VERSION]), (1, 2));
    assert_eq!(old[VERSION + 1..], new[VERSION + 1..]);

    world.set_settings(world.settings().order(EventOrder::Time)).unwrap();
    let mut mislabelled = world.snapshot();
    mislabelled[VERSION] = 1;
    assert!(World2::from_snapshot(&mislabelled).unwrap_err().to_string().contains("left over"));
}

#[test]
fn a_version_1_snapshot_in_2d_is_still_read() {
    check_sample(Shape::polygon([[0.0, 0.0], [2.0, 0.0], [0.5, 0.5], [0.0, 2.0]]));
}

#[test]
fn a_version_1_snapshot_in_3d_is_still_read() {
    check_sample(Shape::cylinder(0.5, 2.0));
}

both_dimensions!(
    fn a_truncated_extended_or_damaged_snapshot_is_refused_and_the_world_is_untouched<D: Space>() {
        let (bytes, mut world) = (lived_in::<D>(Rng::new(1)).snapshot(), lived_in::<D>(Rng::new(2)));
        let (before, mut rng) = (world.state_hash(), Rng::new(3));
        let places =
            (0..64).chain((64..bytes.len()).step_by(bytes.len() / 200 + 1)).chain(bytes.len() - 16..bytes.len());
        for place in places {
            let mut flipped = bytes.clone();
            flipped[place] ^= 1 << rng.below(8);
            for bad in [&bytes[..place], &flipped, &[&bytes[..], &[0]].concat()] {
                assert!(matches!(world.restore(bad), Err(Error::Snapshot { .. })), "at byte {place}");
            }
        }
        assert_eq!(world.state_hash(), before);
    }

    fn a_newer_snapshot_is_refused_with_the_reason<D: Space>() {
        let mut bytes = World::<D>::default().snapshot();
        bytes[VERSION] = 200;
        let error = World::<D>::from_snapshot(&bytes).unwrap_err().to_string();
        assert!(error.contains("newer") && error.contains("200"), "{error}");
    }

    fn damage_behind_a_good_checksum_is_refused_or_gives_a_world_that_works<D: Space>() {
        let (mut refused, mut accepted) = (0, 0);
        for mut rng in seeds(6) {
            let mut world = lived_in::<D>(rng.clone());
            for terrain in world.terrains().collect::<Vec<_>>() {
                world.terrain_mut(terrain).unwrap().set_unloaded(Unloaded::Empty);
            }
            world.step(0.01).unwrap();
            let good = world.snapshot();
            for _ in 0..100 {
                let mut bytes = good.clone();
                let end = rng.pick(&[bytes.len().min(60), bytes.len(), bytes.len()]);
                let place = CHECKSUM.end + rng.below(end - CHECKSUM.end);
                let flipped = bytes[place] ^ 1 << rng.below(7);
                bytes[place] = rng.pick(&[0, 1, 0x7f, 0xff, flipped, flipped, flipped]);
                reseal(&mut bytes);
                let Ok(mut world) = World::<D>::from_snapshot(&bytes) else {
                    refused += 1;
                    continue;
                };
                let mut driver = Driver::new(Rng::new(rng.bits()), 0.0);
                for _ in 0..2 {
                    assert!(world.events().count() >= std::iter::from_fn(|| world.next_event()).count());
                    (0..5).for_each(|_| _ = driver.call(&mut world));
                    _ = driver.step(&mut world);
                }
                assert!(world.bodies().all(|body| world.position(body).unwrap().length().is_finite()), "byte {place}");
                accepted += 1;
            }
        }
        assert!(refused > 10 && accepted > 10, "{refused} refused, {accepted} accepted");
    }
);

#[test]
fn a_snapshot_of_the_other_dimension_is_refused_with_the_reason() {
    let error = World2::from_snapshot(&World3::default().snapshot()).unwrap_err().to_string();
    assert!(error.contains("3D"), "{error}");
}
