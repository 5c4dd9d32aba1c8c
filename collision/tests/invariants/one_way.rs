//! One-way things pass from below and beside, hold from above however they move or tilt, and a drop passes exactly one.

use crate::support::*;

families! {
    a_one_way_ramp_holds_a_walker [5847],
    a_one_way_deck_holds_as_it_moves_and_tilts,
    a_walker_crosses_from_a_one_way_plank_to_its_landing,
    nothing_under_the_top_of_a_one_way_platform_is_hindered,
    a_jump_lands_only_if_its_feet_clear_the_top,
    a_drop_passes_exactly_one_platform [1721, 1817, 1856, 3052, 4381, 16675],
}

/// A thin platform, level or sloped by up to so many degrees.
fn platform(s: &mut Stage, degrees: f64, reach: f64) -> Slab {
    Slab { rotation: s.maybe_tilt(degrees), thickness: s.length(0.05, 0.25), one_way: true, ..s.slab(reach) }
}

fn stands_on(s: &Stage, body: Id, platform: Wall, close: f64) -> Verdict {
    let gap = s.gap(body, platform);
    ensure!(gap.abs() < close, "its gap to the platform is {gap:.4}, at {:.4}", s.at(body));
    ensure!(!s.is_character(body) || s.grounded(body), "it is not grounded at {:.4}", s.at(body));
    Ok(())
}

fn a_one_way_ramp_holds_a_walker(s: &mut Stage) -> Verdict {
    s.any_drive();
    let slab = platform(s, 35.0, 12.0);
    let (ramp, controller) = (s.build(slab), Controller::new(s.maybe(0.1, 0.5), s.length(0.2, 0.4)));
    let body = s.character(controller).at(s.vector(1.0)).on(slab.plane());
    let body = s.add(body);
    s.walk(body, -Y * 0.01);
    for _ in 0..2 {
        let delta = v(s.pace(-6.0, 6.0), -s.pace(0.2, 4.0)) + s.sideways(3.0) * s.dt;
        for _ in 0..18 {
            let moved = s.walk(body, delta);
            stands_on(s, body, ramp, CLOSE)?;
            ensure!((moved - delta).with_y(0.0).length() < CLOSE, "asked to move {delta:.4}, it moved {moved:.4}");
        }
    }
    Ok(())
}

fn a_one_way_deck_holds_as_it_moves_and_tilts(s: &mut Stage) -> Verdict {
    let slab = Slab { materials: Material::BODIES, ..platform(s, 0.0, 12.0) };
    let (deck, plane) = (s.build(slab), if s.solid { s.pick(&[Z, X]) } else { Z });
    let rate = if s.chance(0.5) { 0.0 } else { s.magnitude(0.0005, 0.01) * s.pick(&[1.0, -1.0]) };
    let (delta, tweened) = (s.vector(1.0) * s.magnitude(0.1, 4.0) * s.dt, s.chance(0.5));
    let controller = Controller::new(s.maybe(0.1, 0.5), if rate == 0.0 { s.maybe(0.1, 0.4) } else { 0.3 });
    let body = if s.chance(0.6) { s.character(controller) } else { s.prop() };
    let body = body.at(s.vector(2.0)).on(slab.plane());
    let body = s.add(body);
    // Only a character rides, so a plain body has to fall faster than the deck can sink under it.
    let fall = s.pace(0.2, 3.0) + if s.is_character(body) { 0.0 } else { 1.5 * delta.length() + 9.0 * rate.abs() };
    note!(s, "the deck moves {delta:.4} and tilts {rate:.4} a step");
    if s.chance(0.5) {
        s.walk(body, -Y * fall);
    }
    for i in 1..=25 {
        if rate == 0.0 {
            s.shift(deck.id(), delta, tweened);
        } else {
            s.move_to(deck.id(), s.at(deck.id()) + delta, DQuat::from_axis_angle(plane, rate * f64::from(i)));
        }
        s.walk(body, -Y * fall);
        stands_on(s, body, deck, if rate == 0.0 { CLOSE } else { CLOSE_TURNING })?;
    }
    Ok(())
}

fn a_walker_crosses_from_a_one_way_plank_to_its_landing(s: &mut Stage) -> Verdict {
    s.any_drive();
    let materials = &[Material::Box, Material::Hull, Material::Sheet];
    let rotation = turn(s.length(5.0, 35.0).to_radians());
    let plank = Slab { rotation, span: [-5.0, 0.0], materials, ..platform(s, 0.0, 0.0) };
    let landing = Slab { span: [0.0, 5.0], ..platform(s, 0.0, 0.0) };
    s.build(plank);
    s.build(landing);
    let line = [rotation * X * -5.0, DVec3::ZERO, X * 5.0];
    let (controller, upward) = (Controller::new(s.maybe(0.1, 0.5), 0.3), s.chance(0.6));
    let (from, way) = if upward { (plank, 1.0) } else { (landing, -1.0) };
    let body = s.person(controller).at(X * -way * s.length(0.8, 1.0)).on(from.plane());
    let (body, delta) = (s.add(body), v(way * s.pace(2.0, 6.0).max(0.03), -s.pace(0.2, 3.0)));
    s.walk(body, -Y * 0.01);
    while s.at(body).x * way < 0.8 {
        let (moved, gap) = (s.walk(body, delta), s.body(body).gap_to_line(&line));
        ensure!(gap.abs() < CLOSE && s.grounded(body), "at {:.4} its gap is {gap:.4}, {}", s.at(body), s.state(body));
        ensure!((moved.x - delta.x).abs() < CLOSE, "asked to move {delta:.4}, it moved {moved:.4}");
    }
    Ok(())
}

fn moves_freely(s: &mut Stage, body: Id, delta: DVec3, steps: usize) -> Verdict {
    for _ in 0..steps {
        let moved = s.walk(body, delta);
        ensure!(moved.distance(delta) < CLOSE, "asked to move {delta:.4}, it moved {moved:.4} to {:.4}", s.at(body));
        ensure!(!s.is_character(body) || !s.grounded(body), "it is grounded at {:.4}", s.at(body));
    }
    Ok(())
}

fn convex_body(s: &mut Stage) -> Body {
    let controller = s.any_controller();
    if s.chance(0.6) { s.character(controller) } else { s.convex_prop() }
}

fn nothing_under_the_top_of_a_one_way_platform_is_hindered(s: &mut Stage) -> Verdict {
    s.any_drive();
    // A body beside the low end of a ramp could fairly land on its tip, so only a level platform is entered by its ends.
    let slab = platform(s, 45.0, 9.0);
    let slab = if slab.rotation == DQuat::IDENTITY { Slab { span: [-1.0, 1.0], ..slab } } else { slab };
    s.build(slab);
    let body = convex_body(s);
    // A character goes up before it goes along, which on a ramp must not take its feet over the top.
    let in_short_moves = body.character.is_some() && slab.rotation != DQuat::IDENTITY;
    let place = |s: &mut Stage| {
        let depth = s.magnitude(if in_short_moves { 0.2 } else { 0.02 }, 2.5);
        body.clone().at(s.vector(2.5)).against(slab.plane(), -depth)
    };
    let start = place(s);
    let id = s.add(start);
    for _ in 0..4 {
        let way = place(s).position - s.at(id);
        let steps = if in_short_moves { (way.length() / 0.18) as usize + 1 } else { s.count(2, 14) };
        moves_freely(s, id, way / steps as f64, steps)?;
    }
    Ok(())
}

fn a_jump_lands_only_if_its_feet_clear_the_top(s: &mut Stage) -> Verdict {
    s.any_drive();
    let slab = platform(s, 30.0, 8.0);
    let (platform, body) = (s.build(slab), convex_body(s).at(s.vector(2.0)).on(slab.plane()));
    let (below, peak) = (body.extent(Y) + s.length(0.6, 1.0), s.magnitude(0.01, 0.4) * s.pick(&[1.0, -1.0]));
    let start = body.position - Y * below;
    let (body, steps) = (s.add(body.at(start)), s.count(1, 20));
    note!(s, "its feet peak {peak:.3} over the top");
    moves_freely(s, body, Y * (below + peak) / steps as f64, steps)?;

    let fall = s.length(0.05, 0.5);
    let steps = (0.5 / fall) as usize + 2;
    if peak < 0.0 {
        return moves_freely(s, body, -Y * fall, steps);
    }
    for _ in 0..steps {
        s.walk(body, -Y * fall);
    }
    stands_on(s, body, platform, CLOSE)
}

fn a_drop_passes_exactly_one_platform(s: &mut Stage) -> Verdict {
    let sink = if s.chance(0.3) { -Y * s.pace(0.2, 1.5) } else { DVec3::ZERO };
    let (still, materials) = (sink == DVec3::ZERO, Material::BODIES);
    s.drive = if still {
        s.pick(&[Drive::Step, Drive::Step, Drive::MoveCharacter, Drive::MoveThenStep])
    } else {
        Drive::Step
    };
    let slab = platform(s, 27.0, 12.0);
    let slab = if still { slab } else { Slab { materials, ..slab } };
    let spacing = slab.thickness + s.magnitude(0.1, 2.5);
    let (upper, lower) = (s.build(slab), s.build(Slab { at: -Y * spacing, ..slab }));
    let controller = Controller::new(s.maybe(0.1, 0.5), 0.3);
    let body = s.character(controller).at(s.vector(1.0)).on(slab.plane());
    let body = s.add(body);
    s.walk(body, -Y * 0.01);
    if !still {
        [upper, lower].iter().for_each(|platform| s.push(platform.id(), sink));
    }
    s.walk(body, -Y * 0.01);
    stands_on(s, body, upper, CLOSE)?;

    // It falls from rest under gravity, or at a steady rate.
    let along = X * s.maybe(-3.0, 3.0) * s.dt;
    let (mut fall, gain) = if s.chance(0.6) { (0.0, 20.0 * s.dt * s.dt) } else { (s.pace(6.0, 12.0), 0.0) };
    note!(s, "by {:?}, {spacing:.3} apart, sinking {:.4}, going {:.4}", s.drive, -sink.y, along.x);
    s.drop_through(body);
    while s.gap(body, lower) > CLOSE {
        ensure!(s.steps as f64 * s.dt < 1.5, "it is still {:.4} over the lower platform", s.gap(body, lower));
        fall += gain;
        s.walk(body, along - Y * fall);
    }
    for _ in 0..4 {
        s.walk(body, along - Y * fall);
        stands_on(s, body, lower, CLOSE)?;
    }
    Ok(())
}
