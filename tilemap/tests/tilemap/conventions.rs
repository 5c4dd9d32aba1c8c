//! The names and properties by which levels usually mark their collision.

use jostle::{Body, Collider, Filter, Shape, World2};
use jostle_tilemap::{ChoiceKind, LADDER_LAYER, Level, Options, Role, Select};
use serde_json::{Value, json};

use crate::common::*;

const TILESET: &str = r#"<tileset firstgid="1" name="set" tilewidth="16" tileheight="16">
    <tile id="1"><properties><property name="Collides" type="bool" value="true"/></properties></tile>
    <tile id="2"><objectgroup><object width="16" height="16"/></objectgroup></tile>
    <tile id="3" type="OneWayPlatform"/><tile id="4" type="ladder"/>
    <tile id="5"><properties><property name="solid" value="false"/></properties></tile></tileset>"#;
const BARE: u32 = 1;
const MARKED: u32 = 2;
const SHAPED: u32 = 3;

/// A map 6 by 2 whose layers each have one tile, in the next column of the lower row.
fn row(layers: &[(&str, u32)]) -> String {
    let layer = |(column, (name, tile)): (usize, &(&str, u32))| {
        let cells: Vec<_> = (0..12).map(|cell| if cell == 6 + column { *tile } else { 0 }.to_string()).collect();
        format!(r#"<layer name="{name}" width="6" height="2"><data>{}</data></layer>"#, cells.join(","))
    };
    map(&format!("{TILESET}{}", layers.iter().enumerate().map(layer).collect::<String>()))
}

fn read_by(text: &str, options: Options) -> Level {
    read_with(&[("level", text)], &options.conventions()).unwrap()
}

/// Found by asking the world, and not the report.
fn role_at(world: &World2, [x, y]: [f32; 2]) -> char {
    let stops = |from: f32| {
        let mut world = world.clone();
        let probe =
            Body::dynamic().at([x, y + from]).velocity([0.0, -from / 4.0]).with(Collider::solid(Shape::ball(1.0)));
        let probe = world.insert(probe).unwrap();
        (0..4).for_each(|_| _ = world.step(1.0).unwrap());
        (world.position(probe).unwrap().y - y).abs() > 8.0
    };
    match what_is_at(world, [x, y]) {
        _ if stops(-12.0) => {
            if stops(12.0) {
                's'
            } else {
                'o'
            }
        }
        _ if !world.point([x, y], Filter::default().triggers().mask(LADDER_LAYER)).unwrap().is_empty() => 'l',
        other => other.chars().next().unwrap(),
    }
}

fn roles(level: &Level, count: usize) -> String {
    let world = world_of(level);
    (0..count).map(|column| role_at(&world, [column as f32 * 16.0 + 8.0, 24.0])).collect()
}

#[test]
fn a_layers_name_gives_its_role_however_it_is_spelt() {
    let names = [
        ('s', &["Collision", "collisions", "COLLIDERS", "Solid Level 2", "collision_layer", "Walls", "stoneWall"][..]),
        ('s', &["Ground", "platforms", "Terrain 1", "background collision"]),
        ('o', &["OneWay", "one-way platforms", "jump_through", "SemiSolids"]),
        ('l', &["Ladders", "climbable"]),
        ('t', &["Triggers", "water", "Coins", "death zones", "trigger colliders"]),
        ('n', &["Background", "no collision", "NonSolid", "bg_walls", "Wall shadows", "wall torches", "Tile Layer 1"]),
    ];
    for (role, name) in names.iter().flat_map(|(role, names)| names.iter().map(move |name| (role, name))) {
        assert_eq!(roles(&read_by(&row(&[(name, BARE)]), Options::default()), 1), role.to_string(), "{name}");
        assert_eq!(roles(&read(&row(&[(name, BARE)])), 1), "n", "{name} by default");
    }
}

#[test]
fn marks_on_tiles_and_layers_combine() {
    let cases: [(&[(&str, u32)], &str); 8] = [
        (&[("A", BARE), ("A", MARKED), ("A", SHAPED), ("A", 4), ("A", 5), ("A", 6)], "nssoln"),
        (&[("Solid", BARE), ("Solid", 4), ("Solid", 5), ("Solid", 6)], "soln"),
        (&[("Ground", BARE), ("Collisions", BARE)], "ns"),
        (&[("Ground", BARE), ("Ground", MARKED), ("Background", MARKED), ("Sky", SHAPED)], "nsnn"),
        (&[("Ground", BARE), ("Ground", BARE), ("Ground", SHAPED), ("Coins", SHAPED), ("OneWay", MARKED)], "sssto"),
        (&[("Terrain", BARE), ("Terrain", SHAPED), ("Terrain", SHAPED)], "nss"),
        (&[("Background", BARE), ("Background", MARKED)], "ns"),
        (&[("Ground", BARE), ("Walls", BARE), ("Decor", SHAPED), ("Decor", BARE)], "sssn"),
    ];
    for (layers, expected) in cases {
        assert_eq!(roles(&read_by(&row(layers), Options::default()), layers.len()), expected, "{layers:?}");
    }
}

#[test]
fn ground_seen_from_above_is_not_solid() {
    let layer = |name, cells| format!(r#"<layer name="{name}" width="3" height="3"><data>{cells}</data></layer>"#);
    let full = read_by(
        &map(&(layer("Ground", "1,1,1,1,1,1,1,1,1") + &layer("Things", "0,0,0,0,1,0,0,0,0"))),
        Options::default(),
    );
    assert!(full.collision.grids.is_empty());
    assert!(full.warnings[0].contains("marks nothing") && full.warnings[0].ends_with(r#""Things", "Ground")"#));
    let room = map(&(layer("Floor", "0,0,0,0,1,0,0,0,0") + &layer("Walls", "1,1,1,1,0,1,1,1,1")));
    let world = world_of(&read_by(&room, Options::default()));
    assert_eq!([[8.0, 8.0], [24.0, 24.0]].map(|point| what_is_at(&world, point)), ["solid", "nothing"]);
}

#[test]
fn objects_follow_their_own_marks_and_then_their_layers() {
    let flag = |name, value| format!(r#"><properties><property name="{name}" value="{value}"/></properties"#);
    let cases = [
        ("Collisions", String::new(), 's'),
        ("Things", String::new(), 't'),
        ("Things", r#"type="Collision""#.into(), 's'),
        ("Things", r#"name="floor""#.into(), 's'),
        ("Things", flag("bodyType", "static"), 's'),
        ("Collisions", flag("collides", "false"), 't'),
        ("Collisions", flag("one_way", "true"), 'o'),
        ("Collisions", flag("collision", "ladder"), 'l'),
        ("Moving Platforms", String::new(), 's'),
        ("Background", String::new(), 'n'),
        ("Background", flag("isSolid", "1"), 's'),
    ];
    for (layer, marks, role) in cases {
        let object = format!(r#"<object y="16" width="16" height="16" {marks}></object>"#);
        let level =
            read_by(&map(&format!(r#"<objectgroup name="{layer}">{object}</objectgroup>"#)), Options::default());
        assert_eq!(roles(&level, 1), role.to_string(), "{layer} {marks}");
    }
}

fn project(layers: &[(&str, [u32; 4])]) -> String {
    let values =
        json!([{"identifier": "stone"}, {"identifier": "ladder"}, {"identifier": "water"}, {"identifier": "oneWay"}]);
    let definitions: Value =
        layers.iter().map(|layer| json!({"identifier": layer.0, "intGridValues": values})).collect();
    let instances = layers.iter().map(|(name, cells)| {
        json!({"__identifier": name, "__type": "IntGrid", "__cWid": 4, "__cHei": 2, "__gridSize": 16, "intGridCsv": ([[0; 4], *cells].concat())})
    });
    let level = json!({"identifier": "A", "pxWid": 64, "pxHei": 32, "layerInstances": instances.collect::<Value>()});
    json!({"defs": {"layers": definitions}, "levels": [level]}).to_string()
}

#[test]
fn intgrid_values_go_by_their_names_and_one_layer_holds_the_collision() {
    assert_eq!(roles(&read_by(&project(&[("IntGrid", [1, 2, 3, 4])]), Options::default()), 4), "slto");
    for (main, value) in [("Collisions", "stone"), ("Collisions", "wall"), ("Walls", "stone")] {
        let text = project(&[("Cables", [1, 0, 0, 0]), (main, [0, 1, 0, 0])]).replace("stone", value);
        assert_eq!(roles(&read_by(&text, Options::default()), 2), "ns");
        assert!(read(&text).warnings[0].starts_with("several IntGrid layers are solid"));
    }
}

#[test]
fn the_report_says_why_and_each_choice_can_be_changed() {
    let text = project(&[("Cables", [0, 0, 0, 1]), ("Collisions", [1, 1, 2, 0])]);
    let level = read_by(&text, Options::default());
    assert_eq!(
        json!(level.choices[0]),
        json!({"kind": "layer", "name": "Collisions", "select": {"layer": "Collisions"}, "role": "solid",
            "reason": "the layer's name \"Collisions\"", "counts": {"solid": 2, "ladder": 1}})
    );
    assert!(level.choices[3].reason.contains("\"Collisions\" holds"), "{:?}", level.choices);
    let ladder = level.choices.iter().find(|choice| choice.name == "ladder").unwrap();
    assert_eq!((ladder.kind, ladder.role), (ChoiceKind::Value, Role::Ladder));
    let select: Select = serde_json::from_value(json!(ladder.select)).unwrap();
    for (role, letter) in
        [Role::Solid, Role::OneWay, Role::Ladder, Role::Trigger, Role::Nothing].into_iter().zip("soltn".chars())
    {
        let changed = read_by(&text, Options::default().role(select.clone(), role));
        assert_eq!(roles(&changed, 4), format!("ss{letter}n"));
        assert_eq!(changed.choices.iter().find(|choice| choice.name == "ladder").unwrap().role, role);
    }
}

#[test]
fn naming_the_solid_layer_keeps_its_ladders() {
    let level = read_by(&row(&[("A", BARE), ("A", 5), ("B", SHAPED)]), Options::default().solid(Select::layer("A")));
    assert_eq!(roles(&level, 3), "sls");
}

#[test]
fn the_default_warns_where_it_is_probably_wrong() {
    let marked = read(&row(&[("A", MARKED), ("A", SHAPED)])).warnings;
    assert!(marked[0].contains("\"Collides\"") && marked[0].contains("conventions"), "{marked:?}");
    let art: String = (0..20).map(|index| layer([0, 0], 1).replace("Tiles", &format!("art {index}"))).collect();
    let text = map(&(art + &layer([0, 0], 1).replace("Tiles", "Collision")));
    let warnings =
        read_with(&[("map", &text)], &Options::default().solid(Select::layer("collision"))).unwrap().warnings;
    assert!(
        warnings[0].contains("first: \"Collision\"") && warnings[1].ends_with("mean \"Collision\"?"),
        "{warnings:?}"
    );
}

#[test]
fn a_large_tile_is_solid_over_its_picture() {
    for (flips, expected) in [(0, [0.0, 16.0, 32.0, 64.0]), (H, [0.0, 16.0, 32.0, 64.0]), (D, [0.0, 32.0, 48.0, 64.0])]
    {
        let text = map(&(tileset([32, 48], "", "", "") + &layer([0, 3], 1 | flips)));
        let named = Options::default().solid(Select::layer("Tiles"));
        assert_bounds(&world_of(&read_by(&text, named.clone())), expected);
        let plain = read_with(&[("map", &text)], &named).unwrap();
        assert_bounds(&world_of(&plain), [0.0, 48.0, 16.0, 64.0]);
        assert!(plain.warnings[0].contains("larger than their cells"));
    }
}

#[test]
fn each_file_is_fetched_once_though_the_level_is_read_twice() {
    let text = row(&[("Ground", BARE)]).replace(TILESET, r#"<tileset firstgid="1" source="set.tsx"/>"#);
    let mut fetches = 0;
    let fetch = |_: &str| {
        fetches += 1;
        Ok(TILESET.into())
    };
    let level = Level::read("map", text.as_bytes(), fetch, &Options::default().conventions()).unwrap();
    assert_eq!((roles(&level, 1).as_str(), fetches), ("s", 1));
}
