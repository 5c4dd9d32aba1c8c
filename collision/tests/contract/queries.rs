//! Rays, casts, overlaps, points and nearest: the rules and the awkward cases.

use crate::support::ground::*;
use crate::support::*;

const RIGHT: Xy = [1.0, 0.0];

/// The bodies that each of five queries finds first, looking right from the origin at things on the x axis.
fn found_by_each<D: Space>(s: &Stage<D>, filter: Filter<D>) -> [Option<BodyId>; 5] {
    let (from, right) = (s.at([0.0; 2]), s.direction(RIGHT));
    let first = |hit: Option<Hit<D>>| hit.and_then(|hit| hit.target.body());
    let overlapped = s.overlap(&s.rect(40.0, 0.1), Pose::at(from), filter).unwrap();
    [
        first(s.ray(from, right, filter).unwrap()),
        first(s.ray_all(from, right, filter).unwrap().first().copied()),
        first(s.cast(&s.ball(0.1), Pose::at(from), right, filter).unwrap()),
        first(s.nearest(from, filter).unwrap()),
        overlapped.first().and_then(Target::body),
    ]
}

both_dimensions!(
    fn queries_see_an_insert_a_move_a_restore_and_a_removal_with_no_step<D: Space>() {
        for (mut s, mass) in Stage::<D>::each([None, Some(1.0)]) {
            let distance = |s: &Stage<D>| s.shoot([0.0; 2], RIGHT, Filter::default()).map(|hit| hit.distance);
            let body = s.add(|s| s.mover(s.ball(1.0), [5.0, 0.0]));
            s.set_mass(body, mass).unwrap();
            s.assert_length(distance(&s).unwrap(), 4.0);
            let saved = s.snapshot();
            s.teleport(body, [9.0, 0.0]);
            s.assert_length(distance(&s).unwrap(), 8.0);
            s.restore(&saved).unwrap();
            s.assert_length(distance(&s).unwrap(), 4.0);
            assert_eq!(found_by_each(&s, Filter::default()), [Some(body); 5]);
            s.remove(body).unwrap();
            assert_eq!(found_by_each(&s, Filter::default()), [None; 5]);
        }
    }

    fn every_query_obeys_the_filter<D: Space>() {
        for mut s in Stage::<D>::all() {
            let trigger = s.add(|s| s.trigger(s.ball(0.5), [2.0, 0.0]));
            s.add(|s| s.mover(s.ball(0.5), [3.0, 0.0]).disabled());
            let [near, far] = [4.0, 6.0].map(|x| s.add(|s| s.mover(s.ball(0.5), [x, 0.0])));
            edit(&mut s, far, |collider| (collider.layer, collider.mask) = (2, 0));
            let (filter, left_out) = (Filter::default(), [near]);
            let not_near = |target: &Target<D>| target.body() != Some(near);
            assert_eq!(found_by_each(&s, filter), [Some(near); 5]);
            assert_eq!(found_by_each(&s, filter.triggers()), [Some(trigger); 5]);
            assert_eq!(found_by_each(&s, filter.mask(2)), [Some(far); 5]);
            assert_eq!(found_by_each(&s, filter.mask(4)), [None; 5]);
            assert_eq!(found_by_each(&s, filter.exclude(&left_out)), [Some(far); 5]);
            assert_eq!(found_by_each(&s, filter.predicate(&not_near)), [Some(far); 5]);
            assert_eq!(found_by_each(&s, filter.max_distance(s.length(3.3)))[..4], [None; 4]);
            assert_eq!(s.point(s.at([2.0, 0.0]), filter), Ok(vec![]));
            assert_eq!(only(s.point(s.at([2.0, 0.0]), filter.triggers()).unwrap()).body(), Some(trigger));
        }
    }

    fn cells_obey_the_filter_and_one_left_out_hides_no_face_of_another<D: Space>() {
        for mut s in Stage::<D>::all() {
            let terrain = s.tiles([2, -2], [2, 2], Kind::trigger());
            s.fill(terrain, [3, -2], [3, 2], Kind::solid().user_data(1));
            s.fill(terrain, [4, -2], [4, 2], Kind::default().with(Part::solid().layer(2).mask(0)));
            let unmarked = |target: &Target<D>| !matches!(target, Target::Cell { user_data: 1, .. });
            let filter = Filter::default();
            for (filter, x) in
                [(filter.triggers(), 2.0), (filter, 3.0), (filter.mask(2), 4.0), (filter.predicate(&unmarked), 4.0)]
            {
                let from = s.at([0.0, 0.5]);
                s.assert_length(s.shoot([0.0, 0.5], RIGHT, filter).unwrap().distance, x);
                s.assert_length(s.nearest(from, filter).unwrap().unwrap().distance, x);
                let cast = s.cast(&s.ball(0.25), Pose::at(from), s.direction(RIGHT), filter).unwrap();
                s.assert_length(cast.unwrap().distance, x - 0.25);
            }
        }
    }

    fn a_hit_names_the_terrain_cell_and_face<D: Space>() {
        for mut s in Stage::<D>::all() {
            let terrain = s.tiles([3, 0], [5, 2], Kind::solid().user_data(8));
            let hit = s.ray(s.at([0.0, 0.5]), s.direction([30.0, 10.0]), Filter::default()).unwrap().unwrap();
            assert!(matches!(hit.target, Target::Cell { kind: KindId(0), user_data: 8, .. }) && !hit.inside);
            assert_eq!(
                (hit.target.cell(), s.cell([3, 1]) + hit.face),
                (Some((terrain, s.cell([3, 1]))), s.cell([2, 1]))
            );
            s.assert_length(hit.distance, 10f32.sqrt());
            s.assert_length((hit.point - s.at([3.0, 1.5])).length(), 0.0);
            assert_near(hit.normal, s.direction([-1.0, 0.0]));
            let all = s.ray_all(s.at([0.0, 0.5]), s.direction(RIGHT), Filter::default()).unwrap();
            assert_eq!(
                all.iter().map(|hit| hit.target.cell().unwrap().1).collect::<Vec<_>>(),
                [3, 4, 5].map(|x| s.cell([x, 0]))
            );
        }
    }

    fn a_ray_that_starts_inside_hits_at_zero_unless_the_filter_skips_that<D: Space>() {
        for (mut s, sort) in Stage::<D>::each(Sort::CONVEX.map(Some).into_iter().chain([None])) {
            match sort {
                Some(sort) => {
                    let shape = sort.random(&mut Rng::new(3));
                    s.add(|s| s.mover(shape, [0.5, 0.5]).scaled(D::Vector::splat(s.length(1.0))));
                }
                None => _ = s.tiles([0, 0], [0, 0], Kind::solid()),
            }
            let wall = s.add(|s| s.wall([5.0, -1.0], [6.0, 1.0]));
            let hit = s.shoot([0.5, 0.5], RIGHT, Filter::default()).unwrap();
            assert_eq!((hit.inside, hit.distance, hit.face), (true, 0.0, D::Cell::default()));
            assert_near(hit.normal, -s.direction(RIGHT));
            assert_eq!(s.shoot([0.5, 0.5], RIGHT, Filter::default().skip_inside()).unwrap().target.body(), Some(wall));
            let cast = |filter| s.cast(&s.ball(0.05), Pose::at(s.at([0.5, 0.5])), s.direction(RIGHT), filter).unwrap();
            assert!(cast(Filter::default()).is_some_and(|hit| hit.inside && hit.distance == 0.0));
            assert_eq!(cast(Filter::default().skip_inside()).unwrap().target.body(), Some(wall));
            assert!(s.nearest(s.at([0.5, 0.5]), Filter::default()).unwrap().unwrap().inside);
        }
    }

    fn a_cast_that_starts_touching_is_blocked_only_when_it_moves_in<D: Space>() {
        for (mut s, made) in Stage::<D>::each(MADE) {
            s.ground(made, -5..9, ledge(6, 3.0));
            for shape in [s.ball(0.5), s.rect(1.0, 1.0), s.capsule(0.5, 1.0), s.cylinder(0.5, 1.0)] {
                println!("{shape:?}");
                let cast =
                    |way| s.cast(&shape, Pose::at(s.at([0.0, 0.5])), s.direction(way), Filter::default()).unwrap();
                assert_eq!((cast([0.0, 1.0]), cast([-1.0, 0.0]), cast([-1.0, 0.01])), (None, None, None));
                s.assert_length(cast(RIGHT).unwrap().distance, 5.5);
                let blocked = cast([1.0, -0.5]).unwrap();
                s.assert_length(blocked.distance, 0.0);
                assert_near(blocked.normal, s.direction([0.0, 1.0]));
            }
        }
    }

    fn a_ray_straight_down_a_join_hits_the_top<D: Space>() {
        for (mut s, (made, zero)) in Stage::<D>::each(MADE.into_iter().flat_map(|made| [(made, 0.0), (made, -0.0)])) {
            s.ground(made, -34..34, ledge(0, 0.0));
            for (x, across) in [0.0, 1.0, -1.0, 16.0, -32.0].into_iter().flat_map(|x| [(x, 0.0), (x, 0.5)]) {
                let from = s.at([x, 5.0]) + s.across() * s.length(across);
                let hit = s.ray(from, D::xyz(zero, -1.0, zero), Filter::default()).unwrap().expect("it fell through");
                s.assert_length(hit.distance, 5.0);
                assert_near(hit.normal, D::v(0.0, 1.0));
                assert_eq!(hit.face, D::cell(0, 1, 0));
            }
        }
    }

    fn a_ray_through_the_corner_that_two_cells_share_stops_there<D: Space>() {
        for (mut s, corner) in Stage::<D>::each([0, 1, 16, -32, 100]) {
            let terrain = s.tiles([corner - 1, corner], [corner - 1, corner], Kind::solid());
            s.fill(terrain, [corner, corner - 1], [corner, corner - 1], Kind::solid());
            for [x, y] in [[1.0, 1.0], [-1.0, -1.0], [3.0, 1.0], [-0.7, -2.9]] {
                let hit = s.shoot([corner as f32 - x, corner as f32 - y], [x, y], Filter::default());
                s.assert_length(hit.expect("it slipped through").distance, f32::hypot(x, y));
            }
        }
    }

    fn a_ray_from_far_outside_the_terrain_hits_and_an_unbounded_miss_ends<D: Space>() {
        for mut s in Stage::<D>::all() {
            let terrain = s.tiles([0, 0], [3, 3], Kind::solid());
            s.fill(terrain, [5_000_000, 9], [5_000_000, 9], Kind::solid());
            s.assert_length(s.shoot([-1000.0, 0.5], RIGHT, Filter::default()).unwrap().distance, 1000.0);
            let diagonal = s.shoot([1004.0, 1002.5], [-1.0, -1.0], Filter::default()).unwrap();
            assert_eq!(diagonal.target.cell().unwrap().1, s.cell([3, 2]));
            assert_eq!(s.shoot([-1000.0, 6.5], RIGHT, Filter::default()), None);
            let from = Pose::at(s.at([-1000.0, 6.5]));
            assert_eq!(s.cast(&s.ball(1.0), from, s.direction(RIGHT), Filter::default()), Ok(None));
            assert_eq!(s.nearest(from.position, Filter::default().mask(2)), Ok(None));
        }
    }

    fn the_length_of_a_direction_does_not_matter<D: Space>() {
        let mut s = Stage::<D>::plain();
        s.add(|s| s.wall([3.0, -1.0], [4.0, 1.0]));
        for length in [1e-30, 1e-3, 1.0, 1e8] {
            assert_close(s.shoot([0.0; 2], [length, 0.0], Filter::default()).unwrap().distance, 3.0);
        }
    }

    fn ties_go_to_the_earliest_collider_whatever_the_history<D: Space>() {
        let mut s = Stage::<D>::plain();
        s.tiles([3, -1], [3, 0], Kind::solid());
        let spares: Vec<_> = (0..30).map(|i| s.add(|s| s.trigger(s.ball(1.0), [i as f32, 9.0]))).collect();
        spares.into_iter().for_each(|spare| s.remove(spare).unwrap());
        let walls: Vec<_> = (0..30).map(|_| s.add(|s| s.wall([3.0, -1.0], [4.0, 1.0]))).collect();
        for _ in 0..3 {
            assert_eq!(found_by_each(&s, Filter::default()), [Some(walls[0]); 5]);
            let all = s.ray_all(D::v(0.0, 0.5), D::v(1.0, 0.0), Filter::default()).unwrap();
            assert_eq!(all.iter().map_while(|hit| hit.target.body()).collect::<Vec<_>>(), walls);
            s.teleport(walls[0], [50.0, 0.0]);
            s.tick();
            s.teleport(walls[0], [3.5, 0.0]);
        }
    }
);
