use voxel_sim::{Bot, Command, Game, Input, Mode, Options, Start, Tally, Weapon, What};

use crate::script::options;

/// Plays until the bot is some way into the night, and counts the happenings as well.
fn play(options: Options) -> (Game, Tally) {
    let (mut game, mut bot, mut seen) = (Game::new(options).unwrap(), Bot::default(), Tally::default());
    while !bot.done() && !matches!(game.mode(), Mode::Night { seconds_left } if seconds_left < 165.0) {
        game.step(&bot.input(&game)).unwrap();
        for happening in game.happenings() {
            match happening.what {
                What::Dug(_) => seen.blocks_dug += 1,
                What::Placed(_) => seen.blocks_placed += 1,
                What::Hit(Weapon::Sword, _) => seen.sword_hits += 1,
                What::Hit(Weapon::Wave, _) => seen.wave_hits += 1,
                What::Hit(Weapon::Slam, _) => seen.slam_hits += 1,
                _ => {}
            }
        }
    }
    (game, seen)
}

#[test]
fn the_bot_does_everything_and_the_tally_counts_what_happened() {
    for (seed, start, latency_ms) in [(1, Start::Casual, 0), (2, Start::Night, 200), (3, Start::Lake, 0)] {
        let (game, seen) = play(Options { seed, start, latency_ms, mobs: None, view_radius: 2, ..options() });
        let counts = |t: Tally| [t.blocks_dug, t.blocks_placed, t.sword_hits, t.wave_hits, t.slam_hits];
        assert!(counts(seen).iter().all(|&count| count > 0) && game.tally().edits_refused > 0, "seed {seed}: {seen:?}");
        assert_eq!(counts(game.tally()), counts(seen), "seed {seed}");
    }
}

#[test]
fn the_same_seed_and_input_give_the_same_game() {
    let [first, second] = [(); 2].map(|()| play(Options { mobs: None, ..options() }).0);
    assert_eq!((first.world().state_hash(), first.save()), (second.world().state_hash(), second.save()));
}

#[test]
fn mashing_every_key_breaks_nothing() {
    use Command::*;
    let keys = [FreePlacing, Summon, SmallDragon, LargeDragon, Challenge, BeginNight, Restart, StandUp, GravityDown];
    let mut game = Game::new(Options { latency_ms: 300, mobs: None, ..options() }).unwrap();
    let (mut rng, mut input) = (fastrand::Rng::with_seed(11), Input::default());
    for step in 0..6000 {
        if rng.u8(..6) == 0 {
            let [jump, sprint, sneak, primary, secondary] = [(); 5].map(|()| rng.u8(..3) == 0);
            let [movement, look] = [(); 2].map(|()| jostle::glam::Vec2::new(rng.f32(), rng.f32()) * 2.0 - 0.95);
            let slot = if rng.bool() { 0 } else { rng.usize(..30) };
            let mut commands = vec![Select(slot), GravityToCentre];
            commands.extend((0..rng.u8(..3)).filter_map(|_| rng.choice(keys)));
            input = Input { movement, look: look * 20.0, jump, sprint, sneak, primary, secondary, commands };
        }
        input.commands.extend((step == 3000).then_some(Planet));
        game.step(&input).unwrap();
        input.commands.clear();
        assert!(game.camera(0.5).eye.is_finite() && game.mobs().iter().all(|mob| mob.rotation.is_normalized()));
    }
    assert!(game.tally().blocks_placed > 0 && game.tally().blocks_dug > 0);
    Game::load(&game.save(), options()).unwrap();
}
