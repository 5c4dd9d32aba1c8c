//! Shapes land where the editor draws them.

use jostle::glam::IVec2;
use jostle_tilemap::{Flip, Layout, Options, Select, Tile};

use crate::common::*;

#[track_caller]
fn check(map: &str, expected: [f32; 4]) {
    assert_bounds(&world_of(&read(map)), expected);
}

fn objects(objects: &str) -> String {
    format!("<objectgroup>{objects}</objectgroup>")
}

const ISOMETRIC: &str = r#"orientation="isometric" tilewidth="32" tileheight="16""#;

#[test]
fn flips_apply_diagonal_first_and_the_fourth_bit_is_no_part_of_the_id() {
    let cases = [
        (H, [12.0, 0.0, 16.0, 8.0]),
        (V, [0.0, 8.0, 4.0, 16.0]),
        (D, [0.0, 0.0, 8.0, 4.0]),
        (D | H, [8.0, 0.0, 16.0, 4.0]),
        (HEX, [0.0, 0.0, 4.0, 8.0]),
    ];
    for (flags, expected) in cases {
        check(&map(&(tileset([16, 16], "", "", CORNER) + &layer([0, 0], 1 | flags))), expected);
    }
}

#[test]
fn a_large_picture_stands_at_the_bottom_left_of_its_cell() {
    let offset = r#"<tileoffset x="3" y="-5"/>"#;
    let fit = r#"tilerendersize="grid" fillmode="preserve-aspect-fit""#;
    let cases = [
        ("", "", 0, [-16.0, -16.0, -12.0, -8.0]),
        ("", "", H, [12.0, -16.0, 16.0, -8.0]),
        ("", "", V, [-16.0, 40.0, -12.0, 48.0]),
        ("", "", D, [-16.0, 16.0, -8.0, 20.0]),
        ("", "", D | H, [40.0, 16.0, 48.0, 20.0]),
        ("", offset, H, [15.0, -21.0, 19.0, -13.0]),
        (r#"tilerendersize="grid""#, "", 0, [-16.0, 32.0, -14.0, 34.0]),
        (fit, "", 0, [-12.0, 32.0, -11.0, 34.0]),
    ];
    for (attributes, children, flags, expected) in cases {
        check(&map(&(tileset([32, 64], attributes, children, CORNER) + &layer([-1, 2], 1 | flags))), expected);
    }
}

#[test]
fn a_tile_that_the_game_places_flips_as_it_would_in_the_editor() {
    let level = read(&map(&(tileset([32, 64], "", "", CORNER) + &layer([-1, 2], 1))));
    let mut world = jostle::World2::default();
    let tilemap = level.insert(&mut world).unwrap().tilemaps[0];
    tilemap.set(&mut world, [-1, 2], Tile::new(1).flipped(Flip::DIAGONAL | Flip::HORIZONTAL)).unwrap();
    assert_bounds(&world, [40.0, 16.0, 48.0, 20.0]);
}

#[test]
fn each_picture_of_a_collection_has_its_own_size() {
    for (size, top) in [("", -24.0), (r#"x="2" y="2" width="8" height="10""#, 6.0)] {
        let tile = format!(r#"<tile id="4" {size}><image width="20" height="40"/>{}</tile>"#, objects(CORNER));
        let tileset = format!(r#"<tileset firstgid="10" tilewidth="99" tileheight="99">{tile}</tileset>"#);
        check(&map(&(tileset + &layer([0, 0], 14))), [0.0, top, 4.0, top + 8.0]);
    }
}

#[test]
fn a_tile_too_large_for_a_terrain_becomes_a_body() {
    let level = read(&map(&(tileset([16, 1000], "", "", CORNER) + &layer([2, 0], 1))));
    assert_bounds(&world_of(&level), [32.0, -984.0, 36.0, -976.0]);
    assert_eq!(Tile::from_user_data(level.collision.bodies[0].colliders[0].user_data), Some(1.into()));
}

#[test]
fn every_orientation_puts_its_cells_in_place() {
    let staggered = |axis, index| {
        format!(r#"orientation="staggered" tilewidth="32" tileheight="16" staggeraxis="{axis}" staggerindex="{index}""#)
    };
    let hexagonal = |axis, index| staggered(axis, index).replace("\"staggered\"", "\"hexagonal\" hexsidelength=\"8\"");
    let oblique = r#"orientation="oblique" tilewidth="32" tileheight="16" skewx="5" skewy="3""#;
    // The top left of the pictures at [2, 1] and at [-1, -2].
    let cases = [
        (ISOMETRIC.to_owned(), [[64.0, 24.0], [64.0, -24.0]]),
        (staggered("y", "odd"), [[80.0, 8.0], [-32.0, -16.0]]),
        (staggered("y", "even"), [[64.0, 8.0], [-16.0, -16.0]]),
        (staggered("x", "odd"), [[32.0, 16.0], [-16.0, -24.0]]),
        (staggered("x", "even"), [[32.0, 24.0], [-16.0, -32.0]]),
        (hexagonal("y", "odd"), [[80.0, 12.0], [-32.0, -24.0]]),
        (hexagonal("x", "even"), [[40.0, 24.0], [-20.0, -32.0]]),
        (oblique.to_owned(), [[74.0, 22.0], [-37.0, -35.0]]),
    ];
    for (attributes, corners) in cases {
        for (cell, [x, y]) in [[2, 1], [-1, -2]].into_iter().zip(corners) {
            check(
                &map_with(&attributes, &(tileset([32, 16], "", "", CORNER) + &layer(cell, 1))),
                [x, y, x + 4.0, y + 8.0],
            );
        }
    }
}

#[test]
fn solid_cells_with_no_shapes_cover_the_plane_once_in_every_orientation() {
    let orientations = [
        r#"orientation="isometric""#,
        r#"orientation="staggered" staggeraxis="x""#,
        r#"orientation="hexagonal" hexsidelength="7" staggerindex="even""#,
        r#"orientation="hexagonal" hexsidelength="12" staggeraxis="x""#,
        r#"orientation="oblique" skewx="-9" skewy="4""#,
    ];
    let cells = vec![(1 | D).to_string(); 400].join(",");
    let layer = format!(r#"<layer><data><chunk x="-10" y="-10" width="20" height="20">{cells}</chunk></data></layer>"#);
    for orientation in orientations {
        let map = map_with(&format!(r#"{orientation} tilewidth="32" tileheight="18""#), &layer);
        let world = world_of(&read_with(&[("map", &map)], &Options::default().solid(Select::all())).unwrap());
        for i in 0..100 {
            let point = [(i % 10) as f32 * 5.0 + 0.37, (i / 10) as f32 * 3.0 + 0.11];
            assert_eq!(world.point(point, Default::default()).unwrap().len(), 1, "{orientation} at {point:?}");
        }
    }
}

#[test]
fn a_layout_turns_cells_back_into_columns_and_rows() {
    use Layout::*;
    for layout in [Orthogonal, Isometric, OddRows, EvenRows, OddColumns, EvenColumns] {
        for place in (0..49).map(|i| IVec2::new(i % 7 - 3, i / 7 - 3)) {
            assert_eq!(layout.column_and_row(layout.cell(place)), place);
        }
    }
}

#[test]
fn hexagonal_flags_turn_a_tile_by_sixths() {
    let hexagonal = r#"orientation="hexagonal" tilewidth="40" tileheight="40" hexsidelength="20""#;
    let right_of_centre = r#"<object x="28" y="18" width="4" height="4"><ellipse/></object>"#;
    for (flags, degrees) in [(0, 0.0), (D, 60.0), (HEX, 120.0), (D | HEX, 180.0), (H | D, 240.0), (V | HEX, 120.0_f32)]
    {
        let level =
            read(&map_with(hexagonal, &(tileset([40, 40], "", "", right_of_centre) + &layer([0, 0], 1 | flags))));
        let (sin, cos) = degrees.to_radians().sin_cos();
        let [x, y] = [20.0 + 10.0 * cos, 20.0 + 10.0 * sin];
        assert_bounds(&world_of(&level), [x - 2.0, y - 2.0, x + 2.0, y + 2.0]);
    }
}

#[test]
fn an_isometric_tileset_has_its_shapes_drawn_on_a_diamond() {
    let grid = r#"<grid orientation="isometric" width="32" height="16"/>"#;
    let tileset = tileset([32, 48], "", grid, r#"<object x="0" y="0" width="16" height="8"/>"#);
    check(&map_with(ISOMETRIC, &(tileset + &layer([0, 0], 1))), [56.0, 0.0, 80.0, 12.0]);
}

#[test]
fn objects_turn_clockwise_about_their_position() {
    let cases = [
        (r#"width="10" height="4">"#, [20.0, 30.0, 30.0, 34.0]),
        (r#"width="10" height="4" rotation="90">"#, [16.0, 30.0, 20.0, 40.0]),
        (r#"width="10" height="4" rotation="-30">"#, [20.0, 25.0, 30.66, 33.46]),
        (r#"width="10" height="4" rotation="180"><ellipse/>"#, [10.0, 26.0, 20.0, 30.0]),
        (r#"width="10" height="4"><capsule/>"#, [20.0, 30.0, 30.0, 34.0]),
        (r#"width="4" height="10" rotation="270"><capsule/>"#, [20.0, 26.0, 30.0, 30.0]),
        (r#"rotation="90"><polygon points="0,0 10,0 2,2 0,6"/>"#, [14.0, 30.0, 20.0, 40.0]),
        (r#"><polyline points="0,0 -5,1 -5,1 3,9"/>"#, [15.0, 30.0, 23.0, 39.0]),
    ];
    for (object, expected) in cases {
        check(&map(&objects(&format!(r#"<object x="20" y="30" {object}</object>"#))), expected);
    }
}

#[test]
fn a_concave_polygon_keeps_its_notch_in_either_winding() {
    for points in ["0,0 10,0 2,2 0,10", "0,10 2,2 10,0 0,0 0,10"] {
        let world = world_of(&read(&map(&objects(&format!(r#"<object><polygon points="{points}"/></object>"#)))));
        assert_eq!([[1.0, 1.0], [4.0, 4.0]].map(|point| what_is_at(&world, point)), ["trigger", "nothing"]);
    }
}

#[test]
fn isometric_objects_are_projected_and_then_turned() {
    for (rotation, expected) in [(0, [72.0, 24.0, 96.0, 36.0]), (90, [68.0, 16.0, 80.0, 40.0])] {
        let object = format!(r#"<object x="32" y="16" width="16" height="8" rotation="{rotation}"/>"#);
        check(&map_with(ISOMETRIC, &objects(&object)), expected);
    }
}

#[test]
fn a_tile_object_scales_and_flips_its_tiles_shapes_from_its_anchor() {
    let cases = [
        ("", r#"gid="1""#.to_owned(), [100.0, 84.0, 104.0, 92.0]),
        ("", r#"gid="1" width="32" height="8""#.into(), [100.0, 92.0, 108.0, 96.0]),
        ("", format!(r#"gid="{}" width="32" height="8""#, 1 | H | V), [124.0, 96.0, 132.0, 100.0]),
        ("", r#"gid="1" rotation="90""#.into(), [108.0, 100.0, 116.0, 104.0]),
        (r#"objectalignment="center""#, r#"gid="1""#.into(), [92.0, 92.0, 96.0, 100.0]),
        (r#"objectalignment="topright""#, r#"gid="2""#.into(), [84.0, 100.0, 100.0, 116.0]),
    ];
    for (alignment, object, expected) in cases {
        let object = objects(&format!(r#"<object x="100" y="100" {object}/>"#));
        check(&map(&(tileset([16, 16], alignment, "", CORNER) + &object)), expected);
    }
    let object = objects(r#"<object x="32" y="16" gid="1"/>"#);
    check(&map_with(ISOMETRIC, &(tileset([16, 16], "", "", CORNER) + &object)), [72.0, 8.0, 76.0, 16.0]);
}

#[test]
fn offsets_add_up_through_hidden_groups() {
    for content in [layer([0, 0], 1), objects(CORNER)] {
        let inner = format!(r#"<group name="Inner" offsetx="0.5" offsety="-20">{content}</group>"#);
        let outer = format!(r#"<group name="Outer" offsetx="7" visible="0">{inner}</group>"#);
        let map = map(&(tileset([16, 16], "", "", CORNER) + &outer));
        let level = read_with(&[("map", &map)], &Options::default().origin([100.0, 0.0])).unwrap();
        assert_bounds(&world_of(&level), [107.5, -20.0, 111.5, -12.0]);
        assert!(level.layers.iter().all(|layer| !layer.visible) && level.objects.iter().all(|object| !object.visible));
    }
}
