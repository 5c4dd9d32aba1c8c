//! Saving a world as bytes, and comparing two.

use std::sync::Arc;

use super::World;
use crate::base::{Dim, Result};
use crate::scene::Scene;
use crate::snapshot::{Level, is_rollback};
use crate::types::Call;

impl<D: Dim> World<D> {
    /// The whole world as bytes. One restored from them goes on bit for bit, events and new ids included.
    pub fn snapshot(&self) -> Vec<u8> {
        self.scene.snapshot(None)
    }

    /// Keeps the present meshes, hulls and terrain as the level that
    /// [`rollback_snapshot`](Self::rollback_snapshot) leaves out. Call it once a level has loaded, on each peer.
    ///
    /// The level shares their memory, and outlives edits, removals and restores, but not [`clear`](Self::clear).
    pub fn keep_level(&mut self) {
        self.level = Arc::new(Level::of(&self.scene)).into();
    }

    /// A snapshot that costs what moves. It names by hash all that is unchanged since
    /// [`keep_level`](Self::keep_level), which it calls if nothing has. Only a world with that level can restore it.
    pub fn rollback_snapshot(&self) -> Vec<u8> {
        self.scene.snapshot(Some(self.level.get_or_init(|| Arc::new(Level::of(&self.scene)))))
    }

    /// Becomes the world of a snapshot of either sort. A recording goes on.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<()> {
        let needs_level = is_rollback(snapshot);
        let own = || Arc::new(if needs_level { Level::of(&self.scene) } else { Level::default() });
        let level = self.level.get().cloned().unwrap_or_else(own);
        let mut restored = Scene::from_snapshot(snapshot, &level)?;
        // The memory for stepping is kept, and what it remembers of the old scenery must not count.
        restored.free_spaces.edition = self.scene.free_spaces.edition + 1;
        // A recording must replay in a world that has no level.
        self.record(|| Call::Restore {
            snapshot: if needs_level { restored.snapshot(None) } else { snapshot.to_vec() },
        });
        if needs_level {
            self.level = level.into();
        }
        self.scene = restored;
        Ok(())
    }

    /// The world of a snapshot.
    pub fn from_snapshot(snapshot: &[u8]) -> Result<Self> {
        Ok(Self { scene: Scene::from_snapshot(snapshot, &Level::default())?, ..Self::default() })
    }

    /// A hash of everything that decides what the world does next, to check that two agree. Reading events does
    /// not change it.
    pub fn state_hash(&self) -> u64 {
        self.scene.state_hash()
    }
}
