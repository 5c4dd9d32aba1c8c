use jostle::glam::Vec3;
use jostle::{Filter, World3};
use jostle_voxel::{BlockTable, BoxLayout, Voxels};

const CORNERS: &str = r#"{
    "blocks": {"air": 0, "stone": 1, "slab": [2, 3], "grass": 0, "post": 4, "unlisted": []},
    "shapes": {"0": [], "1": [[0, 0, 0, 1, 1, 1]], "2": [[0, 0, 0, 1, 0.5, 1]], "3": [[0, 0.5, 0, 1, 1, 1]],
               "4": [[0.375, 0, 0.375, 0.625, 1.5, 0.625]]}}"#;
const CENTRES: &str = r#"{
    "blocks": {"air": [0], "stone": [1], "slab": [2, 3], "grass": [0], "post": [4], "unlisted": []},
    "shapes": {"0": [[0, 0, 0, 0, 0, 0]], "1": [[0.5, 0.5, 0.5, 1, 1, 1]], "2": [[0.5, 0.25, 0.5, 1, 0.5, 1]],
               "3": [[0.5, 0.75, 0.5, 1, 0.5, 1]], "4": [[0.5, 0.75, 0.5, 0.25, 1.5, 0.25]]}}"#;

fn read(text: &str) -> jostle_voxel::Result<BlockTable> {
    BlockTable::read("a.json", text.as_bytes())
}

/// The height at which a ray down the middle of each block stops.
fn tops<const N: usize>(table: &BlockTable, blocks: [(&str, u16); N]) -> [Option<f32>; N] {
    let mut world = World3::default();
    let voxels = Voxels::new(&mut world, &table.registry().unwrap()).unwrap();
    blocks.map(|(name, state)| {
        let voxel = voxels.voxel(&world, name).unwrap().with_state(state);
        voxels.set(&mut world, [0, 0, 0], voxel).unwrap();
        world.ray([0.5, 4.0, 0.5], -Vec3::Y, Filter::default()).unwrap().map(|hit| hit.point.y)
    })
}

#[test]
fn the_real_table_matches_its_facts() {
    for (name, bytes, facts) in crate::levels::files("blocks") {
        assert_eq!(BlockTable::detect(&bytes), facts["kind"] == "table", "{name}");
        if facts["kind"] != "table" {
            continue;
        }
        let table = BlockTable::read(&name, &bytes).unwrap();
        let shapes = || table.blocks().iter().flat_map(|block| &block.shapes);
        assert_eq!(table.blocks().len(), facts["blocks"]);
        assert_eq!(table.blocks().iter().filter(|it| it.shapes.len() > 1).count(), facts["blocks_with_state_list"]);
        assert_eq!(table.shape_count(), facts["shapes"]);
        assert_eq!(table.box_count(), facts["boxes"]);
        assert_eq!(shapes().map(Vec::len).max().unwrap(), facts["max_boxes_in_a_shape"]);
        assert_eq!(shapes().flatten().map(|it| it.min.min_element()).fold(0.0, f32::min), facts["value_range"][0]);
        assert_eq!(table.layout(), BoxLayout::MinMax);
        assert_eq!(tops(&table, [("stone", 0), ("oak_fence", 0), ("water", 0)]), [Some(1.0), Some(1.5), None]);
    }
}

#[test]
fn both_layouts_give_the_same_blocks_with_or_without_stone() {
    for stone in ["stone", "minecraft:stone", "rock"] {
        let [corners, centres] = [CORNERS, CENTRES].map(|text| read(&text.replace("stone", stone)).unwrap());
        assert_eq!([corners.layout(), centres.layout()], [BoxLayout::MinMax, BoxLayout::CenterSize]);
        assert_eq!(corners.blocks(), centres.blocks());
    }
}

#[test]
fn each_state_has_its_own_boxes_and_ids_follow_the_file() {
    let table = read(CENTRES).unwrap();
    let blocks = [("slab", 0), ("slab", 1), ("post", 0), ("grass", 0), ("unlisted", 0)];
    assert_eq!(tops(&table, blocks), [Some(0.5), Some(1.0), Some(1.5), None, None]);
    assert_eq!(
        ["air", "stone", "slab", "grass"].map(|name| table.registry().unwrap().voxel(name).unwrap().id),
        [0, 1, 2, 3]
    );
}

#[test]
fn a_layout_that_cannot_be_told_is_not_guessed() {
    let text = r#"{"blocks": {"a": 1}, "shapes": {"1": [[0.25, 0.25, 0.25, 0.5, 0.5, 0.5]]}}"#;
    assert!(read(text).unwrap_err().to_string().contains("name the layout"));
    let table = BlockTable::read_as("a.json", text.as_bytes(), BoxLayout::CenterSize).unwrap();
    assert_eq!(table.blocks()[0].shapes, [[[0.0, 0.0, 0.0, 0.5, 0.5, 0.5].into()]]);
}

#[test]
fn a_file_as_windows_saves_it_reads_like_a_clean_one() {
    let text = format!("\u{feff}{}", CORNERS.replace('\n', "\r\n"));
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        assert!(BlockTable::detect(&bytes));
        assert_eq!(BlockTable::read("a.json", &bytes).unwrap().blocks(), read(CORNERS).unwrap().blocks());
    }
}

#[test]
fn an_error_names_the_file_the_place_and_the_cause() {
    for (old, new, expected) in [
        ("[2, 3]", "[2, 9]", r#"a.json: block "slab": there is no shape 9"#),
        ("[2, 3]", "\"two\"", "a block must have a shape's number, or a list of them at line 2"),
        ("[0, 0.5, 0, 1, 1, 1]", "[0, 0.5, 0, 1, 1]", "at line 3"),
        ("[0, 0.5, 0, 1, 1, 1]", "[0, 0.5, 0, 1, 0.2, 1]", r#"block "slab": a box must be larger than nothing"#),
        ("[2, 3]", &format!("{:?}", vec![2; 70_000]), "at most 65000 states"),
    ] {
        let message = read(&CORNERS.replace(old, new)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_shapes_number_may_have_a_point() {
    let table = br#"{"blocks": {"stone": 1.0, "slab": [1e0]}, "shapes": {"1": [[0, 0, 0, 1, 1, 1]]}}"#;
    assert_eq!(BlockTable::read("a.json", table).unwrap().blocks()[1].shapes[0].len(), 1);
}
