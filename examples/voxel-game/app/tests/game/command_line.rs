use std::process::Output;

use serde_json::Value;

use crate::{complaint, game, scratch};

const COUNTS: [&str; 6] = ["steps", "blocks_dug", "blocks_placed", "sword_hits", "wave_hits", "slam_hits"];

fn report(output: &Output) -> Value {
    assert!(output.status.success(), "{}", complaint(output));
    assert_eq!(output.stdout.iter().filter(|&&byte| byte == b'\n').count(), 1);
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn the_headless_demo_prints_one_line_of_what_happened() {
    let report = report(&game("--demo --headless").output().unwrap());
    for count in COUNTS {
        assert!(report[count].as_u64().unwrap() > 0, "{count} in {report}");
    }
    assert!(report["step_ms"].as_f64().unwrap() > 0.0);
}

#[test]
fn in_every_mode_nothing_is_counted_when_nobody_plays() {
    for mode in ["casual", "night", "gallery", "planet", "dragons", "lake"] {
        let report = report(&game(&format!("--headless --steps 20 --mode {mode}")).output().unwrap());
        assert_eq!(COUNTS.map(|count| report[count].as_u64().unwrap()), [20, 0, 0, 0, 0, 0], "{mode}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_it_says_so_and_plays_the_demo() {
    let output = game("--steps 900").output().unwrap();
    assert!(complaint(&output).contains("there is no display"), "{}", complaint(&output));
    let (fallback, demo) = (report(&output), report(&game("--steps 900 --demo --headless").output().unwrap()));
    assert_eq!(COUNTS.map(|count| &fallback[count]), COUNTS.map(|count| &demo[count]));
    assert!(fallback["blocks_dug"].as_u64().unwrap() > 0);
}

#[test]
fn a_bad_flag_is_refused_with_its_value_and_the_rule() {
    for (flag, value, rule) in [
        ("--mode", "hard", "casual, night"),
        ("--mobs", "9999", "at most 5,000"),
        ("--mobs", "-1", "invalid value"),
        ("--time", "NaN", "from 0 to 24"),
        ("--size", "0x5", "from 1 to 4096"),
        ("--latency", "99999", "at most 10,000"),
        ("--view-radius", "25", "1 to 24"),
        ("--sensitivity", "inf", "0.001 to 10"),
    ] {
        let output = game(&format!("--headless {flag} {value}")).output().unwrap();
        let said = complaint(&output);
        assert!(matches!(output.status.code(), Some(1 | 2)) && said.contains(value) && said.contains(rule), "{said}");
    }
}

#[test]
fn a_damaged_world_is_refused_and_left_as_it_was() {
    let (path, damaged) = (scratch("damaged-world.json"), r#"{"version": 1, "seed""#);
    std::fs::write(&path, damaged).unwrap();
    let output = game("--steps 1").arg("--world").arg(&path).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(complaint(&output).contains("cannot be loaded"), "{}", complaint(&output));
    assert_eq!(std::fs::read_to_string(path).unwrap(), damaged);
}
