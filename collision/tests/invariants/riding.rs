//! Conveyors, terrains that move, and dynamic bodies as ground all carry a character as a platform does.

use crate::support::*;

families! {
    a_conveyor_carries_what_stands_on_it,
    a_raft_of_cells_carries_its_rider,
    a_moving_terrain_shoves_and_does_not_drag [2743, 4885],
    a_rider_steps_over_a_low_crate_and_leaves_it_be,
    a_rider_pushes_a_tall_crate_by_mass,
    a_rider_follows_the_crate_that_it_stands_on,
}

const RIDER: Controller = Controller { bodies_as_ground: true, step_height: 0.4, snap: 0.3, ..Controller::DEFAULT };

fn a_conveyor_carries_what_stands_on_it(s: &mut Stage) -> Verdict {
    s.drive = s.pick(&[Drive::Step, Drive::MoveThenStep]);
    let surface_velocity = s.vector(4.0).with_y(0.0);
    let slab = Slab { rotation: s.maybe_tilt(25.0), surface_velocity, ..s.slab(9.0) };
    let (belt, controller) = (s.build(slab), Controller::new(s.maybe(0.1, 0.5), 0.3));
    let body = s.character(controller).at(s.vector(1.0)).on(slab.plane());
    let (body, velocity) = (s.add(body), slab.rotation * surface_velocity);
    let delta = v(s.maybe(-3.0, 3.0) * s.dt, -s.pace(0.0, 3.0));
    for _ in 0..15 {
        let (moved, right) = (s.walk(body, delta), delta + velocity * s.dt);
        ensure!((moved - right).with_y(0.0).length() < CLOSE, "it moved {moved:.4}, not {right:.4}");
        let is_right = s.state(body).ground.is_some_and(|ground| ground.velocity.distance(velocity) < 0.02);
        ensure!(is_right && s.gap(body, belt).abs() < CLOSE, "its ground is {:.3?}", s.state(body).ground);
    }
    let jumped = [(); 2].map(|()| s.walk(body, Y * 0.3))[1];
    ensure!(jumped.distance(Y * 0.3) < CLOSE, "in the air, it moved {jumped:.4}");
    Ok(())
}

/// A wall of cells, and its face.
fn cells(s: &mut Stage, normal: DVec3) -> Plane {
    s.square_up();
    let slab = Slab { materials: &[Material::Cells], ..s.slab_in(Plane { point: DVec3::ZERO, normal }, 6.0) };
    s.build(slab);
    slab.plane()
}

fn a_raft_of_cells_carries_its_rider(s: &mut Stage) -> Verdict {
    let (mut deck, controller) = (cells(s, Y), s.any_controller());
    let rider = s.character(controller).at(s.vector(2.0)).on(deck);
    let (rider, fall) = (s.add(rider), -Y * s.pace(0.2, 3.0));
    for _ in 0..4 {
        let delta = s.vector(1.0) * s.magnitude(0.2, 18.0) * s.dt;
        for _ in 0..5 {
            deck.point += delta;
            s.move_terrain_to(deck.point);
            if s.chance(0.1) {
                s.save_and_restore();
            }
            let (moved, state) = (s.walk(rider, fall), s.state(rider));
            ensure!(moved.distance(delta) < CLOSE, "the raft moved {delta:.4}, and its rider {moved:.4}");
            let is_right = state.ground.is_some_and(|ground| (ground.velocity * s.dt).distance(delta) < CLOSE);
            ensure!(is_right && !state.crushed, "it is {state:.3?}");
        }
    }
    s.walk(rider, fall);
    ensure!(s.state(rider).ground.is_some_and(|ground| ground.velocity == DVec3::ZERO), "the raft has not stopped");
    Ok(())
}

fn a_moving_terrain_shoves_and_does_not_drag(s: &mut Stage) -> Verdict {
    let level = s.level_axes();
    let normal = s.pick(&level);
    let (mut face, gap) = (cells(s, normal), s.maybe(0.0, 1.0));
    let body = s.any_body().against(face, gap);
    let (body, advance) = (s.add(body), s.magnitude(0.005, 4.0));
    let (delta, own) = (normal * advance + s.vector(0.15).reject_from(normal), -normal * s.maybe(0.0, 6.0) * s.dt);
    for _ in 0..10 {
        let expected = (s.body(body).gap(face) - advance + own.dot(normal)).max(0.0);
        face.point += delta;
        s.move_terrain_to(face.point);
        let (dragged, gap) = (s.walk(body, own).reject_from(normal), s.body(body).gap(face));
        ensure!((gap - expected).abs() < CLOSE, "its gap is {gap:.4}, not {expected:.4}");
        ensure!(dragged.length() < CLOSE, "it was dragged {dragged:.4}");
    }
    Ok(())
}

/// A crate on the floor, from x = 0 on, that gravity presses down.
fn add_crate(s: &mut Stage, height: f64, mass: f64) -> Id {
    s.wall(Plane::FLOOR, 12.0);
    let body = s.add(Body::dynamic(Form::Box(DVec3::new(1.5, height, 2.0))).mass(mass).at(v(0.75, height / 2.0)));
    s.push(body, -Y * s.dt);
    body
}

fn a_rider_steps_over_a_low_crate_and_leaves_it_be(s: &mut Stage) -> Verdict {
    s.any_drive();
    let (height, mass) = (s.length(0.15, 0.4), s.magnitude(0.01, 100.0));
    let the_crate = add_crate(s, height, mass);
    let rider = s.person(RIDER).against(Plane { point: DVec3::ZERO, normal: -X }, 0.1);
    let (rider, delta) = (s.add(rider), v(s.pace(2.0, 6.0).max(0.04), -s.pace(0.2, 3.0)));
    while s.at(rider).x < 0.75 {
        ensure!(s.steps as f64 * delta.x < 3.0, "it got only to {:.4}", s.at(rider));
        s.walk(rider, delta);
        ensure!(s.grounded(rider), "it is not grounded at {:.4}", s.at(rider));
    }
    let (feet, ground) = (s.body(rider).feet(), s.state(rider).ground);
    ensure!(
        (feet - height).abs() < CLOSE && ground.is_some_and(|ground| ground.body == Some(the_crate)),
        "its feet are at {feet:.4}"
    );
    ensure!((s.at(the_crate).x - 0.75).abs() < 5.0 * CLOSE, "the crate is at {:.4}", s.at(the_crate));
    Ok(())
}

fn a_rider_pushes_a_tall_crate_by_mass(s: &mut Stage) -> Verdict {
    s.drive = s.pick(&[Drive::Step, Drive::MoveThenStep, Drive::DryRun]);
    let (height, mass) = (s.length(1.0, 2.0), s.magnitude(0.2, 5.0));
    let the_crate = add_crate(s, height, mass);
    let rider = s.person(RIDER).against(Plane { point: DVec3::ZERO, normal: -X }, 0.0);
    let (rider, delta) = (s.add(rider), v(s.pace(1.0, 4.0), -s.pace(0.2, 3.0)));
    let share = if s.drive == Drive::DryRun { 0.0 } else { 1.0 / (1.0 + mass) };
    for _ in 0..10 {
        let (moved, state) = (s.walk(rider, delta), s.state(rider));
        ensure!(moved.distance(X * delta.x * share) < CLOSE, "asked to move {delta:.4}, it moved {moved:.4}");
        let has_met = state.wall.is_some_and(|wall| wall.body == Some(the_crate));
        ensure!(state.ground.is_some() && (has_met || s.drive == Drive::MoveThenStep), "it is {state}");
    }
    Ok(())
}

/// The crate is moved by its velocity, or pushed by another body.
fn a_rider_follows_the_crate_that_it_stands_on(s: &mut Stage) -> Verdict {
    let (height, mass, fall) = (s.length(0.6, 1.2), s.magnitude(0.1, 10.0), -Y * s.pace(0.2, 3.0));
    let the_crate = add_crate(s, height, mass);
    let rider = s.person(RIDER).at(X * 0.75).on(Plane { point: Y * height, normal: Y });
    let (rider, pace) = (s.add(rider), s.pace(0.5, 4.0));
    if s.chance(0.5) {
        let lift = s.maybe(-1.0, 3.0) * s.dt;
        s.push(the_crate, v(pace, lift));
    } else {
        let pusher = s.add(Body::dynamic(Form::Box(DVec3::splat(0.5))).at(v(-0.25, 0.25)));
        s.push(pusher, X * pace);
    }
    let apart = s.at(rider) - s.at(the_crate);
    for _ in 0..15 {
        s.walk(rider, fall);
        let (off, state) = (s.at(rider) - s.at(the_crate) - apart, s.state(rider));
        ensure!(off.length() < 2.0 * CLOSE, "it has slipped {off:.4}");
        ensure!(state.ground.is_some_and(|ground| ground.body == Some(the_crate)), "it is {state}");
    }
    ensure!(s.at(the_crate).x > 0.75 + pace, "the crate has not moved");
    Ok(())
}
