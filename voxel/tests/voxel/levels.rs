//! Real files beside the repository, and facts about them that were worked out without this crate.

use std::path::Path;

use serde_json::Value;

/// The name, bytes and facts of each file in a section. None if the files are absent.
pub fn files(section: &str) -> Vec<(String, Vec<u8>, Value)> {
    let levels = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/levels");
    let Ok(expected) = std::fs::read(levels.join("expected.json")) else {
        // Past the test harness, which hides what a passing test prints.
        std::io::Write::write_all(&mut std::io::stderr(), b"skipped: there is no ../shared/levels\n").unwrap();
        return Vec::new();
    };
    let expected: Value = serde_json::from_slice(&expected).unwrap();
    let file =
        |(name, facts): (&String, &Value)| (name.clone(), std::fs::read(levels.join(name)).unwrap(), facts.clone());
    expected[section].as_object().unwrap().iter().map(file).collect()
}
