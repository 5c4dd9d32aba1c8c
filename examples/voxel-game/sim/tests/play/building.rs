use jostle::glam::Vec3;
use jostle_voxel::{Facing, RenderType};
use voxel_sim::{Command, Game, MobKind, Options, Perspective, Picked, Start, What};

use crate::script::*;

fn holding(block: &str, latency_ms: u32) -> Game {
    let mut game = Game::new(Options { latency_ms, ..options() }).unwrap();
    game.take(block);
    game
}

#[test]
fn digging_repeats_after_300_ms_then_every_100_ms_and_stops_at_the_reach() {
    let mut game = holding("stone", 0);
    game.fill(cell(0, 1, -9), cell(0, 1, -1), "wood");
    let dug_after = |game: &mut Game, steps| {
        game.hold(&left_button(), steps);
        game.tally().blocks_dug
    };
    assert_eq!([1, 17, 1, 5, 1, 120].map(|steps| dug_after(&mut game, steps)), [1, 1, 2, 2, 3, 6]);
    assert_eq!([-6, -7].map(|z| game.name_at(cell(0, 1, z))), ["air", "wood"]);
}

#[test]
fn a_click_places_one_block_where_the_ghost_is() {
    let mut game = holding("stairs", 0);
    game.look_at(point(3.5, 0.0, 0.5));
    game.wait(1);
    assert_eq!(game.aimed().unwrap().picked, Picked::Cell(cell(3, -1, 0)));
    let ghost = game.ghost().unwrap();
    assert_eq!((ghost.pose.position, ghost.allowed, ghost.voxel.facing()), (point(3.5, 0.5, 0.5), true, Facing::East));
    game.hold(&right_button(), 60);
    assert_eq!((game.land().voxel(cell(3, 0, 0)), game.tally().blocks_placed), (ghost.voxel, 1));
}

#[test]
fn placing_inside_the_player_or_a_mob_is_refused_with_a_message() {
    for (target, free) in
        [point(0.5, 0.0, 0.4), point(0.5, 0.0, -2.5)].into_iter().flat_map(|t| [(t, false), (t, true)])
    {
        let mut game = holding("stone", 0);
        game.spawn(MobKind::Cow, point(0.5, 0.0, -2.5)).unwrap();
        game.look_at(target);
        game.press(if free { &[Command::FreePlacing] } else { &[] });
        assert!(!game.ghost().unwrap().allowed);
        assert!(game.tap(&right_button()).contains(&What::Refused));
        assert_eq!((game.tally().blocks_placed, game.message()), (0, Some("Something is in the way")));
    }
}

#[test]
fn under_latency_an_edit_shows_at_once_and_a_refused_one_rolls_back() {
    let mut game = holding("stone", 500);
    game.fill(cell(0, 1, -6), cell(0, 1, -1), "wood");
    // Faster than the host allows: once its burst is spent, the seventh dig is one too many.
    for _ in 0..6 {
        game.tap(&left_button());
    }
    game.look_at(point(3.5, 0.0, 0.5));
    game.tap(&left_button());
    let (sixth, seventh) = (cell(0, 1, -6), cell(3, -1, 0));
    assert_eq!((game.name_at(sixth), game.name_at(seventh), game.tally().blocks_dug), ("air", "air", 0));
    game.wait(28);
    assert_eq!((game.name_at(seventh), game.land().light(seventh).sky()), ("air", 15));
    assert_eq!(game.wait(1), [What::Refused]);
    assert_eq!((game.name_at(sixth), game.name_at(seventh), game.tally().blocks_dug), ("air", "grass", 6));
    assert_eq!(game.land().light(seventh).sky(), 0);
    assert!(game.message().unwrap().contains("too many edits"));
}

#[test]
fn a_door_and_a_gate_stop_the_player_until_they_are_opened() {
    for name in ["door", "gate"] {
        let mut game = holding(name, 100);
        game.look_at(point(0.5, 0.0, -2.5));
        game.tap(&right_button());
        game.press(&[Command::Select(0)]);
        game.hold(&forward(), 60);
        assert!(game.feet().z > -2.2, "{name}");
        game.look_at(point(0.5, 0.8, -2.5));
        assert_eq!(game.tap(&right_button()), [What::Opened]);
        game.hold(&forward(), 60);
        assert!(game.feet().z < -4.0 && game.slam().is_none(), "{name}");
    }
}

#[test]
fn a_free_block_stands_off_the_grid_stops_the_player_and_can_be_dug() {
    let mut game = holding("wood", 0);
    game.look_at(point(1.3, 0.0, -2.2));
    game.press(&[Command::FreePlacing]);
    game.tap(&right_button());
    let block = game.free_blocks()[0];
    assert!(block.pose.position.abs_diff_eq(point(1.3, 0.5, -2.2), 1e-3) && game.name_at(cell(1, 0, -3)) == "air");
    assert!((block.pose.rotation * Vec3::NEG_Z).x > 0.2);
    game.hold(&forward(), 60);
    assert!((game.feet().with_y(block.pose.position.y).distance(block.pose.position) - 0.87).abs() < 0.1);
    game.look_at(block.pose.position);
    game.tap(&left_button());
    assert_eq!((game.free_blocks().len(), game.tally().blocks_placed, game.tally().blocks_dug), (0, 1, 1));
}

#[test]
fn a_free_door_is_two_high_opens_is_saved_open_and_is_dug_whole() {
    let mut game = holding("door", 0);
    game.look_at(point(0.5, 0.0, -2.3));
    game.press(&[Command::FreePlacing]);
    let ghost = game.ghost().unwrap();
    game.tap(&right_button());
    let placed: Vec<_> = game.free_blocks().iter().map(|block| (block.voxel, block.pose)).collect();
    assert!(placed.len() == 2 && game.pieces(ghost.voxel, ghost.pose).eq(placed));
    game.hold(&forward(), 60);
    assert!(game.feet().z > -2.0);
    game.look_at(point(0.5, 1.6, -2.0));
    assert_eq!(game.tap(&right_button()), [What::Opened]);

    let mut game = Game::load(&game.save(), options()).unwrap();
    game.hold(&forward(), 60);
    assert!(game.feet().z < -4.0);
    game.look_at(point(0.1, 0.5, -2.3));
    game.tap(&left_button());
    assert_eq!((game.free_blocks(), game.tally().blocks_dug), (&[][..], 1));
}

#[test]
fn a_free_torch_gives_light_until_it_is_dug() {
    let mut game = holding("torch", 0);
    game.look_at(point(0.7, 0.0, -2.3));
    game.press(&[Command::FreePlacing]);
    game.tap(&right_button());
    let light = |game: &Game| game.land().light(cell(2, 0, -3)).lamp();
    assert_eq!([light(&game), light(&Game::load(&game.save(), options()).unwrap())], [12, 12]);
    game.look_at(point(0.7, 0.3, -2.3));
    game.tap(&left_button());
    assert_eq!(light(&game), 0);
}

#[test]
fn in_third_person_the_picked_block_is_under_the_crosshair() {
    let (mut game, mut rng, mut picked) = (holding("stone", 0), fastrand::Rng::with_seed(2), 0);
    game.set_perspective(Perspective::ThirdPerson);
    game.fill(cell(-3, 0, -4), cell(3, 3, -4), "wood");
    game.put(cell(2, 0, -1), "glass");
    for _ in 0..200 {
        game.look_at(point(rng.f32() * 8.0 - 4.0, rng.f32() * 4.0 - 2.0, -3.0));
        game.wait(1);
        let (camera, voxels) = (game.camera(1.0), game.world().terrains().next().unwrap());
        let voxels = jostle_voxel::Voxels::from_terrain(game.world(), voxels).unwrap();
        let covered = voxels.aim(game.world(), camera.eye, camera.rotation * Vec3::NEG_Z, 20.0).unwrap();
        if let Some(aimed) = game.aimed() {
            assert_eq!(Some(aimed.picked), covered.map(|covered| Picked::Cell(covered.cell)));
            picked += 1;
        }
    }
    assert!(picked > 150, "{picked}");
}

#[test]
fn bedrock_cannot_be_dug() {
    let mut game = holding("stone", 0);
    game.look_at(point(0.5, -99.0, 0.5));
    game.hold(&left_button(), 400);
    assert_eq!(game.name_at(game.feet().floor().as_ivec3() - jostle::glam::IVec3::Y), "bedrock");
}

#[test]
fn the_gallery_and_the_hotbar_have_every_type_of_block() {
    let game = Game::new(Options { start: Start::Gallery, ..options() }).unwrap();
    let type_of = |voxel| game.registry().block(voxel).unwrap().render_type;
    for render_type in (0..14).map(|number| RenderType::from_number(number).unwrap()) {
        assert!(cells(cell(-9, -1, -9), cell(9, 1, 0)).any(|cell| type_of(game.land().voxel(cell)) == render_type));
        let holds = |item: &_| matches!(*item, voxel_sim::Item::Block(voxel) if type_of(voxel) == render_type);
        assert!(game.hotbar().iter().any(holds));
    }
}
