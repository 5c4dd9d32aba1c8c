//! A character at rest on anything is grounded, and names what holds it up.

use crate::support::*;

families! {
    a_character_at_rest_on_rough_ground_is_grounded_and_can_jump,
    a_character_in_a_valley_or_a_crack_is_grounded,
    an_idle_character_stays_put_on_a_slope,
    the_ground_is_the_cell_under_a_characters_middle,
    the_ground_in_a_gutter_is_its_level_bottom,
}

/// Drops a character from above x, until it no longer moves.
fn comes_to_rest_grounded(s: &mut Stage, ground: &Ground, body: Body, x: f64) -> Verdict {
    s.lay(ground);
    let below = ground.line().into_iter().filter(|point| (point.x - x).abs() < 2.0);
    let top = below.map(|point| point.y).fold(f64::MIN, f64::max);
    let start = body.position + v(x, top + 0.05) + s.sideways(1.0);
    let (body, fall) = (s.add(body.at(start)), s.length(0.08, 0.3));
    for _ in 0..400 {
        let moved = s.walk(body, -Y * fall);
        let (at, gap) = (s.at(body), ground.gap(s.body(body)));
        ensure!(gap > -CLOSE, "it is {:.4} into the ground, at {at:.4}", -gap);
        if moved.length() < CLOSE / 10.0 {
            ensure!(gap < CLOSE, "it hangs {gap:.4} over the ground, at {at:.4}");
            ensure!(s.grounded(body) && !s.state(body).crushed, "at rest at {at:.4}, it is {}", s.state(body));
            let jumped = s.walk(body, Y * 0.2);
            ensure!(jumped.distance(Y * 0.2) < CLOSE && !s.grounded(body), "asked to jump 0.2, it moved {jumped:.4}");
            return Ok(());
        }
    }
    Err(format!("it never came to rest, and is at {:.4}", s.at(body)))
}

fn a_character_at_rest_on_rough_ground_is_grounded_and_can_jump(s: &mut Stage) -> Verdict {
    s.any_drive();
    let pitch = s.length(0.3, 1.0);
    let mut ground = Ground::new(pitch, pitch * s.length(0.3, 0.8), 2.0);
    for _ in 0..6 {
        ground.column(s.pick(&[0, 0, 0, 1, -1]), s.pick(&[-3, -2, -1, 0, 1, 2, 3]));
    }
    ground.level(2.0);
    let controller = s.any_controller();
    let (body, x) = (s.character(controller), s.length(0.0, 6.0 * pitch));
    comes_to_rest_grounded(s, &ground, body, x)
}

fn a_character_in_a_valley_or_a_crack_is_grounded(s: &mut Stage) -> Verdict {
    s.any_drive();
    let controller = s.any_controller();
    let body = s.character(controller);
    let is_crack = s.chance(0.4);
    let pitch = if is_crack { body.extent(X) * s.number(0.5, 0.98) } else { s.length(0.6, 1.5) };
    let mut ground = Ground::new(pitch, pitch * s.length(1.05, 2.5), 2.0);
    let columns: &[_] = if is_crack { &[(-2, 0), (2, 0)] } else { &[(0, -1), (0, 1)] };
    columns.iter().for_each(|&(riser, slope)| ground.column(riser, slope));
    ground.level(2.0);
    let x = pitch * (if is_crack { 0.5 } else { 1.0 } + s.maybe(-0.3, 0.3));
    comes_to_rest_grounded(s, &ground, body, x)
}

fn an_idle_character_stays_put_on_a_slope(s: &mut Stage) -> Verdict {
    s.any_drive();
    let slab = Slab { rotation: s.maybe_tilt(44.0), ..s.slab(6.0) };
    let (floor, controller) = (s.build(slab), s.any_controller());
    let on_join = slab.rotation * X * slab.pitch + X * s.hair();
    let at = if s.chance(0.5) { on_join } else { s.vector(2.0) };
    let body = s.character(controller).at(at).on(slab.plane());
    let body = s.add(body);
    for _ in 0..8 {
        let fall = s.pick(&[0.0, 1e-6, 0.005, 0.05, 1.0]);
        let (moved, state) = (s.walk(body, -Y * fall), s.state(body));
        ensure!(moved.length() < CLOSE / 2.0, "asked to fall {fall}, it moved {moved:.5}");
        ensure!(s.gap(body, floor).abs() < CLOSE, "its gap to the ground is {:.4}", s.gap(body, floor));
        let stands = state.ground.is_some_and(|ground| ground.normal.distance(slab.plane().normal) < 0.01);
        ensure!(stands && state.wall.is_none() && !state.crushed, "asked to fall {fall}, it is {state}");
    }
    Ok(())
}

fn the_ground_is_the_cell_under_a_characters_middle(s: &mut Stage) -> Verdict {
    s.any_drive();
    s.square_up();
    let slab = Slab { materials: &[Material::Cells], ..s.slab(5.0) };
    s.build(slab);
    let middle = DVec3::new(0.5, 0.0, if s.solid { 0.5 } else { 0.0 }) * slab.pitch * s.pick(&[-3.0, -1.0, 1.0]);
    let controller = s.any_controller();
    let body = s.character(controller).at(middle + s.vector(0.48) * slab.pitch).on(Plane::FLOOR);
    let body = s.add(body);
    s.walk(body, -Y * 0.02);
    let cell = s.state(body).ground.and_then(|ground| ground.cell);
    let is_right = cell.is_some_and(|cell| cell.with_y(0.0).distance(middle) < CLOSE);
    ensure!(is_right, "at {:.3}, its ground is the cell about {cell:.3?}", s.at(body));
    Ok(())
}

fn the_ground_in_a_gutter_is_its_level_bottom(s: &mut Stage) -> Verdict {
    s.any_drive();
    let body = s.capsule_character(Controller::DEFAULT);
    // Each face touches a circle that is a little wider than the foot.
    let (radius, angle) = (body.extent(X) / 2.0 * s.number(1.001, 1.02), s.number(0.08, 0.3));
    let corner = |i| Y * radius - turn((f64::from(i) + 0.5) * angle) * Y * radius / (angle / 2.0).cos();
    let gutter = s.sheet(&(-4..4).map(corner).collect::<Vec<_>>(), 3.0);
    s.add(Body::fixed(vec![Collider::new(gutter, DVec3::ZERO)]));
    let start = body.position + Y * 0.05;
    let body = s.add(body.at(start));
    for _ in 0..5 {
        s.walk(body, -Y * 0.02);
    }
    let ground = s.state(body).ground;
    ensure!(ground.is_some_and(|ground| ground.normal.distance(Y) < 0.01), "its ground is {ground:.3?}");
    Ok(())
}
