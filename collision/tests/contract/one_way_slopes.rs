//! One-way slopes and curves that are laid from several pieces, as tiles are.

use crate::support::*;

/// Lays a one-way deck through some points: as one sheet, as a sheet for each piece, or as convex slabs.
fn lay<D: Space>(s: &mut Stage<D>, rng: &mut Rng, points: &[Xy]) {
    let slab = |ends: &[Xy]| [ends[0], ends[1], [ends[1][0], ends[1][1] - 0.2], [ends[0][0], ends[0][1] - 0.2]];
    let pieces: Vec<_> = match rng.int(0, 3) {
        0 => vec![s.sheet(points)],
        1 => points.windows(2).map(|ends| s.sheet(ends)).collect(),
        _ => points.windows(2).map(|ends| s.convex_wall(&slab(ends))).collect(),
    };
    for piece in pieces {
        let piece = s.insert(piece).unwrap();
        edit(s, piece, |collider| collider.one_way = Some(D::v(0.0, 1.0)));
    }
}

both_dimensions!(
    fn one_that_stands_up_from_a_crouch_stays_on_top<D: Space>() {
        for mut rng in seeds(30) {
            let (mut s, slope, wave) = (Stage::<D>::plain(), rng.float(-0.5, 0.5), rng.pick(&[0.0, 0.25]));
            let (height, width) = (|x: f32| slope * x + wave * x.sin(), rng.pick(&[0.4, 1.0]));
            let points: Vec<_> = (-12..=12).map(|i| i as f32 * width).map(|x| [x, height(x)]).collect();
            lay(&mut s, &mut rng, &points);
            let shapes =
                rng.pick(&[[1.8, 1.1].map(|tall| s.capsule(0.3, tall)), [1.8, 1.1].map(|tall| s.rect(0.8, tall))]);
            let walker = s.add(|s| s.mover(shapes[0].clone(), [0.0, 1.6]).character(Character::default().snap(0.5)));
            s.walk(walker, [0.0, -1.0], 2);
            s.drive(walker, [rng.float(-0.05, 0.05), -0.05]);
            for step in 0..60 {
                edit(&mut s, walker, |collider| collider.shape = shapes[step / 5 % 2].clone());
                let [_, before] = s.xy(walker);
                s.tick();
                let [x, y] = s.xy(walker);
                assert!(s.state(walker).grounded() && y > height(x) + 0.5, "it fell at step {step}");
                assert!(y - before < 0.45, "step {step} threw it up by {}", y - before);
            }
        }
    }

    fn a_box_whose_stride_ends_just_short_of_a_join_goes_on_over_it<D: Space>() {
        for mut rng in seeds(200) {
            let (mut s, slope) = (Stage::<D>::plain(), rng.float(0.05, 0.4));
            let steeper = slope + rng.float(-0.03, 0.2);
            lay(&mut s, &mut rng, &[[-2.0, -2.0 * slope], [0.0, 0.0], [2.0, 2.0 * steeper]]);
            // From about here, it sinks into the first piece by too little to be stopped.
            let short = rng.float(0.0, 1e-4) / slope;
            let at = [-0.4 - short, 0.9 - short * slope];
            let walker = s.add(|s| s.mover(s.rect(0.8, 1.8), at).character(Character::default().snap(0.3)));
            s.walk(walker, [0.0, -0.05], 1);
            s.walk(walker, [0.05, -0.05], 4);
            s.assert_at(walker, [-0.2 - short, 0.9 + (0.2 - short) * steeper]);
        }
    }

    fn the_tip_of_a_ledge_does_not_shove_one_that_stands_up_beside_it<D: Space>() {
        for (mut s, [aside, up]) in Stage::<D>::each([[0.28, 0.5], [0.2, 0.15], [0.1, 0.3]]) {
            let pieces = s.add_all(|s| [s.wall([-9.0, -0.2], [9.0, 0.0]), s.wall([aside, up - 0.05], [5.0, up])]);
            pieces
                .into_iter()
                .for_each(|piece| edit(&mut s, piece, |collider| collider.one_way = Some(D::v(0.0, 1.0))));
            let walker = s.add(|s| s.mover(s.capsule(0.3, 1.1), [0.0, 0.55]).character(Character::default()));
            s.walk(walker, [0.0, -0.05], 2);
            let upright = s.capsule(0.3, 1.8);
            edit(&mut s, walker, |collider| collider.shape = upright);
            s.run(2);
            s.assert_at(walker, [0.0, 0.9]);
        }
    }

    fn one_that_walks_out_from_under_a_ramp_is_not_lifted_onto_it<D: Space>() {
        for (mut s, sort) in Stage::<D>::each(ground::WALKERS) {
            let pieces = s.add_all(|s| [s.wall([-9.0, -0.2], [9.0, 0.0]), s.sheet(&[[0.0, 0.0], [6.0, 3.0]])]);
            pieces
                .into_iter()
                .for_each(|piece| edit(&mut s, piece, |collider| collider.one_way = Some(D::v(0.0, 1.0))));
            let walker = s.add(|s| s.character(sort, [5.5, 0.0]));
            s.drive(walker, [-0.05, -0.05]);
            for step in 1..=130 {
                s.tick();
                s.assert_at(walker, [5.5 - 0.05 * step as f32, 0.0]);
            }
        }
    }
);
