//! A world as bytes.
//!
//! A snapshot is `JSTL`, the format's version and the dimension in a byte each, a checksum of the rest in eight, and
//! then the types of [`v1`] and [`v2`] in postcard's encoding. A rollback snapshot also sets the dimension's top bit.

mod convert;
mod extras;
mod level;
mod load;
mod save;
mod v1;
mod v2;

pub(crate) use level::Level;

use crate::base::{Dim, Error, Result, check, limits};
use crate::scene::Scene;

const MAGIC: &[u8; 4] = b"JSTL";
const VERSION: u8 = 2;
const HEADER: usize = 14;
const ROLLBACK: u8 = 1 << 7;

/// Whether some bytes claim to be a snapshot that needs a level.
pub(crate) fn is_rollback(snapshot: &[u8]) -> bool {
    snapshot.starts_with(MAGIC) && snapshot.get(5).is_some_and(|dimension| dimension & ROLLBACK != 0)
}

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

/// It covers the mark of a rollback snapshot, which changes how the rest is read.
fn checksum_of(snapshot: &[u8]) -> u64 {
    hash(&snapshot[HEADER..]) ^ u64::from(is_rollback(snapshot))
}

impl<D: Dim> Scene<D> {
    /// With a level, it is a rollback snapshot.
    #[inline(never)]
    pub fn snapshot(&self, level: Option<&Level<D>>) -> Vec<u8> {
        let dimension = D::N as u8 | level.map_or(0, |_| ROLLBACK);
        let mut bytes = [&MAGIC[..], &[VERSION, dimension], &[0; 8]].concat();
        self.save(save::Reading::Kept, level, &mut bytes);
        let checksum = checksum_of(&bytes);
        bytes[6..HEADER].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }

    #[inline(never)]
    pub fn from_snapshot(snapshot: &[u8], level: &Level<D>) -> Result<Self> {
        check::count("a snapshot's size in bytes", snapshot.len() as u64, limits::SNAPSHOT_BYTES as u64)?;
        if !MAGIC.starts_with(&snapshot[..snapshot.len().min(4)]) {
            return Err(damaged("it is not a Jostle snapshot"));
        }
        let Some((&[_, _, _, _, version, dimension, ref checksum @ ..], body)) = snapshot.split_first_chunk::<HEADER>()
        else {
            return Err(damaged("it is truncated"));
        };
        let dimension = dimension & !ROLLBACK;
        if version > VERSION {
            return Err(damaged(format_args!(
                "it has version {version}, which is newer than this release's {VERSION}"
            )));
        } else if usize::from(dimension) != D::N {
            return Err(damaged(format_args!("it is of a {dimension}D world, and this one is {}D", D::N)));
        } else if version == 0 || u64::from_le_bytes(*checksum) != checksum_of(snapshot) {
            return Err(damaged("it is truncated or damaged: its checksum does not match"));
        }
        Self::load(body, version, is_rollback(snapshot).then_some(level)).map_err(|error| match error {
            Error::Snapshot { .. } => error,
            other => damaged(format_args!("it is damaged: {other}")),
        })
    }

    #[inline(never)]
    pub fn state_hash(&self) -> u64 {
        let mut bytes = Vec::new();
        self.save(save::Reading::Dropped, None, &mut bytes);
        hash(&bytes)
    }
}
