//! What the engine promises, checked through its public API alone, in both dimensions.
//!
//! Random tests are seeded. `JOSTLE_SEEDS=50` runs fifty times as many seeds, and `JOSTLE_SEED=7` runs one.
#![cfg(all(feature = "dim2", feature = "dim3"))]

#[macro_use]
mod support;

mod bad_input;
mod bodies;
mod brushing;
mod brute_force;
mod caches;
mod chains;
mod characters;
mod correction;
mod crowds;
mod drift;
mod driven;
mod event_order;
mod events;
mod frames;
mod growing;
mod heightfields;
mod history;
mod hostile;
mod ignoring;
mod levels;
mod loading;
mod loads;
mod long_pushes;
mod masks;
mod merging;
mod narrow_phase;
mod one_way;
mod one_way_slopes;
mod parts;
mod platforms;
mod prefabs;
mod queries;
mod query_options;
mod query_oracle;
mod rollback;
mod rough_ground;
mod seams;
mod shortcuts;
mod snapshots;
mod sneaking;
mod standstills;
mod sweeps;
mod terrain;
mod threads;
mod travelling_colliders;
mod triangles;
mod walker;
