use std::sync::LazyLock;

use jostle::glam::Vec3;
use voxel_sim::{Command, Game, Gravity, Input, MobKind, Moon, What};

use crate::script::*;

fn planet() -> Game {
    static MADE: LazyLock<Game> = LazyLock::new(|| {
        let mut game = meadow();
        game.put(cell(3, 0, 3), "lamp");
        game.wait(1);
        assert_eq!(game.press(&[Command::Planet]), [What::PlanetMade]);
        game
    });
    MADE.clone()
}

#[test]
fn completing_the_ground_keeps_the_player_and_what_they_built() {
    let mut game = planet();
    game.wait(10);
    assert_eq!((game.feet(), game.name_at(cell(3, 0, 3))), (point(0.5, 0.0, 0.5), "lamp"));
    assert_eq!(game.planet().unwrap().gravity, Gravity::ToCentre);
}

#[test]
fn the_player_and_a_cow_can_stand_in_daylight_on_every_face() {
    for up in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let mut game = planet();
        let centre = game.planet().unwrap().centre;
        game.teleport(centre + up * 44.0).unwrap();
        assert_eq!(game.land().light((centre + up * 44.0).as_ivec3()).sky(), 15);
        game.wait(120);
        game.press(&[Command::StandUp]);
        let cow = game.spawn(MobKind::Cow, centre + up * 44.0 + up.any_orthonormal_vector() * 6.0).unwrap();
        game.wait(100);
        let state = game.player().state;
        assert!(state.grounded() && state.up == up && (state.position - centre).dot(up) > 17.0, "{state:?}");
        assert!((game.camera(1.0).rotation * Vec3::Y).abs_diff_eq(up, 0.01));
        assert!(game.land().light(game.player().eyes().floor().as_ivec3()).sky() > 5);
        let cow = game.mob(cow);
        assert!(
            (cow.rotation * Vec3::Y).abs_diff_eq(up, 0.01) && (17.0..43.0).contains(&(cow.position - centre).dot(up))
        );
    }
}

#[test]
fn past_the_edge_gravity_holds_the_player_to_the_side_until_it_is_switched() {
    let mut game = planet();
    let centre = game.planet().unwrap().centre;
    game.teleport(centre + Vec3::new(0.5, 24.0, -23.0)).unwrap();
    game.hold(&forward(), 40);
    game.wait(150);
    assert_eq!(game.message(), Some("Press T to stand on this face"));
    game.press(&[Command::StandUp]);
    game.wait(60);
    assert!(game.player().state.up == Vec3::NEG_Z && game.player().state.grounded(), "{:?}", game.player().state);

    game.teleport(centre + Vec3::NEG_Y * 45.0).unwrap();
    game.press(&[Command::GravityDown]);
    game.wait(300);
    assert_eq!((game.feet(), game.player().state.up), (point(0.5, 0.0, 0.5), Vec3::Y));
}

#[test]
fn the_moon_orbits_bounces_the_player_off_and_barely_yields() {
    let mut game = planet();
    let start = game.moon().unwrap().position;
    let mut untouched = game.clone();
    game.teleport(start - Vec3::Y * (Moon::RADIUS + 4.0)).unwrap();
    game.take_off();
    let (rise, mut steps) = (Input { jump: true, ..Input::default() }, 4);
    while !game.hold(&rise, 1).contains(&What::Bounced) {
        steps += 1;
        assert!(steps < 60);
    }
    untouched.wait(steps + 1);
    assert!(game.player().state.velocity.y < -10.0);
    let (moon, on_course) = (game.moon().unwrap().position, untouched.moon().unwrap().position);
    assert!(moon != on_course && moon.distance(on_course) < 0.01 && moon.distance(start) > 0.5);
}

#[test]
fn a_planet_is_saved_with_the_players_way_up() {
    let mut game = planet();
    game.teleport(game.planet().unwrap().centre + Vec3::X * 44.0).unwrap();
    game.press(&[Command::StandUp]);
    let loaded = Game::load(&game.save(), options()).unwrap();
    assert_eq!((loaded.planet(), loaded.player().state.up, loaded.feet()), (game.planet(), Vec3::X, game.feet()));
    assert!(loaded.moon().is_some());
}

#[test]
fn doors_and_torches_stand_upright_on_every_face() {
    for up in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).filter(|&up| up != Vec3::Y) {
        let mut game = planet();
        let floor = game.planet().unwrap().centre + up * 42.0 + (Vec3::ONE - up.abs()) * 0.5;
        let (middle, span) = ((floor - up * 0.5).floor().as_ivec3(), (Vec3::ONE - up.abs()).as_ivec3() * 4);
        game.fill(middle - span, middle + span, "stone");
        game.teleport(floor + up * 2.0).unwrap();
        game.press(&[Command::StandUp]);
        game.wait(60);
        let side = Vec3::new(up.y, up.z, up.x);
        for (name, spot) in [("door", floor + side * 2.0), ("torch", floor - side * 2.0)] {
            game.take(name);
            game.look_at(spot);
            game.tap(&right_button());
        }
        let places = [side * 2.0 + up * 0.5, side * 2.0 + up * 1.5, up * 0.5 - side * 2.0];
        assert_eq!(game.free_blocks().len(), 3, "{up}");
        for (block, place) in game.free_blocks().iter().zip(places) {
            assert!((block.pose.rotation * Vec3::Y).abs_diff_eq(up, 1e-4) && block.pose.position == floor + place);
        }
    }
}
