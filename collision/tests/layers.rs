//! The engine's imports go down only, in the order in which `lib.rs` lists its modules.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn each_layer_names_only_itself_and_those_below_it() {
    let root = fs::read_to_string("src/lib.rs").unwrap();
    let layers: Vec<_> = root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let mut paths = 0;
    for file in sources(Path::new("src")).into_iter().filter(|file| !file.ends_with("lib.rs")) {
        let own = Path::new(file.iter().nth(1).unwrap()).file_stem().unwrap();
        let allowed = &layers[..=layers.iter().position(|layer| *layer == own).unwrap()];
        let depth = file.iter().count() - 1 - usize::from(file.ends_with("mod.rs"));
        let text = fs::read_to_string(&file).unwrap();
        for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            assert!(!line.starts_with(&format!("use {}", "super::".repeat(depth))), "{file:?} climbs out: {line}");
            for path in line.split("crate::").skip(1) {
                let named = path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                assert!(allowed.contains(&named), "{file:?} may not name `crate::{named}`: {line}");
                paths += 1;
            }
        }
    }
    assert!(paths > 100, "only {paths} imports were found");
}
