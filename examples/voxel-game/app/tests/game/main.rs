//! The game as its users run it.

mod command_line;
mod screenshots;

use std::path::PathBuf;
use std::process::{Command, Output};

/// The game with no display, and a small world to keep it quick.
fn game(flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_voxel-game"));
    command.args(flags.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    if !flags.contains("--view-radius") {
        command.args(["--view-radius", "2"]);
    }
    command
}

fn scratch(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn complaint(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}
