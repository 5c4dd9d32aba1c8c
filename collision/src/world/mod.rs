//! The world, and the calls that change it between steps.

mod bodies;
mod colliders;
mod debug;
mod lists;
mod sleep;
mod terrains;

pub(crate) use colliders::check_collider;
pub use debug::{DebugLine, LineRole};
pub(crate) use sleep::Drowsiness;

use crate::contacts::Contacts;
use crate::math::VectorOps;
use crate::step::Scratch;
use crate::store::{Bits, BodyFlags, BodyRest, Clearings, ColliderRest, Index, Motion, Proxy, Sleepers, Slots};
use crate::{Call, Dim, Recording, Result, Settings, Terrain, check};

/// The bodies, terrain and contacts of one scene.
///
/// A clone continues exactly as the original would, and shares its terrain and meshes.
#[derive(Clone, Default)]
pub struct World<D: Dim> {
    pub(crate) settings: Settings,
    pub(crate) motions: Vec<Motion<D>>,
    pub(crate) bodies: Vec<BodyRest<D>>,
    pub(crate) body_slots: Slots,
    pub(crate) body_count: usize,
    pub(crate) proxies: Vec<Proxy<D>>,
    pub(crate) colliders: Vec<ColliderRest<D>>,
    pub(crate) collider_slots: Slots,
    /// How many colliders have been made, now and at the last step.
    pub(crate) births: u64,
    pub(crate) stepped_births: u64,
    /// In the order made.
    pub(crate) terrains: Vec<Terrain<D>>,
    pub(crate) terrains_made: u32,
    pub(crate) contacts: Contacts<D>,
    pub(crate) moved: Bits,
    /// Bodies placed by hand since the last step, whose pairs carry no push into the next.
    pub(crate) teleported: Bits,
    pub(crate) drowsiness: Drowsiness,

    // The rest follows from the fields above, and no snapshot holds it.
    /// Active bodies.
    pub(crate) dynamic: Bits,
    pub(crate) awake_fixed: Bits,
    /// Each active collider is in one of these three: asleep, an awake solid on a fixed body, or anything else.
    pub(crate) sleepers: Sleepers<D>,
    pub(crate) walls: Index<D>,
    pub(crate) movers: Index<D>,
    pub(crate) swept: Bits,
    /// No collider has been wider than this.
    pub(crate) widest: f32,
    pub(crate) clearings: Clearings<D>,
    pub(crate) scratch: Scratch<D>,
    pub(crate) recording: Option<Box<Recording<D>>>,
}

impl<D: Dim> World<D> {
    /// An empty world with these settings.
    pub fn new(settings: Settings) -> Result<Self> {
        Ok(Self { settings: settings.check()?, ..Self::default() })
    }

    /// The settings.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes the settings from the next step on.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        if settings.check()? != self.settings {
            self.record(|| Call::SetSettings { settings });
            self.settings = settings;
            self.wake_in(&crate::math::Aabb::everywhere());
        }
        Ok(())
    }

    /// Removes every body and terrain, with no events. Their ids stay stale, and the settings stay.
    pub fn clear(&mut self) {
        self.record(|| Call::Clear);
        let all_free = |count: usize| Slots { free: (0..count as u32).rev().collect(), ..Slots::default() };
        *self = Self {
            settings: self.settings,
            motions: self.motions.iter().map(|motion| Motion::unused(motion.generation)).collect(),
            bodies: vec![BodyRest::unused(); self.bodies.len()],
            body_slots: all_free(self.bodies.len()),
            proxies: vec![Proxy::default(); self.proxies.len()],
            colliders: self.colliders.iter().map(|collider| ColliderRest::unused(collider.generation)).collect(),
            collider_slots: all_free(self.colliders.len()),
            terrains_made: self.terrains_made,
            recording: self.recording.take(),
            ..Self::default()
        };
    }

    /// Makes a point the new zero by moving the whole scene, with no events. Use it to keep play near the origin,
    /// where f32 is precise.
    pub fn shift_origin(&mut self, origin: impl Into<D::Vector>) -> Result<()> {
        let origin = check::point("origin", origin.into())?;
        if origin.is_zero() {
            return Ok(());
        }
        let alive = self.motions.iter().filter(|motion| motion.flags.contains(BodyFlags::ALIVE));
        let targets = self.bodies.iter().filter_map(|body| Some(body.target()?.position));
        let origins = self.terrains.iter().map(|terrain| terrain.origin);
        for position in alive.map(|motion| motion.position).chain(targets).chain(origins) {
            check::point("a position after the shift", position - origin)?;
        }
        self.record(|| Call::ShiftOrigin { origin });
        for (motion, body) in self.motions.iter_mut().zip(&mut self.bodies) {
            if motion.flags.contains(BodyFlags::ALIVE) {
                motion.position -= origin;
            }
            if let Some(target) = body.control.as_mut().and_then(|control| control.target.as_mut()) {
                target.position -= origin;
            }
        }
        self.terrains.iter_mut().for_each(|terrain| terrain.origin -= origin);
        self.contacts.pairs.records_mut().for_each(|record| record.point -= origin);
        self.contacts.cells.records_mut().for_each(|record| record.point -= origin);
        self.reindex();
        Ok(())
    }

    /// Starts a log of every call that changes the world, in place of any that was running.
    pub fn start_recording(&mut self) {
        let start = Some(self.snapshot()).filter(|start| *start != Self::default().snapshot());
        self.recording = Some(Box::new(Recording { start, calls: Vec::new() }));
    }

    /// Ends the log and gives it, if one was running.
    pub fn stop_recording(&mut self) -> Option<Recording<D>> {
        self.recording.take().map(|recording| *recording)
    }

    #[inline(always)]
    pub(crate) fn record(&mut self, call: impl FnOnce() -> Call<D>) {
        #[cold]
        #[inline(never)]
        fn log<D: Dim>(recording: &mut Recording<D>, call: impl FnOnce() -> Call<D>) {
            recording.calls.push(call());
        }

        if let Some(recording) = &mut self.recording {
            log(recording, call);
        }
    }
}

impl<D: Dim> std::fmt::Debug for World<D> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut world = f.debug_struct("World");
        world.field("bodies", &self.body_count).field("terrains", &self.terrains.len()).finish_non_exhaustive()
    }
}
