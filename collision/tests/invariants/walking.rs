//! On walkable ground a character loses no progress and stays grounded. Steeper faces give it no height.

use crate::support::*;

families! {
    a_character_keeps_its_pace_over_hills,
    a_character_keeps_its_pace_where_a_stride_ends_on_a_join,
    a_character_gains_no_height_on_a_steep_face [16594, 18276],
    a_character_keeps_its_fall_on_a_steep_face,
    a_snap_takes_a_character_straight_down,
    an_edge_guard_keeps_a_character_on_top,
    a_jump_is_shifted_past_a_corner_only_within_the_correction [1579, 2313, 2614],
}

fn keeps_pace(s: &mut Stage, body: Id, ground: &Ground, delta: DVec3) -> Verdict {
    let moved = s.walk(body, delta);
    let (at, gap, state) = (s.at(body), ground.gap(s.body(body)), s.state(body));
    ensure!((moved - delta).with_y(0.0).length() < CLOSE, "asked to move {delta:.4}, it moved {moved:.4} to {at:.4}");
    ensure!(gap.abs() < CLOSE, "its gap to the ground is {gap:.4}, at {at:.4}");
    ensure!(state.ground.is_some() && state.wall.is_none() && !state.crushed, "at {at:.4} it is {state}");
    Ok(())
}

fn a_character_keeps_its_pace_over_hills(s: &mut Stage) -> Verdict {
    s.any_drive();
    let (max_slope, pitch) = (s.pick(&[45.0, 45.0, 30.0, 50.0]), s.length(0.5, 1.5));
    let steepest =
        if max_slope >= 45.0 && s.chance(0.3) { 1.0 } else { s.number(5.0, max_slope - 2.0).to_radians().tan() };
    let mut ground = Ground::new(pitch, pitch * steepest / 2.0, 1.5);
    let mut slope = 0;
    for _ in 0..4 {
        slope = if slope != 0 && s.chance(0.4) { slope } else { s.pick(&[-2, -1, 0, 1, 2]) };
        ground.column(0, slope);
    }
    let goal = ground.end().x;
    ground.level(1.5);
    s.lay(&ground);

    // It is kept on the way down by its snap, or else by a fall that outruns the slope, even over a crest.
    let forward = s.pace(2.0, 8.0).max(0.03);
    let drop = 2.0 * forward * steepest + 0.01;
    let (snap, fall) = if s.chance(0.6) { (drop + s.length(0.0, 0.3), s.pace(0.0, 3.0)) } else { (0.0, drop) };
    let controller = Controller { max_slope, ..Controller::new(s.maybe(0.1, 0.5), snap) };
    let body = s.character(controller).against(Plane { point: DVec3::ZERO, normal: -X }, 0.0);
    let (body, delta) = (s.add(body), v(forward, -fall) + s.sideways(0.4) * forward);
    s.walk(body, -Y * 0.01);
    while s.at(body).x < goal {
        keeps_pace(s, body, &ground, delta)?;
    }
    Ok(())
}

fn a_character_keeps_its_pace_where_a_stride_ends_on_a_join(s: &mut Stage) -> Verdict {
    s.any_drive();
    let (pitch, steepness, slope) = (s.length(0.5, 1.0), s.pick(&[0.25, 0.5, 1.0]), s.pick(&[0, 1, 1, -1]));
    let mut ground = Ground::new(pitch, pitch * steepness, 2.5);
    (0..3).for_each(|_| ground.column(0, slope));
    ground.level(2.0);
    s.lay(&ground);

    let (controller, delta) =
        (Controller::new(s.maybe(0.1, 0.5), 0.3), v(s.pace(2.0, 6.0).max(0.04), -s.pace(0.2, 3.0)));
    let body = s.character(controller);
    let front = body.reach(X);
    let (join, lead) = (pitch * s.count(0, 2) as f64, s.pick(&[front, front, 0.0, -front]));
    let strides = ((join + front - lead) / delta.x).ceil() + 1.0;
    let start = body.position + X * (join - lead - strides * delta.x + s.hair());
    let body = s.add(body.at(start));
    s.walk(body, -Y * 0.01);
    (0..strides as usize + 3).try_for_each(|_| keeps_pace(s, body, &ground, delta))
}

fn a_character_gains_no_height_on_a_steep_face(s: &mut Stage) -> Verdict {
    s.any_drive();
    let (controller, angle) = (s.any_controller(), s.length(48.0, 89.0).to_radians());
    let face = Plane { point: DVec3::ZERO, normal: turn(angle) * Y };
    let (floor, cliff) = (s.wall(Plane::FLOOR, 9.0), s.wall(face, 9.0));
    let body = s.person(controller);
    let start = body.position + X * (body.gap(face) - s.maybe(0.0, 0.1)) / angle.sin();
    let (body, delta) = (s.add(body.at(start)), v(s.pace(1.0, 8.0), -s.pace(0.0, 3.0)) + s.sideways(3.0) * s.dt);
    s.walk(body, -Y * 0.01);
    for _ in 0..25 {
        let moved = s.walk(body, delta);
        ensure!(s.gap(body, floor).abs() < CLOSE, "its feet are at y = {:.4}", s.gap(body, floor));
        ensure!(s.gap(body, cliff) > -CLOSE, "it is {:.4} into the face", -s.gap(body, cliff));
        ensure!((moved.z - delta.z).abs() < CLOSE, "asked to move {delta:.4} along the face, it moved {moved:.4}");
        ensure!(s.grounded(body), "it is not grounded");
    }
    Ok(())
}

/// It holds the stick toward the face, and its game feeds `slid_velocity` back into gravity.
fn a_character_keeps_its_fall_on_a_steep_face(s: &mut Stage) -> Verdict {
    let (controller, angle) = (s.any_controller(), s.length(50.0, 85.0).to_radians());
    let face = Plane { point: DVec3::ZERO, normal: turn(angle) * Y };
    let cliff = s.wall(face, 9.0);
    let body = s.person(controller).against(face, 0.0);
    let (body, delta) = (s.add(body), v(s.maybe(0.2, 5.0) * s.dt, -s.pace(0.3, 5.0)));
    for _ in 0..10 {
        let (moved, slid) = (s.walk(body, delta), s.slid(body));
        ensure!(s.gap(body, cliff) > -CLOSE, "it is {:.4} into the face", -s.gap(body, cliff));
        ensure!(!s.grounded(body), "it is grounded on the face");
        ensure!(
            moved.y.max(slid.y) < 0.3 * delta.y,
            "asked to move {delta:.4}, it moved {moved:.4} and kept {slid:.4}"
        );
    }
    Ok(())
}

fn a_snap_takes_a_character_straight_down(s: &mut Stage) -> Verdict {
    s.any_drive();
    let (height, angle) = (s.length(0.15, 0.35), s.length(48.0, 65.0).to_radians());
    let mut ground = Ground::new(height / angle.tan(), height, 1.0);
    ground.column(0, -1);
    let goal = ground.end().x + 0.7;
    ground.level(1.6);
    s.lay(&ground);
    let controller = Controller::new(s.maybe(0.1, 0.5), height + s.length(0.05, 0.3));
    let (body, delta) = (s.person(controller), v(s.length(0.01, 0.04), -s.pace(0.2, 1.0)));
    let body = s.add(body);
    for _ in 0..(goal / delta.x) as usize + 10 {
        // Its own fall may slide it along the kerb too.
        let moved = s.walk(body, delta);
        ensure!(moved.x < delta.x - delta.y + CLOSE, "asked to move {delta:.4}, it moved {moved:.4}");
        ensure!(ground.gap(s.body(body)) > -CLOSE, "it is {:.4} into the ground", -ground.gap(s.body(body)));
        if s.at(body).x > goal {
            break;
        }
    }
    ensure!((s.body(body).feet() + height).abs() < CLOSE, "it has not got down: it is at {:.4}", s.at(body));
    Ok(())
}

fn an_edge_guard_keeps_a_character_on_top(s: &mut Stage) -> Verdict {
    s.any_drive();
    let rotation = DQuat::from_rotation_y(if s.solid { s.maybe(-60.0, 60.0).to_radians() } else { 0.0 });
    let slab = Slab { rotation, span: [-9.0, 0.0], ..s.slab(0.0) };
    s.build(slab);
    let (outward, along) = (rotation * X, rotation * Z);
    let controller = Controller { edge_guard: true, ..Controller::new(s.length(0.2, 0.6), s.maybe(0.1, 0.4)) };
    let body = s.person(controller);
    let start = body.position - outward * s.length(0.05, 0.2);
    let (body, forward) = (s.add(body.at(start)), s.pace(1.0, 3.0).max(0.04));
    let delta = v(forward, -s.pace(0.2, 3.0)) + s.sideways(0.3) * forward;
    s.walk(body, -Y * 0.01);
    for _ in 0..45 {
        let moved = s.walk(body, delta);
        // A round foot may roll over the edge as far as the slope limit.
        ensure!(s.body(body).feet() > -0.15 * s.body(body).extent(X), "its feet are at y = {:.4}", s.body(body).feet());
        ensure!(s.grounded(body), "it is not grounded at {:.4}", s.at(body));
        let lost = (moved - delta).dot(along).abs();
        ensure!(lost < 0.1 * forward, "asked to move {delta:.4}, it moved {moved:.4}, by an edge along {along:.3}");
    }
    ensure!(s.at(body).dot(outward) > -0.05, "it stopped {:.4} short of the edge", -s.at(body).dot(outward));
    Ok(())
}

fn a_jump_is_shifted_past_a_corner_only_within_the_correction(s: &mut Stage) -> Verdict {
    s.any_drive();
    let (corner_correction, is_within) = (s.length(0.1, 0.25), s.chance(0.6));
    let controller = Controller { corner_correction, ..s.any_controller() };
    let body = if is_within { s.person(controller) } else { s.box_character(controller) };
    let caught = corner_correction * if is_within { s.pick(&[0.2, 0.6, 0.99]) } else { s.number(1.05, 1.5) };
    // Its face looks down, and it reaches along x from the corner.
    let at = v(body.reach(X) - caught, body.reach(Y) + s.length(0.05, 0.3));
    let ceiling = Slab { at, rotation: turn(std::f64::consts::PI), span: [-4.0, 0.0], ..s.slab(0.0) };
    s.build(ceiling);
    let (start, body, rise) = (body.position, s.add(body), s.length(0.1, 0.4));
    (0..12).for_each(|_| _ = s.walk(body, Y * rise));
    let right = if is_within { v(-caught, 12.0 * rise) } else { Y * (at.y - s.body(body).extent(Y)) };
    ensure!((s.at(body) - start).distance(right) < CLOSE, "it moved {:.4}, not {right:.4}", s.at(body) - start);
    Ok(())
}
