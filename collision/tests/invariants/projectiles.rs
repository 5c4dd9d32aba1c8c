//! A projectile ends at the first solid and hears nothing past it, and a bounce turns a body once however many cells it hits.

use crate::support::*;

families! {
    a_projectile_hears_nothing_past_its_stop,
    a_projectile_leaves_the_solid_that_it_starts_in,
    a_bounce_on_a_join_turns_a_ball_once,
}

fn facing(x: f64, way: f64) -> Plane {
    Plane { point: X * x, normal: X * way }
}

fn projectile(s: &mut Stage) -> Body {
    let form = if s.chance(0.6) { Form::Ball(s.length(0.05, 0.2)) } else { s.box_form(0.1, 0.4) };
    let mut shot = Body { mass: s.pick(&[None, Some(1.0)]), ..Body::trigger(form) };
    shot.colliders[0].stops = true;
    shot
}

fn entered(s: &Stage, body: Id) -> Vec<Option<Id>> {
    let mut others: Vec<_> =
        s.heard(body).iter().filter(|heard| heard.phase == Phase::Enter).map(|heard| heard.other).collect();
    others.sort();
    others
}

fn a_projectile_hears_nothing_past_its_stop(s: &mut Stage) -> Verdict {
    let (shot, range) = (projectile(s), s.magnitude(3.0, 40.0));
    let (front, mut things, mut distance) = (shot.reach(X), Vec::new(), 0.0);
    // Walls, dynamic solids and triggers stand across its way, one behind another.
    for _ in 0..5 {
        distance += s.length(0.1, 0.4 * range);
        let panel = Body::dynamic(Form::Box(DVec3::new(0.05, 3.0, 3.0))).against(facing(front, 1.0), distance);
        let (sort, slab) = (s.count(0, 3), Slab { thickness: 0.05, ..s.slab_in(facing(front + distance, -1.0), 4.0) });
        things.push(match sort {
            0 => (distance, true, s.build(slab).body()),
            1 => (distance, true, Some(s.add(panel))),
            _ => (distance, false, Some(s.add(Body::trigger(panel.colliders[0].form.clone()).at(panel.position)))),
        });
    }
    let stop = things.iter().find(|thing| thing.1).map_or(f64::MAX, |thing| thing.0);
    let mut expected: Vec<_> = things.iter().filter(|thing| thing.0 <= stop.min(range)).map(|thing| thing.2).collect();
    expected.sort();
    (0..s.pick(&[0, 1, 70])).for_each(|_| s.step());
    let (shot, before) =
        (s.add(shot), things.iter().flat_map(|thing| thing.2).map(|id| (id, s.at(id))).collect::<Vec<_>>());
    let moved = s.walk(shot, X * range);
    ensure!(moved.distance(X * stop.min(range)) < CLOSE, "it moved {moved:.4}, with a solid {stop:.4} ahead");
    if things.iter().all(|thing| (thing.0 - range).abs() > 0.01) {
        ensure!(entered(s, shot) == expected, "it heard {:?}, not {expected:?}", entered(s, shot));
        let blocked = s.blocked(shot);
        ensure!(blocked.is_some_and(|normal| normal.distance(-X) < 0.01) == (stop < range), "blocked is {blocked:.3?}");
    }
    ensure!(before.iter().all(|&(id, at)| s.at(id).distance(at) < CLOSE), "it pushed something");
    Ok(())
}

fn a_projectile_leaves_the_solid_that_it_starts_in(s: &mut Stage) -> Verdict {
    let form = if s.chance(0.5) { Form::Ball(0.5) } else { Form::Capsule { radius: 0.5, height: 2.0 } };
    let shooter = Body { mass: s.pick(&[None, Some(1.0)]), ..Body::dynamic(form) };
    s.add(shooter);
    (0..s.pick(&[0, 1, 70])).for_each(|_| s.step());
    let (level, radius) = (s.level_axes(), s.length(0.05, 0.2));
    let (way, mut shot) = (s.pick(&level), projectile(s));
    shot.colliders[0].form = Form::Ball(radius);
    let start = way * s.pick(&[0.0, 0.3, 0.5 + radius]);
    let (shot, delta) = (s.add(shot.at(start)), way * s.magnitude(0.1, 5.0));
    for _ in 0..3 {
        let moved = s.walk(shot, delta);
        ensure!(moved.distance(delta) < CLOSE, "asked to move {delta:.4}, it moved {moved:.4}");
        ensure!(s.heard(shot).is_empty(), "it heard {:.3?}", s.heard(shot));
    }
    Ok(())
}

fn a_bounce_on_a_join_turns_a_ball_once(s: &mut Stage) -> Verdict {
    let slab = Slab { rotation: s.maybe_tilt(180.0), ..s.slab(8.0) };
    s.build(slab);
    let ball = if s.chance(0.5) { projectile(s) } else { Body::dynamic(s.convex_form()) };
    let (normal, restitution) = (slab.plane().normal, s.pick(&[0.0, 0.5, 1.0]));
    let (along, into) = (slab.rotation * s.vector(0.3).with_y(0.0), s.length(0.05, 0.5));
    let landing = ball.at(slab.rotation * X * (slab.pitch + s.hair())).against(slab.plane(), 0.0);
    let start = landing.position - (along - normal * into) * 1.5;
    let ball = s.add(landing.at(start));
    s.walk(ball, along - normal * into);
    ensure!(s.blocked(ball).is_none(), "in the air, blocked is {:.3?}", s.blocked(ball));
    s.step();
    let (blocked, bounced) = (s.blocked(ball), s.bounced(ball, restitution));
    ensure!(
        blocked.is_some_and(|blocked| blocked.distance(normal) < 0.02),
        "blocked is {blocked:.3?}, not {normal:.3}"
    );
    let right = along + normal * into * restitution;
    ensure!(bounced.distance(right) < 0.01, "it bounces by {bounced:.4}, not {right:.4}");
    Ok(())
}
