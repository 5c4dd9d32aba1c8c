//! Contacts between two shapes, against parry.

use jostle::glam::Vec3;

use crate::support::oracle::Figure;
use crate::support::*;

/// How far parry's own iterations can be out.
const DOUBT: f32 = 3e-3;

fn contact<D: Space>(a: &Body<D>, b: &Body<D>) -> Option<Contact<D>> {
    let mut world = World::default();
    let first = world.insert(a.clone()).unwrap();
    world.insert(b.clone()).unwrap();
    world.step(0.0).unwrap();
    contacts(&world, first).pop()
}

fn placed<D: Space>(sort: Sort, rng: &mut Rng) -> Body<D> {
    let body = Body::fixed().at(rng.vector::<D::Vector>(-0.9, 0.9)).rotated(maybe_rotation::<D>(rng));
    body.with(Collider::trigger(sort.random(rng)))
}

fn pairs_of(sorts: &[Sort]) -> impl Iterator<Item = (Sort, Sort)> {
    sorts.iter().flat_map(move |&a| sorts.iter().filter(move |&&b| a <= b).map(move |&b| (a, b)))
}

both_dimensions!(
    fn flush_cubes_touch_with_no_depth<D: Space>() {
        for mut s in Stage::<D>::all() {
            let [left, _] = s.add_all(|s| [0.0, 1.0].map(|x| s.mover(s.rect(1.0, 1.0), [x, 0.0])));
            s.tick();
            let contact = only(contacts(&s, left));
            s.assert_length(contact.depth, 0.0);
            assert_eq!((contact.normal, contact.resolved), (s.direction([1.0, 0.0]), false));
        }
    }

    fn a_small_shape_at_the_centre_of_a_large_one_overlaps_it<D: Space>() {
        for s in Stage::<D>::all() {
            let shapes = |size: f32| {
                let square = [[-size, -size], [size, -size], [size, size], [-size, size]];
                [s.cylinder(size, 2.0 * size), s.ball(size), s.capsule(size, 3.0 * size), s.prism(&square, size)]
            };
            for (small, large) in
                shapes(0.1).into_iter().flat_map(|small| shapes(5.0).map(|large| (small.clone(), large)))
            {
                println!("{small:?} in {large:?}");
                let found = contact(&s.trigger(small, [0.0; 2]), &s.trigger(large, [0.0; 2])).unwrap();
                assert!((found.depth / s.length(5.1) - 1.0).abs() < CLOSE, "{found:?}");
                assert_close(found.normal.length(), 1.0);
            }
        }
    }

    fn a_cast_travels_the_same_however_wide_the_box<D: Space>() {
        for (mut s, width) in Stage::<D>::each([10.0, 1000.0]) {
            s.add(|s| s.mover(s.rect(width, 2.0), [0.0, -1.0]));
            for shape in [s.ball(0.5), s.capsule(0.25, 1.0), s.cylinder(0.3, 1.0), s.rect(0.4, 1.0)] {
                let hit = s.cast(&shape, Pose::at(s.at([-1.0, 4.5])), s.direction([3.0, -4.0]), Filter::default());
                s.assert_length(hit.clone().unwrap().unwrap().distance, 5.0);
                assert_near(hit.unwrap().unwrap().normal, s.direction([0.0, 1.0]));
            }
        }
    }

    fn every_pair_of_shapes_meets_when_parry_says_so<D: Space>() {
        for mut rng in seeds(15) {
            for (one, other) in pairs_of(&Sort::ALL) {
                let (a, b) = (placed::<D>(one, &mut rng), placed(other, &mut rng));
                let gap = Figure::of(&a).gap(&Figure::of(&b));
                let mut world = World::default();
                world.insert(b.clone()).unwrap();
                let pose = Pose { position: a.position, rotation: a.rotation };
                let overlaps =
                    !world.overlap(&a.colliders[0].shape, pose, Filter::default().triggers()).unwrap().is_empty();
                assert_eq!(contact(&a, &b).is_some(), overlaps, "{one:?} and {other:?}, gap {gap}");
                assert!(gap.abs() < DOUBT || overlaps == (gap < 0.0), "{one:?} and {other:?}, gap {gap}");
            }
        }
    }

    fn a_convex_contact_is_the_minimum_translation<D: Space>() {
        for mut rng in seeds(60) {
            for (one, other) in pairs_of(&Sort::CONVEX) {
                let (a, b) = (placed::<D>(one, &mut rng), placed(other, &mut rng));
                let Some(found) = contact(&a, &b) else { continue };
                let (first, second) = (Figure::of(&a), Figure::of(&b));
                let context = format!("{one:?} and {other:?}: {found:?}");
                assert!((found.normal.length() - 1.0).abs() < 1e-5, "{context}");
                let along_ours = first.overlap_along(&second, found.normal);
                assert!((along_ours - found.depth).abs() < CLOSE, "{along_ours} along the normal; {context}");
                let rivals = (0..20).map(|_| rng.direction()).chain(first.gap_and_normal(&second).1);
                let least = rivals.map(|normal| first.overlap_along(&second, unit(normal))).fold(f32::MAX, f32::min);
                assert!(found.depth < least + CLOSE, "{least} would do; {context}");
                let off = first.distance(found.point).max(second.distance(found.point));
                assert!(off < found.depth + DOUBT, "the point is {off} from a shape; {context}");
            }
        }
    }

    fn swapping_a_pair_only_negates_the_normal<D: Space>() {
        for mut rng in seeds(40) {
            for (one, other) in pairs_of(&Sort::ALL) {
                let (a, b) = (placed::<D>(one, &mut rng), placed(other, &mut rng));
                let (forward, backward) = (contact(&a, &b), contact(&b, &a));
                assert_eq!(forward.is_some(), backward.is_some(), "{one:?} and {other:?}");
                let (Some(forward), Some(backward)) = (forward, backward) else { continue };
                let alike = (forward.depth - backward.depth).abs() < CLOSE
                    && (forward.normal + backward.normal).length() < CLOSE
                    && (forward.point - backward.point).length() < CLOSE;
                assert!(alike, "{one:?} and {other:?}: {forward:#?} against {backward:#?}");
            }
        }
    }
);

/// The middle of a slanting plate's bounds is outside it.
#[test]
fn a_thin_hull_is_as_deep_in_a_triangle_as_its_corners_say() {
    let floor = Shape::mesh([[-50.0, 0.0, -50.0], [50.0, 0.0, -50.0], [0.0, 0.0, 50.0]], [[0, 1, 2]]);
    for mut rng in seeds(300) {
        let corners = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::splat(rng.float(0.1, 0.3))];
        let down = (Vec3::ONE + rng.vector::<Vec3>(-0.2, 0.2)).normalize();
        let (turn, height) = (glam::Quat::from_rotation_arc(down, -Vec3::Y), rng.float(0.0, 1.0));
        let mut world = World3::default();
        world.insert(Body::fixed().with(Collider::solid(floor.clone()))).unwrap();
        let hull = Body::fixed().at([0.0, height, 0.0]).rotated(turn).with(Collider::trigger(Shape::convex(corners)));
        let hull = world.insert(hull).unwrap();
        world.step(0.1).unwrap();
        let reach = |way: f32| corners.iter().map(|&corner| ((turn * corner).y + height) * way).fold(-9.0, f32::max);
        let depth = contacts(&world, hull).first().map_or(0.0, |contact| contact.depth);
        assert_close(depth, reach(1.0).min(reach(-1.0)).max(0.0));
    }
}

#[test]
fn cylinders_that_overlap_as_far_across_as_along_part_on_x() {
    let mut world = World3::default();
    let mut add = |at| world.insert(Body::fixed().at(at).with(Collider::trigger(Shape::cylinder(1.0, 2.0)))).unwrap();
    let [first, _] = [[0.0; 3], [1.5, 1.5, 0.0]].map(&mut add);
    world.step(0.1).unwrap();
    assert_near(only(contacts(&world, first)).normal, Vec3::X);
}
