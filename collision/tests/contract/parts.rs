//! Dynamic bodies of several parts come apart however they are put together, and are calm in a crowd.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::support::crowd::*;
use crate::support::*;

fn block<D: Space>(size: D::Vector, at: D::Vector) -> Collider<D> {
    Collider::solid(Shape::cuboid(size)).at(at)
}

/// Three boxes, open toward +y.
fn cup<D: Space>() -> Body<D> {
    let side = |x: f32| block(D::xyz(0.25, 1.0, 1.0), D::v(x, 0.0));
    Body::dynamic().with(block(D::xyz(0.7, 0.3, 1.0), D::v(0.0, -0.35))).with(side(-0.475)).with(side(0.475))
}

/// Two flush boxes, with their seam at x = 0 and their top at y = 1.
fn slab<D: Space>() -> Body<D> {
    let half = |x: f32| block(D::xyz(3.0, 2.0, 6.0), D::v(x, 0.0));
    Body::dynamic().with(half(-1.5)).with(half(1.5))
}

fn ball<D: Space>(radius: f32) -> Body<D> {
    Body::dynamic().with(Collider::solid(Shape::ball(radius)))
}

/// A level slab, one unit thick.
fn add_wall<D: Space>(world: &mut World<D>, y: f32) {
    world.insert(Body::fixed().with(block(D::xyz(40.0, 1.0, 40.0), D::v(0.0, y)))).unwrap();
}

fn ring(corners: u8, mut radius: impl FnMut(u8) -> f32) -> Vec<Vec2> {
    (0..corners).map(|i| Vec2::from_angle(f32::from(i) * TAU / f32::from(corners)) * radius(i)).collect()
}

/// A star, an arrowhead and an L, each about one unit across.
fn concave_shapes() -> [Shape<Dim2>; 3] {
    [
        Shape::polygon(ring(10, |i| if i % 2 == 0 { 0.65 } else { 0.33 })),
        Shape::polygon([[0.6, 0.0], [-0.5, 0.5], [-0.2, 0.0], [-0.5, -0.5]]),
        Shape::polygon([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.0], [0.0, 0.0], [0.0, 0.5], [-0.5, 0.5]]),
    ]
}

/// The deepest overlap of any two of the bodies, by queries.
fn deepest<D: Space>(world: &World<D>, bodies: &[BodyId]) -> f32 {
    let (mut hits, mut most) = (vec![], 0.0);
    for &id in bodies {
        let body = world.body(id).unwrap();
        for collider in &body.colliders {
            let at =
                Pose { position: body.position + D::rotate(body.rotation, collider.offset), ..world.pose(id).unwrap() };
            world.overlap_into(&collider.shape, at, Filter::default(), &mut hits).unwrap();
            let is_other = |hit: &Hit<D>| matches!(hit.target, Target::Collider(side) if side.body != id);
            most = hits.drain(..).filter(is_other).fold(most, |most, hit| hit.depth.max(most));
        }
    }
    most
}

/// A part that is too wide for a slot by a twentieth of its body's thickness may stay in it.
const WEDGED: f32 = 0.07;

fn assert_any_two_come_apart<D: Space>(sorts: &[Body<D>]) {
    for (seed, mut rng) in seeds(300).enumerate() {
        let (mut world, is_turned, speed) = (World::<D>::default(), rng.chance(0.5), rng.pick(&[0.0, 3.0]));
        let bodies = [(); 2].map(|()| {
            let body = rng.pick(sorts).mass(rng.pick(&[1.0, 10.0])).at(rng.vector::<D::Vector>(-0.4, 0.4));
            let body = if is_turned { body.rotated(D::random_rotation(&mut rng)) } else { body };
            world.insert(body.velocity(D::v(speed, 0.0))).unwrap()
        });
        (0..6).for_each(|_| _ = world.step(DT).unwrap());
        assert!(deepest(&world, &bodies) < WEDGED, "seed {seed}: {}", deepest(&world, &bodies));
    }
}

both_dimensions!(
    fn any_two_bodies_of_several_colliders_come_apart<D: Space>() {
        assert_any_two_come_apart::<D>(&[cup(), slab(), ball(0.25)]);
    }

    fn a_ball_on_the_seam_in_a_body_leaves_by_the_nearest_face_in_one_step<D: Space>() {
        for masks in [Masks::Mutual, Masks::Directional] {
            for is_ball_older in [false, true] {
                let mut world = World::<D>::new(Settings::default().masks(masks)).unwrap();
                let mut slab = slab::<D>().mass(3.0);
                // It then shoves the ball, and stays where it is.
                slab.colliders.iter_mut().filter(|_| masks == Masks::Directional).for_each(|each| each.mask = 0);
                let ball = ball(0.25).at(D::v(0.05, 0.4));
                let mut bodies =
                    if is_ball_older { [ball, slab] } else { [slab, ball] }.map(|body| world.insert(body).unwrap());
                bodies.rotate_left(is_ball_older.into());
                assert_eq!(world.step(DT).unwrap().unresolved, 0);
                let sunk = if masks == Masks::Mutual { 0.85 / 4.0 } else { 0.0 };
                assert_near(world.position(bodies[0]).unwrap(), D::v(0.0, -sunk));
                assert_near(world.position(bodies[1]).unwrap(), D::v(0.05, 1.25 - sunk));
            }
        }
    }

    fn a_body_is_lifted_off_a_ball_that_the_floor_leaves_no_short_way_out<D: Space>() {
        let mut world = World::<D>::default();
        add_wall(&mut world, -1.5);
        let [slab, ball] =
            [slab().mass(100.0), ball(0.25).at(D::v(0.05, -0.7))].map(|body| world.insert(body).unwrap());
        (0..3).for_each(|_| _ = world.step(DT).unwrap());
        assert_close(world.position(slab).unwrap()[1], 0.5);
        assert_close(world.position(ball).unwrap()[1], -0.75);
    }

    fn a_ball_leaves_a_body_in_a_corridor_by_its_end<D: Space>() {
        let mut world = World::<D>::default();
        [-1.5, 1.5].into_iter().for_each(|y| add_wall(&mut world, y));
        let bodies = [slab().mass(100.0), ball(0.25).at(D::v(0.05, 0.4))].map(|body| world.insert(body).unwrap());
        (0..3).for_each(|_| _ = world.step(DT).unwrap());
        assert!(deepest(&world, &bodies) < CLOSE);
        assert_close(world.position(bodies[1]).unwrap()[1], 0.4);
    }

    fn a_ball_leaves_the_middle_of_a_body_of_many_boxes<D: Space>() {
        let mut world = World::<D>::default();
        let cell = |i: u16| block(D::xyz(1.0, 1.0, 40.0), D::v(f32::from(i % 20) - 9.5, f32::from(i / 20) - 9.5));
        let grid = (0..400).map(cell).fold(Body::dynamic().mass(100.0), Body::with);
        let bodies = [ball(0.25).at(D::v(0.05, 0.4)), grid].map(|body| world.insert(body).unwrap());
        (0..3).for_each(|_| _ = world.step(DT).unwrap());
        assert!(deepest(&world, &bodies[..1]) < CLOSE);
    }

    fn a_fast_crate_stays_on_top_of_a_table<D: Space>() {
        for speed in [10.0, 22.0, 30.0] {
            let mut world = World::<D>::default();
            add_wall(&mut world, -0.5);
            let leg = |x: f32| block(D::xyz(0.2, 1.0, 2.0), D::v(x, 0.5));
            let top = block(D::xyz(3.0, 0.2, 2.0), D::v(0.0, 1.1));
            world.insert(Body::dynamic().mass(20.0).with(top).with(leg(-1.4)).with(leg(1.4))).unwrap();
            let falling = Body::dynamic().at(D::v(0.0, 1.9)).velocity(D::v(0.0, -speed));
            let falling = world.insert(falling.with(block(D::Vector::splat(0.5), D::Vector::ZERO))).unwrap();
            (0..10).for_each(|_| _ = world.step(DT).unwrap());
            assert_near(world.position(falling).unwrap(), D::v(0.0, 1.45));
        }
    }

    fn a_far_crowd_under_load_changes_nothing_of_how_tangled_bodies_part<D: Space>() {
        for mut rng in seeds(3) {
            let mut alone = World::<D>::default();
            let heap = [slab(), ball(0.2), cup(), cup(), ball(0.4)].map(|body| alone.insert(body).unwrap());
            let mut both = alone.clone();
            let (bodies, _) = crowd(&mut both, &mut rng, 125, &[Sort::Ball], &[1.0]);
            for step in 0..150 {
                for body in heap {
                    let place = D::v(300.0, 0.0) + rng.vector::<D::Vector>(-0.4, 0.4);
                    alone.set_position(body, place).and(both.set_position(body, place)).unwrap();
                }
                alone.step(DT).unwrap();
                chase(&mut both, &bodies, D::Vector::ZERO, 0.15);
                heap.iter().for_each(|&body| assert_eq!(alone.position(body), both.position(body), "step {step}"));
            }
        }
    }

    fn cups_that_are_spawned_on_one_point_all_come_apart<D: Space>() {
        for mut rng in seeds(2) {
            let mut world = World::<D>::default();
            let mut add = |_| world.insert(cup().rotated(D::random_rotation(&mut rng))).unwrap();
            let bodies: Vec<_> = (0..20).map(&mut add).collect();
            (0..100).for_each(|_| _ = world.step(DT).unwrap());
            assert!(deepest(&world, &bodies) < WEDGED, "{}", deepest(&world, &bodies));
        }
    }
);

#[test]
fn any_two_concave_polygons_come_apart() {
    let cup = [[-6, -5], [6, -5], [6, 5], [3, 5], [3, -2], [-3, -2], [-3, 5], [-6, 5]]
        .map(|corner| corner.map(|i| i as f32 / 10.0));
    let shapes = concave_shapes().into_iter().chain([Shape::polygon(cup), Shape::ball(0.2)]);
    assert_any_two_come_apart(&shapes.map(|shape| Body::dynamic().with(Collider::solid(shape))).collect::<Vec<_>>());
}

/// The distance from a polygon's outline, negative inside.
fn signed_distance(corners: &[Vec2], point: Vec2) -> f32 {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let (distance, sign) = edges.fold((f32::MAX, 1.0), |(distance, sign), (&a, &b)| {
        let nearest = a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0));
        let crosses = (a.y > point.y) != (b.y > point.y) && (b - a).perp_dot(point - a) * (b.y - a.y) > 0.0;
        (distance.min(point.distance(nearest)), if crosses { -sign } else { sign })
    });
    distance * sign
}

#[test]
fn a_ball_in_a_concave_polygon_leaves_by_the_shortest_way() {
    for (seed, mut rng) in seeds(150).enumerate() {
        let corners = ring(24, |_| rng.float(8.0, 12.0));
        let start = rng.pick(&corners) * rng.float(0.8, 1.0) + rng.vector::<Vec2>(-0.3, 0.3);
        let mut world = World2::default();
        let rock = if rng.chance(0.5) { Body::fixed() } else { Body::dynamic().mass(1e6) };
        world.insert(rock.with(Collider::solid(Shape::polygon(corners.clone())))).unwrap();
        let ball = world.insert(ball(0.5).at(start)).unwrap();
        (0..3).for_each(|_| _ = world.step(DT).unwrap());
        let end = world.position(ball).unwrap();
        assert!(signed_distance(&corners, end) > 0.5 - CLOSE, "seed {seed}");
        let nearer = ring(200, |_| 0.9 * start.distance(end) - CLOSE);
        assert!(nearer.iter().all(|&way| signed_distance(&corners, start + way) < 0.5) || start == end, "seed {seed}");
    }
}

fn concave_crowd(rng: &mut Rng, shape: &Shape<Dim2>, count: usize) -> (World2, Vec<BodyId>, Vec2) {
    let mut world = World2::default();
    let (bodies, side) = crowd(&mut world, rng, count, &[Sort::Ball], &[1.0]);
    for &body in &bodies {
        edit(&mut world, body, |collider| collider.shape = shape.clone());
        world.set_rotation(body, Dim2::random_rotation(rng)).unwrap();
    }
    (world, bodies, Vec2::splat(side as f32 / 2.0))
}

#[test]
fn a_packed_crowd_of_concave_polygons_is_calm_and_tight() {
    for shape in concave_shapes() {
        let (mut world, bodies, goal) = concave_crowd(&mut Rng::new(1), &shape, 200);
        let moves: Vec<_> = (0..400).map(|_| chase(&mut world, &bodies, goal, 0.07)).collect();
        let (shake, deepest) = (shake(&moves[370..]) / DT, deepest(&world, &bodies));
        assert!(shake < 0.2 && deepest < WEDGED, "{shape:?}: shake {shake}, overlap {deepest}");
    }
}

#[test]
fn a_crowd_of_concave_polygons_goes_on_the_same_from_a_snapshot() {
    for mut rng in seeds(2) {
        let shape = rng.pick(&concave_shapes());
        let (mut world, bodies, goal) = concave_crowd(&mut rng, &shape, 40);
        let play = |world: &mut World2| (0..40).map(|_| chase(world, &bodies, goal, 0.1)).collect::<Vec<_>>();
        play(&mut world);
        let mut copy = World2::from_snapshot(&world.snapshot()).unwrap();
        assert!(play(&mut copy) == play(&mut world));
    }
}

#[test]
fn a_ball_in_a_notch_hears_the_net_push_of_both_faces() {
    let mut world = World2::default();
    let notched = Shape::polygon([[-2.0, -1.0], [2.0, -1.0], [2.0, 2.0], [0.0, 0.0], [-2.0, 2.0]]);
    world.insert(Body::dynamic().mass(1e6).with(Collider::solid(notched))).unwrap();
    let ball = world.insert(ball(0.5).at([0.0, 0.75]).velocity([1.0, -6.0])).unwrap();
    for step in 0..10 {
        world.step(DT).unwrap();
        assert_near(world.position(ball).unwrap(), Vec2::new(0.0, 0.5_f32.sqrt()));
        let normal = only(contacts(&world, ball)).normal;
        assert!(step == 0 || normal.distance(Vec2::new(1.0, -6.0).normalize()) < CLOSE, "step {step}: {normal}");
    }
}
