//! Stacks keep their order and height up to 1,000:1, and no body is flung.

use crate::support::*;

families! {
    a_stack_keeps_its_order_and_height,
    nothing_is_flung_from_a_bin_of_mixed_masses,
    bodies_spawned_on_one_point_spread_out,
    a_ball_leaves_a_concave_corner_by_both_faces,
}

/// Dynamic bodies may overlap a little, so these checks are looser than those against walls.
const GIVE: f64 = 0.05;

fn a_stack_keeps_its_order_and_height(s: &mut Stage) -> Verdict {
    s.wall(Plane::FLOOR, 5.0);
    let (count, ratio, fall) = (s.count(2, 6), s.magnitude(1.0, 1000.0), s.pace(1.0, 5.0).min(0.1));
    let (heavy_on_top, mut top, mut stack) = (s.chance(0.6), 0.0, Vec::new());
    for i in 0..count {
        let mass = if heavy_on_top { if i + 1 == count { ratio } else { 1.0 } } else { s.magnitude(1.0, ratio) };
        let body =
            Body::dynamic(s.box_form(0.8, 1.2)).mass(mass).at(s.vector(0.05)).on(Plane { point: Y * top, normal: Y });
        top = body.reach(Y);
        stack.push((body.position, s.add(body)));
    }
    stack.iter().for_each(|&(_, body)| s.push(body, -Y * fall));
    note!(s, "driven {fall:.4} a step");
    for step in 0..60 {
        s.step();
        // It may give at first, while the solver finds the load.
        let most = if step < 50 { 0.4 } else { GIVE };
        for &(start, body) in &stack {
            ensure!(s.at(body).distance(start) < most, "b{body} has moved {:.4}", s.at(body) - start);
        }
    }
    Ok(())
}

/// Walls this far from the y-axis, on every side.
fn pen(s: &mut Stage, reach: f64) -> Vec<Wall> {
    s.level_axes().into_iter().map(|normal| s.wall(Plane { point: -normal * reach, normal }, 12.0)).collect()
}

fn nothing_is_flung_from_a_bin_of_mixed_masses(s: &mut Stage) -> Verdict {
    let (radius, ratio, fall) = (s.length(0.3, 0.5), s.magnitude(1.0, 1000.0), s.pace(2.0, 5.0).min(0.1));
    let mut walls = pen(s, radius * 4.0);
    walls.push(s.wall(Plane::FLOOR, 5.0));
    note!(s, "masses 1 and {ratio:.0}, driven {fall:.4} a step");
    let mut balls = Vec::new();
    for i in 0..s.count(9, 16) {
        let at = (v((i % 3) as f64 - 1.0, (i / 3) as f64 + 0.5) * 2.5 + s.vector(0.2)) * radius;
        let ball = Body::dynamic(Form::Ball(radius)).mass(s.pick(&[1.0, ratio])).at(at);
        balls.push(s.add(ball));
    }
    balls.iter().for_each(|&ball| s.push(ball, -Y * fall));
    for _ in 0..80 {
        let before: Vec<_> = balls.iter().map(|&ball| s.at(ball)).collect();
        s.step();
        for (&ball, before) in balls.iter().zip(before) {
            ensure!(s.at(ball).distance(before) < 2.0 * radius, "b{ball} was flung {:.4}", s.at(ball) - before);
            ensure!(walls.iter().all(|&wall| s.gap(ball, wall) > -CLOSE), "b{ball} is in a wall, at {:.4}", s.at(ball));
        }
    }
    Ok(())
}

fn bodies_spawned_on_one_point_spread_out(s: &mut Stage) -> Verdict {
    let (radius, count, at) = (s.length(0.3, 0.5), s.count(8, 14), s.vector(0.5));
    // Too short for them in a line.
    pen(s, radius * (count - 2) as f64);
    let balls: Vec<_> = (0..count).map(|_| s.add(Body::dynamic(Form::Ball(radius)).at(at))).collect();
    (0..60).for_each(|_| s.step());
    for (i, &a) in balls.iter().enumerate() {
        for &b in &balls[..i] {
            let overlap = 2.0 * radius - s.at(a).distance(s.at(b));
            ensure!(overlap < 5.0 * CLOSE, "b{a} and b{b} still overlap by {overlap:.4}");
        }
    }
    Ok(())
}

fn a_ball_leaves_a_concave_corner_by_both_faces(s: &mut Stage) -> Verdict {
    let corners = [(-1.0, -1.0), (3.0, -1.0), (3.0, 0.0), (0.0, 0.0), (0.0, 3.0), (-1.0, 3.0)].map(|(x, y)| v(x, y));
    let arm = |size: DVec3| Collider::new(Form::Box(size), size.with_z(0.0) / 2.0 - v(1.0, 1.0));
    let arms = Body::fixed(vec![arm(DVec3::new(4.0, 1.0, 4.0)), arm(DVec3::new(1.0, 4.0, 4.0))]);
    let corner = if s.solid || s.chance(0.3) { arms } else { Body::dynamic(Form::Polygon(corners.to_vec())) };
    let (radius, mass) = (s.length(0.3, 0.6), s.magnitude(0.1, 10.0));
    let ball = Body::dynamic(Form::Ball(radius)).at(v(s.length(0.3, 0.9), s.length(0.3, 0.9)) * radius);
    let (corner, ball) = (s.add(corner.mass(mass)), s.add(ball));
    s.step();
    let gaps = (s.at(ball) - s.at(corner)).truncate() - radius;
    ensure!(gaps.abs().max_element() < CLOSE, "its gaps to the two faces are {gaps:.4}");
    Ok(())
}
