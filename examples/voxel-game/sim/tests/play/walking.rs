use jostle::glam::Vec3;
use voxel_sim::{Command, Game, Input, Options, Perspective, What};

use crate::script::*;

#[test]
fn a_jump_clears_one_block_and_not_a_fence() {
    for (name, passes) in [("stone", true), ("fence", false)] {
        let mut game = meadow();
        game.fill(cell(-3, 0, -3), cell(3, 0, -3), name);
        game.hold(&Input { jump: true, ..forward() }, 150);
        assert_eq!(game.feet().z < -3.0, passes, "{name}");
    }
}

#[test]
fn sneaking_holds_an_edge_and_lowers_the_camera() {
    let mut game = meadow();
    game.fill(cell(-2, -3, -5), cell(2, -1, -2), "air");
    game.hold(&Input { sneak: true, ..forward() }, 180);
    assert!(game.feet().y == point(0.0, 0.0, 0.0).y && game.feet().z < -1.0, "{}", game.feet());
    assert!((game.camera(1.0).eye.y - game.feet().y - 1.35).abs() < 0.01);
    let happened = game.hold(&forward(), 60);
    assert_eq!(game.feet().y, point(0.0, -3.0, 0.0).y);
    assert!(happened.iter().any(|what| matches!(what, What::Landed { .. })));
}

#[test]
fn letting_go_of_shift_with_w_or_just_before_it_keeps_the_edge() {
    for steps_early in 0..5 {
        let mut game = meadow();
        game.fill(cell(-2, -3, -5), cell(2, -1, -2), "air");
        game.hold(&Input { sneak: true, ..forward() }, 180);
        game.hold(&forward(), steps_early);
        game.wait(60);
        assert!(game.player().state.grounded() && game.feet().y > point(0.0, -0.01, 0.0).y, "{steps_early}");
    }
}

#[test]
fn the_player_slides_on_ice() {
    let slide = |floor| {
        let mut game = meadow();
        game.fill(cell(0, -1, -13), cell(0, -1, 0), floor);
        assert!(game.hold(&forward(), 120).contains(&What::Footstep(game.voxel(floor))));
        let let_go = game.feet();
        game.wait(120);
        game.feet().distance(let_go)
    };
    assert!(slide("stone") < 0.4 && slide("ice") > 2.5);
}

#[test]
fn the_third_person_camera_stays_out_of_walls() {
    let mut game = meadow();
    game.press(&[Command::Perspective(Perspective::ThirdPerson)]);
    assert!((game.camera(1.0).eye.distance(game.player().eyes()) - 4.5).abs() < 1e-3);
    game.fill(cell(-1, 0, 3), cell(1, 3, 3), "stone");
    assert!((game.camera(1.0).eye.z - 2.85).abs() < 1e-3);
    game.press(&[Command::Perspective(Perspective::FirstPerson)]);
    assert!(game.camera(1.0).eye.abs_diff_eq(game.player().eyes(), 1e-3));
}

#[test]
fn the_camera_glides_up_a_step_and_keeps_up_with_a_jump() {
    let mut game = meadow();
    game.fill(cell(0, 0, -9), cell(0, 0, -1), "slab");
    for _ in 0..60 {
        game.hold(&forward(), 1);
        assert!((game.camera(1.0).eye.y - game.camera(0.0).eye.y).abs() < 0.15);
    }
    game.hold(&Input { jump: true, ..Input::default() }, 12);
    assert!(game.camera(1.0).eye.distance(game.player().eyes()) < 0.03);
    assert!((game.camera(1.0).rotation * Vec3::NEG_Z).abs_diff_eq(game.player().direction(), 1e-4));
}

#[test]
fn the_hotbar_wraps_and_ignores_a_slot_that_it_lacks() {
    let mut game = meadow();
    game.press(&[Command::Scroll(-1), Command::Select(99)]);
    assert_eq!(game.selected(), game.hotbar().len() - 1);
    game.press(&[Command::Scroll(3)]);
    assert_eq!(game.item_name(game.held()), "Stone");
}

#[test]
fn bad_options_and_input_are_refused() {
    let good = options();
    for bad in [
        Options { mobs: Some(usize::MAX), ..good },
        Options { latency_ms: u32::MAX, ..good },
        Options { view_radius: 0, ..good },
        Options { time_of_day: Some(f32::NAN), ..good },
        Options { sensitivity: 0.0, ..good },
    ] {
        assert!(Game::new(bad).unwrap_err().to_string().contains("must be"));
    }
    let mut game = meadow();
    assert!(game.step(&Input { movement: [f32::NAN, 0.0].into(), ..Input::default() }).is_err());
    assert!(game.teleport(Vec3::NAN).is_err());
    assert_eq!((game.tally().steps, game.feet()), (0, point(0.5, 0.0, 0.5)));
}
