//! A packed crowd so fast that each step pushes its bodies back past their usual margins.

use crate::support::crowd::*;
use crate::support::*;

both_dimensions!(
    fn a_fast_packed_crowd_finds_few_more_candidates_than_a_slower_one<D: Space>() {
        let candidates = |pace: f32| {
            let mut world = World::<D>::default();
            let (bodies, side) = crowd(&mut world, &mut Rng::new(1), 400, &[Sort::Ball], &[1.0]);
            (0..200).for_each(|_| _ = chase(&mut world, &bodies, D::Vector::splat(side as f32 / 2.0), pace));
            world.step(DT).unwrap().candidates as f32
        };
        // The usual margin holds the slower pace.
        let (slower, faster) = (candidates(0.2), candidates(0.3));
        assert!(faster < 1.8 * slower, "{slower} and {faster}");
    }

    fn a_fast_packed_crowd_stays_in_its_pen_and_goes_on_the_same_from_a_snapshot<D: Space>() {
        for walls in [Pen::ThinBoxes, Pen::Cells, Pen::Sheets] {
            let (mut world, pace) = (World::<D>::default(), 0.35);
            let (bodies, side) = crowd(&mut world, &mut Rng::new(2), 200, &[Sort::Ball, Sort::Cuboid], &[1.0, 3.0]);
            pen(&mut world, walls, side);
            // The pack forms in the open, and then brings its wide margins up to a wall.
            let goal = |step: u16| D::Vector::splat(side as f32 / 2.0) + D::v(f32::from(step.max(40) - 40) * 0.2, 0.0);
            for step in 0..120 {
                let mut copy = World::<D>::from_snapshot(&world.snapshot()).unwrap();
                assert!(chase(&mut world, &bodies, goal(step), pace) == chase(&mut copy, &bodies, goal(step), pace));
                assert_eq!(copy.state_hash(), world.state_hash(), "{walls:?}, step {step}");
                assert_penned(&world, &bodies, side);
            }
        }
    }
);
