//! Among other bodies a character is still a character: a push follows the ground, and it lands on what it falls on.

use crate::support::*;

families! {
    characters_stay_grounded_as_they_push_along_a_slope,
    a_queue_pushes_nobody_up_a_cliff,
    small_characters_do_not_lift_a_large_one,
    a_character_walks_over_flush_crates,
    a_character_lands_on_the_edge_of_a_crate,
}

/// Dynamic bodies may overlap a little, so these checks are looser than those against walls.
const GIVE: f64 = 0.04;

fn characters_stay_grounded_as_they_push_along_a_slope(s: &mut Stage) -> Verdict {
    let slab = Slab { rotation: turn(s.length(-25.0, 25.0).to_radians()), ..s.slab(12.0) };
    let (floor, controller) = (s.build(slab), Controller::new(s.maybe(0.1, 0.3), s.length(0.25, 0.4)));
    let pusher = s.box_character(controller).on(slab.plane());
    let ahead = if s.chance(0.5) { s.person(controller) } else { Body::dynamic(s.box_form(0.8, 1.2)) };
    let front = Plane { point: X * pusher.reach(X), normal: X };
    let ahead = ahead.mass(s.magnitude(0.5, 2.0)).against(front, 0.02).on(slab.plane());
    let (pusher, ahead) = (s.add(pusher), s.add(ahead));
    let (forward, fall) = (X * s.pace(2.0, 6.0), -Y * s.pace(0.3, 1.0));
    s.push(ahead, fall);
    s.walk(pusher, fall);
    for _ in 0..30 {
        s.walk(pusher, forward + fall);
        for body in [pusher, ahead] {
            let gap = s.gap(body, floor);
            ensure!(gap > -CLOSE, "b{body} is {:.4} into the slope", -gap);
            ensure!(!s.is_character(body) || s.grounded(body), "b{body} is not grounded, with a gap of {gap:.4}");
        }
    }
    ensure!(s.at(pusher).x > 3.0 * forward.x, "the pusher got only to {:.4}", s.at(pusher));
    Ok(())
}

fn a_queue_pushes_nobody_up_a_cliff(s: &mut Stage) -> Verdict {
    let (controller, angle) = (s.any_controller(), s.length(50.0, 85.0).to_radians());
    let face = Plane { point: DVec3::ZERO, normal: turn(angle) * Y };
    s.wall(Plane::FLOOR, 9.0);
    let (cliff, person) = (s.wall(face, 9.0), s.box_character(controller));
    let person = if !s.solid && s.chance(0.5) { s.capsule_character(controller) } else { person };
    let (first, spacing) = (person.position + X * (person.gap(face) / angle.sin() - 0.05), person.extent(X) + 0.02);
    let delta = v(s.pace(2.0, 6.0), -s.pace(0.3, 2.0));
    let queue: Vec<_> = (0..s.count(2, 4)).map(|i| s.add(person.clone().at(first - X * spacing * i as f64))).collect();
    queue.iter().for_each(|&body| s.push(body, delta));
    for _ in 0..40 {
        s.step();
        for &body in &queue {
            ensure!(s.body(body).feet().abs() < GIVE, "the feet of b{body} are at y = {:.4}", s.body(body).feet());
            ensure!(s.gap(body, cliff) > -CLOSE, "b{body} is {:.4} into the cliff", -s.gap(body, cliff));
        }
    }
    Ok(())
}

fn small_characters_do_not_lift_a_large_one(s: &mut Stage) -> Verdict {
    s.wall(Plane::FLOOR, 9.0);
    let (controller, radius, fall) = (s.any_controller(), s.length(0.15, 0.22), -Y * s.pace(0.3, 1.0));
    let player = s.capsule_character(controller).mass(s.magnitude(1.0, 10.0));
    let (player, speed) = (s.add(player), s.pace(2.0, 5.0));
    s.push(player, fall);
    for side in s.level_axes() {
        let rat =
            s.add(Body::dynamic(Form::Ball(radius)).character(Controller::new(0.1, 0.0)).at(side * 0.7 + Y * radius));
        s.push(rat, fall - side * speed);
    }
    for _ in 0..40 {
        s.step();
        ensure!(s.body(player).feet().abs() < GIVE, "its feet are at y = {:.4}", s.body(player).feet());
    }
    Ok(())
}

/// A crate that rests on the floor, as a plain body or as a character.
fn add_crate(s: &mut Stage, size: f64, x: f64, mass: f64, as_character: bool) {
    let mut body = Body::dynamic(Form::Box(DVec3::new(size, size, 2.0))).mass(mass).at(v(x, size / 2.0));
    body.character = as_character.then_some(Controller::DEFAULT);
    let body = s.add(body);
    s.push(body, -Y * s.dt);
}

fn a_character_walks_over_flush_crates(s: &mut Stage) -> Verdict {
    s.wall(Plane::FLOOR, 9.0);
    let (size, mass, as_characters) = (s.length(0.8, 1.2), s.magnitude(1.0, 10.0), s.chance(0.5));
    let controller = s.any_controller();
    let walker = s.person(controller).on(Plane { point: Y * size, normal: Y });
    let walker = s.add(walker);
    (0..4).for_each(|i| add_crate(s, size, size * f64::from(i), mass, as_characters));
    let forward = s.pace(2.0, 5.0).max(0.04);
    let (delta, strides) = (v(forward, -forward * s.number(0.2, 2.0)), (2.5 * size / forward).floor());
    note!(s, "moves {delta:.4}");
    for _ in 0..strides as usize {
        s.walk(walker, delta);
        let sunk = size - s.body(walker).feet();
        ensure!(sunk.abs() < GIVE, "it has sunk {sunk:.4}, at {:.4}", s.at(walker));
        ensure!(s.grounded(walker), "it is not grounded at {:.4}", s.at(walker));
    }
    let (got, asked) = (s.at(walker).x, strides * forward);
    ensure!((got - asked).abs() < 0.05 * asked, "asked to go {asked:.4}, it went {got:.4}");
    Ok(())
}

fn a_character_lands_on_the_edge_of_a_crate(s: &mut Stage) -> Verdict {
    s.wall(Plane::FLOOR, 6.0);
    let (size, mass, as_character) = (s.length(0.8, 1.2), s.magnitude(1.0, 1e6), s.chance(0.5));
    add_crate(s, size, -size / 2.0, mass, as_character);
    let (controller, foothold, fall) = (s.any_controller(), s.length(0.05, 0.2), s.pace(4.0, 12.0));
    let above = Plane { point: Y * (size + fall * s.number(0.1, 2.0)), normal: Y };
    let body = s.box_character(controller).against(Plane { point: -X * foothold, normal: X }, 0.0).on(above);
    let (x, body) = (body.position.x, s.add(body));
    note!(s, "falls {fall:.3} a step, with {foothold:.3} over the crate");
    for _ in 0..8 {
        s.walk(body, -Y * fall);
    }
    let off = v(s.at(body).x - x, s.body(body).feet() - size);
    ensure!(off.length() < GIVE && s.grounded(body), "it is {off:.4} from where it should stand, {}", s.state(body));
    Ok(())
}
