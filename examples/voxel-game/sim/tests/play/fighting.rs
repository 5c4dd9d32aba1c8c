use jostle::glam::Vec3;
use voxel_sim::{Command, Input, MobKind, SlamState, Swing, SwordState, Weapon, What};

use crate::script::*;

/// The states that the sword goes through in two seconds, with clicks at these steps.
fn states(clicks: &[u32]) -> Vec<SwordState> {
    let mut game = meadow();
    let mut states = vec![game.sword().state];
    for step in 0..120 {
        game.step(&Input { primary: clicks.contains(&step), ..Input::default() }).unwrap();
        states.push(game.sword().state);
    }
    states.dedup();
    states
}

#[test]
fn each_path_through_the_swords_states() {
    use SwordState::{Cooldown, FollowUp, Locked, Ready};
    let single = [Ready, Locked(Swing::Forward), FollowUp, Cooldown, Ready];
    let combo = [Ready, Locked(Swing::Forward), FollowUp, Locked(Swing::Reverse), Cooldown, Ready];
    assert_eq!(states(&[]), [Ready]);
    assert_eq!(states(&[0]), single);
    assert_eq!(states(&[0, 5]), combo, "a click while swinging is kept");
    assert_eq!(states(&[0, 45]), single, "a click while cooling down");
    assert_eq!(states(&[0, 20]), combo);
    assert_eq!(states(&[0, 20, 25, 40]), combo, "there is no third swing");
    assert_eq!(states(&[0, 60]), [&single[..], &single[1..]].concat());
}

#[test]
fn a_swing_hits_each_mob_in_its_arc_once_and_never_hinders_the_player() {
    let mut game = meadow();
    let cows = [point(-0.6, 0.0, -1.6), point(1.2, 0.0, -1.8), point(0.5, 0.0, 3.0)];
    let cows = cows.map(|feet| game.spawn(MobKind::Cow, feet).unwrap());
    game.look_at(point(0.5, 0.9, -2.0));
    game.tap(&left_button());
    game.wait(40);
    assert_eq!((cows.map(|cow| game.mob(cow).health), game.tally().sword_hits), ([2, 2, 3], 2));
    assert_eq!(game.feet(), point(0.5, 0.0, 0.5));
}

#[test]
fn no_blow_lands_through_a_wall() {
    for (wall, hits) in [("air", [1; 3]), ("stone", [0; 3]), ("pane", [0; 3])] {
        let mut game = meadow();
        game.fill(cell(-5, 0, -1), cell(5, 3, -1), wall);
        game.spawn(MobKind::Cow, point(0.5, 0.0, -2.0)).unwrap();
        let mut slammed = game.clone();
        game.look_at(point(0.5, 1.0, -2.0));
        game.hold(&left_button(), 60);
        slammed.look_at(point(2.5, 0.0, 0.5));
        slammed.tap(&right_button());
        assert!(slammed.wait(60).contains(&What::SlamLanded));
        assert_eq!([game.tally().sword_hits, game.tally().wave_hits, slammed.tally().slam_hits], hits, "{wall}");
    }
}

#[test]
fn a_slam_that_is_put_away_does_not_fall() {
    let mut game = meadow();
    game.hold(&right_button(), 20);
    game.lower_slam();
    assert!(game.wait(60).is_empty() && game.slam().is_none());
}

#[test]
fn the_glowing_sword_kills_a_phantom_in_one_swing() {
    let mut game = meadow();
    game.press(&[Command::Select(1)]);
    game.spawn(MobKind::Phantom, point(0.5, 0.0, -2.0)).unwrap();
    let happened = [game.tap(&left_button()), game.wait(20)].concat();
    assert!(happened.iter().any(|what| matches!(what, What::Died(mob) if mob.kind == MobKind::Phantom)));
    assert_eq!((game.mobs().len(), game.tally().mobs_killed), (0, 1));
}

/// How much farther away a mob is for a wave having been sent at it, and whether it heard the wave.
fn thrown_by_a_wave(kind: MobKind) -> (f32, u32) {
    let mut game = meadow();
    game.teleport(point(0.5, 0.0, 9.5)).unwrap();
    let mob = game.spawn(kind, point(0.5, 0.0, 1.5)).unwrap();
    let mut unhit = game.clone();
    game.hold(&left_button(), 60);
    unhit.wait(60);
    (unhit.mob(mob).position.z - game.mob(mob).position.z, game.tally().wave_hits)
}

#[test]
fn a_wave_throws_a_normal_monster_barely_moves_a_giant_and_misses_a_phantom() {
    let [normal, giant, phantom] = [MobKind::Normal, MobKind::Giant, MobKind::Phantom].map(thrown_by_a_wave);
    assert!(normal.0 > 3.0 && normal.1 == 1, "{normal:?}");
    assert!((0.01..0.4).contains(&giant.0) && giant.1 == 1, "{giant:?}");
    assert_eq!(phantom, (0.0, 0));
}

#[test]
fn a_wave_is_tilted_like_its_swing_and_slowed_by_nothing() {
    let mut game = meadow();
    game.fill(cell(-2, 0, -5), cell(2, 3, -5), "stone");
    game.spawn(MobKind::Giant, point(0.5, 0.0, -9.0)).unwrap();
    game.hold(&left_button(), 1);
    game.wait(19);
    game.hold(&left_button(), 30);
    let [first, second] = game.waves() else { panic!("{:?}", game.waves()) };
    assert!((first.pose.rotation * Vec3::X).y > 0.3 && (second.pose.rotation * Vec3::X).y < -0.3);
    assert!((first.pose.position.z - (-0.7 - 20.0 * first.age)).abs() < 0.01 && first.pose.position.z < -12.0);
    game.wait(60);
    assert!(game.waves().is_empty());
}

#[test]
fn a_slam_is_aimed_dropped_and_throws_near_mobs_up_and_out() {
    let mut game = meadow();
    let feet = [point(3.0, 0.0, -6.0), point(-2.0, 0.0, -6.0), point(0.5, 0.0, 5.0)];
    let cows = feet.map(|feet| game.spawn(MobKind::Cow, feet).unwrap());
    game.look_at(point(0.5, 0.0, -6.0));
    game.hold(&right_button(), 20);
    let slam = *game.slam().unwrap();
    assert!(slam.state == SlamState::Aiming && slam.target.distance(point(0.5, 0.0, -6.0)) < 0.4);
    assert_eq!(game.wait(1), [What::SlamDropped]);

    let happened = game.wait(30);
    assert!(happened.contains(&What::SlamLanded) && happened.contains(&What::Hit(Weapon::Slam, MobKind::Cow)));
    assert!(game.slam().is_some_and(|slam| slam.state == SlamState::Struck && slam.scale > 1.5));
    let [right, left, far] = [0, 1, 2].map(|i| game.mob(cows[i]).position - feet[i]);
    assert!(right.x > 1.0 && right.y > 1.0 && left.x < -1.0 && left.y > 1.0, "{right} {left}");
    game.wait(60);
    assert!(
        far.length() < 0.01 && game.tally().slam_hits == 2 && game.slam().is_none() && game.shockwaves().is_empty()
    );
}

#[test]
fn a_slam_that_meets_no_ground_sends_no_shockwave_and_leaves_no_body() {
    let mut game = meadow();
    game.teleport(point(0.5, 90.0, 0.5)).unwrap();
    game.take_off();
    let bodies = game.world().body_count();
    assert_eq!([game.tap(&right_button()), game.wait(150)].concat(), [What::SlamDropped]);
    assert!(game.slam().is_none() && game.world().body_count() == bodies);
}
