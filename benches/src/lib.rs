//! Jostle's benchmarks, alone and side by side with Rapier, Box2D and Box3D.
//!
//! `scenes` says what happens in each frame and judges the outcome, knowing no engine. `engines` plays the scenes
//! through each engine's public API. [`workloads`] pairs the two and states the goals, and [`report`] reads results.

mod callgrind;
mod engines;
mod measure;
mod memory;
mod random;
pub mod report;
mod scenes;
mod workload;
mod workloads;

pub use measure::{Effort, Frame, Job, Row};
pub use workload::{Entry, Group, Workload};
pub use workloads::workloads;
