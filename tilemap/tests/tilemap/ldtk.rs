use jostle::{Body, Collider, Part, Shape};
use jostle_tilemap::{Edge, Level, Options, ReadError, Select, slope};
use serde_json::{Value, json};

use crate::common::*;

/// A level of 32 by 16 px whose left cell is set.
fn level(name: &str, [x, y]: [i32; 2]) -> Value {
    let layer = json!({"__identifier": "Walls", "__type": "IntGrid", "__cWid": 2, "__cHei": 1, "__gridSize": 16, "intGridCsv": [1, 0]});
    json!({"identifier": name, "worldX": x, "worldY": y, "pxWid": 32, "pxHei": 16, "layerInstances": [layer]})
}

fn with(mut value: Value, changes: Value) -> Value {
    value.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    value
}

fn with_layer(changes: Value) -> Value {
    let mut level = level("A", [0, 0]);
    level["layerInstances"][0] = with(level["layerInstances"][0].take(), changes);
    level
}

fn read_project(project: &Value, options: Options) -> Result<Level, ReadError> {
    read_with(&[("project", &project.to_string())], &options)
}

#[test]
fn every_layout_places_its_levels() {
    let cases = [
        ("LinearHorizontal", [0.0, 0.0, 48.0, 16.0]),
        ("LinearVertical", [0.0, 0.0, 16.0, 32.0]),
        ("Free", [-1.0, -70.0, 51.0, 15.0]),
        ("GridVania", [-1.0, -70.0, 51.0, 15.0]),
    ];
    for (layout, expected) in cases {
        let world = json!({"worldLayout": layout, "levels": [level("A", [-1, -1]), level("B", [35, -70])]});
        for project in [json!({"levels": [], "worldLayout": null, "worlds": [world]}), world] {
            assert_bounds(&world_of(&read(&project.to_string())), expected);
        }
    }
}

#[test]
fn a_layer_has_its_own_offset_and_grid_size() {
    let level = with_layer(json!({"__gridSize": 6, "__pxTotalOffsetX": -8, "__pxTotalOffsetY": 3, "pxOffsetX": 99}));
    assert_bounds(&world_of(&read(&level.to_string())), [-8.0, 3.0, -2.0, 9.0]);
}

#[test]
fn values_are_mapped_by_name_or_number_and_not_by_their_place_in_the_list() {
    let kinds = |options| {
        let world = world_of(&own_level("keep.ldtk", &options));
        [[-88.0, 8.0], [-56.0, 24.0], [-14.0, 34.0], [-2.0, 46.0]].map(|point| what_is_at(&world, point))
    };
    assert_eq!(kinds(Options::default()), ["solid"; 4]);
    assert_eq!(kinds(Options::default().solid(Select::tile(2))), ["nothing", "solid", "nothing", "nothing"]);
    let ladder = Options::default().rule(Select::name("ladder"), [Part::trigger()]);
    assert_eq!(
        kinds(ladder.rule(Select::name("ramp"), [slope(Edge::MaxY, 0.0, 1.0)])),
        ["solid", "trigger", "nothing", "solid"]
    );
    assert!(own_level("keep.ldtk", &Options::default()).warnings[0].ends_with(r#""ladder", "ramp", "stone""#));
}

#[test]
fn there_is_no_seam_between_two_levels() {
    let mut world = world_of(&own_level("keep.ldtk", &Options::default().rule(Select::name("ramp"), [Part::solid()])));
    assert_eq!(world.terrains().count(), 1);
    let body = Body::dynamic().at([-12.0, 29.0]).velocity([1.0, 3.0]).with(Collider::solid(Shape::rect(6.0, 6.0)));
    let body = world.insert(body).unwrap();
    (0..24).for_each(|_| _ = world.step(1.0).unwrap());
    assert!(world.position(body).unwrap().distance([12.0, 29.0].into()) < 1e-3);
}

#[test]
fn an_entity_hangs_from_its_pivot_and_keeps_its_fields() {
    let level = own_level("keep.ldtk", &Options::default().rule(Select::layer("Collisions"), []));
    let player = level.object("Player").unwrap();
    assert_eq!(
        json!([player.id, player.position, player.properties]),
        json!(["player-1", [-72.0, 48.0], {"lives": 3}])
    );
    assert_bounds(&world_of(&level), [-77.0, 34.0, -67.0, 48.0]);
}

#[test]
fn one_world_and_one_depth_are_loaded_unless_others_are_chosen() {
    let cellar = with(level("Cellar", [0, 0]), json!({"worldDepth": -1}));
    let project = json!({"worlds": [
        {"identifier": "Town", "worldLayout": "Free", "levels": [cellar, level("Inn", [0, 0]), level("Road", [32, 0])]},
        {"identifier": "Moon", "worldLayout": "Free", "levels": [level("Crater", [0, 0])]},
    ]});
    let new = Options::default;
    let cases: [(_, &[&str]); 5] = [
        (new(), &["Inn", "Road"]),
        (new().depth(-1), &["Cellar"]),
        (new().world("Moon"), &["Crater"]),
        (new().level("Crater"), &["Crater"]),
        (new().level("Road").level("Cellar"), &["Cellar", "Road"]),
    ];
    for (options, expected) in cases {
        let level = read_project(&project, options).unwrap();
        let chosen: Vec<_> = level.rooms.iter().filter(|room| room.chosen).map(|room| &room.name).collect();
        assert_eq!(chosen, expected);
        assert_eq!((level.layers.len(), level.collision.grids[0].cells.len()), (4, expected.len()));
    }
    assert!(read(&project.to_string()).warnings[0].ends_with(r#""Cellar", "Crater""#));
    for (options, known) in
        [(new().world("Mars"), "\"Moon\""), (new().level("Pub"), "\"Inn\""), (new().depth(2), "\"-1\"")]
    {
        assert!(read_project(&project, options).unwrap_err().cause.contains(known));
    }
}

#[test]
fn external_levels_are_fetched_from_beside_the_project_and_only_if_wanted() {
    let stub = |name, path| with(level(name, [64, 0]), json!({"layerInstances": null, "externalRelPath": path}));
    let project = json!({"worldLayout": "Free", "levels": [stub("A", "my game\\a.ldtkl"), stub("B", "b.ldtkl")]});
    let (project, a) = (project.to_string(), level("A", [64, 0]).to_string());
    let files = [("maps/my game.ldtk", project.as_str()), ("maps/my game/a.ldtkl", &a)];
    assert_bounds(&world_of(&read_with(&files, &Options::default().level("A")).unwrap()), [64.0, 0.0, 80.0, 16.0]);
    let error = read_with(&files, &Options::default()).unwrap_err();
    assert_eq!([error.file, error.place, error.missing.unwrap()], ["maps/my game.ldtk", "level \"B\"", "maps/b.ldtkl"]);
}

#[test]
fn an_early_file_has_sparse_cells_and_entities_sized_by_their_definition() {
    let layer = |kind, content| {
        with(json!({"__identifier": kind, "__type": kind, "__cWid": 2, "__cHei": 2, "__gridSize": 8}), content)
    };
    let layers = [
        layer("Entities", json!({"entityInstances": [{"__identifier": "Key", "px": [40, 40]}]})),
        layer("IntGrid", json!({"pxOffsetX": 1, "intGrid": [{"coordId": 0, "v": 0}, {"coordId": 3, "v": 1}]})),
    ];
    let project = json!({
        "defs": {
            "layers": [{"identifier": "IntGrid", "intGridValues": [{"identifier": "air"}, {"identifier": "wall"}]}],
            "entities": [{"identifier": "Key", "width": 4, "height": 6, "pivotX": 0.5, "pivotY": 0}],
        },
        "levels": [{"identifier": "Old", "pxWid": 16, "pxHei": 16, "layerInstances": layers}],
    });
    let level = read_project(&project, Options::default().solid(Select::name("wall"))).unwrap();
    assert_bounds(&world_of(&level), [9.0, 8.0, 42.0, 46.0]);
}

#[test]
fn tiles_are_decoration_unless_their_tag_is_named() {
    let tiles =
        json!([{"px": [16, 0], "t": 5, "f": 1}, {"px": [16, 0], "t": 6, "f": 0}, {"px": [0, 0], "t": 6, "f": 0}]);
    let project = json!({
        "defs": {"tilesets": [{"uid": 3, "enumTags": [{"enumValueId": "Post", "tileIds": [5]}]}]},
        "levels": [with_layer(json!({"__type": "Tiles", "__tilesetDefUid": 3, "gridTiles": tiles}))],
    });
    assert!(read(&project.to_string()).warnings[0].contains("no IntGrid layer"));
    let options = Options::default().rule(Select::class("Post"), [Part::solid().cuboid([0.0, 0.0], [0.25, 1.0])]);
    assert_bounds(&world_of(&read_project(&project, options).unwrap()), [28.0, 0.0, 32.0, 16.0]);
}

/// A project whose one layer has these tiles, of which 5 is tagged "Vine".
fn with_tiles(kind: &str, tiles: Value, parallax: f32) -> Value {
    let tileset = json!({"uid": 3, "enumTags": [{"enumValueId": "Vine", "tileIds": [5]}], "customData": [{"tileId": 5, "data": "{\"grip\": 2}"}]});
    json!({
        "defs": {"tilesets": [tileset], "layers": [{"identifier": "Walls", "parallaxFactorX": parallax}]},
        "levels": [with_layer(json!({"__type": kind, "__tilesetDefUid": 3, "autoLayerTiles": tiles}))],
    })
}

fn row_of(project: &Value, options: Options) -> [&'static str; 4] {
    let world = world_of(&read_project(project, options).unwrap());
    [-8.0, 8.0, 24.0, 40.0].map(|x| what_is_at(&world, [x, 8.0]))
}

#[test]
fn a_stack_of_tiles_has_the_parts_of_all_in_any_order() {
    let options = Options::default().solid(Select::layer("Walls")).rule(Select::class("Vine"), [Part::trigger()]);
    for stack in [[1, 5, 5], [5, 1, 2], [1, 5, 2]] {
        let project = with_tiles("AutoLayer", stack.iter().map(|t| json!({"px": [0, 0], "t": t})).collect(), 0.0);
        let level = read_project(&project, options.clone()).unwrap();
        let grid = &level.collision.grids[0];
        let parts = &grid.kinds[usize::from(grid.cells[0].1.0)].parts;
        assert!(
            grid.cells.len() == 1
                && parts.len() == 2
                && parts.contains(&Part::solid())
                && parts.contains(&Part::trigger())
        );
        assert_eq!(level.tile_layers[0].tiles[&5].properties["grip"], 2);
    }
}

#[test]
fn a_tile_past_the_edge_of_its_level_is_left_out() {
    let project =
        with_tiles("AutoLayer", [-16, 0, 16, 32].iter().map(|x| json!({"px": [x, 0], "t": 1})).collect(), 0.0);
    assert_eq!(row_of(&project, Options::default().solid(Select::all())), ["nothing", "solid", "solid", "nothing"]);
}

#[test]
fn a_tag_picks_the_tiles_over_an_intgrid_layer_and_its_name_does_not() {
    let project = with_tiles("IntGrid", json!([{"px": [16, 0], "t": 5}]), 0.0);
    assert_eq!(
        row_of(&project, Options::default().rule(Select::class("Vine"), [Part::trigger()]))[1..3],
        ["solid", "trigger"]
    );
    for select in [Select::layer("Walls"), Select::tile(5), Select::all()] {
        assert_eq!(row_of(&project, Options::default().solid(select))[2], "nothing");
    }
}

#[test]
fn a_parallax_layer_collides_only_if_the_selection_names_it() {
    let project = with_tiles("Tiles", json!([{"px": [0, 0], "t": 5}]), 0.5);
    let by_tag = read_project(&project, Options::default().solid(Select::class("Vine"))).unwrap();
    assert!(by_tag.collision.grids.is_empty() && by_tag.warnings[1].contains("parallax"), "{:?}", by_tag.warnings);
    assert_eq!(
        row_of(&project, Options::default().solid(Select::class("Vine").and(Select::layer("Walls"))))[1],
        "solid"
    );
}

#[test]
fn a_bad_layer_is_named_in_the_error() {
    let cases = [
        (json!({"intGridCsv": [1]}), "2 by 1 cells need 2 values, got 1"),
        (json!({"__gridSize": 0}), "must be positive, got 0"),
        (json!({"__cWid": 4_000_000_000_u32, "__cHei": 4_000_000_000_u32}), "must be at most 16777216"),
        (json!({"intGridCsv": null, "intGrid": [{"coordId": 2, "v": 0}]}), "got 2"),
        (json!({"__pxTotalOffsetX": i32::MIN}), "a cell must be within"),
    ];
    for (changes, cause) in cases {
        let error = read_project(&with_layer(changes), Options::default()).unwrap_err().to_string();
        assert!(error.starts_with(r#"project: level "A", layer "Walls": "#) && error.contains(cause), "{error}");
    }
}
