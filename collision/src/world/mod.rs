//! The world, and the calls that change it between steps.

mod bodies;
mod bounces;
mod characters;
mod colliders;
mod debug;
mod events;
mod queries;
mod recording;
mod shape_queries;
mod snapshots;
mod terrain_mut;
mod terrains;

use std::sync::{Arc, OnceLock};

pub use debug::{DebugLine, LineRole};
use recording::Log;
pub use terrain_mut::TerrainMut;

use crate::base::{Dim, Result, VectorOps, check};
use crate::scene::Scene;
use crate::snapshot::Level;
use crate::step::Scratch;
use crate::store::{BodyFlags, BodyRest, ColliderRest, Identity, Motion, Proxy, Slots};
use crate::types::{Call, Diagnostics, Settings};

/// The bodies, terrain and contacts of one scene.
///
/// A clone continues exactly as the original would, and shares its terrain and meshes.
pub struct World<D: Dim> {
    scene: Scene<D>,
    scratch: Scratch<D>,
    log: Option<Log<D>>,
    level: OnceLock<Arc<Level<D>>>,
}

// Derived, these two would be inlined, with every field of the scene, wherever they are used.
impl<D: Dim> Clone for World<D> {
    #[inline(never)]
    fn clone(&self) -> Self {
        let Self { scene, scratch, log, level } = self;
        Self { scene: scene.clone(), scratch: scratch.clone(), log: log.clone(), level: level.clone() }
    }
}

impl<D: Dim> Default for World<D> {
    #[inline(never)]
    fn default() -> Self {
        Self { scene: Scene::default(), scratch: Scratch::default(), log: None, level: OnceLock::new() }
    }
}

impl<D: Dim> World<D> {
    /// An empty world with these settings.
    pub fn new(settings: Settings) -> Result<Self> {
        Ok(Self { scene: Scene { settings: settings.check()?, ..Scene::default() }, ..Self::default() })
    }

    /// Moves every body by `dt` seconds, pushes solids apart, and replaces the last step's events with its own.
    #[inline(never)]
    pub fn step(&mut self, dt: f32) -> Result<Diagnostics> {
        let dt = check::distance("dt", dt)?.abs();
        self.scene.check_footprints()?;
        self.record(|| Call::Step { dt });
        self.scene.open_events();
        self.scene.open_history();
        let diagnostics = self.scene.step(dt, &mut self.scratch);
        self.scene.close_events();
        self.scene.close_history();
        Ok(diagnostics)
    }

    /// The settings.
    pub fn settings(&self) -> Settings {
        self.scene.settings
    }

    /// Changes the settings from the next step on.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        if settings.check()? != self.scene.settings {
            self.record(|| Call::SetSettings { settings });
            let old = std::mem::replace(&mut self.scene.settings, settings);
            if !settings.interpolation {
                self.scene.previous.clear();
            }
            if (old.tolerance, old.masks) != (settings.tolerance, settings.masks) {
                self.scene.wake_in(&crate::base::Aabb::everywhere());
            }
        }
        Ok(())
    }

    /// Removes every body and terrain, with no events. Their ids stay stale, and the settings stay.
    pub fn clear(&mut self) {
        self.record(|| Call::Clear);
        let all_free = |count: usize| Slots { free: (0..count as u32).rev().collect(), ..Slots::default() };
        (self.scratch, self.level) = Default::default();
        let (old, new) = (std::mem::take(&mut self.scene), &mut self.scene);
        (new.settings, new.terrains_made) = (old.settings, old.terrains_made);
        new.motions = old.motions.iter().map(|motion| Motion::unused(motion.generation)).collect();
        new.bodies.resize(old.bodies.len(), BodyRest::unused());
        new.body_slots = all_free(old.bodies.len());
        new.proxies.resize(old.proxies.len(), Proxy::default());
        new.identities = old.identities.iter().map(|identity| Identity::unused(identity.generation)).collect();
        new.colliders.resize(old.colliders.len(), ColliderRest::unused());
        new.collider_slots = all_free(old.colliders.len());
    }

    /// Makes a point the new zero by moving the whole scene, with no events. Use it to keep play near the origin,
    /// where f32 is precise.
    pub fn shift_origin(&mut self, origin: impl Into<D::Vector>) -> Result<()> {
        let origin = check::point("origin", origin.into())?;
        if origin.is_zero() {
            return Ok(());
        }
        let alive = self.scene.motions.iter().filter(|motion| motion.flags.contains(BodyFlags::ALIVE));
        let targets = self.scene.bodies.iter().filter_map(|body| Some(body.target()?.position));
        let origins = self.scene.terrains.iter().map(|terrain| terrain.origin);
        let origins = origins.chain(self.scene.terrain_motions.iter().filter_map(|motion| motion.target));
        for position in alive.map(|motion| motion.position).chain(targets).chain(origins) {
            check::point("a position after the shift", position - origin)?;
        }
        self.record(|| Call::ShiftOrigin { origin });
        for (motion, body) in self.scene.motions.iter_mut().zip(&mut self.scene.bodies) {
            if motion.flags.contains(BodyFlags::ALIVE) {
                motion.position -= origin;
            }
            if let Some(target) = body.control.as_mut().and_then(|control| control.target.as_mut()) {
                target.position -= origin;
            }
        }
        self.scene.terrains.iter_mut().for_each(|terrain| terrain.origin -= origin);
        self.scene
            .terrain_motions
            .iter_mut()
            .flat_map(|motion| &mut motion.target)
            .for_each(|target| *target -= origin);
        self.scene.contacts.pairs.records_mut().for_each(|record| record.point -= origin);
        self.scene.contacts.cells.records_mut().for_each(|record| record.point -= origin);
        self.scene.shift_history(origin);
        self.scene.reindex();
        Ok(())
    }
}

impl<D: Dim> std::fmt::Debug for World<D> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut world = f.debug_struct("World");
        world
            .field("bodies", &self.scene.body_count)
            .field("terrains", &self.scene.terrains.len())
            .finish_non_exhaustive()
    }
}
