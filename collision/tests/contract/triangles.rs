//! The triangle or segment that a hit, a contact and a character's ground name.

use crate::support::oracle::Figure;
use crate::support::*;

/// One triangle or segment of a sheet, as parry sees it.
fn part<D: Space>(sheet: &Shape<D>, index: Option<u32>) -> Figure<D> {
    Figure::new(sheet, Pose::at(D::Vector::ZERO)).piece(index.expect("a triangle") as usize)
}

/// Hills along x, with a flat stretch and a repeated point, whose triangles have no area and keep their numbers.
fn hills<D: Space>(rng: &mut Rng) -> (World<D>, Shape<D>) {
    let mut points: Vec<_> = (-8..9).map(|x| D::v(x as f32, if x < 0 { 0.0 } else { rng.float(-0.3, 0.3) })).collect();
    points.insert(1, points[0]);
    let (mut world, sheet) = (World::default(), D::sheet(&points, D::xyz(0.0, 0.0, 3.0)));
    world.insert(Body::fixed().with(Collider::solid(sheet.clone()))).unwrap();
    (world, sheet)
}

both_dimensions!(
    fn a_hit_names_the_triangle_that_holds_its_point<D: Space>() {
        for mut rng in seeds(40) {
            let ((world, sheet), filter) = (hills::<D>(&mut rng), Filter::default());
            let (from, down) = (D::xyz(rng.float(-6.0, 6.0), 3.0, rng.float(-1.0, 1.0)), D::v(0.2, -1.0));
            let shape = random_convex(&mut rng);
            let cast = world.cast(&shape, Pose::at(from), down, filter);
            for hit in [world.ray(from, down, filter), cast, world.nearest(from, filter)] {
                let hit = hit.unwrap().unwrap();
                assert!(part(&sheet, hit.triangle).distance(hit.point) < CLOSE, "{hit:?}");
            }
        }
    }

    fn a_contact_and_a_ground_name_the_triangle_underfoot<D: Space>() {
        for mut rng in seeds(6) {
            let ((mut world, sheet), is_box) = (hills::<D>(&mut rng), rng.chance(0.5));
            let shape = if is_box { Shape::cuboid(D::Vector::splat(0.8)) } else { Shape::ball(0.4) };
            let body = Body::dynamic().at(D::xyz(-6.0, 0.4, 0.7)).character(Character::default().snap(0.3));
            let body = world.insert(body.with(Collider::solid(shape.clone()))).unwrap();
            world.set_velocity(body, D::v(0.13, -0.05)).unwrap();
            for _ in 0..80 {
                world.step(1.0).unwrap();
                let (at, ground) =
                    (world.position(body).unwrap(), world.character_state(body).unwrap().ground.unwrap());
                let under = part(&sheet, world.surface_triangle(body, at, &ground).unwrap());
                assert!(Figure::new(&shape, Pose::at(at)).gap(&under) < 5.0 * CLOSE, "at {at:?}");
                assert!(at[0] > -1.5 || under.distance(at - D::v(0.0, 0.4)) < CLOSE, "not under the middle of {at:?}");
                for event in world.events() {
                    let Event::Collider(contact) = event else { continue };
                    assert!(part(&sheet, world.contact_triangle(&contact)).distance(contact.point) < 5.0 * CLOSE);
                }
            }
        }
    }

    fn other_shapes_have_no_triangles<D: Space>() {
        let mut world = World::<D>::default();
        let hull = Sort::Hull.random(&mut Rng::new(1));
        let [body, _] =
            [Shape::ball(0.1), hull].map(|shape| world.insert(Body::fixed().with(Collider::solid(shape))).unwrap());
        world.step(1.0).unwrap();
        assert_eq!(world.ray(D::v(0.0, 5.0), D::v(0.0, -1.0), Filter::default()).unwrap().unwrap().triangle, None);
        assert_eq!(world.contact_triangle(&only(contacts(&world, body))), None);
    }
);
