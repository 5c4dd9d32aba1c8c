//! Snapshots. Each is given a true checksum, or the fuzzer would never get past it.
#![no_main]

use jostle::{World2, World3};

const CHECKSUM: std::ops::Range<usize> = 6..14;

/// Part of the snapshot format, so it never changes.
fn checksum(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks::<8>();
    let mut last = [0; 8];
    last[..rest.len()].copy_from_slice(rest);
    words.iter().chain([&last, &[0; 8]]).fold(!(bytes.len() as u64), |state, &word| {
        let state = (state ^ u64::from_le_bytes(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        state ^ state >> 29
    })
}

fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    if let Some(sum) = bytes.get(CHECKSUM.end..).map(checksum) {
        bytes[CHECKSUM].copy_from_slice(&sum.to_le_bytes());
    }
    bytes
}

libfuzzer_sys::fuzz_target!(
    init: assert_eq!(sealed(World2::default().snapshot()), World2::default().snapshot()),
    |input: &[u8]| {
        let bytes = sealed(input.to_vec());
        World2::from_snapshot(&bytes).map(jostle_fuzz::exercise).ok();
        World3::from_snapshot(&bytes).map(jostle_fuzz::exercise).ok();
    }
);
