//! The golden scenes reach the same hashes in every build. `scripts/golden.sh` runs this.

use std::collections::BTreeMap;
use std::fs;

use jostle::{Dim, Dim2, Dim3};
use jostle_scene::Player;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/scenes/golden");

fn hashes<D: Dim>(path: &str, bytes: &[u8]) -> Vec<String> {
    let lines = Player::<D>::new(path, bytes, |path| fs::read(path)).unwrap().map(|line| {
        assert_eq!(line.error, None);
        serde_json::from_str::<serde_json::Value>(&line.json).unwrap()
    });
    lines.filter_map(|line| Some(line["hash"].as_str()?.to_owned())).collect()
}

#[test]
fn golden_scenes_reach_their_hashes() {
    let mut reached = BTreeMap::new();
    for entry in fs::read_dir(FOLDER).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name != "hashes.json" {
            let path = format!("{FOLDER}/{name}");
            let bytes = fs::read(&path).unwrap();
            let play = if jostle_scene::dimension(&path, &bytes) == Ok(2) { hashes::<Dim2> } else { hashes::<Dim3> };
            reached.insert(name, play(&path, &bytes));
        }
    }
    assert!(!reached.is_empty() && reached.values().all(|hashes| !hashes.is_empty()));

    let kept = format!("{FOLDER}/hashes.json");
    if std::env::var_os("JOSTLE_REWRITE_GOLDEN").is_some() {
        fs::write(&kept, serde_json::to_string_pretty(&reached).unwrap() + "\n").unwrap();
    }
    let kept: BTreeMap<String, Vec<String>> = serde_json::from_slice(&fs::read(kept).unwrap()).unwrap();
    assert_eq!(reached, kept, "if the engine was meant to change, run `scripts/golden.sh --rewrite`");
}
