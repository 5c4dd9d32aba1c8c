//! Levels with y up, and at other scales.

use jostle::glam::Vec2;
use jostle::{Filter, Part, World2};
use jostle_tilemap::{Collision, Edge, Level, Options, Role, Select, Tile, slope};

use crate::common::*;

const RAMP: &str = r#"<object><polygon points="0,16 16,16 16,5 9,9"/></object><object x="1" y="1" width="4" height="4"><ellipse/></object>"#;

fn sample(attributes: &str) -> String {
    let tiles: String = (0..8).map(|flips| layer([flips as i32 % 4, flips as i32 / 4 * 2], 1 | flips << 29)).collect();
    let objects = r#"<objectgroup><object name="beam" x="5" y="70" width="30" height="6" rotation="20"/>
        <object x="40" y="60" width="20" height="8"><capsule/></object></objectgroup>"#;
    map_with(attributes, &format!("{}{tiles}{objects}", tileset([16, 16], "", "", RAMP)))
}

fn load(text: &str, options: Options) -> Level {
    read_with(&[("map", text)], &options).unwrap()
}

/// Every point of the editor's picture must be what it was, once moved to the new units.
#[track_caller]
fn assert_same_picture(plain: &World2, converted: &World2, place: impl Fn(Vec2) -> Vec2) {
    let points = (0..1600).map(|i| Vec2::new((i % 40) as f32 * 2.31 - 6.17, (i / 40) as f32 * 2.43 - 4.39));
    let solids =
        points.inspect(|&point| assert_eq!(what_is_at(plain, point), what_is_at(converted, place(point)), "{point}"));
    assert!(solids.filter(|&point| what_is_at(plain, point) == "solid").count() > 20);
}

#[test]
fn a_level_looks_the_same_in_any_units_and_through_its_bytes() {
    for attributes in [r#"tilewidth="16" tileheight="16""#, r#"orientation="isometric" tilewidth="32" tileheight="16""#]
    {
        let plain = load(&sample(attributes), Options::default());
        for (scale, y) in [(1.0, -1.0), (0.25, 1.0), (3.0, -1.0)] {
            let options = Options::default().scale(scale).origin([7.0, 2.0]);
            let level = load(&sample(attributes), if y < 0.0 { options.y_up() } else { options });
            let place = |point: Vec2| Vec2::new(7.0, 2.0) + point * Vec2::new(scale, scale * y);
            assert_same_picture(&world_of(&plain), &world_of(&level), place);
            assert_eq!(level.objects[0].position, place(plain.objects[0].position));
            assert_eq!(level.objects[0].rotation, y * plain.objects[0].rotation);
            assert_eq!(Collision::from_bytes(&level.collision.to_bytes()).unwrap(), level.collision);
        }
    }
}

#[test]
fn a_tile_placed_later_is_flipped_as_the_editor_would() {
    let text = map(&(tileset([16, 16], "", "", RAMP) + &layer([0, 0], 1)));
    let [mut plain, mut turned] = [World2::default(), World2::default()];
    let down = load(&text, Options::default()).insert(&mut plain).unwrap().tilemaps[0];
    let up = load(&text, Options::default().y_up().scale(0.5)).insert(&mut turned).unwrap().tilemaps[0];
    for flips in 0..8 {
        let (tile, [x, y]) = (Tile::from_gid(1 | flips << 29).unwrap(), [flips as i32 % 4, 1 + flips as i32 / 4]);
        down.set(&mut plain, [x, y], tile).unwrap();
        up.set(&mut turned, [x, -y - 1], tile).unwrap();
    }
    assert_same_picture(&plain, &turned, |point| point * Vec2::new(0.5, -0.5));
}

#[test]
fn roles_and_rules_have_y_up_too() {
    let text = map(&layer([0, 0], 1));
    let one_way = Part::solid().one_way([0.0, 1.0]);
    let options = [
        Options::default().role(Select::all(), Role::OneWay),
        Options::default().rule(Select::all(), [one_way.clone()]),
    ];
    for options in options {
        assert_eq!(load(&text, options.y_up()).collision.grids[0].kinds[0].parts, std::slice::from_ref(&one_way));
    }
    let world = world_of(&load(&text, Options::default().y_up().rule(Select::all(), [slope(Edge::MinY, 0.0, 1.0)])));
    let hit = world.ray([4.0, 9.0], [0.0, -1.0], Filter::default()).unwrap().unwrap();
    assert!((hit.point.y + 12.0).abs() < 1e-3, "{hit:?}");
    for scale in [0.0, -1.0, f32::NAN] {
        assert!(read_with(&[("map", &text)], &Options::default().scale(scale)).unwrap_err().cause.contains("scale"));
    }
}
