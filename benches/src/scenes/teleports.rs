//! Every body of a crowd is teleported, and a tenth as many points are queried before the next step.

use jostle::glam::Vec3;

use super::crowd::{Crowd, CrowdEngine, CrowdJob, Layout};
use crate::measure::{Events, Frame, Job, milliseconds, quantile, timed};

/// The queries of the last frame that are also answered by trying every body.
const VERIFIED: usize = 200;

pub trait TeleportEngine: CrowdEngine {
    fn teleport(&mut self, positions: &[Vec3]);
    fn bodies_at(&mut self, point: Vec3) -> usize;
}

pub struct TeleportJob<E> {
    job: CrowdJob<E>,
    positions: Vec<Vec3>,
    points: Vec<Vec3>,
    found: Vec<usize>,
    teleport_ms: Vec<f64>,
    query_ms: Vec<f64>,
}

impl<E: TeleportEngine> TeleportJob<E> {
    pub fn new(dim: usize, n: usize, build: impl FnOnce(&Crowd) -> E) -> Self {
        let job = CrowdJob::new(Layout::Arena, dim, n, build);
        Self { job, positions: vec![], points: vec![], found: vec![], teleport_ms: vec![], query_ms: vec![] }
    }
}

impl<E: TeleportEngine> Job for TeleportJob<E> {
    fn frame(&mut self) -> Frame {
        self.job.frame();
        let CrowdJob { crowd, engine, .. } = &mut self.job;
        let n = crowd.movers.len();
        [self.positions, self.points] = [n, n.div_ceil(10)].map(|count| (0..count).map(|_| crowd.anywhere()).collect());
        let (teleports, ()) = timed(|| engine.teleport(&self.positions));
        let (queries, found) = timed(|| self.points.iter().map(|&point| engine.bodies_at(point)).collect());
        self.found = found;
        self.teleport_ms.push(milliseconds(teleports));
        self.query_ms.push(milliseconds(queries));
        Frame { time: teleports + queries, events: Events::default() }
    }

    fn figures(&mut self) -> Vec<(&'static str, f64)> {
        let is_wrong = |&(&point, &found): &(&Vec3, &usize)| {
            let bodies = self.job.crowd.movers.iter().zip(&self.positions);
            // A point on a surface may count either way.
            let count =
                |scale: f32| bodies.clone().filter(|&(mover, &at)| mover.contains((point - at) * scale)).count();
            !(count(1.002)..=count(0.998)).contains(&found)
        };
        vec![
            ("teleport_ms", quantile(&self.teleport_ms, 0.5)),
            ("query_ms", quantile(&self.query_ms, 0.5)),
            ("wrong_answers", self.points.iter().zip(&self.found).take(VERIFIED).filter(is_wrong).count() as f64),
        ]
    }
}
