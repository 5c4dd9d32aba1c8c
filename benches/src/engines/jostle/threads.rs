//! A crowd on a pool of threads. Jostle uses the pool only when its `parallel` feature is on.

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Crowd, Space};
use crate::measure::{Frame, Job};
use crate::scenes::crowd::{CrowdJob, Layout};

struct Threaded<D: Space> {
    pool: ThreadPool,
    job: CrowdJob<Crowd<D>>,
}

pub fn threaded_crowd<D: Space>(threads: usize, n: usize) -> impl Job {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    Threaded::<D> { job: pool.install(|| CrowdJob::new(Layout::Arena, D::N, n, Crowd::new)), pool }
}

impl<D: Space> Job for Threaded<D> {
    fn frame(&mut self) -> Frame {
        self.pool.install(|| self.job.frame())
    }

    fn figures(&mut self) -> Vec<(&'static str, f64)> {
        let mut figures = self.job.figures();
        // As many of its bits as a figure holds exactly.
        figures.push(("state_hash", (self.job.engine.world.state_hash() >> 11) as f64));
        figures
    }
}
