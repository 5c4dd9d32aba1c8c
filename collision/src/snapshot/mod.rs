//! A world as bytes.
//!
//! A snapshot is `JSTL`, the format's version and the dimension in a byte each, a checksum of the rest in eight, and
//! then the types of [`v1`] and [`v2`] in postcard's encoding.

mod convert;
mod extras;
mod load;
mod save;
mod v1;
mod v2;

use crate::base::{Dim, Error, Result, check, limits};
use crate::scene::Scene;

const MAGIC: &[u8; 4] = b"JSTL";
const VERSION: u8 = 2;
const HEADER: usize = 14;

fn damaged(reason: impl std::fmt::Display) -> Error {
    Error::Snapshot { reason: reason.to_string() }
}

/// A 64-bit hash that is the same on every platform, in every release. It finds accidents, not attacks.
fn hash(bytes: &[u8]) -> u64 {
    let mix = |state: u64, word: u64| {
        let state = (state ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        state ^ state >> 29
    };
    let (words, rest) = bytes.as_chunks::<8>();
    let last = rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    let state = words.iter().fold(!(bytes.len() as u64), |state, &word| mix(state, u64::from_le_bytes(word)));
    mix(mix(state, last), 0)
}

impl<D: Dim> Scene<D> {
    #[inline(never)]
    pub fn snapshot(&self) -> Vec<u8> {
        let mut bytes = [&MAGIC[..], &[VERSION, D::N as u8], &[0; 8]].concat();
        self.save(save::Reading::Kept, &mut bytes);
        let checksum = hash(&bytes[HEADER..]);
        bytes[6..HEADER].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }

    #[inline(never)]
    pub fn from_snapshot(snapshot: &[u8]) -> Result<Self> {
        check::count("a snapshot's size in bytes", snapshot.len() as u64, limits::SNAPSHOT_BYTES as u64)?;
        if !MAGIC.starts_with(&snapshot[..snapshot.len().min(4)]) {
            return Err(damaged("it is not a Jostle snapshot"));
        }
        let Some((&[_, _, _, _, version, dimension, ref checksum @ ..], body)) = snapshot.split_first_chunk::<HEADER>()
        else {
            return Err(damaged("it is truncated"));
        };
        if version > VERSION {
            return Err(damaged(format_args!(
                "it has version {version}, which is newer than this release's {VERSION}"
            )));
        } else if usize::from(dimension) != D::N {
            return Err(damaged(format_args!("it is of a {dimension}D world, and this one is {}D", D::N)));
        } else if version == 0 || u64::from_le_bytes(*checksum) != hash(body) {
            return Err(damaged("it is truncated or damaged: its checksum does not match"));
        }
        Self::load(body, version).map_err(|error| match error {
            Error::Snapshot { .. } => error,
            other => damaged(format_args!("it is damaged: {other}")),
        })
    }

    #[inline(never)]
    pub fn state_hash(&self) -> u64 {
        let mut bytes = Vec::new();
        self.save(save::Reading::Dropped, &mut bytes);
        hash(&bytes)
    }
}
