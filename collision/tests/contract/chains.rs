//! Rows and stacks that end at a wall hold within one step, whatever their masses.

use crate::support::*;

/// Bodies one unit wide, flush in a row from x = 0 on, and made in any order.
fn row<D: Space>(s: &mut Stage<D>, rng: &mut Rng, count: usize, is_character: bool) -> Vec<BodyId> {
    let (mut places, mut row) = ((0..count).collect::<Vec<_>>(), vec![]);
    while !places.is_empty() {
        let place = places.swap_remove(rng.below(places.len()));
        let shape = if rng.chance(0.3) { s.ball(0.5) } else { s.rect(1.0, 3.0) };
        let body = s.mover(shape, [place as f32 + 0.5, 0.0]).mass(rng.pick(&[0.01, 1.0, 1.0, 50.0, 1000.0]));
        row.push((place, s.add(|s| if is_character { body.character(s.controller()) } else { body })));
    }
    row.sort_by_key(|&(place, _)| place);
    row.into_iter().map(|(_, body)| body).collect()
}

/// Unit boxes that have stood on a floor for a while, each trying to fall. All but the top one have a mass of 1.
fn stack<D: Space>(s: &mut Stage<D>, count: usize, top_mass: f32, fall: f32) -> Vec<BodyId> {
    s.add(|s| s.wall([-9.0, -1.0], [9.0, 0.0]));
    let mass = |place| if place + 1 == count { top_mass } else { 1.0 };
    let add = |place| s.add(|s| s.mover(s.rect(1.0, 1.0), [0.0, place as f32 + 0.5]).mass(mass(place)));
    let stack: Vec<_> = (0..count).map(add).collect();
    stack.iter().for_each(|&body| s.drive(body, [0.0, -fall]));
    s.walk(stack[0], [0.0, -fall], 60);
    stack
}

#[track_caller]
fn assert_flush_from<D: Space>(s: &Stage<D>, row: &[BodyId], start: f32) {
    for (place, &body) in row.iter().enumerate() {
        s.assert_at(body, [start + place as f32 + 0.5, 0.0]);
    }
}

both_dimensions!(
    fn a_moving_wall_shoves_a_whole_row_in_every_step<D: Space>() {
        for mut rng in seeds(20) {
            let mut s = Stage::<D>::plain();
            s.configure(Settings::default().iterations(rng.pick(&[1, 6])));
            let (count, pace) = (rng.pick(&[2, 5, 12]), rng.pick(&[0.01, 0.1, 0.4]));
            let (row, wall) = (row(&mut s, &mut rng, count, false), s.add(|s| s.wall([-0.1, -9.0], [0.0, 9.0])));
            for step in 1..=20 {
                s.walk(wall, [pace, 0.0], 1);
                assert_flush_from(&s, &row, pace * step as f32);
            }
        }
    }

    fn a_pressed_row_stands_and_does_not_jump_when_its_load_goes<D: Space>() {
        for mut rng in seeds(20) {
            let mut s = Stage::<D>::plain();
            let (count, pace) = (rng.pick(&[3, 6, 12]), rng.pick(&[0.003, 0.08, 0.3]));
            let mut row = row(&mut s, &mut rng, count, false);
            s.add(|s| s.wall([-0.1, -9.0], [0.0, 9.0]));
            row.iter().for_each(|&body| s.drive(body, [-pace, 0.0]));
            while let Some(&last) = row.last() {
                for _ in 0..30 {
                    s.tick();
                    assert_flush_from(&s, &row, 0.0);
                }
                s.remove(last).unwrap();
                row.pop();
            }
        }
    }

    fn a_crushed_row_keeps_its_order_says_so_and_recovers<D: Space>() {
        for mut rng in seeds(20) {
            let mut s = Stage::<D>::plain();
            let count = rng.pick(&[2, 3, 6]);
            let (row, length) = (row(&mut s, &mut rng, count, true), count as f32);
            let [press, _] =
                s.add_all(|s| [s.wall([-2.0, -9.0], [-1.0, 9.0]), s.wall([length, -9.0], [length + 1.0, 9.0])]);
            let crushed = |s: &Stage<D>| row.iter().filter(|&&body| s.state(body).crushed).count();
            s.walk(press, [0.1, 0.0], 10);
            assert_eq!(crushed(&s), 0, "there is just room");
            for _ in 0..20 {
                s.walk(press, [0.03 * (length - 1.0), 0.0], 1);
                assert_eq!(crushed(&s), count);
                assert!(row.iter().map(|&body| s.xy(body)[0]).is_sorted());
            }
            s.walk(press, [-length, 0.0], 1);
            s.walk(press, [0.0; 2], 2);
            assert_eq!(crushed(&s), 0);
            assert_flush_from(&s, &row, 0.0);
        }
    }

    fn a_heavy_body_and_the_light_one_under_it_slide_freely<D: Space>() {
        for (mut s, mass) in Stage::<D>::each([1.0, 30.0, 1000.0]) {
            let [light, heavy, _] = s.add_all(|s| {
                let heavy = s.mover(s.ball(0.5), [0.0, 1.5]).mass(mass);
                [s.mover(s.rect(20.0, 1.0), [0.0, 0.5]), heavy, s.wall([-30.0, -1.0], [30.0, 0.0])]
            });
            s.drive(light, [-0.02, -0.08]);
            s.walk(heavy, [0.05, -0.08], 100);
            s.assert_at(light, [-2.0, 0.5]);
            s.assert_at(heavy, [5.0, 1.5]);
        }
    }

    fn a_load_puts_no_friction_on_any_box_of_a_stack<D: Space>() {
        for mut rng in seeds(30) {
            let mut s = Stage::<D>::plain();
            let (count, fall) = (rng.pick(&[3, 10, 30]), rng.pick(&[0.01, 0.1, 0.4]));
            let stack = stack(&mut s, count, rng.pick(&[1.0, 30.0, 1000.0]), fall);
            let slider = rng.below(count);
            s.walk(stack[slider], [0.05, -fall], 10);
            for (place, &body) in stack.iter().enumerate() {
                s.assert_at(body, [if place == slider { 0.5 } else { 0.0 }, place as f32 + 0.5]);
            }
        }
    }

    fn a_box_under_a_load_is_shoved_aside_by_its_own_mass<D: Space>() {
        for (mut s, (count, top)) in Stage::<D>::each([(2, 1000.0), (10, 1000.0), (30, 1.0)]) {
            let stack = stack(&mut s, count, top, 0.1);
            let pusher = s.add(|s| s.mover(s.ball(0.4), [-0.9, 0.4]));
            s.walk(pusher, [0.05, 0.0], 10);
            s.assert_at(stack[0], [0.25, 0.5]);
            s.assert_at(stack[1], [0.0, 1.5]);
        }
    }
);
