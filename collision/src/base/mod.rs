//! What every layer needs: maths, ids, errors, limits, tolerances and threads.

mod bits;
mod cache;
pub(crate) mod check;
mod error;
mod id;
mod lazy;
pub mod limits;
mod math;
mod sort;
#[cfg(feature = "parallel")]
mod standby;
pub(crate) mod threads;
pub(crate) mod tolerance;

pub(crate) use bits::Bits;
pub(crate) use cache::{FITS_IN_CACHE, PREFETCH_IS_FREE, prefetch};
pub use error::{Error, Result};
pub(crate) use id::SlotKey;
pub use id::{BodyId, ColliderId, KindId, TerrainId};
pub(crate) use lazy::{Counter, Lazy};
pub use math::*;
pub(crate) use sort::{sort_by, sort_by_key, sort_by_number};
