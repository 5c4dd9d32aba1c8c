//! The game as its users run it.

mod command_line;
mod screenshots;
mod together;
#[cfg(target_os = "linux")]
mod window;

use std::path::PathBuf;
use std::process::{Child, Command, Output};

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// The game with no display, and a small world to keep it quick.
fn game(flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_voxel-game"));
    if !flags.contains("--view-radius") {
        command.args(["--view-radius", "2"]);
    }
    command.args(flags.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

fn scratch(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// A developer's computer may lack what a test needs, but CI may not.
fn skip(reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "{reason}");
    eprintln!("skipped: {reason}");
}

fn complaint(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}
