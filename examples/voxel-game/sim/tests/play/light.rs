use jostle::glam::IVec3;
use voxel_sim::Game;

use crate::script::*;

#[test]
fn a_torch_fades_by_one_a_cell_goes_round_walls_and_goes_out() {
    let mut game = meadow();
    let lamp = |game: &Game, x| game.land().light(cell(x, 0, 3)).lamp();
    game.put(cell(3, 0, 3), "torch");
    assert_eq!([3, 2, -2, -10, -11].map(|x| lamp(&game, x)), [14, 13, 9, 1, 0]);
    game.put(cell(4, 0, 3), "stone");
    game.put(cell(2, 0, 3), "glass");
    assert_eq!([4, 5, 2].map(|x| lamp(&game, x)), [0, 10, 13]);
    game.put(cell(3, 0, 3), "air");
    assert!((-12..12).all(|x| lamp(&game, x) == 0));
}

#[test]
fn daylight_falls_down_a_shaft_is_dimmed_by_water_and_is_shut_out_by_a_lid() {
    let mut game = meadow();
    let sky = |game: &Game, x| game.land().light(cell(x, -6, 5)).sky();
    game.fill(cell(5, -6, 5), cell(5, -1, 5), "air");
    game.fill(cell(6, -6, 5), cell(9, -6, 5), "air");
    assert_eq!([5, 6, 9].map(|x| sky(&game, x)), [15, 14, 11]);
    game.put(cell(5, -6, 5), "water");
    assert_eq!(sky(&game, 5), 13);
    game.put(cell(5, -1, 5), "stone");
    assert_eq!([5, 6, 9].map(|x| sky(&game, x)), [0; 3]);
}

/// Each cell's light must be the best that its own block and its six neighbours give it, which has one solution.
#[test]
fn after_random_edits_and_a_reload_every_cell_agrees_with_its_neighbours() {
    let (mut game, mut rng) = (meadow(), fastrand::Rng::with_seed(3));
    game.fill(cell(10, 5, -5), cell(20, 5, 5), "stone");
    for _ in 0..400 {
        let name = rng.choice(["stone", "stone", "air", "air", "air", "leaves", "water", "torch", "lamp"]).unwrap();
        game.put(cell(rng.i32(11..20), rng.i32(-3..7), rng.i32(-4..4)), name);
    }
    let reloaded = Game::load(&game.save(), options()).unwrap();
    for land in [game.land(), reloaded.land()] {
        for cell in cells(cell(-4, -6, -20), cell(30, 24, 20)) {
            let block = game.registry().block(land.voxel(cell)).unwrap();
            let (mut sky, mut lamp) = (0, block.luminance);
            for side in IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                let (from, loss) = (land.light(cell + side), block.opacity.max(1));
                sky = sky.max(from.sky().saturating_sub(if side.y == 1 && from.sky() == 15 {
                    block.opacity
                } else {
                    loss
                }));
                lamp = lamp.max(from.lamp().saturating_sub(loss));
            }
            assert_eq!((land.light(cell).sky(), land.light(cell).lamp()), (sky, lamp), "{cell}");
        }
    }
}
