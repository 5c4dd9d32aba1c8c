//! A floating character has no ground, slides along every surface, and never sticks on a convex wall.

use crate::support::*;

families! {
    a_floating_character_rounds_a_pillar_from_any_side,
    a_floating_character_loses_only_what_a_wall_blocks,
}

const FLOATING: Controller = Controller { floating: true, ..Controller::DEFAULT };

fn a_floating_character_rounds_a_pillar_from_any_side(s: &mut Stage) -> Verdict {
    s.any_drive();
    let (own, pillar) = (s.length(0.2, 0.5), s.length(0.5, 2.0));
    let quarter = turn(std::f64::consts::FRAC_PI_2 * s.count(0, 3) as f64);
    let rotation = if s.chance(0.5) { quarter } else { s.any_rotation() };
    let (way, aside, reach) = (rotation * X, rotation * Y * s.pick(&[1.0, -1.0]), own + pillar);
    s.add(Body { mass: None, ..Body::dynamic(Form::Ball(pillar)) });
    let start = (aside * s.number(0.1, 0.9) - way * 1.05) * reach;
    let body = s.add(Body::dynamic(Form::Ball(own)).character(FLOATING).at(start));
    let (delta, mut has_met) = (way * s.length(0.05, 0.3), false);
    while s.at(body).dot(way) < 0.0 {
        // Sliding from a tenth off the middle takes three times as long as the straight way.
        ensure!(s.steps as f64 * delta.length() < 4.0 * reach, "it is still at {:.4}", s.at(body));
        s.walk(body, delta);
        let (gap, state) = (s.at(body).length() - reach, s.state(body));
        ensure!(gap > -CLOSE && state.ground.is_none() && !state.crushed, "its gap is {gap:.4}, and it is {state}");
        has_met |= state.wall.is_some();
    }
    ensure!(has_met || s.drive == Drive::MoveThenStep, "it never reported the pillar");
    Ok(())
}

fn a_floating_character_loses_only_what_a_wall_blocks(s: &mut Stage) -> Verdict {
    s.drive = s.pick(&[Drive::Step, Drive::MoveCharacter, Drive::DryRun]);
    let face =
        Plane { point: DVec3::ZERO, normal: if s.chance(0.4) { s.pick(&[X, Y, -Y]) } else { s.any_rotation() * Y } };
    let (wall, body) = (s.wall(face, 8.0), s.character(FLOATING).against(face, 0.0));
    let along = (s.vector(6.0) * s.dt).reject_from(face.normal);
    let (body, delta) = (s.add(body), along - face.normal * s.pace(0.5, 6.0));
    for _ in 0..10 {
        let (moved, state) = (s.walk(body, delta), s.state(body));
        ensure!(moved.distance(along) < CLOSE, "it moved {moved:.4}, not {along:.4}");
        let is_right = state.wall.is_some_and(|met| wall.is(met.body) && met.normal.distance(face.normal) < 0.01);
        ensure!(is_right && state.ground.is_none(), "it is {state}");
    }
    Ok(())
}
