//! What several Tiled maps share: worlds, tilesets and the classes of a project.

use jostle::{Body, Collider, Filter, Shape, Target, World2};
use jostle_tilemap::{Options, Select};

use crate::common::*;

fn floor(first_gid: u32) -> String {
    map(&format!(
        r#"<tileset firstgid="{first_gid}" name="markers" tilewidth="16" tileheight="16"><tile id="1" type="Brick">
          <properties><property name="grip" type="float" value="0.5"/></properties></tile></tileset>
        <layer name="Floor" width="4" height="1"><data>{0},{0},{0},{0}</data></layer>
        <objectgroup><object name="sign" type="Brick" x="3" y="-9"><point/></object></objectgroup>"#,
        first_gid + 1
    ))
}

fn bricks() -> Options {
    Options::default().solid(Select::tileset("markers").and(Select::tile(1)))
}

#[test]
fn a_world_places_its_maps_by_a_list_or_a_pattern_with_no_seam() {
    let listed =
        r#"{"maps": [{"fileName": "m-0_1.tmx", "x": 10, "y": 32}, {"fileName": "m-1_1.tmx", "x": 74.0, "y": 32}]}"#;
    let pattern =
        r#"{"patterns": [{"regexp": "m-(\\d+)_(\\d+)\\.tmx", "multiplierX": 64, "multiplierY": 32, "offsetX": 10}]}"#;
    let (first, second) = (floor(1), floor(9));
    for text in [listed, pattern] {
        let files = [
            ("w/a.world", text),
            ("w/m-0_1.tmx", &first),
            ("w/m-1_1.tmx", &second),
            ("w/", "m-1_1.tmx\nm-0_1.tmx\nm-5_5.tmx.bak\n"),
        ];
        let level = read_with(&files, &bricks()).unwrap();
        let mut world = world_of(&level);
        assert_bounds(&world, [10.0, 32.0, 138.0, 48.0]);
        assert_eq!((level.objects[1].position.to_array(), level.objects[1].room), ([77.0, 23.0], Some(1)));

        let body = Body::dynamic().at([60.0, 29.0]).velocity([1.0, 3.0]).with(Collider::solid(Shape::rect(6.0, 6.0)));
        let body = world.insert(body).unwrap();
        (0..30).for_each(|_| _ = world.step(1.0).unwrap());
        assert!(world.terrains().count() == 1 && world.position(body).unwrap().distance([90.0, 29.0].into()) < 1e-3);

        assert_bounds(&world_of(&read_with(&files, &bricks().level("m-1_1")).unwrap()), [74.0, 32.0, 138.0, 48.0]);
        assert!(read_with(&files, &bricks().level("m-2")).unwrap_err().cause.contains("\"m-0_1.tmx\""));
    }
}

#[test]
fn maps_whose_ids_mean_different_tiles_keep_their_own_grids() {
    let text = r#"{"maps": [{"fileName": "a"}, {"fileName": "b", "x": 64}]}"#;
    let files = [("w", text), ("a", &floor(1)), ("b", &floor(1).replace("Brick", "Glass"))];
    let grids = read_with(&files, &bricks()).unwrap().collision.grids;
    assert_eq!(grids.iter().map(|grid| grid.kinds[0].name.as_str()).collect::<Vec<_>>(), ["Brick", "Glass"]);
}

#[test]
fn a_class_has_the_default_properties_of_the_project() {
    let project = r#"{"folders": ["."], "propertyTypes": [{"name": "Side", "type": "enum", "values": ["a"]},
        {"name": "Brick", "type": "class", "members": [{"name": "hard", "value": true}, {"name": "grip", "value": 1}]}]}"#;
    let files = [("map", &*floor(1)), ("p", project)];
    let hard = Options::default().solid(Select::property("hard"));
    assert!(read_with(&files, &hard).unwrap().warnings[1].contains(".tiled-project"));
    assert!(read_with(&files[1..], &hard).unwrap_err().cause.contains("Tiled project"));

    let (level, mut world) = (read_with(&files, &hard.project("p")).unwrap(), World2::default());
    let placed = level.insert(&mut world).unwrap();
    let hit = world.ray([8.0, -9.0], [0.0, 1.0], Filter::default()).unwrap().unwrap();
    let Target::Cell { terrain, .. } = hit.target else { panic!("{hit:?}") };
    let tile = level.tile_of(&placed, terrain, placed.tilemaps[0].tile_hit(&hit.target).unwrap()).unwrap();
    assert_eq!((tile.tileset.as_str(), tile.id, &tile.properties["grip"]), ("markers", 1, &0.5.into()));
    assert_eq!(level.objects[0].properties["grip"], 1);
}
