use jostle::glam::{IVec3, Mat3, Vec3};
use jostle::{Filter, World3};
use jostle_voxel::{Block, Registry, VoxFile, Voxel, Voxels};
use serde_json::json;

fn ints(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn dictionary(pairs: &[(&str, &str)]) -> Vec<u8> {
    let string = |text: &str| [ints(&[text.len() as i32]), text.into()].concat();
    let strings = pairs.iter().flat_map(|&(key, value)| [string(key), string(value)].concat());
    ints(&[pairs.len() as i32]).into_iter().chain(strings).collect()
}

fn chunk(id: &str, body: &[Vec<u8>]) -> Vec<u8> {
    [id.into(), ints(&[body.concat().len() as i32, 0]), body.concat()].concat()
}

fn model(size: [i32; 3], voxels: &[[u8; 4]]) -> Vec<u8> {
    [chunk("SIZE", &[ints(&size)]), chunk("XYZI", &[ints(&[voxels.len() as i32]), voxels.concat()])].concat()
}

fn transform([id, child, layer]: [i32; 3], label: &[(&str, &str)], frame: &[(&str, &str)]) -> Vec<u8> {
    chunk("nTRN", &[ints(&[id]), dictionary(label), ints(&[child, -1, layer, 1]), dictionary(frame)])
}

fn group(id: i32, children: &[i32]) -> Vec<u8> {
    chunk("nGRP", &[ints(&[id, 0, children.len() as i32]), ints(children)])
}

fn shape(id: i32, model: i32) -> Vec<u8> {
    chunk("nSHP", &[ints(&[id, 0, 1, model, 0])])
}

fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    [b"VOX \x96\0\0\0MAIN".to_vec(), ints(&[0, chunks.concat().len() as i32]), chunks.concat()].concat()
}

fn read(chunks: &[Vec<u8>]) -> VoxFile {
    VoxFile::read("a.vox", &file(chunks)).unwrap()
}

fn cells(file: &VoxFile) -> Vec<([i32; 3], u8)> {
    file.cells().map(|(cell, index)| (cell.to_array(), index)).collect()
}

/// One voxel placed four times: shown, hidden, on a hidden layer, and in a hidden group.
fn scene() -> Vec<Vec<u8>> {
    vec![
        model([1, 1, 1], &[[0, 0, 0, 1]]),
        transform([0, 1, -1], &[], &[]),
        group(1, &[2, 3, 4, 5]),
        transform([2, 9, 0], &[("_name", "shown"), ("_hidden", "0")], &[("_t", "1 0 0")]),
        transform([3, 9, 0], &[("_hidden", "1")], &[("_t", "2 0 0")]),
        transform([4, 9, 1], &[], &[("_t", "3 0 0")]),
        transform([5, 6, 0], &[("_name", "attic"), ("_hidden", "1")], &[]),
        group(6, &[7]),
        transform([7, 9, 0], &[], &[("_t", "4 0 0")]),
        shape(9, 0),
        chunk("LAYR", &[ints(&[1]), dictionary(&[("_name", "collision"), ("_hidden", "1")]), ints(&[-1])]),
        chunk("rCAM", &[vec![7; 5]]),
    ]
}

#[test]
fn real_files_match_their_facts() {
    for (name, bytes, facts) in crate::levels::files("vox") {
        let file = VoxFile::read(&name, &bytes).unwrap();
        let counts: Vec<usize> = file.models().iter().map(|model| model.voxel_count()).collect();
        assert_eq!(file.version(), facts["version"], "{name}");
        assert_eq!(json!(counts), facts["model_voxels"], "{name}");
        assert_eq!(json!(file.models().iter().map(|it| it.size()).collect::<Vec<_>>()), facts["model_sizes"], "{name}");
        assert_eq!(file.instances().len() as u64, facts["shape_instances"].as_u64().unwrap_or(1), "{name}");

        let mut world = World3::default();
        let voxels = file.insert(&mut world).unwrap();
        let placed: std::collections::HashMap<IVec3, u8> = file.cells().collect();
        assert_eq!(world.terrain(voxels.terrain()).unwrap().cells().count(), placed.len(), "{name}");
        assert!(
            placed.iter().all(|(&cell, &index)| voxels.get(&world, cell).unwrap().id == u16::from(index)),
            "{name}"
        );
    }
}

#[test]
fn a_file_with_no_scene_stands_its_first_model_at_the_origin_with_y_up() {
    let frames = [chunk("PACK", &[ints(&[2])]), model([4; 3], &[[1, 2, 3, 9], [0; 4]]), model([4; 3], &[[0, 0, 0, 1]])];
    let (file, mut world) = (read(&frames), World3::default());
    assert_eq!(cells(&file), [([1, 3, -3], 9)]);
    let voxels = file.insert(&mut world).unwrap();
    assert_eq!(voxels.get(&world, [1, 3, -3]).unwrap(), voxels.voxel(&world, "9").unwrap());
    assert_eq!(world.ray([1.5, 9.0, -2.5], -Vec3::Y, Filter::default()).unwrap().unwrap().distance, 5.0);
}

#[test]
fn every_pair_of_turns_moves_a_cell_as_it_moves_its_centre() {
    let matrix = |bits: usize| {
        let (x, y) = (bits & 3, bits >> 2 & 3);
        let row = |axis: usize, sign: usize| Vec3::AXES[axis] * if bits >> sign & 1 == 1 { -1.0 } else { 1.0 };
        (x < 3 && y < 3 && x != y)
            .then(|| (bits.to_string(), Mat3::from_cols(row(x, 4), row(y, 5), row(3 - x - y, 6)).transpose()))
    };
    let turns: Vec<_> = (0..128).filter_map(matrix).collect();
    assert_eq!(turns.len(), 48);
    for (outer_bits, outer) in &turns {
        for (inner_bits, inner) in &turns {
            let file = read(&[
                model([3, 4, 9], &[[2, 0, 7, 1]]),
                transform([0, 1, -1], &[], &[("_r", outer_bits), ("_t", "100 -200 300")]),
                group(1, &[2]),
                transform([2, 3, 0], &[], &[("_r", inner_bits), ("_t", "-10 20 30")]),
                shape(3, 0),
            ]);
            let from_pivot = Vec3::new(2.5, 0.5, 7.5) - Vec3::new(1.0, 2.0, 4.0);
            let centre =
                *outer * (*inner * from_pivot + Vec3::new(-10.0, 20.0, 30.0)) + Vec3::new(100.0, -200.0, 300.0);
            assert_eq!(cells(&file), [([centre.x, centre.z, -centre.y].map(|value| value.floor() as i32), 1)]);
        }
    }
}

#[test]
fn hidden_instances_are_left_out_unless_selected() {
    let file = read(&scene());
    assert_eq!(file.instances().iter().map(|it| it.is_hidden()).collect::<Vec<_>>(), [false, true, true, true]);
    assert_eq!(cells(&file), [([1, 0, -1], 1)]);
    let file = file.select(|instance| instance.layer() == "collision" || instance.name() == "attic");
    assert_eq!(cells(&file), [([3, 0, -1], 1), ([4, 0, -1], 1)]);
}

#[test]
fn an_animation_gives_its_earliest_frame() {
    let frames = [ints(&[0, 0, 2, 0]), dictionary(&[("_f", "5")]), ints(&[1]), dictionary(&[("_f", "2")])];
    let file = read(&[model([1; 3], &[[0, 0, 0, 1]]), model([1; 3], &[[0, 0, 0, 2]]), chunk("nSHP", &frames)]);
    assert_eq!(cells(&file), [([0, 0, -1], 2)]);
}

#[test]
fn colours_count_from_one() {
    let plain = read(&[model([1; 3], &[])]);
    let expected = [[0; 4], [255; 4], [255, 255, 204, 255], [0, 0, 51, 255], [238, 0, 0, 255], [17, 17, 17, 255]];
    assert_eq!([0, 1, 2, 215, 216, 255].map(|index| plain.color(index)), expected);
    assert_eq!(read(&[model([1; 3], &[]), chunk("RGBA", &[vec![1, 2, 3, 4], vec![0; 1020]])]).color(1), [1, 2, 3, 4]);
}

#[test]
fn stamping_maps_the_palette_and_is_all_or_nothing() {
    let (mut world, mut registry) = (World3::default(), Registry::default());
    let [stone, wood] = ["stone", "wood"].map(|name| registry.register(Block::new(name)).unwrap());
    let voxels = Voxels::new(&mut world, &registry).unwrap();
    voxels.fill(&mut world, [10, 0, -1], [12, 0, -1], stone).unwrap();
    let (file, before) = (read(&[model([3, 1, 1], &[[0, 0, 0, 1], [2, 0, 0, 2]])]), world.state_hash());

    assert!(
        file.stamp(&mut world, voxels, [10, 0, 0], |index| if index == 1 { wood } else { Voxel::new(99) }).is_err()
    );
    assert!(file.stamp(&mut world, voxels, [(1 << 24) - 1, 0, 0], |_| wood).is_err());
    assert_eq!(world.state_hash(), before);

    file.stamp(&mut world, voxels, [10, 0, 0], |index| if index == 1 { wood } else { Voxel::AIR }).unwrap();
    assert_eq!([10, 11, 12].map(|x| voxels.get(&world, [x, 0, -1]).unwrap()), [wood, stone, stone]);
}

#[test]
fn an_error_names_the_file_the_place_and_the_cause() {
    let one = || model([1; 3], &[[0, 0, 0, 1]]);
    let placed = |frame| vec![one(), transform([0, 1, 0], &[], &[frame]), shape(1, 0)];
    let lattice: Vec<[u8; 4]> =
        (0..4096).map(|i| [(i % 16 * 16) as u8, (i / 16 % 16 * 16) as u8, (i / 256 * 16) as u8, 1]).collect();
    let copies = (2..19).map(|id| transform([id, 1, 0], &[], &[("_t", &format!("{} 0 0", id * 256))]));
    let scattered = [model([256; 3], &lattice), group(0, &(2..19).collect::<Vec<_>>()), shape(1, 0)];
    for (chunks, expected) in [
        (placed(("_r", "5")), r#"a.vox: nTRN at byte 64: _r must pack a turn that uses each axis once, got "5""#),
        (placed(("_t", "1 2")), "_t must be three whole numbers"),
        (placed(("_t", "0 -2147483648 0")), "node 0: it must be within 2^23 cells"),
        (vec![one(), shape(0, 1)], "node 0: its model must be below 1, got 1"),
        (vec![one(), group(0, &[4])], "the scene needs node 4"),
        (vec![one(), group(0, &[0, 0])], "is a group inside itself?"),
        (
            vec![chunk("SIZE", &[ints(&[1; 3])]), chunk("XYZI", &[ints(&[i32::MAX])])],
            "XYZI at byte 44: it is cut short",
        ),
        (
            vec![model([256; 3], &lattice), group(0, &[1; 20_000]), shape(1, 0)],
            "placed voxels must be at most 67108864",
        ),
        (scattered.into_iter().chain(copies).collect(), "with voxels must be at most 65536"),
        (vec![], "it has no model"),
    ] {
        let message = VoxFile::read("a.vox", &file(&chunks)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_file_cut_short_is_refused_and_a_changed_one_never_panics() {
    let bytes = file(&scene());
    for at in 0..bytes.len() {
        assert!(VoxFile::read("a.vox", &bytes[..at]).is_err(), "{at} bytes");
        for value in [0x7f, 0x80, 0xff] {
            let mut changed = bytes.clone();
            changed[at] = value;
            assert!(VoxFile::read("a.vox", &changed).map_or(true, |file| file.cells().count() <= 4));
        }
    }
}

#[test]
fn a_reordered_palette_gives_the_editors_numbers() {
    let colors: Vec<u8> = (1..=255).chain([0]).flat_map(|stored| [stored, 0, 0, 255]).collect();
    let order: Vec<u8> = [3, 1, 2].into_iter().chain(4..=255).chain([0]).collect();
    let voxels = [[0, 0, 0, 1], [1, 0, 0, 3], [2, 0, 0, 9]];
    let file = read(&[chunk("IMAP", &[order]), model([3, 1, 1], &voxels), chunk("RGBA", &[colors])]);
    assert_eq!(
        file.cells().map(|(_, index)| (index, file.color(index)[0])).collect::<Vec<_>>(),
        [(2, 1), (1, 3), (9, 9)]
    );
}

#[test]
fn where_objects_overlap_the_first_wins_from_version_200() {
    let models = [10, 20].map(|index| model([1, 1, 1], &[[0, 0, 0, index]]));
    let mut bytes = file(&[models.concat(), group(0, &[1, 2]), shape(1, 0), shape(2, 1)]);
    for (version, winner) in [(150, 20), (200, 10)] {
        bytes[4] = version;
        let mut world = World3::default();
        let voxels = VoxFile::read("a.vox", &bytes).unwrap().insert(&mut world).unwrap();
        assert_eq!(voxels.get(&world, [0, 0, -1]).unwrap().id, winner);
    }
}

#[test]
fn a_file_that_git_lfs_has_not_fetched_is_refused_as_such() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    assert!(VoxFile::read("a.vox", pointer).is_err_and(|error| error.to_string().contains("git lfs pull")));
}
