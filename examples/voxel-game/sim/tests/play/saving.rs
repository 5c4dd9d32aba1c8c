use std::fs;
use std::path::PathBuf;

use jostle_voxel::Facing;
use voxel_sim::{Command, Files, Game, MobKind, Mode, Options, SaveSlot, Saved, Start};

use crate::script::*;

const SAMPLE: &str = include_str!("save-v1.json");

fn empty_folder(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn a_version_1_save_loads_and_keeps_a_block_that_the_game_lacks() {
    let game = Game::load(SAMPLE, options()).unwrap();
    assert_eq!(
        [cell(4, -1, 4), cell(5, 0, 5), cell(6, 0, 6)].map(|cell| game.name_at(cell)),
        ["air", "stairs", "marble"]
    );
    assert_eq!(game.land().voxel(cell(5, 0, 5)).facing(), Facing::East);
    assert_eq!((game.options().seed, game.time_of_day(), game.selected()), (5, 0.5, 3));
    assert_eq!((game.feet(), game.player().look.yaw), (point(2.5, 0.0, 1.5), 90.0));
    assert_eq!(game.free_blocks()[0].voxel, game.voxel("wood"));
    let wood_and_water = ["wood", "water"]
        .map(|name| cells(cell(-32, -8, -16), cell(47, 20, 31)).filter(|&cell| game.name_at(cell) == name).count());
    assert_eq!(wood_and_water, [77, 1060], "the seed no longer makes the land that was saved");
    assert!(game.save().contains(r#""marble":[[[6,8,6],0]]"#));
}

#[test]
fn what_was_built_survives_a_save_even_before_the_host_has_answered() {
    let mut game = Game::new(Options { latency_ms: 500, ..options() }).unwrap();
    game.take("door");
    game.look_at(point(0.5, 0.0, -2.5));
    game.tap(&right_button());
    game.wait(40);
    game.look_at(point(3.5, 0.0, 0.5));
    game.tap(&right_button());
    game.look_at(point(-3.2, 0.0, 0.5));
    game.press(&[Command::FreePlacing]);
    game.tap(&right_button());

    let loaded = Game::load(&game.save(), options()).unwrap();
    assert_eq!([game.name_at(cell(3, 0, 0)), loaded.name_at(cell(3, 0, 0))], ["door", "door"]);
    assert_eq!(loaded.name_at(cell(0, 1, -3)), "door");
    assert_eq!((loaded.free_blocks()[0].pose, loaded.save()), (game.free_blocks()[0].pose, game.save()));
}

#[test]
fn a_damaged_or_newer_save_is_refused_with_the_reason() {
    for (good, bad, expected) in [
        (r#""version": 1"#, r#""version": 3"#, "version must be 1 to 2, got 3"),
        ("[2.5, 8, 1.5]", "[2.5e9, 8, 1.5]", "within 100,000"),
        ("[5, 8, 5]", "[-2147483648, 8, 5]", "within 100,000"),
        ("[0, 0, 0, 1]", "[0, 0, 0, 0]", "frame"),
        ("[0, 0.6, 0, 0.8]", "[0, 0, 0, 0]", "unit length"),
        ("0.5,", "7,", "time of day"),
        ("-10", "-100", "pitch"),
        ("marble", "", "name"),
        ("seed", "sede", "unknown field `sede`"),
    ] {
        let message = Game::load(&SAMPLE.replacen(good, bad, 1), options()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert!((0..SAMPLE.trim_end().len()).all(|length| Game::load(&SAMPLE[..length], options()).is_err()));
}

#[test]
fn saving_never_writes_into_the_old_file() {
    let (folder, mut game) = (empty_folder("replace"), meadow());
    let (path, witness) = (folder.join("my world.json"), folder.join("witness"));
    game.save_file(&path).unwrap();
    fs::hard_link(&path, &witness).unwrap();
    let old = game.save();
    game.put(cell(3, 0, 3), "lamp");
    game.save_file(&path).unwrap();
    assert_eq!(fs::read_to_string(&witness).unwrap(), old);
    assert_eq!(Game::load_file(&path, options()).unwrap().name_at(cell(3, 0, 3)), "lamp");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_save_that_fails_names_the_file_and_leaves_nothing_behind() {
    let folder = empty_folder("fail");
    fs::create_dir(folder.join("taken")).unwrap();
    assert!(meadow().save_file(folder.join("taken")).unwrap_err().to_string().contains("taken"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert!(Game::load_file(folder.join("absent"), options()).unwrap_err().to_string().contains("absent"));
}

#[test]
fn a_version_2_save_loads_with_its_mobs_and_its_night() {
    let sample = include_str!("save-v2.json");
    let game = Game::load(sample, options()).unwrap();
    let [giant] = game.mobs() else { panic!("{:?}", game.mobs()) };
    assert_eq!((giant.kind, giant.position, giant.health), (MobKind::Giant, point(-6.0, 0.0, 6.0), 5));
    assert!(game.mode() == Mode::Night { seconds_left: 120.0 } && game.free_blocks()[0].voxel.is_open());
    for (good, bad, expected) in [("5 }", "0 }", "health"), ("120", "-1", "night"), ("giant", "ogre", "ogre")] {
        let message = Game::load(&sample.replacen(good, bad, 1), options()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn mobs_are_saved_as_they_are() {
    for start in [Start::Dragons, Start::Night] {
        let options = Options { start, mobs: None, view_radius: 2, ..options() };
        let mut game = Game::new(options).unwrap();
        game.wait(60);
        let herd = |game: &Game| game.mobs().iter().map(|mob| (mob.kind, mob.position, mob.health)).collect::<Vec<_>>();
        let loaded = Game::load(&game.save(), options).unwrap();
        assert!(game.mobs().len() >= 4);
        assert_eq!((herd(&loaded), loaded.mode()), (herd(&game), game.mode()));
    }
}

#[test]
fn a_hut_that_the_planet_left_out_comes_back_and_so_does_the_planet() {
    let mut game = meadow();
    game.put(cell(3, 0, 3), "lamp");
    game.teleport(point(200.0, 30.0, 0.0)).unwrap();
    game.press(&[Command::Planet]);
    let planet = game.planet().unwrap();
    let on_the_side = (planet.centre + jostle::glam::Vec3::X * 40.0).as_ivec3();
    game.put(on_the_side, "glass");

    let mut game = Game::load(&game.save(), options()).unwrap();
    game.press(&[Command::Planet]);
    game.teleport(point(0.5, 0.0, 0.5)).unwrap();
    assert_eq!((game.name_at(cell(3, 0, 3)), game.planet()), ("lamp", None));

    let mut game = Game::load(&game.save(), options()).unwrap();
    game.press(&[Command::Planet]);
    game.wait(5);
    assert_eq!((game.name_at(on_the_side), game.planet()), ("glass", Some(planet)));
    assert!(game.player().state.grounded());
}

fn meadow_with(block: &str) -> Game {
    let mut game = meadow();
    game.put(cell(3, 0, 3), block);
    game
}

fn block_in(path: impl AsRef<std::path::Path>) -> String {
    Game::load_file(path, options()).unwrap().name_at(cell(3, 0, 3)).into()
}

#[test]
fn an_earlier_or_damaged_save_is_replaced_only_at_the_second_asking_and_is_kept() {
    let folder = empty_folder("unknown");
    let path = folder.join("world");
    for (number, old) in [meadow_with("lamp").save().as_bytes(), b"{\"version\": 1, \xff"].into_iter().enumerate() {
        fs::write(&path, old).unwrap();
        let (mut slot, game) = (SaveSlot::new(Files, &path), meadow_with("wood"));
        assert!(slot.holds_unknown_save() && (number == 0 || slot.load(options()).is_err()));
        assert_eq!(slot.save(&game).unwrap(), Saved::NotOver(path.clone()));
        assert_eq!(fs::read(&path).unwrap(), old);
        let kept = folder.join(format!("world.{}", number + 1));
        assert_eq!(slot.save(&game).unwrap(), Saved::Displacing(kept.clone()));
        assert_eq!(slot.save(&meadow()).unwrap(), Saved::As(path.clone()));
        assert_eq!((fs::read(kept).unwrap(), block_in(folder.join("world.previous"))), (old.to_vec(), "wood".into()));
    }
}

#[test]
fn of_two_games_in_one_world_neither_overwrites_what_the_other_built() {
    let folder = empty_folder("two");
    let path = folder.join("world");
    meadow().save_file(&path).unwrap();
    let [(mut older, mut idler), (mut newer, mut builder)] = [(); 2].map(|()| {
        let mut slot = SaveSlot::new(Files, &path);
        let game = slot.load(options()).unwrap().unwrap();
        (slot, game)
    });
    idler.hold(&forward(), 10);
    assert_eq!(older.autosave(&idler).unwrap(), Saved::As(path.clone()));
    builder.put(cell(3, 0, 3), "lamp");
    assert_eq!(newer.autosave(&builder).unwrap(), Saved::As(path.clone()));
    assert_eq!(older.autosave(&idler).unwrap(), Saved::NotOver(path.clone()));
    for block in ["wood", "glass"] {
        idler.put(cell(3, 0, 3), block);
        assert_eq!(older.autosave(&idler).unwrap(), Saved::Beside(folder.join("world.1")));
        assert_eq!([block_in(&path), block_in(folder.join("world.1"))], ["lamp", block]);
    }
}
