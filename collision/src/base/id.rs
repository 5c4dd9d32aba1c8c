//! Copyable names for the things in a world.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A slot and how many times it has been used. Generations start at 1, so the number 0 names nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct SlotKey {
    pub slot: u32,
    pub generation: u32,
}

impl fmt::Debug for SlotKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.slot, self.generation)
    }
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        ///
        /// As a `u64`, its low 32 bits are a small index that no other living one shares. It is never 0.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub struct $name(pub(crate) SlotKey);

        impl From<$name> for u64 {
            #[inline]
            fn from(id: $name) -> u64 {
                u64::from(id.0.generation) << 32 | u64::from(id.0.slot)
            }
        }

        impl From<u64> for $name {
            #[inline]
            fn from(bits: u64) -> Self {
                Self(SlotKey { slot: bits as u32, generation: (bits >> 32) as u32 })
            }
        }
    };
}

id!(
    /// Names a body. The id of a removed body never names another.
    BodyId
);
id!(
    /// Names a collider. The id of a removed collider never names another.
    ColliderId
);
id!(
    /// Names a terrain. The id of a removed terrain never names another.
    TerrainId
);

/// Names a kind of cell within one terrain. Kinds count up from 0 in the order in which they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct KindId(pub u16);
