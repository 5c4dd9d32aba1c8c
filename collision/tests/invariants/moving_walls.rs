//! A wall that moves or turns never passes through a body that has room, and a platform carries its rider.

use crate::support::*;

families! {
    a_moving_wall_shoves_and_does_not_drag,
    a_turning_bar_keeps_a_body_ahead_of_it,
    a_turning_plank_does_not_pass_a_post,
    a_rider_follows_its_platform,
    a_teleported_platform_carries_nobody,
}

fn a_moving_wall_shoves_and_does_not_drag(s: &mut Stage) -> Verdict {
    let (body, level) = (s.any_body(), s.level_axes());
    let normal = if body.character.is_none() && s.chance(0.5) { s.any_rotation() * X } else { s.pick(&level) };
    let face = Plane { point: DVec3::ZERO, normal };
    let wall = s.moving_wall(face, 6.0);
    let gap = s.maybe(0.0, 1.0);
    let body = s.add(body.against(face, gap));
    let (advance, tweened) = (s.magnitude(0.005, 4.0), s.chance(0.5));
    let delta = normal * advance + s.vector(0.15).reject_from(normal);
    let own = -normal * s.maybe(0.0, 6.0) * s.dt;
    note!(s, "the wall moves {delta:.3} and the body {own:.3}");
    for _ in 0..10 {
        let expected = (s.gap(body, wall) - advance + own.dot(normal)).max(0.0);
        s.shift(wall.id(), delta, tweened);
        let dragged = s.walk(body, own).reject_from(normal);
        ensure!((s.gap(body, wall) - expected).abs() < CLOSE, "its gap is {:.4}, not {expected:.4}", s.gap(body, wall));
        ensure!(dragged.length() < CLOSE, "it was dragged {dragged:.4}");
    }
    Ok(())
}

fn a_turning_bar_keeps_a_body_ahead_of_it(s: &mut Stage) -> Verdict {
    let (plane, distance, body) = (s.any_plane(), s.length(2.0, 9.0), s.any_body());
    let slab = Slab { rotation: plane, materials: Material::BODIES, ..s.slab(2.0 * distance + 3.0) };
    let bar = s.build(slab);
    let (gap, position) = (s.maybe(0.0, 0.5), body.position + X * distance);
    let body = s.add(body.at(position).against(slab.plane(), gap));
    let rate = s.magnitude(0.01, 0.35);
    note!(s, "turns {rate:.3} a step, {distance:.2} from the hinge");
    for i in 1..=(0.7 / rate).min(20.0) as u32 {
        s.move_to(bar.id(), DVec3::ZERO, DQuat::from_axis_angle(plane * Z, rate * f64::from(i)));
        let moved = s.walk(body, DVec3::ZERO).length();
        ensure!(s.gap(body, bar) > -CLOSE_TURNING, "it is {:.4} behind the bar's face", -s.gap(body, bar));
        ensure!(moved < 2.0 * rate * (distance + 2.0), "it was thrown {moved:.4}");
    }
    Ok(())
}

fn a_turning_plank_does_not_pass_a_post(s: &mut Stage) -> Verdict {
    let (length, thickness, radius) = (s.length(4.0, 10.0), s.length(0.05, 0.3), s.length(0.1, 0.3));
    let (plane, from, sweep) = (s.any_plane(), s.length(0.0, 180.0).to_radians(), s.number(0.2, 0.7));
    let rotation = |angle: f64| plane * turn(angle);
    let plank = Body { rotation: rotation(from), ..Body::dynamic(Form::Box(DVec3::new(length, thickness, 1.0))) };
    let clearance = thickness / 2.0 + radius;
    let distance = length * s.number(0.2, 0.35);
    let post = rotation(from) * v(distance, clearance + distance * sweep * s.number(0.1, 0.6));
    let (plank, post) = (s.add(plank), s.add(Body { mass: None, ..Body::dynamic(Form::Ball(radius)).at(post) }));

    let (strokes, mut heard) = (s.pick(&[1, 1, 3, 8]), false);
    note!(s, "turns from {from:.3} by {sweep:.3} in {strokes} steps");
    for i in 1..=strokes {
        let rotation = rotation(from + sweep * f64::from(i) / f64::from(strokes));
        s.move_to(plank, s.at(plank), rotation);
        s.step();
        let gap = (s.at(post) - s.at(plank)).dot(rotation * Y) - clearance;
        ensure!(gap > -CLOSE_TURNING, "the post is {:.4} behind the plank's face", -gap);
        heard |= s.heard(plank).iter().any(|heard| heard.other == Some(post));
    }
    ensure!(heard, "the plank never heard the post");
    Ok(())
}

/// A character that stands on a platform, and the move that gravity asks of it in each step.
fn rider(s: &mut Stage) -> (Id, Wall, DVec3) {
    let slab = Slab { rotation: s.maybe_tilt(25.0), materials: Material::BODIES, ..s.slab(5.0) };
    let (platform, controller) = (s.build(slab), s.any_controller());
    let rider = s.character(controller).at(s.vector(2.0)).on(slab.plane());
    let (rider, fall) = (s.add(rider), -Y * s.pace(0.2, 3.0));
    s.walk(rider, fall);
    (rider, platform, fall)
}

fn a_rider_follows_its_platform(s: &mut Stage) -> Verdict {
    s.drive = s.pick(&[Drive::Step, Drive::Step, Drive::MoveThenStep]);
    let ((rider, platform, fall), tweened) = (rider(s), s.chance(0.5));
    for _ in 0..4 {
        let delta = s.vector(1.0) * s.magnitude(0.2, 18.0) * s.dt;
        for _ in 0..6 {
            s.shift(platform.id(), delta, tweened);
            let moved = s.walk(rider, fall);
            ensure!(moved.distance(delta) < CLOSE, "the platform moved {delta:.4}, and its rider {moved:.4}");
            let state = s.state(rider);
            ensure!(state.ground.is_some_and(|ground| platform.is(ground.body)) && !state.crushed, "it is {state}");
        }
    }
    Ok(())
}

fn a_teleported_platform_carries_nobody(s: &mut Stage) -> Verdict {
    let (rider, platform, fall) = rider(s);
    let (to, delta, tweened) = (X * s.length(15.0, 60.0), s.vector(6.0) * s.dt, s.chance(0.5));
    s.teleport(platform.id(), to);
    s.shift(platform.id(), delta, tweened);
    let moved = s.walk(rider, fall);
    ensure!(moved.distance(fall) < CLOSE, "asked to move {fall:.4}, it moved {moved:.4}");
    ensure!(!s.grounded(rider), "it is grounded in the air");
    Ok(())
}
