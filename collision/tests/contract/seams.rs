//! Sliding along a run of cells, triangles or segments is sliding along one long face.

use crate::support::ground::*;
use crate::support::*;

/// A shape and its turn, about 1.8 high at most.
fn slider<D: Space>(s: &Stage<D>, index: usize, at: Xy) -> Body<D> {
    let shapes = [
        (s.rect(0.8, 1.8), 0.0),
        (s.ball(0.4), 0.0),
        (s.capsule(0.4, 1.8), 0.0),
        (s.rect(0.8, 1.2), 0.4),
        (s.capsule(0.2, 1.5), std::f32::consts::FRAC_PI_2),
        (s.cylinder(0.6, 1.0), 0.0),
        (s.prism(&[[-0.7, -0.3], [0.5, -0.3], [0.8, 0.2], [0.0, 0.6]], 0.7), 0.0),
        (s.rect(0.1, 0.1), 0.0),
    ];
    s.mover(shapes[index].0.clone(), at).rotated(s.turn(shapes[index].1))
}

const SLIDERS: std::ops::Range<usize> = 0..8;

/// Drives the same body through both scenes, and compares them at every step.
#[track_caller]
fn assert_same_path<D: Space>(pieces: &Stage<D>, whole: &Stage<D>, body: Body<D>, steps: usize) {
    let (mut pieces, mut whole) = (pieces.clone(), whole.clone());
    let (tested, reference) = (pieces.insert(body.clone()).unwrap(), whole.insert(body).unwrap());
    for step in 0..steps {
        pieces.tick();
        whole.tick();
        let error = (pieces.position(tested).unwrap() - whole.position(reference).unwrap()) / pieces.length(1.0);
        assert!(error.length() <= CLOSE, "step {step}: off by {error:?} at {:?}", whole.xy(reference));
        // Each step is judged alone, so that rounding does not add up.
        let position = pieces.position(tested).unwrap();
        whole.set_position(reference, position).unwrap();
    }
}

both_dimensions!(
    fn sliding_across_tile_seams_loses_no_distance<D: Space>() {
        let runs = [([1.0, 1.0], 0), ([1.0, 1.0], 1), ([32.0, 48.0], 0)];
        for (s, (size, axis)) in Stage::<D>::each(runs) {
            // Along the floor, or with x and y swapped, up a wall.
            let flip = |[a, b]: Xy| if axis == 0 { [a, b] } else { [b, a] };
            let mut floor = s;
            let terrain = floor.grid(size);
            floor.fill(
                terrain,
                flip([-2.0, -2.0]).map(|c| c as i32),
                flip([64.0, -1.0]).map(|c| c as i32),
                Kind::solid(),
            );
            for index in SLIDERS {
                let mut s = floor.clone();
                let body = s.add(|s| slider(s, index, flip([0.5, 0.95])));
                s.walk(body, flip([0.1, -0.05]), 20);
                let height = s.xy(body)[1 - axis];
                for _ in 0..300 {
                    let along = s.xy(body)[axis];
                    s.tick();
                    s.assert_at(body, flip([along + 0.1, height]));
                }
            }
        }
    }

    fn slabs_slopes_and_sheets_give_the_path_of_one_long_face<D: Space>() {
        let faces = [(0.5, 0.0), (0.0, 1.0), (0.0, 0.5), (0.0, -0.25)];
        for (s, (made, (lift, slope))) in
            Stage::<D>::each(faces.into_iter().flat_map(|f| [(Made::Cells, f), (Made::Sheet, f)]))
        {
            let height = |x: f32| lift + slope * x;
            let (mut pieces, mut whole) = (s.clone(), s);
            pieces.ground(made, -12..12, |x| [x, x + 1].map(|x| height(x as f32)));
            whole
                .add(|s| s.convex_wall(&[[-12.0, height(-12.0)], [12.0, height(12.0)], [12.0, -30.0], [-12.0, -30.0]]));
            for (index, (way, press)) in SLIDERS.flat_map(|index| [(index, (0.23, 0.04)), (index, (-0.9, 1.3))]) {
                println!("slider {index}, {way} along, {press} into");
                let (start, steps) = if way > 0.0 { (-4.0, 35) } else { (4.0, 9) };
                let velocity = pieces.pace([way + slope * press, way * slope - press]);
                let body = slider(&pieces, index, [start, height(start) + 1.4]).velocity(velocity);
                assert_same_path(&pieces, &whole, body, steps);
            }
        }
    }

    fn any_shape_slides_any_way_over_a_floor_of_cells<D: Space>() {
        for mut rng in seeds(80) {
            let (mut pieces, mut whole) = (Stage::<D>::plain(), Stage::<D>::plain());
            let (axis, side) = (rng.below(D::N), rng.pick(&[-1.0, 1.0]));
            let (up, thickness) = (D::Vector::axis(axis) * side, rng.pick(&[1.0, 0.5, 0.0625]));
            let terrain = pieces.insert_terrain(D::Vector::ONE).unwrap();
            let mut cells = pieces.terrain_mut(terrain).unwrap();
            let extent = |across: f32| D::Vector::from_fn(|i| if i == axis { thickness } else { across });
            let kinds = [0, 1].map(|_| {
                cells.add_kind(Kind::default().with(Part::solid().cuboid(D::Vector::ZERO, extent(1.0)))).unwrap()
            });
            let corner = |end: i32| -> D::Cell { Cell::from_fn(|i| if i == axis { 0 } else { end }) };
            cells.load(corner(-20), corner(19), |_| Some(rng.pick(&kinds))).unwrap();
            let centre = D::Vector::axis(axis) * (thickness / 2.0);
            whole.add(|_| Body::fixed().at(centre).with(Collider::solid(Shape::cuboid(extent(40.0)))));
            let velocity = rng.direction::<D::Vector>() * 0.3 - up * rng.pick(&[0.35, 2.0]);
            let body = Body::dynamic().at(up * 3.0).rotated(maybe_rotation::<D>(&mut rng)).velocity(velocity);
            assert_same_path(&pieces, &whole, body.with(Collider::solid(random_convex(&mut rng))), 50);
        }
    }

    fn unlike_parts_with_level_tops_have_no_seams<D: Space>() {
        for (mut s, index) in Stage::<D>::each(SLIDERS) {
            // A slab, two boxes and a hull, all level at 0.5.
            let terrain = s.grid([1.0; 2]);
            let tops = [
                Kind::default().with(s.slab([0.0; 2], [1.0, 0.5])),
                Kind::default().with(s.slab([0.0, 0.25], [0.5, 0.5])).with(s.slab([0.5, 0.0], [1.0, 0.5])),
                Kind::default().with(s.wedge(&[[0.0, 0.5], [1.0, 0.5], [1.0, 0.0], [0.0, 0.2]])),
            ];
            (-6..6).for_each(|x: i32| _ = s.fill(terrain, [x, 0], [x, 0], tops[x.rem_euclid(3) as usize].clone()));
            let mut whole = s.clone();
            whole.remove_terrain(terrain).unwrap();
            whole.add(|s| s.wall([-6.0, 0.0], [6.0, 0.5]));
            assert_same_path(&s, &whole, slider(&s, index, [-4.0, 1.5]).velocity(s.pace([0.07, -0.1])), 100);
        }
    }

    fn a_neighbour_that_a_collider_does_not_meet_covers_nothing_for_it<D: Space>() {
        let unmet = [Part::solid().layer(2), Part::trigger(), Part::query_only()];
        for (mut s, neighbour) in Stage::<D>::each(unmet) {
            let terrain = s.tiles([2, -3], [2, 3], Kind::solid());
            s.fill(terrain, [1, -3], [1, 3], Kind::default().with(neighbour));
            let ball = s.add(|s| s.mover(s.ball(0.25), [0.0, 0.5]));
            edit(&mut s, ball, |collider| collider.mask = 1);
            s.walk(ball, [0.1, 0.0], 30);
            s.assert_at(ball, [1.75, 0.5]);
        }
    }

    fn the_part_of_a_face_that_a_slab_leaves_bare_still_stops_things<D: Space>() {
        for (mut s, index) in Stage::<D>::each([0, 1, 7]) {
            s.ground(Made::Cells, -4..4, |x| [if x < 2 { 0.5 } else { 1.0 }; 2]);
            let body = s.add(|s| slider(s, index, [0.0, 1.5]));
            s.walk(body, [0.05, -0.1], 60);
            s.assert_at(body, [[1.6, 1.4], [1.6, 0.9], [1.95, 0.55]][index.min(2)]);
        }
    }

    fn characters_lose_no_distance_on_any_make_of_level_ground<D: Space>() {
        for (mut s, (sort, made)) in walkers_on_grounds::<D>() {
            s.ground(made, -8..8, ledge(0, 0.0));
            let walker = s.add(|s| s.character(sort, [-6.0, 0.0]).character(Character::default()));
            for (step, fall) in [(0.25, 0.05), (0.1, 0.0), (-0.3, 1.0)].into_iter().flat_map(|pace| [pace; 30]) {
                let x = s.xy(walker)[0];
                s.walk(walker, [step, -fall], 1);
                s.assert_at(walker, [x + step, 0.0]);
                assert!(s.state(walker).grounded() && s.state(walker).wall.is_none(), "{:?}", s.state(walker));
            }
        }
    }

    fn characters_slide_down_a_wall_of_separate_boxes<D: Space>() {
        for (mut s, sort) in Stage::<D>::each(WALKERS) {
            (-12..4).for_each(|y| _ = s.add(|s| s.wall([1.0, y as f32], [2.0, y as f32 + 1.0])));
            let walker = s.add(|s| s.character(sort, [0.7, 1.0]));
            for _ in 0..80 {
                let y = s.xy(walker)[1];
                s.walk(walker, [0.1, -0.125], 1);
                s.assert_at(walker, [0.7, y - 0.125]);
                assert!(!s.state(walker).grounded());
            }
        }
    }

    fn a_body_exactly_as_high_as_a_tunnel_passes_through_it<D: Space>() {
        for (mut s, character) in Stage::<D>::each([false, true]) {
            let terrain = s.tiles([-3, -1], [9, -1], Kind::solid());
            s.fill(terrain, [0, 1], [9, 1], Kind::solid());
            let body = s.add(|s| s.mover(s.rect(1.0, 1.0), [-1.5, 0.5]));
            s.set_character(body, character.then(Character::default)).unwrap();
            s.walk(body, [0.125, -0.05], 64);
            s.assert_at(body, [6.5, 0.5]);
        }
    }
);
