//! A body with no room stays where it is squeezed, out of the wall that stands still, and a character says so.

use crate::support::*;

families! {
    a_press_leaves_a_body_where_it_is_squeezed,
    a_door_leaves_a_body_in_its_corner [2507, 3843, 3932, 5540, 6669, 9212],
    a_character_is_crushed_through_a_crate,
    a_character_that_outgrows_a_tunnel_stays_in_it [4801],
}

/// An overlap that is surely a crush, and a gap that is surely room.
const CLEARLY: f64 = 0.02;

fn says_crushed(s: &Stage, body: Id, room: f64) -> Verdict {
    if s.is_character(body) && room.abs() > CLEARLY {
        let crushed = s.state(body).crushed;
        ensure!(crushed == (room < 0.0), "with {room:.4} to spare, crushed is {crushed}");
    }
    Ok(())
}

/// A press, a piston, a sliding door or a lift closes on a wall, waits, and opens again.
fn a_press_leaves_a_body_where_it_is_squeezed(s: &mut Stage) -> Verdict {
    let (body, level) = (s.any_body(), s.level_axes());
    let sideways = s.pick(&level);
    let mut normal = s.pick(&[Y, Y, -Y, sideways, sideways]);
    if body.character.is_none() && s.chance(0.3) {
        normal = s.any_rotation() * normal;
    }
    let (still, size) = (Plane { point: s.vector(1.0), normal }, body.extent(normal));
    let (before, behind) = (s.maybe(0.0, 0.4), if normal == -Y { 0.0 } else { s.maybe(0.0, 0.5) });
    let (body, open) = (body.against(still, before), before + size + behind);

    let wall = s.wall(still, 5.0);
    let slab = Slab {
        materials: Material::BODIES,
        ..s.slab_in(Plane { point: still.point + normal * open, normal: -normal }, 4.0)
    };
    let flush = slab.thickness > size && s.chance(0.5);
    let press = s.build(if flush { Slab { materials: &[Material::Box], ..slab } } else { slab });
    let on_floor = normal == sideways && s.chance(0.6);
    if on_floor {
        s.wall(Plane { point: Y * body.feet(), normal: Y }, 6.0);
    }
    let (start, body) = (body.position, s.add(body));
    if normal.y.abs() == 1.0 || on_floor {
        let fall = s.pace(0.0, 3.0);
        s.push(body, -Y * fall);
    }

    let shut = if flush { 0.0 } else { size * s.number(0.15, 0.9) };
    let (strokes, tweened) = (s.pick(&[1, 2, 5, 12, 40]), s.chance(0.5));
    note!(s, "closes from {open:.3} to {shut:.3} in {strokes} steps");
    let stroke = (open - shut) / strokes as f64;
    for change in [vec![0.0], vec![-stroke; strokes], vec![0.0; 3], vec![stroke; strokes], vec![0.0]].concat() {
        s.shift(press.id(), normal * change, tweened);
        s.step();
        let room = (s.face(press).point - still.point).dot(normal) - size;
        let (gap, aside) = (s.gap(body, wall), (s.at(body) - start).reject_from(normal).length());
        ensure!(gap > -CLOSE, "with {room:.4} to spare, it is {:.4} into the still wall", -gap);
        ensure!(aside < 5.0 * CLOSE, "with {room:.4} to spare, it has moved {aside:.4} aside");
        ensure!(gap < room.max(0.0) + CLOSE, "with {room:.4} to spare, it is {gap:.4} from the still wall");
        says_crushed(s, body, room)?;
    }
    Ok(())
}

fn a_door_leaves_a_body_in_its_corner(s: &mut Stage) -> Verdict {
    let (plane, length, controller) = (s.any_plane(), s.length(2.5, 4.0), s.any_controller());
    let side = Plane { point: DVec3::ZERO, normal: plane * Y };
    let end = Plane { point: X * length, normal: -X };
    let body = if s.chance(0.7) { s.person(controller) } else { Body::dynamic(s.convex_form()) };
    let body = body.against(side, 0.0).against(end, 0.0);
    let walls = [s.wall(side, 6.0), s.wall(end, 6.0)];

    // The door is hinged at the origin and lies along the side wall when shut. Its face looks at that wall.
    let face = |angle: f64| Plane { point: DVec3::ZERO, normal: plane * turn(angle) * -Y };
    let angle_at_gap = |gap: f64| (0..1500).map(|i| f64::from(i) / 1000.0).find(|&angle| body.gap(face(angle)) > gap);
    let depth = body.extent(side.normal) * s.number(0.2, 0.7);
    let (open, shut) = (angle_at_gap(0.05).unwrap(), angle_at_gap(-depth).unwrap());
    let rotation = plane * turn(std::f64::consts::PI);
    let door = Slab { rotation, span: [-1.5 * length, 0.0], materials: Material::BODIES, ..s.slab(0.0) };
    let door = s.build(door).id();
    let hinge = |angle: f64| DQuat::from_axis_angle(plane * Z, angle);
    s.set_rotation(door, hinge(open));

    let (start, body, strokes) = (body.position, s.add(body), s.pick(&[2, 6, 20]));
    note!(s, "swings from {open:.3} to {shut:.3} in {strokes} steps");
    for i in 1..=strokes + 3 {
        let angle = open + (shut - open) * f64::from(i.min(strokes)) / f64::from(strokes);
        s.move_to(door, DVec3::ZERO, hinge(angle));
        s.step();
        let gap = walls.map(|wall| s.gap(body, wall));
        ensure!(gap[0].min(gap[1]) > -CLOSE, "its gaps to the still walls are {gap:.4?}");
        ensure!(s.at(body).distance(start) < CLOSE_TURNING, "it has moved {:.4}", s.at(body) - start);
        says_crushed(s, body, s.body(body).gap(face(angle)))?;
    }
    Ok(())
}

fn a_character_is_crushed_through_a_crate(s: &mut Stage) -> Verdict {
    let (controller, normal) = (s.any_controller(), s.pick(&[Y, Y, X]));
    let still = Plane { point: DVec3::ZERO, normal };
    let person = s.person(controller).against(still, 0.0);
    let beyond = |body: &Body| Plane { point: normal * body.reach(normal), normal };
    let middle = person.position + person.colliders[0].offset;
    let mut between =
        Body::dynamic(s.box_form(1.0, 1.5)).mass(s.magnitude(0.3, 10.0)).at(middle).against(beyond(&person), 0.0);
    between.character = s.chance(0.3).then_some(Controller::DEFAULT);

    let wall = s.wall(still, 5.0);
    let press = s.moving_wall(Plane { normal: -normal, ..beyond(&between) }, 4.0);
    let (depth, strokes) = (person.extent(normal).min(1.0) * s.number(0.15, 0.4), s.pick(&[1, 4, 12]));
    let (person, between) = (s.add(person), s.add(between));
    s.push(press.id(), -normal * depth / f64::from(strokes));
    for _ in 0..strokes {
        s.step();
        ensure!(s.gap(person, wall) > -CLOSE, "it is {:.4} into the still wall", -s.gap(person, wall));
        ensure!(s.body(between).reach(normal) > s.body(person).reach(normal), "the crate has passed it");
    }
    says_crushed(s, person, -depth)
}

fn a_character_that_outgrows_a_tunnel_stays_in_it(s: &mut Stage) -> Verdict {
    let (radius, height, round) = (s.length(0.25, 0.4), s.length(1.0, 1.5), s.chance(0.5));
    let standing = |height: f64| {
        let square = Form::Box(DVec3::new(2.0 * radius, height, 2.0 * radius));
        Collider::new(if round { Form::Capsule { radius, height } } else { square }, Y * height / 2.0)
    };
    s.wall(Plane::FLOOR, 8.0);
    s.wall(Plane { point: Y * height, normal: -Y }, 8.0);
    let (start, controller) = (s.vector(1.0).with_y(0.0), s.any_controller());
    let body = s.add(Body::fixed(vec![standing(height - 0.1)]).mass(1.0).character(controller).at(start));
    let (fall, excess) = (-Y * s.pace(0.0, 3.0), s.length(0.03, 0.4));
    note!(s, "grows {excess:.3} too tall");
    s.walk(body, fall);

    s.reshape(body, standing(height + excess));
    for _ in 0..4 {
        s.walk(body, fall);
        let moved = s.at(body) - start;
        let stays = moved.with_y(0.0).length() < CLOSE && (-excess - CLOSE..CLOSE).contains(&moved.y);
        ensure!(stays, "it has moved {moved:.4}");
        says_crushed(s, body, -excess)?;
    }
    s.reshape(body, standing(height - 0.1));
    s.walk(body, fall);
    ensure!(s.at(body).distance(start) < CLOSE, "crouched again, it has moved {:.4}", s.at(body) - start);
    says_crushed(s, body, 0.1)
}
