//! What is solid, and putting a level in a world.

use jostle::{Body, Filter, Part, World2};
use jostle_tilemap::{Edge, Level, Options, Select, half};

use crate::common::*;

/// Six things in a row, a cell apart: a tile with a shape, a water tile, a bare tile in a group, an object, an
/// object of the first tile, and the first tile again with parallax.
fn sample(options: Options) -> Level {
    let map = map(&format!(
        r#"<tileset firstgid="1" tilewidth="16" tileheight="16">
          <tile id="0"><objectgroup>{CORNER}<object type="spike" x="8" y="8" width="8" height="8"/></objectgroup></tile>
          <tile id="1" type="water"><properties><property name="hard" type="bool" value="false"/>
            <property name="depth" type="int" value="2"/></properties></tile></tileset>
        <layer name="Ground" width="2" height="1">
          <properties><property name="hard" type="bool" value="true"/></properties><data encoding="csv">1,2</data></layer>
        <group name="Walls" class="stone">{}</group>
        <objectgroup name="Things"><object name="zone" class="stone" x="48" width="16" height="16"/>
          <object gid="1" x="64" y="16"/></objectgroup>
        <group parallaxx="0.5" name="Sky">{}</group>"#,
        layer([2, 0], 3),
        layer([5, 0], 1),
    ));
    read_with(&[("map", &map)], &options).unwrap()
}

#[test]
fn the_options_say_what_is_solid() {
    let new = Options::default;
    let cases = [
        (new(), "snntsn"),
        (new().solid(Select::layer("Walls")), "nnsttn"),
        (new().solid(Select::layer("Sky")).solid(Select::name("zone")), "nnnsts"),
        (new().solid(Select::class("stone")), "nnsstn"),
        (new().solid(Select::property("hard")), "snnttn"),
        (new().solid(Select::property_is("depth", "2.0")), "nsnttn"),
        (new().solid(Select::tile(1).and(Select::layer("Things"))), "nnntsn"),
        (new().solid(Select::tile(1)), "snntsn"),
        (new().solid(Select::layer("Tiles")), "nnstts"),
        (new().rule(Select::class("water"), [Part::trigger()]), "stntsn"),
        (new().rule(Select::layer("Things"), []).solid(Select::all()), "sssnnn"),
        (new().rule(Select::all(), [Part::solid()]).rule(Select::tile(1), [Part::trigger()]), "tssstn"),
    ];
    for (options, expected) in cases {
        let world = world_of(&sample(options.clone()));
        let got: String = (0..6).map(|i| &what_is_at(&world, [i as f32 * 16.0 + 2.0, 2.0])[..1]).collect();
        assert_eq!(got, expected, "{options:?}");
    }
}

#[test]
fn a_rule_lends_its_filters_to_one_shape_or_replaces_them_all() {
    let world = world_of(&sample(Options::default().rule(Select::class("spike"), [Part::trigger().layer(4)])));
    for x in [0.0, 64.0] {
        let points = [[x + 2.0, 2.0], [x + 12.0, 12.0], [x + 12.0, 2.0]];
        assert_eq!(points.map(|point| what_is_at(&world, point)), ["solid", "trigger", "nothing"]);
        assert_eq!(world.point(points[1], Filter::default().triggers().mask(4)).unwrap().len(), 1);
    }
    let world = world_of(&sample(Options::default().rule(Select::tile(1), [half(Edge::MaxY)])));
    assert_eq!([[2.0, 2.0], [2.0, 12.0]].map(|point| what_is_at(&world, point)), ["nothing", "solid"]);
}

#[test]
fn a_level_says_why_nothing_is_solid() {
    let bare = read(&map(&layer([0, 0], 1)));
    assert!(bare.warnings[0].contains("no tile has shapes") && bare.warnings[0].contains("\"Tiles\""), "{bare:?}");
    let misspelt = sample(Options::default().solid(Select::layer("Wals"))).warnings;
    assert!(misspelt[0].starts_with("nothing is solid") && misspelt[1].ends_with("layer \"Wals\""), "{misspelt:?}");
    assert!(sample(Options::default()).warnings[0].contains("parallax"));
    assert_eq!(own_level("cave.tmx", &Options::default()).warnings, [""; 0]);
}

#[test]
fn a_level_goes_into_a_world_whole_or_not_at_all() {
    let mut world = World2::default();
    world.insert(Body::fixed()).unwrap();
    let mut untouched = world.clone();
    let spoilt = sample(Options::default().rule(Select::name("zone"), [Part::solid().layer(0)]));
    assert!(spoilt.insert(&mut world).is_err());
    assert_eq!(world.state_hash(), untouched.state_hash());

    let level = sample(Options::default());
    let placed = level.insert(&mut world).unwrap();
    assert_eq!(placed, level.insert(&mut untouched).unwrap());
    let found = world.point([50.0, 2.0], Filter::default().triggers()).unwrap()[0];
    assert_eq!(level.object_of(&placed, found.body().unwrap()), level.object("zone"));
    placed.remove(&mut world);
    assert_eq!((world.body_count(), world.terrains().count()), (1, 0));
}

#[test]
fn a_loaded_layer_is_a_tilemap_with_the_files_names() {
    let mut world = World2::default();
    let map = own_level("cave.tmx", &Options::default()).insert(&mut world).unwrap().tilemaps[0];
    assert_eq!(what_is_at(&world, [88.0, 104.0]), "nothing");
    map.set_named_rule(&mut world, "water", [Part::trigger()]).unwrap();
    assert_eq!(what_is_at(&world, [88.0, 104.0]), "trigger");
}
