//! The player's edits that a host has yet to answer.

use std::collections::VecDeque;

use jostle::glam::IVec3;
use jostle_voxel::{Host, Predictor, Request, Rules};

use super::{DT, FreeEdit};
use crate::Result;

/// The default is a guest's, whose host is in another process.
#[derive(Clone, Debug, Default)]
pub(crate) struct Link {
    pub predictor: Predictor,
    /// Oldest first.
    pub unanswered: VecDeque<Request>,
    /// A host in this process, with the steps that it takes to answer.
    pub host: Option<(Host, u32)>,
    /// The last step's edits, for a guest to send.
    pub unsent: (Option<Request>, Option<FreeEdit>),
}

impl Link {
    pub fn in_process(latency_ms: u32) -> Result<Self> {
        let delay = (latency_ms as f32 / 1000.0 / DT).round() as u32;
        let mut rules = Rules::default();
        rules.max_age += delay;
        Ok(Self { host: Some((Host::new(rules)?, delay)), ..Self::default() })
    }

    pub fn is_predicting(&self, cell: IVec3) -> bool {
        self.predictor.pending().any(|(_, change)| change.cell == cell)
    }
}
