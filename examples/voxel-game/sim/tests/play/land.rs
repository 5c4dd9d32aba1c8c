use std::collections::HashSet;

use jostle::glam::IVec3;
use jostle_voxel::Voxels;
use voxel_sim::{Chunk, Game, Input, Options, Region, Start};

use crate::script::*;

fn sample(game: &Game) -> Vec<u16> {
    cells(cell(10, -8, -16), cell(31, 16, 15)).map(|cell| game.land().voxel(cell).id).collect()
}

#[test]
fn the_seed_decides_the_terrain_and_not_the_order_of_loading() {
    let mut travelled = meadow();
    for x in [300.0, 48.0, 20.0, 0.0] {
        travelled.teleport(point(x, 30.0, 0.0)).unwrap();
    }
    assert_eq!(sample(&travelled), sample(&meadow()));
    assert_ne!(sample(&Game::new(Options { seed: 2, ..options() }).unwrap()), sample(&meadow()));
}

#[test]
fn every_seed_has_a_flat_meadow_a_lake_and_all_three_regions_nearby() {
    for seed in 0..6 {
        let game = Game::new(Options { seed, start: Start::Lake, ..options() }).unwrap();
        let regions: HashSet<_> = (-70..70).map(|x| game.land().region(x, 48)).collect();
        assert_eq!(regions, [Region::Dunes, Region::StoneForest, Region::Woods].into());
        assert_eq!(game.name_at(cell(27, -2, -12)), "water");
        assert!(cells(cell(-9, -1, -9), cell(9, -1, 9)).all(|cell| game.name_at(cell) == "grass"));
        assert!(cells(cell(-9, 0, -9), cell(9, 9, 9)).all(|cell| game.name_at(cell) == "air"));
    }
}

#[test]
fn chunks_stream_in_ahead_and_out_behind_and_edits_outlive_them() {
    let mut game = meadow();
    game.put(cell(3, 0, 3), "lamp");
    game.teleport(point(0.5, 30.0, 0.5)).unwrap();
    game.take_changed_chunks();
    game.take_off();
    game.hold(&forward(), 500);
    let below = game.feet().with_y(0.0).as_ivec3();
    assert!(below.z < -90 && game.land().is_loaded(below - IVec3::Z * 16) && !game.land().is_loaded(cell(3, 0, 3)));
    let changed = game.take_changed_chunks();
    assert!(changed.contains(&Chunk::containing(below)) && changed.contains(&IVec3::ZERO));

    let voxels = Voxels::from_terrain(game.world(), game.world().terrains().next().unwrap()).unwrap();
    assert!(voxels.get(game.world(), cell(3, 0, 3)).unwrap().is_air());
    assert!(
        cells(below - 8, below + 20).all(|cell| voxels.get(game.world(), cell).unwrap() == game.land().voxel(cell))
    );
    game.teleport(point(0.5, 0.0, 0.5)).unwrap();
    assert_eq!((game.name_at(cell(3, 0, 3)), game.land().light(cell(3, 1, 3)).lamp()), ("lamp", 14));
}

#[test]
fn every_chunk_beside_the_players_is_shown_at_the_least_view_radius() {
    let shown = meadow().take_changed_chunks();
    assert!(cells(IVec3::new(-1, 0, -1), IVec3::new(1, 0, 1)).all(|chunk| shown.contains(&chunk)));
}

#[test]
fn an_edit_changes_only_the_chunks_that_touch_it() {
    let mut game = meadow();
    game.take_changed_chunks();
    game.hold(&Input::default(), 30);
    assert!(game.take_changed_chunks().is_empty());
    game.put(cell(5, 0, 5), "stone");
    assert_eq!(game.take_changed_chunks(), [IVec3::ZERO]);
    game.put(cell(0, 0, 5), "stone");
    assert_eq!(game.take_changed_chunks(), [IVec3::NEG_X, IVec3::ZERO]);
}
