use jostle::{Filter, Part, Shape, Target, World2, World3};
use jostle_tilemap::{Edge, Flip, Tile, Tilemap, Walls, slope};

fn distance(world: &World3, y: f32, z: f32) -> Option<f32> {
    world.ray([-10.0, y, z], [1.0, 0.0, 0.0], Filter::default()).unwrap().map(|hit| hit.distance)
}

#[test]
fn a_level_ray_meets_the_walls_where_it_meets_the_map() {
    let notched = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.6, 0.5]];
    let parts = [
        Part::solid(),
        slope(Edge::MaxY, 0.0, 1.0),
        Part::solid().shape(Shape::ball(0.4), [0.5, 0.5]),
        Part::solid().shape(Shape::capsule(0.2, 0.9), [0.5, 0.5]),
        Part::solid().shape(Shape::polygon(notched), [0.0, 0.0]),
        Part::solid().shape(Shape::polyline([[0.1, 0.0], [0.9, 0.5], [0.3, 1.0]]), [0.0, 0.0]),
        Part::trigger(),
    ];
    let mut flat = World2::default();
    let map = Tilemap::new(&mut flat, [2.0, 2.0]).unwrap();
    map.set_origin(&mut flat, [1.0, -4.0]).unwrap();
    for (id, part) in (0..).zip(parts) {
        map.set_rule(&mut flat, id, [part]).unwrap();
        map.set(&mut flat, [-1, id as i32], Tile::new(id).flipped(Flip::VERTICAL)).unwrap();
    }
    let mut world = World3::default();
    Walls::new(&mut world, &flat, map, 3.0).unwrap();
    for z in (0..70).map(|i| -4.43 + 0.2 * i as f32) {
        let expected = flat.ray([-10.0, z], [1.0, 0.0], Filter::default()).unwrap().map(|hit| hit.distance);
        for y in [0.1, 2.9] {
            let got = distance(&world, y, z);
            assert!((got.unwrap_or(0.0) - expected.unwrap_or(0.0)).abs() < 0.02, "z {z}: {got:?}, {expected:?}");
        }
        assert_eq!([distance(&world, -0.1, z), distance(&world, 3.1, z)], [None, None]);
    }
    let hit = world.ray([-10.0, 1.0, -1.0], [1.0, 0.0, 0.0], Filter::default()).unwrap().unwrap();
    let Target::Cell { cell, user_data, .. } = hit.target else { panic!("only cells are there") };
    assert_eq!(
        (cell.to_array(), Tile::from_user_data(user_data)),
        ([-1, 0, 1], Some(Tile::new(1).flipped(Flip::VERTICAL)))
    );
}

#[test]
fn a_refresh_copies_its_region_and_no_other() {
    let mut flat = World2::default();
    let map = Tilemap::new(&mut flat, [1.0, 1.0]).unwrap();
    map.set_rule(&mut flat, 1, [Part::solid()]).unwrap();
    map.fill(&mut flat, [0, 0], [0, 2], 1).unwrap();
    let mut world = World3::default();
    let walls = Walls::new(&mut world, &flat, map, 1.0).unwrap();
    map.set_rule(&mut flat, 1, [Part::solid().cuboid([0.5, 0.0], [1.0, 1.0])]).unwrap();
    map.clear(&mut flat, [0, 0], [0, 0]).unwrap();
    let distances = |world: &World3| [0.5, 1.5, 2.5].map(|z| distance(world, 0.5, z));
    assert_eq!(distances(&world), [Some(10.0); 3]);
    for _ in 0..3 {
        walls.refresh(&mut world, &flat, [0, 1], [0, 0]).unwrap();
    }
    assert_eq!(distances(&world), [None, Some(10.5), Some(10.0)]);
    assert_eq!(world.terrain(walls.terrain()).unwrap().kinds().len(), 2);

    let hash = world.state_hash();
    assert!(Walls::new(&mut world, &flat, map, f32::NAN).is_err());
    assert!(walls.refresh(&mut world, &flat, [0, 0], [i32::MAX, 0]).is_err());
    assert_eq!(world.state_hash(), hash);
}
