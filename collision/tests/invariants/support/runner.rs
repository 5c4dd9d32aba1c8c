//! Plays a family's seeds, and reports those that miss.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use super::Stage;

const DEFAULT_SCENES: u64 = 48;
const MISSES_SHOWN: usize = 5;

/// Nothing, or what went wrong.
pub type Verdict = Result<(), String>;

/// Makes a test of each named function, which plays one scene. Seeds in brackets reach rare cases, and are played too.
macro_rules! families {
    ($($name:ident $([$($seed:literal),*])?),* $(,)?) => {
        mod family {$(
            #[test]
            fn $name() {
                $crate::support::play_family(stringify!($name), super::$name, &[$($($seed),*)?]);
            }
        )*}
    };
}

/// Ends the scene with a miss unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $($message:tt)*) => {{
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($message)*));
        }
    }};
}

/// Adds to the line that describes the scene.
macro_rules! note {
    ($stage:ident, $($words:tt)*) => {{
        let words = format!($($words)*);
        $stage.notes.push(words)
    }};
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

fn write_scene(stage: &Stage, family: &str, seed: u64) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{family}-{seed}.json"));
    std::fs::write(&path, stage.scene_file()).unwrap();
    path
}

pub fn play_family(family: &str, scene: fn(&mut Stage) -> Verdict, rare: &[u64]) {
    let only = setting("JOSTLE_SEED");
    let seeds = only.map_or(0..setting("JOSTLE_SCENES").unwrap_or(DEFAULT_SCENES), |seed| seed..seed + 1);
    let seeds = seeds.clone().chain(rare.iter().copied().filter(|&seed| only.is_none() && seed >= seeds.end));
    let salt = family.bytes().fold(0u64, |hash, byte| hash.wrapping_mul(131).wrapping_add(byte.into()));
    let (mut missed, mut report) = (0, String::new());
    for seed in seeds.clone() {
        let mut stage = Stage::new(salt.wrapping_add(seed), only.is_some());
        let verdict = catch_unwind(AssertUnwindSafe(|| scene(&mut stage))).unwrap_or_else(|_| Err("a panic".into()));
        if let Err(miss) = verdict {
            missed += 1;
            if missed <= MISSES_SHOWN {
                let (about, path) = (stage.notes.join("; "), write_scene(&stage, family, seed));
                report += &format!("\nseed {seed}, step {}: {miss}\n    {about}\n    {}", stage.steps, path.display());
            }
        } else if only.is_some() {
            println!("{}\n{}", stage.notes.join("; "), write_scene(&stage, family, seed).display());
        }
    }
    assert!(missed == 0, "{missed} of {} scenes missed in {family}{report}", seeds.count());
}
