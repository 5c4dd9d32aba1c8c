//! Swept bodies keep their order, and hear all that is on their path and nothing else.

use crate::support::*;

families! {
    a_rammed_row_keeps_its_order,
    a_moving_wall_keeps_swept_bodies_ahead_of_it,
    a_ball_that_is_squeezed_against_a_wall_is_not_fired_out,
    a_swept_pair_shares_the_rest_of_its_move_by_mass,
    a_shot_hears_what_is_on_its_path_and_nothing_else,
    a_sliding_shot_hears_its_bent_path,
    a_shot_reports_its_first_touch,
    a_pooled_shot_enters_again,
}

/// Dynamic bodies may overlap a little, so these checks are looser than those against walls.
const GIVE: f64 = 0.05;

fn facing(x: f64, way: f64) -> Plane {
    Plane { point: X * x, normal: X * way }
}

/// Bodies along the x-axis from x = 0, of which one in each two neighbours is swept.
fn row(s: &mut Stage, count: usize, gaps: f64) -> Vec<Id> {
    // Three balls that are pressed in a line may fairly buckle, and so may two if rounding puts them off the line.
    let round = count == 2 && s.chance(0.5) && s.allows_cells();
    let (plain, mut end, mut row) = (s.count(0, 2), 0.0, Vec::new());
    for i in 0..count {
        let form = if round { Form::Ball(s.length(0.1, 0.5)) } else { s.box_form(0.4, 1.0) };
        let body = Body::dynamic(form).mass(s.pick(&[1.0, 1.0, 3.0, 50.0, 1000.0]));
        let body = if i % 2 == plain { body } else { body.swept() }.against(facing(end, 1.0), s.maybe(0.0, gaps));
        end = body.reach(X);
        row.push(s.add(body));
    }
    row
}

fn is_in_order(s: &Stage, row: &[Id]) -> Verdict {
    for pair in row.windows(2) {
        let [back, front] = [pair[0], pair[1]].map(|body| s.at(body));
        ensure!(back.x < front.x, "b{} at {back:.4} has passed b{} at {front:.4}", pair[0], pair[1]);
        ensure!(back.with_x(0.0).length() < GIVE, "b{} has left the row, for {back:.4}", pair[0]);
    }
    Ok(())
}

fn a_rammed_row_keeps_its_order(s: &mut Stage) -> Verdict {
    let count = s.pick(&[2, 2, 3, 5, 7]);
    let row = row(s, count, 1.5);
    let end = s.body(row[count - 1]).reach(X) + s.maybe(0.0, 3.0);
    let (wall, delta) = (s.wall(facing(end, -1.0), 4.0), X * s.magnitude(0.5, 100.0));
    note!(s, "the first moves {:.3}", delta.x);
    for delta in [delta, delta, DVec3::ZERO] {
        s.walk(row[0], delta);
        is_in_order(s, &row)?;
        // A longer row may be squeezed.
        let overlap = s.body(row[0]).reach(X) + s.body(row[1]).reach(-X);
        ensure!(count > 2 || overlap < GIVE, "the first is {overlap:.4} into the second");
        ensure!(s.gap(row[count - 1], wall) > -CLOSE, "the last is {:.4} into the wall", -s.gap(row[count - 1], wall));
    }
    Ok(())
}

fn a_moving_wall_keeps_swept_bodies_ahead_of_it(s: &mut Stage) -> Verdict {
    let (wall, count) = (s.moving_wall(facing(0.0, 1.0), 4.0), s.count(2, 3));
    let row = row(s, count, 0.3);
    let (advance, against) = (s.pace(1.0, 12.0), s.maybe(0.0, 6.0) * s.dt);
    note!(s, "the wall moves {advance:.4}, and the last {:.4}", -against);
    s.push(wall.id(), X * advance);
    for _ in 0..25 {
        s.walk(row[count - 1], -X * against);
        ensure!(s.gap(row[0], wall) > -CLOSE, "the first is {:.4} into the wall", -s.gap(row[0], wall));
        is_in_order(s, &row)?;
    }
    Ok(())
}

fn a_ball_that_is_squeezed_against_a_wall_is_not_fired_out(s: &mut Stage) -> Verdict {
    let (wall, radius, mass) = (s.wall(facing(0.0, 1.0), 9.0), s.length(0.1, 0.4), s.magnitude(1.0, 1000.0));
    let ball = s.add(Body::dynamic(Form::Ball(radius)).swept().at(X * radius));
    let (aside, delta) = (Y * radius * s.magnitude(1e-4, 0.3), -X * s.length(0.2, 1.0));
    let ram = s.add(Body::dynamic(Form::Ball(radius)).swept().mass(mass).at(X * (3.0 * radius + 0.05) + aside));
    for _ in 0..4 {
        let from = s.at(ball);
        s.walk(ram, delta);
        ensure!(s.gap(ball, wall) > -CLOSE, "it is {:.4} into the wall", -s.gap(ball, wall));
        ensure!(s.at(ball).distance(from) < 4.0 * delta.length() + 2.0 * radius, "it moved {:.4}", s.at(ball) - from);
    }
    Ok(())
}

fn entered(s: &Stage, body: Id) -> Vec<Option<Id>> {
    let mut others: Vec<_> =
        s.heard(body).iter().filter(|heard| heard.phase == Phase::Enter).map(|heard| heard.other).collect();
    others.sort();
    others.dedup();
    others
}

/// A wall stands just beyond where they end, and a thin trigger on the way of the one that is knocked.
fn a_swept_pair_shares_the_rest_of_its_move_by_mass(s: &mut Stage) -> Verdict {
    let mut bodies = [(); 2].map(|()| {
        let form = if s.chance(0.5) { Form::Ball(s.length(0.2, 0.5)) } else { s.box_form(0.4, 1.0) };
        Body::dynamic(form).mass(s.pick(&[1.0, 1.0, 4.0, 1000.0]))
    });
    bodies[0].character = s.chance(0.3).then_some(Controller::DEFAULT);
    let ([first, second], gap, rest) = (bodies, s.length(0.1, 3.0), s.length(0.5, 8.0));
    let second = if s.chance(0.5) { second.swept() } else { second }.against(facing(first.reach(X), 1.0), gap);
    let shared = rest * first.mass.unwrap() / (first.mass.unwrap() + second.mass.unwrap());
    let (front, is_heard) = (second.reach(X), second.colliders[0].swept && shared > 0.2);
    let ends = [X * (gap + shared), second.position + X * shared];

    let (first, second) = (s.add(first.swept()), s.add(second));
    let beyond = s.length(0.05, 1.0);
    let wall = s.wall(facing(front + shared + beyond, -1.0), 4.0);
    let trigger = s.add(Body::trigger(Form::Box(DVec3::new(0.05, 2.0, 2.0))).at(X * (front + 0.1)));
    s.walk(first, X * (gap + rest));
    let at = [s.at(first), s.at(second)];
    ensure!(at[0].distance(ends[0]).max(at[1].distance(ends[1])) < 5.0 * CLOSE, "they end at {at:.4?}, not {ends:.4?}");
    ensure!(entered(s, first).contains(&Some(second)), "the first did not hear the second");
    ensure!(!is_heard || entered(s, second).contains(&Some(trigger)), "the second did not hear the trigger");
    let mut met = [entered(s, first), entered(s, second)].concat();
    met.extend(s.is_character(first).then(|| s.state(first).wall).flatten().map(|wall| wall.body));
    ensure!(!met.iter().any(|&other| wall.is(other)), "one of them reports a wall that it never reached");
    Ok(())
}

fn a_shot_hears_what_is_on_its_path_and_nothing_else(s: &mut Stage) -> Verdict {
    s.drive = s.pick(&[Drive::Step, Drive::MoveThenStep]);
    let (mut shot, range) = (s.any_body().swept(), s.magnitude(3.0, 60.0));
    if shot.character.is_none() && s.chance(0.4) {
        shot.colliders.iter_mut().for_each(|collider| collider.solid = false);
    }
    let (front, stop) = (shot.reach(X), range * s.number(0.3, 1.3));
    let travel = if shot.colliders[0].solid { stop.min(range) } else { range };
    let wall = s.wall(facing(front + stop, -1.0), 4.0);

    // Each trigger is a wide panel across the path, or one that ends just above or below it.
    let mut expected = Vec::new();
    for _ in 0..6 {
        let (distance, thickness) = (s.length(0.05, 1.2 * range), s.length(0.02, 0.5));
        let panel = Body::trigger(Form::Box(DVec3::new(thickness, 6.0, 6.0))).against(facing(front, 1.0), distance);
        let (side, clearance, across) = (s.pick(&[Y, -Y]), s.length(0.02, 0.3), s.chance(0.6));
        let beside = Plane { point: side * shot.reach(side), normal: side };
        if (distance - travel).abs() > 0.02 {
            let panel = s.add(if across { panel } else { panel.against(beside, clearance) });
            expected.extend((across && distance < travel).then_some(Some(panel)));
        }
    }
    let shot = s.add(shot);
    note!(s, "moves {range:.3} by {:?}, with the wall {stop:.3} ahead", s.drive);
    s.step();
    s.walk(shot, X * range);
    let (walls, triggers): (Vec<_>, Vec<_>) = entered(s, shot).into_iter().partition(|&other| wall.is(other));
    ensure!(triggers == expected, "it heard {triggers:?}, not {expected:?}");
    ensure!(
        (stop - range).abs() < 0.02 || walls.is_empty() == (stop > range),
        "it heard the wall {} times",
        walls.len()
    );
    Ok(())
}

fn a_sliding_shot_hears_its_bent_path(s: &mut Stage) -> Verdict {
    let (radius, height, before, after) =
        (s.length(0.05, 0.3), s.length(4.0, 6.0), s.length(1.0, 3.0), s.length(5.0, 8.0));
    let slab = Slab { materials: &[Material::Box, Material::Sheet, Material::Cells], ..s.slab(12.0) };
    s.build(slab);
    let [start, bend, end] = [v(-before, height), DVec3::ZERO, X * after].map(|point| point + Y * radius);
    let delta = (bend - start) * (before + after) / before;
    let shot = s.add(Body::dynamic(Form::Ball(radius)).swept().at(start));
    let mut trigger = |at| Some(s.add(Body::trigger(Form::Ball(0.1)).at(at)));
    let expected = [trigger(start.lerp(bend, 0.6)), trigger(bend.lerp(end, 0.5))];
    let off_path = [trigger(start.lerp(end, 0.5)), trigger(start + delta * 0.9)];
    s.walk(shot, delta);
    ensure!(s.at(shot).distance(end) < CLOSE, "it ends at {:.4}, not {end:.4}", s.at(shot));
    let heard = entered(s, shot);
    let is_right = expected.iter().all(|on| heard.contains(on)) && !off_path.iter().any(|off| heard.contains(off));
    ensure!(is_right, "it heard {heard:?}, with {expected:?} on its path and {off_path:?} off it");
    Ok(())
}

/// A swept trigger ends its step anywhere inside a wall, or beyond it.
fn a_shot_reports_its_first_touch(s: &mut Stage) -> Verdict {
    let slab = Slab {
        materials: &[Material::Box, Material::Hull, Material::Sheet, Material::Cells],
        ..s.slab_in(facing(0.0, -1.0), 8.0)
    };
    s.build(slab);
    let (gap, form) =
        (s.length(0.2, 4.0), if s.chance(0.5) { Form::Ball(s.length(0.05, 0.2)) } else { s.box_form(0.1, 0.4) });
    let shot = Body::trigger(form).swept().at(s.vector(2.0)).against(slab.plane(), gap);
    let (shot, advance) = (s.add(shot), gap + s.length(0.05, 2.5));
    let delta = (X + s.vector(0.3).with_x(0.0)) * advance;
    s.walk(shot, delta);
    let heard = s.heard(shot);
    let first = heard
        .iter()
        .filter(|heard| heard.fraction.is_some())
        .min_by(|a, b| a.fraction.partial_cmp(&b.fraction).unwrap());
    let Some(first) = first else { return Err(format!("no event has a fraction: {heard:.3?}")) };
    let early = gap - f64::from(first.fraction.unwrap()) * advance;
    let is_right = early.abs() < 2.0 * CLOSE && first.normal.distance(X) < 0.05 && first.point.x.abs() < 2.0 * CLOSE;
    ensure!(is_right, "it touched x = 0 at {:.4} of the step, but heard {first:.4?}", gap / advance);
    Ok(())
}

fn a_pooled_shot_enters_again(s: &mut Stage) -> Verdict {
    let boss = Body { mass: None, ..Body::dynamic(s.box_form(2.0, 3.0)) };
    let shot = Body::trigger(s.convex_form()).at(s.vector(0.8));
    let shot = if s.chance(0.5) { shot.swept() } else { shot };
    let (boss, shot, elsewhere) = (s.add(boss), s.add(shot), s.vector(0.8));
    (0..s.pick(&[1, 2, 80])).for_each(|_| s.step());
    s.set_enabled(shot, false);
    s.teleport(shot, elsewhere);
    s.set_enabled(shot, true);
    s.step();
    let phases: Vec<_> = s.heard(boss).iter().map(|heard| heard.phase).collect();
    ensure!(phases == [Phase::Exit, Phase::Enter], "its target heard {phases:?}");
    Ok(())
}
