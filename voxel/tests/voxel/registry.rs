use jostle_voxel::{Block, IdTable, Registry, RenderType, Voxel};

use crate::stage::{SAMPLE, sample};

fn block(name: &str) -> Block {
    let registry = sample();
    registry.block(registry.voxel(name).unwrap()).unwrap().clone()
}

#[test]
fn a_block_with_no_fields_has_every_default() {
    let stone = block("stone");
    assert_eq!((stone.bd, stone.render_type, stone.opacity, stone.luminance), (0, RenderType::Normal, 15, 0));
    assert_eq!((stone.stackable, stone.friction, stone.max_level, stone.layer), (64, 1.0, 8, 1));
    assert_eq!((stone.is_leaves, stone.is_glass, stone.is_fluid), (false, false, false));
    assert_eq!((stone.texture, stone.texture_img), (vec![Block::MISSING_TILE], None));
    assert_eq!((block("air").texture, block("air").voxel()), (vec![], Voxel::AIR));
}

#[test]
fn defaults_follow_the_name_and_the_type_unless_given() {
    assert_eq!(block("oak_leaves").show_name, "Oak Leaves");
    assert!(block("oak_leaves").is_leaves && block("stained_glass").is_glass && block("water").is_fluid);
    assert_eq!((block("bed").show_name, block("bed").texture_img), ("Cot".into(), Some("furniture.png".into())));
    let registry = Registry::from_json(r#"{"tea_leaves": {"isLeaves": false}}"#).unwrap();
    assert!(!registry.blocks()[1].is_leaves);
}

#[test]
fn ids_follow_the_file_and_go_round_those_that_are_given() {
    let ids = ["stained_glass", "stone", "oak_leaves", "ice", "white_wool"].map(|name| block(name).id.unwrap());
    assert_eq!(ids, [1, 2, 3, 4, 35]);
    assert_eq!(block("red_wool").voxel(), Voxel::new(35).with_bd(14));
}

#[test]
fn the_fourteen_types_have_their_numbers_and_names() {
    let names = "normal flower torch fluid crop door steps stairs fence cactus bed glass_panes stem fence_gate";
    for (number, name) in (0..).zip(names.split(' ')) {
        let render_type = RenderType::from_number(number).unwrap();
        assert_eq!((render_type as u8, render_type.name()), (number, name));
        assert_eq!(RenderType::from_name(&name.to_uppercase()), Some(render_type));
        assert!(sample().blocks().iter().any(|block| block.render_type == render_type));
    }
    assert_eq!(RenderType::from_number(14), None);
}

#[test]
fn tiles_go_to_faces_by_their_number() {
    let columns = |render_type, tiles: u16| {
        let mut block = Block::of_type("block", render_type);
        block.texture = (0..tiles).map(|column| [0, column]).collect();
        [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]].map(|face| block.tile(face).unwrap()[1])
    };
    assert_eq!(columns(RenderType::Normal, 1), [0; 6]);
    assert_eq!(columns(RenderType::Normal, 2), [1, 1, 0, 0, 1, 1]);
    assert_eq!(columns(RenderType::Normal, 3), [2, 2, 0, 1, 2, 2]);
    assert_eq!(columns(RenderType::Normal, 4), [2, 2, 0, 1, 3, 3]);
    assert_eq!(columns(RenderType::Cactus, 4), [2, 3, 0, 1, 2, 3]);
    assert_eq!(columns(RenderType::Normal, 6), [0, 1, 2, 3, 4, 5]);
    assert_eq!(block("air").tile([0, 1, 0]), None);
}

#[test]
fn a_registry_reads_back_as_it_was_written_and_as_windows_saves_it() {
    assert_eq!(Registry::from_json(&sample().to_json()).unwrap(), sample());
    assert_eq!(Registry::from_json(&format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"))).unwrap(), sample());
}

#[test]
fn a_bad_file_is_refused_with_the_block_and_the_rule() {
    for (json, expected) in [
        (r#"{"a": {"opacity": 16}}"#, r#"block "a": opacity must be 0 to 15, got 16"#),
        (r#"{"a": {"maxLevel": 0}}"#, "maxLevel must be 1 to 8, got 0"),
        (r#"{"a": {"friction": -1}}"#, "friction must be finite and not negative"),
        (r#"{"a": {"renderType": 14}}"#, "expected a render type: 0 to 13"),
        (r#"{"a": {"renderType": "cone"}}"#, "glass_panes"),
        (r#"{"a": {"opactiy": 1}}"#, r#"block "a": unknown field `opactiy`"#),
        (r#"{"a": {"texture": [[0,0],[0,0],[0,0],[0,0],[0,0]]}}"#, "got 5"),
        (r#"{"a": {"shapes": [[[0,0,0,1,0,1]]]}}"#, "larger than nothing"),
        (r#"{"a": {"layer": 0}}"#, "layer must be"),
        (r#"{"a": {"id": 3}, "b": {"id": 3}}"#, r#"block "b": id and bd must be no other block's, got (3, 0, "a")"#),
        (r#"{"a": {"id": 0}}"#, "air"),
        (r#"{"air": {"id": 9}}"#, "0 for air"),
        (r#"{"a": {}, "a": {}}"#, "new to the registry"),
        (r#"{"$version": 2}"#, "$version must be 1, got 2"),
        (r#"{"a": {"#, "line 1"),
        ("[]", "a map from block names"),
    ] {
        let message = Registry::from_json(json).unwrap_err().to_string();
        assert!(message.contains(expected), "{json}: {message}");
    }
}

#[test]
fn a_stored_id_table_gives_a_changed_registry_the_old_ids() {
    let stored = r#"{"version":1,"blocks":[["air",0,0],["stone",1,0],["ruby",2,0],["dirt",3,0]]}"#;
    let old = Registry::from_json(r#"{"stone": {}, "ruby": {}, "dirt": {}}"#).unwrap();
    assert_eq!(serde_json::to_string(&old.ids()).unwrap(), stored);

    let mut new = Registry::from_json(r#"{"moss": {}, "dirt": {"friction": 2}, "stone": {}, "clay": {}}"#).unwrap();
    new.apply_ids(&serde_json::from_str(stored).unwrap()).unwrap();
    let names: Vec<_> = new.blocks().iter().map(|block| (block.name.as_str(), block.id.unwrap())).collect();
    assert_eq!(names, [("air", 0), ("stone", 1), ("ruby", 2), ("dirt", 3), ("clay", 4), ("moss", 5)]);
    assert_eq!(new.block(Voxel::new(3)).unwrap().friction, 2.0);
}

#[test]
fn a_bad_id_table_changes_nothing() {
    let clashing: IdTable = [("stone".to_string(), 5, 0), ("ice".to_string(), 5, 0)].into_iter().collect();
    let newer = serde_json::from_str(r#"{"version":2,"blocks":[]}"#).unwrap();
    for table in [clashing, newer] {
        let mut registry = sample();
        assert!(registry.apply_ids(&table).is_err());
        assert_eq!(registry, sample());
    }
}
