//! A character climbs every flight within its step height and none over it, and its snap takes it down again.

use crate::support::*;

families! {
    a_character_climbs_a_flight_within_its_step_height,
    a_character_creeps_up_a_step,
    a_character_climbs_no_ledge_over_its_step_height,
    a_character_climbs_no_step_that_leaves_it_no_headroom,
    a_character_stays_grounded_down_a_flight,
    a_character_crosses_kerbs_ridges_and_ditches_within_its_step_height,
    a_character_climbs_no_kerb_over_its_step_height,
    a_character_walks_over_a_log,
}

/// Steps up or down from x = 0, and a landing. Gives the ground and the top of the last riser.
fn flight(s: &mut Stage, rise: f64, tread: f64, risers: &[i32]) -> (Ground, DVec3) {
    let mut ground = Ground::new(tread, rise, 2.5);
    risers.iter().for_each(|&riser| ground.column(riser, 0));
    let last = ground.end() - X * tread;
    ground.level(2.0);
    s.lay(&ground);
    (ground, last)
}

/// A person with its front this far short of x = 0, which has taken one step to find the ground.
fn at_the_foot(s: &mut Stage, person: Body, gap: f64) -> Id {
    let person = s.add(person.against(Plane { point: DVec3::ZERO, normal: -X }, gap));
    s.walk(person, -Y * 0.01);
    person
}

fn stride(s: &mut Stage, person: Id, ground: &Ground, delta: DVec3) -> Verdict {
    let moved = s.walk(person, delta).with_y(0.0);
    let gap = ground.gap(s.body(person));
    ensure!(gap > -CLOSE, "it is {:.4} into the ground, at {:.4}", -gap, s.at(person));
    ensure!(moved.length() < delta.with_y(0.0).length() + CLOSE, "asked to move {delta:.4}, it moved {moved:.4}");
    ensure!(s.grounded(person), "it is not grounded at {:.4}, with a gap of {gap:.4}", s.at(person));
    Ok(())
}

/// It may lose up to half of its speed on the way.
fn reaches(s: &mut Stage, person: Id, ground: &Ground, goal: DVec3, delta: DVec3) -> Verdict {
    note!(s, "moves {delta:.4}");
    for _ in 0..(2.0 * (goal.x - s.at(person).x) / delta.x) as usize + 5 {
        stride(s, person, ground, delta)?;
        if s.at(person).x > goal.x {
            let feet = s.body(person).feet();
            ensure!((feet - goal.y).abs() < CLOSE, "its feet end at y = {feet:.4}, not {:.4}", goal.y);
            return Ok(());
        }
    }
    Err(format!("it got only to {:.4}, short of {goal:.4}", s.at(person)))
}

fn stays_down(s: &mut Stage, person: Id, ground: &Ground, delta: DVec3) -> Verdict {
    note!(s, "moves {delta:.4}");
    for _ in 0..30 {
        stride(s, person, ground, delta)?;
        ensure!(s.body(person).feet() < CLOSE, "its feet are at y = {:.4}", s.body(person).feet());
    }
    Ok(())
}

fn walking_pace(s: &mut Stage) -> DVec3 {
    let forward = s.pace(1.5, 8.0);
    v(forward, -s.pace(0.2, 3.0)) + s.sideways(0.3) * forward
}

fn a_character_climbs_a_flight_within_its_step_height(s: &mut Stage) -> Verdict {
    s.any_drive();
    // A house's stairs are shorter than a foot is wide, and than a fast stride.
    let in_house = s.chance(0.6);
    let rise = if in_house { s.length(0.15, 0.22) } else { s.length(0.1, 0.5) };
    let tread = s.length(rise.max(0.25), if in_house { 0.32 } else { 0.7 });
    let risers = vec![1; s.count(1, if in_house { 8 } else { 4 })];
    let (ground, top) = flight(s, rise, tread, &risers);
    let controller = Controller::new(rise + s.maybe(0.01, 0.15), s.maybe(0.1, 0.4));
    let (person, gap, delta) = (s.person(controller), s.maybe(0.0, 0.3), walking_pace(s));
    let delta = if s.chance(0.25) { delta.with_x(s.length(0.2, 0.4)) } else { delta };
    let person = at_the_foot(s, person, gap);
    reaches(s, person, &ground, top + X * 0.05, delta)
}

fn a_character_creeps_up_a_step(s: &mut Stage) -> Verdict {
    s.any_drive();
    let rise = s.length(0.1, 0.5);
    let (ground, top) = flight(s, rise, 1.0, &[1]);
    let controller = Controller::new(rise + s.maybe(0.01, 0.15), s.maybe(0.1, 0.4));
    let (person, delta) = (s.person(controller), v(s.magnitude(0.001, 0.01), -s.pace(0.2, 3.0)));
    let person = at_the_foot(s, person, 0.0);
    reaches(s, person, &ground, top + X * 0.01, delta)
}

fn a_character_climbs_no_ledge_over_its_step_height(s: &mut Stage) -> Verdict {
    s.any_drive();
    // A round foot rolls over anything under 0.3 of its radius, as it would up a slope.
    let (step_height, excess) = (s.length(0.15, 0.5), s.pick(&[0.01, 0.02, 0.1, 0.5]));
    let (ground, _) = flight(s, step_height + excess, 1.0, &[1]);
    let controller = Controller::new(step_height, s.maybe(0.1, 0.4));
    let (person, gap, delta) = (s.person(controller), s.maybe(0.0, 0.1), walking_pace(s));
    let person = at_the_foot(s, person, gap);
    stays_down(s, person, &ground, delta)
}

fn a_character_climbs_no_step_that_leaves_it_no_headroom(s: &mut Stage) -> Verdict {
    s.any_drive();
    let rise = s.length(0.2, 0.5);
    let (ground, _) = flight(s, rise, 1.0, &[1]);
    let controller = Controller::new(rise + s.maybe(0.01, 0.15), s.maybe(0.1, 0.4));
    let (person, gap, delta) = (s.person(controller), s.maybe(0.0, 0.1), walking_pace(s));
    let headroom = s.length(0.0, rise - 0.05);
    let ceiling = s.wall(Plane { point: Y * (person.extent(Y) + headroom), normal: -Y }, 5.0);
    let person = at_the_foot(s, person, gap);
    note!(s, "moves {delta:.4}, with {headroom:.3} over its head");
    for _ in 0..30 {
        stride(s, person, &ground, delta)?;
        ensure!(s.gap(person, ceiling) > -CLOSE, "it is {:.4} into the ceiling", -s.gap(person, ceiling));
        ensure!(!s.state(person).crushed, "it has room, but is crushed");
    }
    Ok(())
}

fn a_character_stays_grounded_down_a_flight(s: &mut Stage) -> Verdict {
    s.any_drive();
    let rise = s.length(0.1, 0.3);
    let (tread, risers) = (s.length(0.3, 0.7), vec![-1; s.count(1, 4)]);
    let (ground, bottom) = flight(s, rise, tread, &risers);
    let controller = Controller::new(rise + s.maybe(0.01, 0.15), rise + s.length(0.02, 0.2));
    let (person, delta) = (s.person(controller), walking_pace(s));
    let person = at_the_foot(s, person, 0.0);
    reaches(s, person, &ground, bottom + X * 0.7, delta)
}

/// Level ground, and then columns that each rise, stay level or fall by a height, too steeply to be ground.
fn banks(s: &mut Stage, height: f64, slopes: &[i32]) -> Ground {
    let angle = s.length(48.0, 80.0).to_radians();
    let mut ground = Ground::new((height / angle.tan()).max(0.05), height, 1.5);
    slopes.iter().for_each(|&slope| ground.column(0, slope));
    ground.level(2.0);
    s.lay(&ground);
    note!(s, "banks {slopes:?}");
    ground
}

fn a_character_crosses_kerbs_ridges_and_ditches_within_its_step_height(s: &mut Stage) -> Verdict {
    s.any_drive();
    let shapes: [&[i32]; 6] = [&[1], &[1, 0, 0, 1], &[1, -1], &[1, 0, -1], &[-1, 1], &[-1, 0, 0, 1]];
    let (height, slopes) = (s.length(0.1, 0.45), s.pick(&shapes));
    let ground = banks(s, height, slopes);
    let controller = Controller::new(height + s.maybe(0.01, 0.15), height + s.length(0.02, 0.2));
    let (person, delta) = (s.person(controller), walking_pace(s));
    let delta = if s.chance(0.3) { v(s.magnitude(0.005, 0.02), delta.y) } else { delta };
    let person = at_the_foot(s, person, 0.0);
    reaches(s, person, &ground, ground.end() - X * 1.3, delta)
}

fn a_character_climbs_no_kerb_over_its_step_height(s: &mut Stage) -> Verdict {
    s.any_drive();
    let (step_height, excess) = (s.length(0.15, 0.5), s.pick(&[0.01, 0.02, 0.1, 0.5]));
    let slopes = s.pick(&[[1, 0], [1, -1]]);
    let ground = banks(s, step_height + excess, &slopes);
    let controller = Controller::new(step_height, s.maybe(0.1, 0.4));
    let (person, delta) = (s.person(controller), walking_pace(s));
    let person = at_the_foot(s, person, 0.0);
    stays_down(s, person, &ground, delta)
}

fn a_character_walks_over_a_log(s: &mut Stage) -> Verdict {
    s.any_drive();
    let (radius, floor) = (s.length(0.05, 0.22), s.wall(Plane::FLOOR, 9.0));
    let form = if s.solid { Form::Capsule { radius, height: 8.0 } } else { Form::Ball(radius) };
    let rotation = if s.solid { DQuat::from_rotation_arc(Y, Z) } else { DQuat::IDENTITY };
    s.add(Body { rotation, ..Body::fixed(vec![Collider::new(form, DVec3::ZERO)]).at(v(radius, radius)) });
    let controller = Controller::new(2.0 * radius + s.length(0.01, 0.15), 2.0 * radius + s.length(0.02, 0.2));
    let (person, delta) = (s.person(controller), walking_pace(s));
    let (person, goal) = (at_the_foot(s, person, 0.0), 2.0 * radius + 0.7);
    for _ in 0..((goal - s.at(person).x) / delta.x) as usize + 3 {
        s.walk(person, delta);
        ensure!(s.grounded(person), "it is not grounded at {:.4}", s.at(person));
    }
    ensure!(s.at(person).x > goal && s.gap(person, floor).abs() < CLOSE, "it got only to {:.4}", s.at(person));
    Ok(())
}
