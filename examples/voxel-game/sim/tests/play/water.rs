use voxel_sim::{Game, Input, MobKind, What};

use crate::script::*;

fn spread(game: &Game, cell: jostle::glam::IVec3) -> Option<u8> {
    (game.name_at(cell) == "water").then(|| game.land().voxel(cell).spread())
}

#[test]
fn water_runs_to_its_last_level_and_dries_up_without_its_source() {
    let mut game = meadow();
    game.put(cell(3, 0, 3), "water");
    game.wait(25);
    assert_eq!([4, 5, 6].map(|x| spread(&game, cell(x, 0, 3))), [Some(1), Some(2), None]);
    game.wait(200);
    for cell in cells(cell(-6, 0, -6), cell(11, 0, 11)) {
        let distance = (cell.x - 3).abs() + (cell.z - 3).abs();
        assert_eq!(spread(&game, cell), (distance < 8).then_some(distance as u8), "{cell}");
    }
    game.put(cell(3, 0, 3), "stone");
    game.wait(400);
    assert!(cells(cell(-6, 0, -6), cell(11, 0, 11)).all(|cell| spread(&game, cell).is_none()));
}

#[test]
fn water_falls_into_a_hole_and_stops_at_a_dam() {
    let mut game = meadow();
    game.fill(cell(2, -1, 5), cell(9, -1, 5), "air");
    game.fill(cell(5, -4, 5), cell(5, -2, 5), "air");
    game.put(cell(2, -1, 5), "water");
    game.wait(200);
    assert!(spread(&game, cell(5, -4, 5)).is_some() && spread(&game, cell(6, -1, 5)).is_none());
    game.put(cell(5, -2, 5), "stone");
    game.wait(200);
    assert_eq!([spread(&game, cell(5, -4, 5)), spread(&game, cell(6, -1, 5))], [None, Some(4)]);
}

#[test]
fn the_player_splashes_and_swims_and_a_cow_floats() {
    let mut game = meadow();
    let cow = game.spawn(MobKind::Cow, point(28.0, -5.0, -13.0)).unwrap();
    game.teleport(point(26.0, 3.0, -11.0)).unwrap();
    assert!(game.wait(100).contains(&What::Splash) && game.player().state.swimming);
    assert!(game.feet().y < point(0.0, -3.0, 0.0).y);
    game.hold(&Input { jump: true, ..Input::default() }, 180);
    assert!(!game.land().is_wet(game.player().eyes()));
    assert!(game.mob(cow).position.y > point(0.0, -2.2, 0.0).y);
}
