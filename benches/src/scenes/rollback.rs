//! Saving a running 2D crowd and restoring it, after every frame. Only the saving and restoring are timed.

use super::crowd::{Crowd, CrowdEngine, CrowdJob, Layout};
use crate::measure::{Frame, Job, milliseconds, quantile, timed};
use crate::memory;

#[derive(Clone, Copy)]
pub enum Saving {
    /// Into a second world.
    Clone,
    /// Into bytes.
    Bytes,
}

pub trait RollbackEngine: CrowdEngine {
    type World: Default;

    fn world(&mut self) -> &mut Self::World;
    fn copy(from: &Self::World, to: &mut Self::World);
    fn write(world: &Self::World, bytes: &mut Vec<u8>);
    fn read(bytes: &[u8], world: &mut Self::World);
}

pub struct RollbackJob<E: RollbackEngine> {
    saving: Saving,
    restored: CrowdJob<E>,
    /// Never restored. If the two part ways, a save left something out.
    twin: CrowdJob<E>,
    copy: E::World,
    bytes: Vec<u8>,
    save_ms: Vec<f64>,
    restore_ms: Vec<f64>,
}

impl<E: RollbackEngine> RollbackJob<E> {
    pub fn new(saving: Saving, n: usize, build: impl Fn(&Crowd) -> E) -> Self {
        let [restored, twin] = [(); 2].map(|()| CrowdJob::new(Layout::Arena, 2, n, &build));
        Self {
            saving,
            restored,
            twin,
            copy: E::World::default(),
            bytes: Vec::new(),
            save_ms: Vec::new(),
            restore_ms: Vec::new(),
        }
    }

    fn bytes_per_copy(&mut self) -> f64 {
        let mut copies: Vec<E::World> = (0..100).map(|_| E::World::default()).collect();
        let world = self.restored.engine.world();
        (memory::growth(|| copies.iter_mut().for_each(|copy| E::copy(world, copy))).0 / 100.0).round()
    }
}

impl<E: RollbackEngine> Job for RollbackJob<E> {
    fn frame(&mut self) -> Frame {
        self.twin.frame();
        let (events, world) = (self.restored.frame().events, self.restored.engine.world());
        let ((save, ()), (restore, ())) = match self.saving {
            Saving::Clone => (timed(|| E::copy(world, &mut self.copy)), timed(|| E::copy(&self.copy, world))),
            Saving::Bytes => (timed(|| E::write(world, &mut self.bytes)), timed(|| E::read(&self.bytes, world))),
        };
        self.save_ms.push(milliseconds(save));
        self.restore_ms.push(milliseconds(restore));
        Frame { time: save + restore, events }
    }

    fn figures(&mut self) -> Vec<(&'static str, f64)> {
        let bytes = match self.saving {
            Saving::Clone => self.bytes_per_copy(),
            Saving::Bytes => self.bytes.len() as f64,
        };
        let positions = self.restored.crowd.positions.iter().zip(&self.twin.crowd.positions);
        vec![
            ("save_ms", quantile(&self.save_ms, 0.5)),
            ("restore_ms", quantile(&self.restore_ms, 0.5)),
            ("bytes", bytes),
            ("diverged", positions.filter(|(restored, twin)| restored != twin).count() as f64),
        ]
    }
}
