//! Each engine playing the scenes through its public API, on one thread.

#[cfg(feature = "peers")]
mod box2d;
#[cfg(feature = "peers")]
mod box3d;
#[cfg(feature = "peers")]
mod ffi;
#[cfg(feature = "peers")]
mod flight;
pub mod jostle;
#[cfg(feature = "peers")]
pub mod peers;
#[cfg(feature = "peers")]
mod rapier;

/// Without the feature, Jostle plays alone.
#[cfg(not(feature = "peers"))]
pub mod peers {
    use crate::Entry;
    use crate::scenes::{crowd::Layout, level::sights::Sight, rays::Scenery, rollback::Saving};

    pub fn crowd(_: Layout, _dim: usize) -> Vec<Entry> {
        Vec::new()
    }

    pub fn bullets() -> Vec<Entry> {
        Vec::new()
    }

    pub fn projectiles() -> Vec<Entry> {
        Vec::new()
    }

    pub fn walkers(_dim: usize) -> Vec<Entry> {
        Vec::new()
    }

    pub fn rays(_: Scenery) -> Vec<Entry> {
        Vec::new()
    }

    pub fn walks(_file: &'static str) -> Vec<Entry> {
        Vec::new()
    }

    pub fn sights(_file: &'static str, _: Sight) -> Vec<Entry> {
        Vec::new()
    }

    pub fn rollback(_: Saving) -> Vec<Entry> {
        Vec::new()
    }
}
