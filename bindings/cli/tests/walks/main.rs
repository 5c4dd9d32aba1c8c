//! Box and capsule characters wander real levels, without sticking, sinking or leaving through a wall. Each step is
//! judged against the level's own faces, without the engine.
//!
//! `JOSTLE_SEED=7` takes other walks.

mod bot;
mod faces;
mod outlines;

use std::path::{Path, PathBuf};

use jostle::glam::DVec3;
use jostle::{Body, Collider, World2, World3};
use jostle_mesh::Model;
use jostle_tilemap::{Level, Options, Select};

use bot::{Units, wander};
use faces::{Face, Faces};

/// A real file beside the repository, or `None` if those are absent.
fn real_level(name: &str) -> Option<PathBuf> {
    let levels = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/levels");
    if !levels.exists() {
        // Past the test harness, which hides what a passing test prints.
        std::io::Write::write_all(&mut std::io::stderr(), b"skipped: there is no ../shared/levels\n").unwrap();
        return None;
    }
    Some(levels.join(name))
}

fn wander_mesh(name: &str) {
    let Some(path) = real_level(name) else { return };
    let model = Model::read(path.to_str().unwrap(), &std::fs::read(&path).unwrap(), |path| std::fs::read(path));
    let mesh = model.unwrap().mesh();
    let corners = |triangle: &[u32; 3]| triangle.map(|index| mesh.vertices()[index as usize].as_dvec3()).to_vec();
    let faces = Faces::new(mesh.triangles().iter().filter_map(|triangle| Face::new(corners(triangle))).collect());

    let mut world = World3::default();
    world.insert(Body::fixed().with(Collider::solid(mesh.shape()))).unwrap();
    wander(&world, Units(DVec3::ONE), &faces, &faces.standing_places(|face, _| face.normal.y > 0.0));
}

/// The bot is one and a half tiles tall.
fn wander_map(name: &str, tile: f64, solid: impl IntoIterator<Item = Select>) {
    let Some(path) = real_level(name) else { return };
    let level = Level::open(path, &solid.into_iter().fold(Options::default(), Options::solid)).unwrap();
    let units = Units(DVec3::new(1.0, -1.0, 1.0) * 1.5 * tile / faces::HEIGHT);
    let outlines = outlines::of(&level.collision, units);
    let faces = outlines::faces(&outlines);

    let mut world = World2::default();
    level.insert(&mut world).unwrap();
    let places = faces.standing_places(|_, place| !outlines.iter().any(|outline| outline.contains(place)));
    wander(&world, units, &faces, &places);
}

#[test]
fn recast_dungeon() {
    wander_mesh("mesh/recast/dungeon.obj");
}

#[test]
fn recast_hills_far_from_the_origin() {
    wander_mesh("mesh/recast/undulating.obj");
}

#[test]
fn tiled_platformer_with_slopes() {
    wander_map("tiled/bevy_ecs_tiled/demo_platformer/demo.tmx", 128.0, []);
}

#[test]
fn tiled_platformer_with_traced_tiles() {
    wander_map("tiled/arcade/map2_level_1.json", 128.0, [Select::layer("Platforms")]);
}

#[test]
fn tiled_platformer_with_ladders() {
    wander_map("tiled/arcade/map_with_ladders.json", 128.0, [Select::layer("Platforms")]);
}

#[test]
fn tiled_platformer_of_objects() {
    wander_map("tiled/sticker-knight/sandbox.tmx", 64.0, ["ground", "castle"].map(Select::layer));
}

#[test]
fn ldtk_platformer() {
    wander_map("ldtk/samples/Typical_2D_platformer_example.ldtk", 16.0, ["dirt", "stone"].map(Select::name));
}

#[test]
fn ldtk_world_of_rooms_on_a_grid() {
    wander_map("ldtk/samples/WorldMap_GridVania_layout.ldtk", 16.0, [Select::name("walls")]);
}

#[test]
fn ldtk_world_of_free_rooms() {
    wander_map("ldtk/samples/WorldMap_Free_layout.ldtk", 16.0, [Select::name("walls")]);
}
