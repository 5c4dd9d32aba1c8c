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

both_dimensions!(
    fn a_truncated_extended_or_damaged_snapshot_is_refused_and_the_world_is_untouched<D: Space>() {
        let (bytes, mut world) = (lived_in::<D>(Rng(1)).snapshot(), lived_in::<D>(Rng(2)));
        let (before, mut rng) = (world.state_hash(), Rng(3));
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
                let mut driver = Driver::new(Rng(rng.bits()), 0.0);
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
