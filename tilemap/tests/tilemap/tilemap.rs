use std::collections::HashMap;

use jostle::glam::Vec2;
use jostle::{Body, Collider, Dim2, Event, Filter, Part, Phase, Shape, World2};
use jostle_tilemap::{Edge, Flip, Tile, Tilemap, half, slope};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::{assert_bounds, what_is_at};

fn new_map(size: impl Into<Vec2>) -> (World2, Tilemap) {
    let mut world = World2::default();
    let map = Tilemap::new(&mut world, size).unwrap();
    (world, map)
}

fn corner() -> Part<Dim2> {
    Part::solid().cuboid([0.0, 0.0], [0.25, 0.5])
}

#[test]
fn flips_turn_a_tiles_shapes() {
    let cases = [
        (Flip::NONE, [0.0, 0.0, 4.0, 8.0]),
        (Flip::HORIZONTAL, [12.0, 0.0, 16.0, 8.0]),
        (Flip::VERTICAL, [0.0, 8.0, 4.0, 16.0]),
        (Flip::DIAGONAL, [0.0, 0.0, 8.0, 4.0]),
        (Flip::DIAGONAL | Flip::HORIZONTAL, [8.0, 0.0, 16.0, 4.0]),
        (Flip::DIAGONAL | Flip::VERTICAL, [0.0, 12.0, 8.0, 16.0]),
        (Flip::HORIZONTAL | Flip::VERTICAL, [12.0, 8.0, 16.0, 16.0]),
        (Flip::DIAGONAL | Flip::HORIZONTAL | Flip::VERTICAL, [8.0, 12.0, 16.0, 16.0]),
    ];
    let triangle = Part::solid().convex([[0.0, 0.0], [0.25, 0.0], [0.0, 0.5]]);
    let capsule = Part::solid().shape(Shape::capsule(0.125, 0.5), [0.125, 0.25]);
    for (flip, expected) in cases {
        for (part, [x, y]) in [
            (corner(), [1.0, 1.0]),
            (corner(), [2.0, 3.0]),
            (triangle.clone(), [2.0, 3.0]),
            (capsule.clone(), [1.0, 1.0]),
        ] {
            let expected = [expected[0] * x, expected[1] * y, expected[2] * x, expected[3] * y];
            let (mut rule_first, map) = new_map([16.0 * x, 16.0 * y]);
            let mut tile_first = rule_first.clone();
            map.set_rule(&mut rule_first, 1, [part.clone()]).unwrap();
            for world in [&mut rule_first, &mut tile_first] {
                map.set(world, [0, 0], Tile::new(1).flipped(flip)).unwrap();
            }
            map.set_rule(&mut tile_first, 1, [part]).unwrap();
            assert_bounds(&rule_first, expected);
            assert_bounds(&tile_first, expected);
        }
    }
}

#[test]
fn a_flip_turns_the_side_that_a_one_way_tile_stops() {
    for (flip, expected) in [(Flip::NONE, 2.5), (Flip::VERTICAL, -2.0)] {
        let (mut world, map) = new_map([1.0, 1.0]);
        map.set_rule(&mut world, 1, [Part::solid().one_way([0.0, 1.0])]).unwrap();
        map.set(&mut world, [0, 1], Tile::new(1).flipped(flip)).unwrap();
        let ball = Body::dynamic().at([0.5, 4.0]).velocity([0.0, -6.0]).with(Collider::solid(Shape::ball(0.5)));
        let ball = world.insert(ball).unwrap();
        world.step(1.0).unwrap();
        assert!((world.position(ball).unwrap().y - expected).abs() < 1e-3);
    }
}

#[test]
fn slopes_and_halves_rest_on_their_edge() {
    let cases = [
        (half(Edge::MinY), [0.0, 0.0, 16.0, 8.0], [15.0, 7.0], [1.0, 9.0]),
        (half(Edge::MaxX), [8.0, 0.0, 16.0, 16.0], [9.0, 1.0], [7.0, 1.0]),
        (slope(Edge::MaxY, 0.0, 0.5), [0.0, 8.0, 16.0, 16.0], [15.0, 10.0], [1.0, 10.0]),
        (slope(Edge::MinX, 1.0, 0.5), [0.0, 0.0, 16.0, 16.0], [14.0, 1.0], [14.0, 15.0]),
    ];
    for (part, bounds, inside, outside) in cases {
        let (mut world, map) = new_map([16.0, 16.0]);
        map.set_rule(&mut world, 0, [part]).unwrap();
        map.set(&mut world, [0, 0], 0).unwrap();
        assert_bounds(&world, bounds);
        assert_eq!([what_is_at(&world, inside), what_is_at(&world, outside)], ["solid", "nothing"]);
    }
}

#[test]
fn a_named_rule_reaches_every_tile_of_the_name_and_touches_no_cell() {
    let (mut world, map) = new_map([1.0, 1.0]);
    for (id, name) in [(0, "wall"), (1, "wall"), (2, "grass")] {
        map.set(&mut world, [id as i32, 0], Tile::new(id).flipped(Flip::VERTICAL)).unwrap();
        map.set_name(&mut world, id, name).unwrap();
    }
    let cells = |world: &World2| world.terrain(map.terrain()).unwrap().cells().collect::<Vec<_>>();
    let before = cells(&world);
    map.set_named_rule(&mut world, "wall", [Part::solid()]).unwrap();
    assert_eq!([0.5, 1.5, 2.5].map(|x| what_is_at(&world, [x, 0.5])), ["solid", "solid", "nothing"]);
    assert_eq!(cells(&world), before);
    assert_eq!(map.name(&world, 1), Ok(Some("wall")));
    assert!(map.set_named_rule(&mut world, "wal", []).unwrap_err().to_string().contains("\"wal\""));
}

#[test]
fn contacts_and_hits_name_the_tile_as_it_was() {
    let (mut world, map) = new_map([1.0, 1.0]);
    let other = Tilemap::new(&mut world, [1.0, 1.0]).unwrap();
    let tiles = [Tile::new(u32::MAX).flipped(Flip::DIAGONAL), Tile::new(0)];
    world.insert(Body::dynamic().at([0.5, 0.5]).with(Collider::trigger(Shape::ball(0.2)))).unwrap();
    let step = |world: &mut World2| {
        world.step(0.0).unwrap();
        let [Event::Cell(contact)] = world.events().collect::<Vec<_>>()[..] else { panic!("one cell event is due") };
        assert_eq!(other.tile_touched(&contact), None);
        (contact.phase, map.tile_touched(&contact))
    };
    for (tile, phase) in tiles.into_iter().zip([Phase::Enter, Phase::Stay]) {
        map.set_rule(&mut world, tile.id, [Part::solid()]).unwrap();
        map.set(&mut world, [0, 0], tile).unwrap();
        assert_eq!(step(&mut world), (phase, Some(tile)));
        let hit = world.ray([-3.0, 0.5], [1.0, 0.0], Filter::default()).unwrap().unwrap();
        assert_eq!([map.tile_hit(&hit.target), other.tile_hit(&hit.target)], [Some(tile), None]);
    }
    map.clear(&mut world, [0, 0], [0, 0]).unwrap();
    assert_eq!(step(&mut world), (Phase::Exit, Some(tiles[1])));
}

#[test]
fn the_whole_map_moves_and_switches_off() {
    let (mut world, map) = new_map([8.0, 8.0]);
    map.set_override(&mut world, [1, 0], [Part::solid()]).unwrap();
    map.set_origin(&mut world, [100.0, -3.0]).unwrap();
    assert_bounds(&world, [108.0, -3.0, 116.0, 5.0]);
    for (enabled, expected) in [(false, "nothing"), (true, "solid")] {
        map.set_enabled(&mut world, enabled).unwrap();
        assert_eq!(what_is_at(&world, [110.0, 0.0]), expected);
    }
}

#[test]
fn a_door_can_take_a_new_shape_on_every_frame_without_filling_the_kind_table() {
    let (mut world, map) = new_map([1.0, 1.0]);
    map.set_override(&mut world, [5, 0], [corner()]).unwrap();
    for frame in 1..=2000 {
        let door = Part::solid().cuboid([0.0, 0.0], [1.0, frame as f32 / 2000.0]);
        map.set_override(&mut world, [0, 0], [door.clone()]).unwrap();
        assert_eq!(map.override_at(&world, [0, 0]), Ok(Some(&[door][..])));
    }
    assert_eq!(map.override_at(&world, [5, 0]), Ok(Some(&[corner()][..])));
    assert!(world.terrain(map.terrain()).unwrap().kinds().len() < 600);
}

#[test]
fn a_refused_call_changes_nothing() {
    let (mut world, map) = new_map([1.0, 2.0]);
    map.set(&mut world, [0, 0], Tile::new(1).flipped(Flip::HORIZONTAL)).unwrap();
    let foreign = world.insert_terrain([1.0, 1.0]).unwrap();
    let hash = world.state_hash();
    let bad = || [Part::solid().cuboid([0.0, 0.0], [f32::NAN, 1.0])];
    let refusals = [
        map.set(&mut world, [i32::MIN, 0], 9),
        map.fill(&mut world, [-100_000, -100_000], [100_000, 100_000], 9),
        map.load(&mut world, [0, 0], [0, i32::MAX], |_| Some(9.into())),
        map.set_rule(&mut world, 1, bad()),
        map.set_rule(&mut world, 9, bad()),
        map.set_rule(&mut world, 1, [Part::solid().layer(0)]),
        map.set_override(&mut world, [0, 0], bad()),
        map.set_override(&mut world, [0, i32::MAX], [Part::solid()]),
        map.set_origin(&mut world, [f32::INFINITY, 0.0]),
        Tilemap::new(&mut world, [0.0, 1.0]).map(drop),
        Tilemap::from_terrain(&world, foreign).map(drop),
    ];
    assert!(refusals.iter().all(Result::is_err), "{refusals:?}");
    assert_eq!(world.state_hash(), hash);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Each edit is an action, a cell, a tile and a rule.
    #[test]
    fn any_edits_agree_with_a_plain_model_across_snapshots(edits in prop::collection::vec((0..8, 0..4, 0..3_u32, 0..3_usize), 1..40)) {
        let rules_by_name = [("nothing", vec![]), ("solid", vec![Part::solid()]), ("trigger", vec![Part::trigger()])];
        let (mut world, map) = new_map([1.0, 1.0]);
        let (mut tiles, mut rules, mut overrides) = (HashMap::new(), HashMap::new(), HashMap::new());
        for (action, x, id, rule) in edits {
            let (name, parts) = rules_by_name[rule].clone();
            let tile = Tile::new(id).flipped([Flip::NONE, Flip::HORIZONTAL, Flip::DIAGONAL][rule]);
            match action {
                0 => map.set(&mut world, [x, 0], tile).map(|()| _ = tiles.insert(x, tile)),
                1 => map.fill(&mut world, [x, 0], [0, 0], tile).map(|()| tiles.extend((0..=x).map(|x| (x, tile)))),
                2 => map.clear(&mut world, [x, 0], [3, 0]).map(|()| tiles.retain(|&cell, _| cell < x)),
                3 => map.set_rule(&mut world, id, parts).map(|()| _ = rules.insert(id, name)),
                4 => map.set_override(&mut world, [x, 0], parts).map(|()| _ = overrides.insert(x, name)),
                5 => map.reset_override(&mut world, [x, 0]).map(|()| _ = overrides.remove(&x)),
                6 => map.set_name(&mut world, id, name),
                _ => World2::from_snapshot(&world.snapshot()).map(|restored| world = restored),
            }
            .unwrap();
            for x in 0..4 {
                let expected = overrides.get(&x).or_else(|| rules.get(&tiles.get(&x)?.id)).unwrap_or(&"nothing");
                prop_assert_eq!(what_is_at(&world, [x as f32 + 0.5, 0.5]), *expected);
                prop_assert_eq!(map.get(&world, [x, 0]).unwrap(), tiles.get(&x).copied());
            }
        }
    }
}

#[test]
fn a_conveyor_tile_carries_the_way_that_it_is_flipped_and_outlasts_a_new_rule() {
    use jostle::{Body, Character, Collider, Shape};

    let mut world = World2::default();
    let map = Tilemap::new(&mut world, [1.0, 1.0]).unwrap();
    map.fill(&mut world, [0, -1], [9, -1], Tile::new(3)).unwrap();
    map.fill(&mut world, [10, -1], [19, -1], Tile::new(3).flipped(Flip::HORIZONTAL)).unwrap();
    map.set_surface_velocity(&mut world, 3, [2.0, 0.0]).unwrap();
    map.set_rule(&mut world, 3, [Part::solid()]).unwrap();
    let before = world.state_hash();
    assert!(map.set_surface_velocity(&mut world, 3, [f32::NAN, 0.0]).is_err());
    assert_eq!(world.state_hash(), before);

    let riders = [5.0, 15.0].map(|x| {
        let body = Body::dynamic().at([x, 0.5]).character(Character::default()).velocity([0.0, -1.0]);
        world.insert(body.with(Collider::solid(Shape::rect(0.6, 1.0)))).unwrap()
    });
    world.step(0.0).unwrap();
    world.step(0.5).unwrap();
    assert_eq!(riders.map(|rider| world.position(rider).unwrap().x), [6.0, 14.0]);
}
