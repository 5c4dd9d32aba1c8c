//! Structures that find boxes near other boxes.

mod grid;
mod occupancy;
mod split;
mod tree;

pub(crate) use grid::Grid;
pub(crate) use occupancy::Occupancy;
pub(crate) use tree::Tree;
