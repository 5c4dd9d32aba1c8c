//! Structures that find boxes near other boxes.

mod dynamic_tree;
mod grid;
mod lazy_tree;
mod occupancy;
mod self_overlap;
mod split;
mod tree;

pub(crate) use grid::{Grid, MOST_NEIGHBOURS, Mixing, Thinning};
pub(crate) use lazy_tree::LazyTree;
pub(crate) use occupancy::Occupancy;
pub(crate) use tree::Tree;
