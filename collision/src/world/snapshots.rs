//! Saving a world as bytes, and comparing two.

use super::World;
use crate::base::{Dim, Result};
use crate::scene::Scene;
use crate::types::Call;

impl<D: Dim> World<D> {
    /// The whole world as bytes. One restored from them goes on bit for bit, events and new ids included.
    pub fn snapshot(&self) -> Vec<u8> {
        self.scene.snapshot()
    }

    /// Becomes the world of a snapshot. A recording goes on.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<()> {
        let mut restored = Scene::from_snapshot(snapshot)?;
        // The memory for stepping is kept, and what it remembers of the old scenery must not count.
        restored.free_spaces.edition = self.scene.free_spaces.edition + 1;
        self.record(|| Call::Restore { snapshot: snapshot.to_vec() });
        self.scene = restored;
        Ok(())
    }

    /// The world of a snapshot.
    pub fn from_snapshot(snapshot: &[u8]) -> Result<Self> {
        Ok(Self { scene: Scene::from_snapshot(snapshot)?, ..Self::default() })
    }

    /// A hash of everything that decides what the world does next, to check that two agree. Reading events does
    /// not change it.
    pub fn state_hash(&self) -> u64 {
        self.scene.state_hash()
    }
}
