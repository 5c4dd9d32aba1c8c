//! The log of the calls that change a world.

use super::World;
use crate::base::Dim;
use crate::types::{Call, Recording};

/// A log that is running. The npm package offers none, so there the type has no values and the code for it is left out.
#[derive(Clone)]
pub(super) struct Log<D: Dim> {
    recording: Box<Recording<D>>,
    #[cfg(jostle_no_recording)]
    _impossible: std::convert::Infallible,
}

impl<D: Dim> World<D> {
    /// Starts a log of every call that changes the world, in place of any that was running.
    #[cfg(not(jostle_no_recording))]
    pub fn start_recording(&mut self) {
        let start = Some(self.snapshot()).filter(|start| *start != Self::default().snapshot());
        self.log = Some(Log { recording: Box::new(Recording { start, calls: Vec::new() }) });
    }

    /// Ends the log and gives it, if one was running.
    pub fn stop_recording(&mut self) -> Option<Recording<D>> {
        self.log.take().map(|log| *log.recording)
    }

    #[inline(always)]
    pub(super) fn record(&mut self, call: impl FnOnce() -> Call<D>) {
        #[cold]
        #[inline(never)]
        fn append<D: Dim>(recording: &mut Recording<D>, call: impl FnOnce() -> Call<D>) {
            recording.calls.push(call());
        }

        if let Some(log) = &mut self.log {
            append(&mut log.recording, call);
        }
    }
}
