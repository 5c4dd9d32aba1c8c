use jostle::glam::{Vec2, Vec3};
use serde_json::{Value, json};
use voxel_sim::{Bot, Client, Command, Game, Input, MobKind, Mode, Options, Parting, Start, What};

use crate::script::*;
use crate::table::Table;

/// Keys that change every few steps, with a bias forward.
fn masher(seed: u64, commands: &'static [Command]) -> impl FnMut() -> Input {
    let (mut rng, mut input) = (fastrand::Rng::with_seed(seed), Input::default());
    move || {
        input.commands.clear();
        if rng.u8(..8) == 0 {
            let [jump, sprint, sneak, primary, secondary] = [4, 2, 6, 3, 3].map(|odds| rng.u8(..odds) == 0);
            let (movement, look) = (Vec2::new(rng.f32() - 0.5, rng.f32()), Vec2::new(rng.f32(), rng.f32()) - 0.5);
            let commands = rng.choice(commands).into_iter().copied().collect();
            input = Input { movement, look: look * 30.0, jump, sprint, sneak, primary, secondary, commands };
        }
        input.clone()
    }
}

#[track_caller]
fn assert_same_blocks(table: &Table) {
    let free = |game: &Game| {
        let mut blocks: Vec<_> = game.free_blocks().iter().map(|b| format!("{:?} {:?}", b.pose, b.voxel)).collect();
        blocks.sort();
        blocks
    };
    for seat in table.seats.iter().filter(|seat| seat.parting.is_none()) {
        let (guest, host) = (seat.game.land(), table.host.land());
        assert_eq!((guest.edits_hash(), free(&seat.game)), (host.edits_hash(), free(&table.host)));
        let feet = seat.game.feet().as_ivec3();
        let differs =
            |&cell: &_| guest.voxel(cell) != host.voxel(cell) || guest.light(cell).lamp() > host.light(cell).lamp();
        assert_eq!(cells(feet - 12, feet + 12).find(differs), None);
    }
}

#[test]
fn a_guest_that_walks_digs_and_builds_alone_is_never_corrected_by_a_centimetre() {
    use Command::Select;
    for (seed, start) in [(1, Start::Casual), (2, Start::Gallery), (3, Start::Lake), (4, Start::Planet)] {
        let mut table = Table::new(Game::new(Options { start, ..options() }).unwrap(), 1);
        // Water runs when the host says, so a guest that digs beside it can be wrong.
        let commands: &[_] = if seed == 1 { &[Select(2), Select(11), Select(12), Select(19)] } else { &[] };
        let (mut keys, mut walked, mut feet) = (masher(seed, commands), 0.0, table.guest(0).feet());
        table.play(1500, |_, game| {
            walked += game.feet().distance(std::mem::replace(&mut feet, game.feet()));
            keys()
        });
        let corrected = table.seats[0].client.largest_correction();
        assert!(corrected < 0.01 && walked > 30.0, "{start:?}: by {corrected} in {walked}");
    }
}

#[test]
fn guests_who_mash_every_key_end_with_the_hosts_blocks_and_so_does_a_late_one() {
    use Command::*;
    let commands = &[Select(2), Select(9), Select(13), Select(16), Select(17), Select(0), FreePlacing, StandUp];
    let mut table = Table::new(Game::new(Options { mobs: Some(6), ..options() }).unwrap(), 3);
    let mut keys = [1, 2, 3].map(|seed| masher(seed, commands));
    for _ in 0..3 {
        table.play(400, |seat, game| {
            let down = Vec2::Y * (game.player().look.pitch + 35.0);
            let input = keys[seat]();
            Input { look: input.look + down, movement: input.movement * 0.3, ..input }
        });
        table.press(0, &[Planet]);
    }
    table.wait(400);
    table.join();
    table.wait(30);
    assert_same_blocks(&table);
    let (total, loaded) = (table.host.total_tally(), Game::load(&table.host.save(), options()).unwrap());
    assert!(total.blocks_dug > 10 && total.blocks_placed > 10 && !loaded.free_blocks().is_empty(), "{total:?}");
    assert_eq!(loaded.land().edits_hash(), table.host.land().edits_hash());
    assert_ne!(loaded.land().edits_hash(), meadow().land().edits_hash());
    assert!(table.seats.iter().all(|seat| seat.parting.is_none() && seat.game.planet() == table.host.planet()));
    assert!(table.seats.iter().all(|seat| seat.game.players_seen() == 4) && table.host.players_seen() == 4);
}

#[test]
fn two_guests_place_in_one_cell_and_the_later_is_rolled_back() {
    let mut table = Table::new(meadow(), 2);
    for (seat, block) in [(0, "wood"), (1, "glass")] {
        table.take(seat, block);
        table.guest(seat).look_at(point(0.5, 0.0, -2.5));
        table.tap(seat, &right_button());
        assert_eq!(table.guest(seat).name_at(cell(0, 0, -3)), block);
        table.wait(5);
    }
    table.wait(40);
    assert_eq!([0, 1].map(|seat| table.guest(seat).name_at(cell(0, 0, -3)).to_owned()), ["wood", "wood"]);
    assert_eq!([0, 1].map(|seat| table.guest(seat).tally().edits_refused), [0, 1]);
    assert_same_blocks(&table);
}

#[test]
fn players_see_and_jostle_each_other_and_the_camera_never_jumps() {
    let mut table = Table::new(meadow(), 2);
    let start = table.guest(1).feet();
    table.guest(0).look_at(start + Vec3::Y * 1.62);
    let (mut eye, mut longest) = (table.guest(1).camera(1.0).eye, 0.0f32);
    table.play(120, |seat, game| {
        if seat == 1 {
            longest = longest.max(game.camera(1.0).eye.distance(std::mem::replace(&mut eye, game.camera(1.0).eye)));
        }
        if seat == 0 && game.tally().steps < 60 { forward() } else { Input::default() }
    });
    let [pusher, pushed] = [0, 1].map(|seat| table.guest(seat).feet());
    assert!(pushed.distance(start) > 0.2 && pusher.distance(pushed) > 0.59 && longest < 0.09, "{pushed} {longest}");
    assert!(table.guest(0).other_players()[0].state.position.distance(pushed) < 0.01);
}

#[test]
fn guests_fight_the_same_mob_and_each_sees_the_others_blows() {
    let mut table = Table::new(meadow(), 2);
    let giant = table.host.spawn(MobKind::Giant, point(0.0, 0.0, -2.5)).unwrap();
    table.wait(20);
    assert!(table.guest(1).mob(giant).position.distance(table.host.mob(giant).position) < 0.6);
    table.play(400, |_, game| {
        let look = game.mobs().first().map_or(Vec2::ZERO, |giant| game.player().pixels_toward(giant.middle()));
        Input { look, primary: game.tally().steps % 10 == 0, ..Input::default() }
    });
    let [first, second] = [0, 1].map(|seat| table.guest(seat).tally());
    assert!(first.sword_hits > 0 && second.sword_hits > 0 && first.sword_hits + second.sword_hits == 8);
    for seat in &table.seats {
        let count = |wanted: fn(&What) -> bool| seat.heard.iter().filter(|what| wanted(what)).count();
        assert_eq!((count(|what| matches!(what, What::Died(_))), seat.game.mobs().len()), (1, 0));
        assert_eq!(count(|what| matches!(what, What::Hit(voxel_sim::Weapon::Sword, _))), 8);
    }
}

#[test]
fn the_night_is_shared_and_is_lost_only_when_everyone_is_caught() {
    let mut table = Table::new(meadow(), 2);
    table.hold(1, &forward(), 120);
    table.press(0, &[Command::Challenge, Command::BeginNight]);
    table.host.spawn(MobKind::Fast, point(0.5, 0.0, 5.0)).unwrap();
    table.wait(40);
    assert!(table.seats.iter().all(|seat| seat.heard.contains(&What::NightBegan) && seat.game.player().flashlight));
    table.host.spawn(MobKind::Normal, point(0.5, 0.0, 2.0)).unwrap();
    table.wait(60);
    let feet = table.guest(0).feet();
    table.hold(0, &forward(), 30);
    assert!(table.guest(0).feet().distance(feet) < 0.01 && matches!(table.guest(1).mode(), Mode::Night { .. }));
    table.wait(400);
    assert!(table.seats.iter().all(|seat| matches!(seat.game.mode(), Mode::Caught { .. })));
    assert!(table.seats.iter().all(|seat| seat.game.tally().nights_lost == 1));
}

#[test]
fn the_demo_bot_does_everything_as_a_guest() {
    let mut table = Table::new(Game::new(Options { mobs: None, ..options() }).unwrap(), 1);
    let mut bot = Bot::default();
    while bot.doing() != "surviving the night" && !bot.done() {
        table.play(1, |_, game| bot.input(game));
    }
    let tally = table.guest(0).tally();
    let counts = [tally.blocks_dug, tally.blocks_placed, tally.sword_hits, tally.wave_hits, tally.slam_hits];
    assert!(counts.iter().all(|&count| count > 0) && !bot.done(), "{tally:?}");
}

#[test]
fn a_guest_among_500_monsters_is_sent_under_50_kb_a_second_and_sees_them_all() {
    let host = Game::new(Options { start: Start::Night, mobs: Some(500), ..options() }).unwrap();
    let mut table = Table::new(host, 1);
    table.wait(120);
    assert!(table.host.mobs().len() == 500 && table.seats[0].bytes < 100_000, "{}", table.seats[0].bytes);
    for (copy, mob) in table.seats[0].game.mobs().iter().zip(table.host.mobs()) {
        assert!(copy.id == mob.id && copy.kind == mob.kind && copy.position.distance(mob.position) < 4.0);
    }
    assert_eq!(table.guest(0).mobs().len(), 500);
}

fn with(text: String, pointer: &str, value: Value) -> Vec<String> {
    let mut message: Value = serde_json::from_str(&text).unwrap();
    *message.pointer_mut(pointer).unwrap() = value;
    vec![message.to_string()]
}

#[test]
fn a_guest_that_misbehaves_loses_its_place_and_nobody_else_notices() {
    type Tamper = fn(String) -> Vec<String>;
    let faults: [(Tamper, &str); 6] = [
        (|text| vec![text[..40].into()], "malformed"),
        (|text| with(text, "/Move/keys/movement/0", json!(1e39)), "malformed"),
        (|text| with(text, "/Move/aim", json!([0, 0, 0])), "the aim must be"),
        (|text| with(text, "/Move/commands", json!(["FreePlacing"])), "the commands must be"),
        (|text| vec![text; 4], "too frequently"),
        (|_| Vec::new(), "stalled"),
    ];
    let mut table = Table::new(meadow(), 1 + faults.len());
    table.wait(90);
    table.seats[1..].iter_mut().zip(faults).for_each(|(seat, (tamper, _))| seat.tamper = tamper);
    table.wait(700);
    for (seat, (_, reason)) in table.seats[1..].iter().zip(faults) {
        assert!(seat.parting.as_ref().is_some_and(|parting| parting.to_string().contains(reason)), "{reason}");
    }
    assert!(table.seats[0].parting.is_none() && table.guest(0).other_players().is_empty());
    assert_eq!(table.host.other_players().len(), 1);

    let mut admit = |hello: &str| table.server.admit(&mut table.host, hello).unwrap().err();
    assert_eq!(admit(r#"{"version": 77, "more": 1}"#), Some(Parting::Version(77)));
    assert!(matches!(admit("hello"), Some(Parting::Malformed(_))));
    assert_eq!((0..40).find_map(|_| admit(&Client::hello())), Some(Parting::Full));
}

/// Puts an extreme in the place of one number: in an edit if the message has one, and otherwise now and then.
fn with_wild_number(text: String) -> Vec<String> {
    fn numbers(value: &mut Value) -> Vec<&mut Value> {
        match value {
            Value::Number(_) => vec![value],
            Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
            Value::Object(fields) => fields.values_mut().flat_map(numbers).collect(),
            _ => Vec::new(),
        }
    }
    let mut rng = fastrand::Rng::with_seed(text.bytes().map(u64::from).sum());
    let mut message: Value = serde_json::from_str(&text).unwrap();
    let edit = ["/Move/edit", "/Move/free_edit"].into_iter().find(|edit| message.pointer(edit) != Some(&Value::Null));
    if let Some(part) = edit.or((rng.u8(..30) == 0).then_some("/Move")) {
        let number = rng.choice(numbers(message.pointer_mut(part).unwrap())).unwrap();
        let extremes = match number.is_f64() {
            true => json!([0.0, 1e-40, -3e38, 1e9]),
            false => json!([0, 15, 255, u16::MAX, i32::MIN, i32::MAX, u32::MAX]),
        };
        *number = rng.choice(extremes.as_array().unwrap()).unwrap().clone();
    }
    vec![message.to_string()]
}

#[test]
fn no_number_from_a_guest_stops_the_host_or_spoils_the_world_for_others() {
    use Command::*;
    let commands = &[Select(2), Select(9), Select(12), Select(13), Select(16), Select(17), FreePlacing];
    let (mut table, mut keys) = (Table::new(meadow(), 1), masher(7, commands));
    for _ in 0..50 {
        if table.seats.len() == 1 || table.seats.last().unwrap().parting.is_some() {
            table.join();
            table.seats.last_mut().unwrap().tamper = with_wild_number;
        }
        table.play(60, |seat, game| {
            let look = Vec2::new(20.0, (game.player().look.pitch + 35.0) * 3.0);
            if seat == 0 { Input::default() } else { Input { look, ..keys() } }
        });
    }
    table.seats.last_mut().unwrap().tamper = |_| vec![Client::goodbye()];
    table.wait(400);
    table.join();
    table.wait(30);
    assert_same_blocks(&table);
    let (total, loaded) = (table.host.total_tally(), Game::load(&table.host.save(), options()).unwrap());
    assert!(total.edits_refused > 10 && total.blocks_placed > 0 && table.seats[0].parting.is_none(), "{total:?}");
    assert_eq!(loaded.land().edits_hash(), table.host.land().edits_hash());
}

#[test]
fn a_guest_cannot_outrun_time_or_dig_through_a_wall() {
    let mut table = Table::new(meadow(), 1);
    table.seats[0].tamper = |text| vec![text; 2];
    table.hold(0, &forward(), 100);
    assert!((5.0..7.3).contains(&table.host.other_players()[0].state.position.distance(point(0.5, 0.0, 0.5))));

    let mut host = meadow();
    host.fill(cell(-3, 0, -2), cell(3, 3, -2), "stone");
    host.put(cell(0, 1, -4), "lamp");
    let mut table = Table::new(host, 1);
    table.take(0, "stone");
    table.seats[0].tamper = |text| match text.contains("Dig") {
        true => with(text, "/Move/edit/edit/Dig", json!(cell(0, 1, -4))),
        false => vec![text],
    };
    table.tap(0, &left_button());
    table.wait(40);
    assert_eq!(table.guest(0).message(), Some("The host refused: that is out of sight"));
    assert_eq!([table.host.name_at(cell(0, 1, -4)), table.seats[0].game.name_at(cell(0, 1, -2))], ["lamp", "stone"]);
}

#[test]
fn a_guest_waits_for_a_silent_host_then_gives_up_and_no_damaged_welcome_breaks_it() {
    let mut table = Table::new(Game::new(Options { mobs: Some(3), ..options() }).unwrap(), 1);
    let crate::table::Seat { client, game, .. } = &mut table.seats[0];
    let sent = (0..601).filter(|_| !client.has_lost_host() && client.step(game, &forward()).unwrap().is_some());
    assert!(sent.count() == 180 && client.has_lost_host());

    let (_, welcome) = table.server.admit(&mut table.host, &Client::hello()).unwrap().unwrap();
    assert!((0..welcome.len()).all(|length| Client::join(&welcome[..length], options()).is_err()));
}
