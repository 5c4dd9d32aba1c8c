use voxel_sim::{Command, Game, MobKind, Mode, Options, Start, What};

use crate::script::*;

const MONSTERS: [MobKind; 4] = [MobKind::Normal, MobKind::Fast, MobKind::Giant, MobKind::Phantom];

fn night() -> Game {
    Game::new(Options { start: Start::Night, ..options() }).unwrap()
}

fn is_caught(game: &Game) -> bool {
    matches!(game.mode(), Mode::Caught { .. })
}

#[test]
fn the_night_takes_two_keys_and_brings_all_four_monsters() {
    let mut game = Game::new(Options { mobs: Some(40), view_radius: 2, ..options() }).unwrap();
    game.press(&[Command::BeginNight]);
    assert_eq!(game.mode(), Mode::Casual);
    assert!(game.press(&[Command::Challenge, Command::BeginNight]).contains(&What::NightBegan));
    assert!(game.mobs().len() == 40 && game.mobs().iter().all(|mob| mob.kind.is_monster()));
    assert!(MONSTERS.iter().all(|&kind| game.mobs().iter().any(|mob| mob.kind == kind)));
    assert!(game.player().flashlight);
    game.press(&[Command::Flashlight]);
    assert!(!game.player().flashlight);
}

#[test]
fn a_wall_stops_all_but_the_phantom() {
    for (kind, wall) in MONSTERS.into_iter().flat_map(|kind| [(kind, "stone"), (kind, "pane")]) {
        let mut game = night();
        game.fill(cell(-6, 0, -1), cell(6, 1, -1), wall);
        game.hold(&forward(), 30);
        game.spawn(kind, point(0.5, 0.0, -5.0)).unwrap();
        game.wait(400);
        assert_eq!(is_caught(&game), kind == MobKind::Phantom, "{kind:?} at {wall}");
    }
}

#[test]
fn monsters_hop_over_one_block_and_pass_through_each_other() {
    let mut game = night();
    game.fill(cell(-6, 0, -3), cell(6, 0, -3), "stone");
    let giant = game.spawn(MobKind::Giant, point(0.5, 0.0, -9.0)).unwrap();
    let fast = game.spawn(MobKind::Fast, point(0.5, 0.0, -11.0)).unwrap();
    game.wait(70);
    assert!(game.mob(fast).position.z > game.mob(giant).position.z + 0.5 && game.mob(fast).position.x == 0.5);
    game.wait(120);
    assert!(is_caught(&game));
}

#[test]
fn a_grab_loses_and_four_giants_close_in() {
    for kind in MONSTERS {
        let mut game = night();
        game.spawn(kind, point(0.5, 0.0, -3.0)).unwrap();
        assert!(game.wait(120).contains(&What::Caught), "{kind:?}");
        game.hold(&forward(), 300);
        assert_eq!((game.feet(), game.mobs().len()), (point(0.5, 0.0, 0.5), 4));
        let is_close = |mob: &voxel_sim::Mob| (2.0..3.0).contains(&mob.position.distance(game.feet()));
        assert!(game.mobs().iter().all(|mob| mob.kind == MobKind::Giant && is_close(mob)));
        game.press(&[Command::Restart]);
        assert_eq!((game.mode(), game.mobs().len(), game.tally().nights_lost), (Mode::Casual, 0, 1));
    }
}

#[test]
fn dawn_wins_after_180_seconds() {
    let mut game = night();
    game.fill(cell(-6, 0, -2), cell(6, 1, -2), "stone");
    game.spawn(MobKind::Normal, point(0.5, 0.0, -5.0)).unwrap();
    game.wait(180 * 60 - 1);
    assert!(matches!(game.mode(), Mode::Night { .. }) && (0.24..0.25).contains(&game.time_of_day()));
    assert!(game.wait(1).contains(&What::Won));
    assert_eq!((game.mobs().len(), game.tally().nights_won), (0, 1));
    game.wait(600);
    assert_eq!(game.mode(), Mode::Casual);
}

#[test]
fn a_day_takes_ten_minutes_and_wraps() {
    let mut game = Game::new(Options { time_of_day: Some(0.99), ..options() }).unwrap();
    game.wait(720);
    assert!((game.time_of_day() - 0.01).abs() < 1e-4);
}
