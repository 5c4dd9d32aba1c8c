//! A far body, the order of a body's colliders, sleep, and a snapshot and restore each change nothing.

use crate::support::*;

families! {
    a_far_body_changes_nothing,
    a_far_jam_moves_nothing,
    sleep_changes_nothing,
    a_snapshot_and_restore_changes_nothing,
    a_ray_forgets_cells_that_were_unloaded,
    the_order_of_a_bodys_colliders_changes_nothing,
}

/// What a game could see of a body after a step.
struct Seen {
    step: usize,
    body: Id,
    at: DVec3,
    /// Its state and each of its events, to the bit.
    details: Vec<String>,
}

fn with_any_modes(s: &mut Stage, mut body: Body) -> Body {
    if let Some(controller) = &mut body.character {
        (controller.floating, controller.bodies_as_ground) = (s.chance(0.15), s.chance(0.3));
        controller.corner_correction = s.maybe(0.05, 0.2);
    }
    body.colliders[0].surface_velocity = X * s.maybe(-2.0, 2.0);
    body
}

/// Some random play. `meddle` is called before each step, with its number, and must make no random choice.
fn play(s: &mut Stage, meddle: impl Fn(&mut Stage, usize)) -> Vec<Seen> {
    s.wall(Plane::FLOOR, 8.0);
    s.wall(Plane { point: X * 3.0, normal: -X }, 6.0);
    // What a world starts with is taken for the level, and sleeps at once.
    s.step();
    let deck = Slab { at: v(-4.0, 0.5), materials: Material::BODIES, one_way: s.chance(0.5), ..s.slab(1.5) };
    let deck = Slab { thickness: 0.25, ..deck };
    let (deck_top, deck) = (deck.plane(), s.build(deck).id());
    let loner = Body { mass: s.pick(&[None, Some(1.0)]), ..s.prop().at(v(-8.0, 6.0)) };

    // They start apart and at rest, so that waiting changes nothing.
    let mut bodies = vec![deck, s.add(loner)];
    for (x, mut floor) in [(-4.0, deck_top), (0.5, Plane::FLOOR)] {
        for _ in 0..s.count(1, 3) {
            let body = s.any_body().mass(s.pick(&[1.0, 1.0, 5.0, 100.0])).at(X * x).against(floor, 0.01);
            let body = if s.chance(0.2) { body.swept() } else { body };
            let body = with_any_modes(s, body);
            floor.point = Y * body.reach(Y);
            bodies.push(s.add(body));
        }
    }
    s.step();

    let mut seen = Vec::new();
    for step in 0..25 {
        meddle(s, step);
        let (body, delta) = (s.pick(&bodies), s.vector(6.0) * s.dt);
        match s.count(0, 7) {
            0 => s.shift(body, delta, true),
            1 if s.is_character(body) => s.drop_through(body),
            2 => {
                s.shift(body, DVec3::ZERO, true);
                s.teleport(body, s.at(body) + delta);
            }
            _ => s.push(body, delta - Y * 3.0 * s.dt),
        }
        s.step();
        for &body in &bodies {
            let state = s.is_character(body).then(|| format!("{:?}", s.state(body)));
            let details = state.into_iter().chain(s.heard(body).iter().map(|heard| format!("{heard:?}"))).collect();
            seen.push(Seen { step, body, at: s.at(body), details });
        }
    }
    seen
}

fn changes_nothing(s: &mut Stage, meddle: impl Fn(&mut Stage, usize)) -> Verdict {
    let alone = play(&mut s.twin(), |_, _| {});
    for (Seen { step, body, at, details }, alone) in play(s, meddle).into_iter().zip(alone) {
        ensure!(at == alone.at, "after move {step} b{body} is at {at}, and left alone at {}", alone.at);
        for i in 0..details.len().max(alone.details.len()) {
            let (got, alone) = (details.get(i), alone.details.get(i));
            ensure!(got == alone, "after move {step} b{body} has {got:?}, and left alone {alone:?}");
        }
    }
    Ok(())
}

fn a_far_body_changes_nothing(s: &mut Stage) -> Verdict {
    let (far, delta, arrival) = (s.any_body().at(X * s.length(200.0, 1000.0)), s.vector(2.0), s.count(0, 10));
    let far = if s.chance(0.3) { far.swept() } else { far };
    changes_nothing(s, |s, step| {
        if step == arrival {
            let far = s.add(far.clone());
            s.push(far, delta);
        }
    })
}

/// Boxes of mixed masses are driven hard onto a block. They may cost the world more rounds, so bits may differ.
fn a_far_jam_moves_nothing(s: &mut Stage) -> Verdict {
    let (far, count) = (X * s.length(200.0, 1000.0), s.count(2, 8));
    let jam = |s: &mut Stage, step| {
        if step == 0 {
            let block = Body::dynamic(Form::Box(DVec3::ONE));
            s.add(Body { mass: None, ..block.clone().at(far - Y) });
            for i in 0..count {
                let body = s.add(block.clone().mass(10f64.powi(i as i32 % 4)).at(far + Y * 0.7 * i as f64));
                s.push(body, -Y * 0.2);
            }
        }
    };
    let alone = play(&mut s.twin(), |_, _| {});
    for (Seen { step, body, at, .. }, alone) in play(s, jam).into_iter().zip(alone) {
        ensure!(
            at.distance(alone.at) < 0.01,
            "after move {step} b{body} is at {at:.4}, and left alone at {:.4}",
            alone.at
        );
    }
    Ok(())
}

fn sleep_changes_nothing(s: &mut Stage) -> Verdict {
    changes_nothing(s, |s, step| (0..if step == 0 { 80 } else { 0 }).for_each(|_| s.step()))
}

fn a_snapshot_and_restore_changes_nothing(s: &mut Stage) -> Verdict {
    let period = s.count(3, 12);
    changes_nothing(s, |s, step| {
        if step % period == period - 1 {
            s.save_and_restore();
        }
    })
}

fn a_ray_forgets_cells_that_were_unloaded(s: &mut Stage) -> Verdict {
    s.square_up();
    let (cell, far) = (DVec3::splat(s.length(0.5, 2.0)), IVec3::new(-(s.count(8, 200) as i32), 0, 0));
    let fills =
        vec![(Terrain::whole_cell(), IVec3::new(0, -40, -8), IVec3::new(0, 40, 8)), (Terrain::whole_cell(), far, far)];
    s.add_terrain(&Terrain { cell, origin: DVec3::ZERO, fills });
    s.unload(IVec3::new(-256, -64, -64), IVec3::new(-1, 63, 63));
    let rays: Vec<_> = (0..8).map(|_| (s.vector(1.5) - X * 4.0, X + s.vector(0.3))).collect();
    let before: Vec<_> = rays.iter().map(|&(from, direction)| s.ray(from, direction)).collect();
    s.save_and_restore();
    for ((from, direction), before) in rays.into_iter().zip(before) {
        let after = s.ray(from, direction);
        ensure!(before.is_some() && after == before, "a ray hit {before:?}, and after a restore {after:?}");
    }
    Ok(())
}

fn the_order_of_a_bodys_colliders_changes_nothing(s: &mut Stage) -> Verdict {
    let path = |s: &mut Stage, reversed: bool| {
        let slab = Slab { rotation: s.maybe_tilt(30.0), ..s.slab(10.0) };
        s.build(slab);
        s.wall(Plane { point: X * 2.5, normal: -X }, 8.0);
        let mut body = s.convex_prop();
        for _ in 0..s.count(1, 2) {
            body.colliders.push(Collider::new(s.convex_form(), s.vector(0.5)));
        }
        body.character = s.chance(0.4).then_some(s.any_controller());
        if reversed {
            body.colliders.reverse();
        }
        let (body, rate) = (s.add(body.on(slab.plane())), s.maybe(-0.2, 0.2));
        let delta = v(s.length(0.05, 0.3), -s.length(0.02, 0.2)) + s.sideways(0.1);
        let stride = |_| {
            s.set_rotation(body, turn(rate) * s.body(body).rotation);
            s.walk(body, delta)
        };
        (0..20).map(stride).collect::<Vec<_>>()
    };
    let in_order = path(&mut s.twin(), false);
    for (i, (reversed, in_order)) in path(s, true).into_iter().zip(in_order).enumerate() {
        ensure!(
            reversed.distance(in_order) < CLOSE,
            "move {} is {reversed:.4}, and in the other order {in_order:.4}",
            i + 1
        );
    }
    Ok(())
}
