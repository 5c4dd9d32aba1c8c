//! Tests of tilemaps and their readers.

mod bad_files;
mod common;
mod ldtk;
mod options;
mod samples;
mod stored;
mod tiled_files;
mod tiled_places;
mod tilemap;
mod walls;
