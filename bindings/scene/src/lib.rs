//! Scene files for Jostle: a world and a script to play on it, in JSON.

pub mod describe;
mod dim;
