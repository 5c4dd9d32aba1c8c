use voxel_sim::{Command, Game, MobKind, Options};

use crate::script::*;

#[test]
fn the_player_shoves_a_cow() {
    let mut game = meadow();
    let cow = game.spawn(MobKind::Cow, point(0.5, 0.0, -2.0)).unwrap();
    game.hold(&forward(), 60);
    assert!(game.mob(cow).position.z < -3.0 && game.feet().z > -3.3, "{} {}", game.mob(cow).position, game.feet());
}

#[test]
fn a_distant_cow_dozes_and_wakes_to_a_wave_or_to_the_player() {
    let is_dozing =
        |game: &Game| game.world().bodies().filter(|&body| game.world().mass(body) != Ok(None)).count() == 1;
    let mut game = meadow();
    let cow = game.spawn(MobKind::Cow, point(0.5, 0.0, -10.5)).unwrap();
    game.wait(40);
    assert!(is_dozing(&game));

    let mut visited = game.clone();
    visited.hold(&forward(), 30);
    assert!(!is_dozing(&visited));
    game.hold(&left_button(), 50);
    assert!(game.tally().wave_hits == 1 && game.mob(cow).position.z < -12.0, "{}", game.mob(cow).position);
}

#[test]
fn cows_wander_and_a_fence_keeps_them_in() {
    let mut game = meadow();
    game.fill(cell(2, 0, -4), cell(10, 0, 4), "fence");
    game.fill(cell(3, 0, -3), cell(9, 0, 3), "air");
    let start = [-2.0, 0.5, 3.0].map(|z| point(6.5, 0.0, z));
    let cows = start.map(|feet| game.spawn(MobKind::Cow, feet).unwrap());
    game.wait(3600);
    for (cow, start) in cows.into_iter().zip(start) {
        let end = game.mob(cow).position;
        assert!(end != start && (2.5..10.5).contains(&end.x) && (-3.5..4.5).contains(&end.z), "{end}");
    }
}

#[test]
fn a_cow_hops_out_of_a_pit_one_block_deep() {
    let mut game = meadow();
    game.fill(cell(3, -1, -2), cell(6, -1, 1), "air");
    let cow = game.spawn(MobKind::Cow, point(5.0, -1.0, 0.0)).unwrap();
    assert!((0..3600).any(|_| {
        game.wait(1);
        !(2.5..7.5).contains(&game.mob(cow).position.x) || game.mob(cow).position.z.abs() > 2.5
    }));
}

#[test]
fn the_herd_is_as_large_as_asked() {
    for mobs in [None, Some(100)] {
        let game = Game::new(Options { mobs, view_radius: 2, ..options() }).unwrap();
        assert_eq!(game.mobs().len(), mobs.unwrap_or(8));
    }
}

#[test]
fn dragons_come_to_two_keys_and_circle_the_player() {
    let mut game = meadow();
    game.press(&[Command::SmallDragon, Command::LargeDragon]);
    game.press(&[Command::Summon]);
    game.wait(200);
    game.press(&[Command::SmallDragon]);
    assert!(game.mobs().is_empty());

    game.press(&[Command::Summon, Command::SmallDragon, Command::Summon, Command::LargeDragon]);
    assert_eq!(
        game.mobs().iter().map(|mob| mob.kind).collect::<Vec<_>>(),
        [MobKind::SmallDragon, MobKind::LargeDragon]
    );
    let mut quarters = std::collections::HashSet::new();
    for _ in 0..50 {
        game.wait(30);
        for dragon in game.mobs() {
            let away = dragon.position - game.feet();
            assert!(away.y > 0.5 && away.length() < 30.0, "{away}");
            quarters.insert((dragon.id, away.x > 0.0, away.z > 0.0));
        }
    }
    assert_eq!(quarters.len(), 8);
}
