//! Tests of tilemaps and their readers.

mod bad_files;
mod common;
mod conventions;
mod ldtk;
mod options;
mod samples;
mod stored;
mod tiled_files;
mod tiled_places;
mod tiled_projects;
mod tilemap;
mod units;
mod walls;
