//! A body never changes sides of a wall that stands still, and slides along one without feeling its joins.

use std::f64::consts::TAU;

use crate::support::*;

families! {
    a_body_stays_in_its_room_at_any_speed,
    a_jostled_body_stays_out_of_the_corners,
    a_nearly_upright_body_slides_down_a_corner_without_sinking,
    a_body_that_is_steered_into_a_wall_stays_on_its_side,
    sliding_over_joins_loses_nothing,
    a_body_under_a_roof_too_low_for_it_is_not_turned_by_joins [2186, 2246, 2393],
}

/// A closed room about the origin, with no wall nearer than 3: square, or a triangle with sharp corners.
fn room(s: &mut Stage) -> Vec<Plane> {
    let (reach, square) = (s.length(3.0, 4.5), s.chance(0.6));
    let corner = |i| turn(TAU * f64::from(i) / 3.0 + s.number(-0.25, 0.25)) * Y;
    let mut normals = if square { vec![X, -X, Y, -Y] } else { (0..3).map(corner).collect() };
    normals.extend([Z, -Z].into_iter().filter(|_| s.solid));
    let planes: Vec<_> = normals.iter().map(|&normal| Plane { point: -normal * reach, normal }).collect();
    if square && s.allows_cells() && s.chance(0.5) {
        let half = s.count(3, 8) as i32;
        let side = |normal: &DVec3| {
            let inward = normal.as_ivec3();
            let (from, to) = (IVec3::splat(-half - 1), IVec3::splat(half));
            let across = inward * (2 * half + 1);
            (Terrain::whole_cell(), from - across.min(IVec3::ZERO), to - across.max(IVec3::ZERO))
        };
        let cell = DVec3::splat(reach / f64::from(half));
        s.add_terrain(&Terrain { cell, origin: DVec3::ZERO, fills: normals.iter().map(side).collect() });
        note!(s, "a room of cells");
    } else {
        for &plane in &planes {
            s.wall(plane, reach * if square { 1.5 } else { 4.5 });
        }
    }
    planes
}

fn is_inside(s: &Stage, body: Id, room: &[Plane]) -> Verdict {
    for &plane in room {
        let gap = s.body(body).gap(plane);
        ensure!(gap > -CLOSE, "b{body} is {:.4} into the wall that faces {:.2}", -gap, plane.normal);
    }
    Ok(())
}

fn a_body_stays_in_its_room_at_any_speed(s: &mut Stage) -> Verdict {
    s.any_drive();
    let room = room(s);
    let body = s.any_body();
    let body = s.add(body);
    for _ in 0..6 {
        let delta = s.vector(1.0) * s.magnitude(0.05, 100.0);
        for _ in 0..4 {
            let moved = s.walk(body, delta);
            is_inside(s, body, &room)?;
            if s.is_character(body) {
                ensure!(!s.state(body).crushed, "it has room, but is crushed");
            } else {
                ensure!(moved.length() < delta.length() + CLOSE, "asked to move {delta:.4}, it moved {moved:.4}");
            }
        }
    }
    Ok(())
}

fn a_jostled_body_stays_out_of_the_corners(s: &mut Stage) -> Verdict {
    let room = room(s);
    let delta = s.vector(1.0).try_normalize().unwrap_or(X) * s.length(0.15, 0.6);
    let mut bodies = Vec::new();
    for _ in 0..s.count(2, 6) {
        let body = s.any_body().mass(s.magnitude(1.0, 1000.0));
        let position = body.position + s.vector(0.7);
        let body = s.add(body.at(position));
        s.push(body, delta);
        bodies.push(body);
    }
    for _ in 0..30 {
        s.step();
        bodies.iter().try_for_each(|&body| is_inside(s, body, &room))?;
    }
    Ok(())
}

/// A side that is almost parallel to a wall gives the least certain normals.
fn a_nearly_upright_body_slides_down_a_corner_without_sinking(s: &mut Stage) -> Verdict {
    let normals = if s.solid { vec![-X, -Z] } else { vec![-X] };
    let corner: Vec<_> = normals.iter().map(|&normal| Plane { point: DVec3::ZERO, normal }).collect();
    for &plane in &corner {
        s.wall(plane, 8.0);
    }
    let delta = -normals.iter().sum::<DVec3>() * s.pace(3.0, 14.0) - Y * s.pace(0.5, 4.0);
    let (mut top, mut bodies) = (-2.0, Vec::new());
    for _ in 0..s.count(1, 3) {
        let axis = (Z + s.vector(1.0) * f64::from(s.solid)).normalize_or(Z);
        let rotation = DQuat::from_axis_angle(axis, s.magnitude(1e-4, 0.02));
        let form = s.person(Controller::DEFAULT).colliders.remove(0).form;
        let body = Body { rotation, ..Body::dynamic(form) }.mass(s.magnitude(1.0, 1e4));
        let body = corner.iter().fold(body, |body, &plane| body.against(plane, s.maybe(0.0, 0.3)));
        let body = body.on(Plane { point: Y * (top - 0.1), normal: Y });
        top = body.reach(Y);
        bodies.push(s.add(body));
    }
    bodies.iter().for_each(|&body| s.push(body, delta));
    for _ in 0..25 {
        s.step();
        bodies.iter().try_for_each(|&body| is_inside(s, body, &corner))?;
    }
    Ok(())
}

fn a_body_that_is_steered_into_a_wall_stays_on_its_side(s: &mut Stage) -> Verdict {
    let (plane, length, width) = (s.any_plane(), s.length(1.4, 2.0), s.length(0.5, 0.7));
    let face = Plane { point: DVec3::ZERO, normal: plane * -Y };
    let wall = s.wall(face, 9.0);
    let mut car = Body::dynamic(Form::Box(DVec3::new(length, width, width)));
    if s.chance(0.7) {
        let nose = s.pick(&[Form::Box(DVec3::new(length / 2.0, width, width)), Form::Ball(width / 2.0)]);
        car.colliders.insert(s.count(0, 1), Collider::new(nose, X * length * 0.6));
    }
    let gap = s.maybe(0.0, 0.1);
    let car = s.add(car.against(face, gap));
    let (rate, delta, tweened) = (
        s.pick(&[0.02, 0.1, 0.3, 0.35]) * s.number(0.8, 1.0) * s.pick(&[1.0, -1.0]),
        -face.normal * s.pace(0.5, 6.0),
        s.chance(0.3),
    );
    note!(s, "steered {rate:.3} a step, by {}", if tweened { "move_to" } else { "set_rotation" });
    s.push(car, delta);
    for i in 1..=12 {
        let rotation = DQuat::from_axis_angle(plane * Z, rate * f64::from(i));
        if tweened {
            s.move_to(car, s.at(car) + delta, rotation);
        } else {
            s.set_rotation(car, rotation);
        }
        s.step();
        ensure!(s.gap(car, wall) > -CLOSE_TURNING, "it is {:.4} into the wall", -s.gap(car, wall));
    }
    Ok(())
}

fn sliding_over_joins_loses_nothing(s: &mut Stage) -> Verdict {
    let rotation = turn(TAU / 4.0 * s.count(0, 3) as f64) * s.maybe_tilt(45.0);
    let slab = Slab { rotation, materials: &[Material::Sheet, Material::Cells], ..s.slab(10.0) };
    let wall = s.build(slab);
    let along = rotation * (X * s.pace(0.5, 8.0) + s.sideways(3.0) * s.dt);
    let delta = along - slab.plane().normal * s.pace(0.2, 6.0);

    // Its front or its middle comes within a hair of a join at the end of the fifth step.
    let (body, forward) = (s.prop().against(slab.plane(), 0.0), rotation * X);
    let lead = if s.chance(0.5) { body.reach(forward) } else { 0.0 };
    let start = body.position - along * 5.0 + forward * (s.hair() - lead);
    let body = s.add(body.at(start));
    for _ in 0..20 {
        let moved = s.walk(body, delta);
        ensure!(moved.distance(along) < CLOSE, "it moved {moved:.4}, not {along:.4}");
        ensure!(s.gap(body, wall).abs() < CLOSE, "its gap to the wall is {:.4}", s.gap(body, wall));
    }
    Ok(())
}

/// Whether it can move at all with no room is left open. It must not leave the line that it was asked to follow.
fn a_body_under_a_roof_too_low_for_it_is_not_turned_by_joins(s: &mut Stage) -> Verdict {
    s.any_drive();
    let controller = s.any_controller();
    let body = s.person(controller);
    let height = body.extent(Y);
    let roof = Plane { point: Y * height * s.number(0.65, 0.95), normal: -Y };
    for plane in [Plane::FLOOR, roof] {
        let slab = Slab { materials: &[Material::Sheet], ..s.slab_in(plane, 12.0) };
        s.build(slab);
    }
    let body = s.add(body);
    let along = X * s.pace(1.0, 5.0) + s.sideways(3.0) * s.dt;
    for _ in 0..25 {
        let moved = s.walk(body, along - Y * 2.0 * s.dt).with_y(0.0);
        let off_line = moved.distance(along * (moved.dot(along) / along.length_squared()).clamp(0.0, 1.0));
        ensure!(off_line < CLOSE, "asked to move {along:.4}, it moved {moved:.4}");
        let middle = s.body(body).feet() + height / 2.0;
        ensure!(middle > 0.0 && middle < roof.point.y, "its middle is at y = {middle:.4}, not between floor and roof");
    }
    Ok(())
}
