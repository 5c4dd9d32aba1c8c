//! A world with the names of its things, and the commands that act on all of it.

use std::collections::BTreeMap;

use jostle::{BodyId, Diagnostics, Dim, World};
#[cfg(feature = "voxels")]
use jostle_voxel::{Walker, WalkerInput, WalkerState};

use super::trails::Trails;
use crate::describe::value::Object;
use crate::error::{Refusal, Result, Within, at_most};
use crate::file::SceneFile;
use crate::files::Files;
use crate::limits;
use crate::names::Names;

pub(super) struct Stage<'a, D: Dim> {
    pub world: World<D>,
    pub names: Names,
    pub steps: u64,
    pub voxels: VoxelState,
    pub files: Files<'a>,
    pub trails: Option<Trails<D>>,
}

pub(super) struct Saved {
    snapshot: Vec<u8>,
    names: Names,
    steps: u64,
    voxels: VoxelState,
}

/// What a scene with blocks and walkers keeps outside its world.
#[derive(Clone, Default)]
pub(super) struct VoxelState {
    /// The terrains whose fills go through their registry.
    #[cfg(feature = "voxels")]
    pub terrains: std::collections::BTreeSet<jostle::TerrainId>,
    #[cfg(feature = "voxels")]
    pub walkers: BTreeMap<BodyId, (Walker, WalkerState, WalkerInput)>,
}

/// What `save` has kept, by name.
#[derive(Default)]
pub(super) struct Slots {
    saved: BTreeMap<String, (Saved, usize)>,
    bytes: usize,
}

impl Slots {
    pub fn put(&mut self, slot: String, saved: Saved) -> Result<()> {
        let size = saved.snapshot.len() + saved.names.bytes();
        let bytes = self.bytes - self.saved.get(&slot).map_or(0, |old| old.1) + size;
        at_most("the bytes in all slots", bytes, limits::SAVED_BYTES)?;
        self.saved.insert(slot, (saved, size));
        self.bytes = bytes;
        Ok(())
    }

    pub fn get(&self, slot: &str) -> Result<&Saved> {
        let missing = || Refusal::new(format_args!("nothing was saved in the slot {slot:?}"));
        self.saved.get(slot).map(|(saved, _)| saved).ok_or_else(missing)
    }
}

impl<'a, D: Dim> Stage<'a, D> {
    pub fn new(files: Files<'a>) -> Self {
        Self {
            world: World::default(),
            names: Names::default(),
            steps: 0,
            voxels: VoxelState::default(),
            files,
            trails: None,
        }
    }

    pub fn set_up(&mut self, scene: &SceneFile<D>) -> Result<()> {
        if let Some(Object(settings)) = &scene.settings {
            self.world.set_settings(settings.over(self.world.settings())).within("settings")?;
        }
        for (index, Object(terrain)) in scene.terrains.iter().enumerate() {
            self.insert_terrain(terrain).within(format_args!("terrains[{index}]"))?;
        }
        self.insert_all(&scene.bodies)
    }

    /// Undoes a command of many calls if one of them is refused.
    pub fn all_or_nothing(&mut self, command: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let before = (self.world.clone(), self.names.clone(), self.voxels.clone());
        command(self).inspect_err(|_| (self.world, self.names, self.voxels) = before)
    }

    pub fn step(&mut self, dt: f32) -> Result<Diagnostics> {
        let followed: Vec<_> = if self.trails.is_some() { self.world.bodies().collect() } else { Vec::new() };
        let diagnostics = self.travel(&followed, |stage| {
            #[cfg(feature = "voxels")]
            stage.step_walkers(dt)?;
            Ok(stage.world.step(dt)?)
        })?;
        self.steps += 1;
        Ok(diagnostics)
    }

    /// Makes a call that moves some bodies along a path, and adds to their trails.
    pub fn travel<T>(&mut self, bodies: &[BodyId], call: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let starts: Vec<_> = bodies.iter().map(|&body| self.world.position(body)).collect::<Result<_, _>>()?;
        let outcome = call(self)?;
        if let Some(trails) = &mut self.trails {
            for (&body, start) in bodies.iter().zip(starts) {
                trails.extend(body, start, self.world.position(body)?);
            }
        }
        Ok(outcome)
    }

    pub fn shift_origin(&mut self, origin: D::Vector) -> Result<()> {
        self.world.shift_origin(origin)?;
        self.trails.iter_mut().for_each(|trails| trails.shift_origin(origin));
        Ok(())
    }

    pub fn clear(&mut self) {
        self.world.clear();
        (self.names, self.voxels) = Default::default();
        self.trails.iter_mut().for_each(|trails| *trails = Trails::default());
    }

    pub fn save(&self, snapshot: fn(&World<D>) -> Vec<u8>) -> Saved {
        Saved {
            snapshot: snapshot(&self.world),
            names: self.names.clone(),
            steps: self.steps,
            voxels: self.voxels.clone(),
        }
    }

    pub fn restore(&mut self, saved: &Saved) -> Result<()> {
        // A clone has the level, and none of the memory that steps have used.
        let mut world = self.world.clone();
        world.restore(&saved.snapshot)?;
        self.world = world;
        (self.names, self.steps, self.voxels) = (saved.names.clone(), saved.steps, saved.voxels.clone());
        Ok(())
    }

    pub fn restore_unnamed(&mut self, snapshot: &[u8]) -> Result<()> {
        self.world = World::from_snapshot(snapshot)?;
        (self.names, self.voxels) = (Names::of(&self.world), VoxelState::default());
        Ok(())
    }
}
