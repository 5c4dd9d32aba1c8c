//! Plays in a real window on an X server of its own, and watches the game through its saves.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::{Running, complaint, game, scratch, skip};

struct Desktop {
    display: String,
    _server: Running,
}

impl Desktop {
    fn start() -> Option<Self> {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -screen 0 320x180x24 -nolisten tcp -noreset".split(' ')).stdout(Stdio::piped());
        let (Ok(_), Ok(mut server)) = (Command::new("xdotool").arg("version").output(), server.spawn().map(Running))
        else {
            skip("Xvfb or xdotool is not installed");
            return None;
        };
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Some(Self { display: format!(":{number}"), _server: server })
    }

    fn game(&self, flags: &str) -> Command {
        let mut command = game(flags);
        command.args(["--size", "320x180", "--mute"]).env("DISPLAY", &self.display);
        command
    }

    fn send(&self, events: &str) {
        Command::new("xdotool").args(events.split(' ')).env("DISPLAY", &self.display).output().unwrap();
    }

    /// Saves with F5 until the world passes `check`.
    fn saved_when(&self, world: &Path, what: &str, check: impl Fn(&Value) -> bool) -> Value {
        for _ in 0..300 {
            // With no window manager, nothing else gives the window the keyboard.
            self.send("search --name Jostle windowfocus key F5");
            std::thread::sleep(Duration::from_millis(200));
            let save = std::fs::read(world).ok().map(|bytes| serde_json::from_slice(&bytes).unwrap());
            if let Some(save) = save.filter(&check) {
                return save;
            }
        }
        panic!("never {what}: {:?}", std::fs::read_to_string(world));
    }
}

#[test]
fn the_mouse_and_keys_turn_walk_and_build() {
    let Some(desktop) = Desktop::start() else { return };
    let world = scratch("played-world.json");
    std::fs::remove_file(&world).ok();
    let _game = Running(desktop.game("--mobs 0").arg("--world").arg(&world).stderr(Stdio::null()).spawn().unwrap());
    let number = |save: &Value, pointer| save.pointer(pointer).unwrap().as_f64().unwrap();
    desktop.saved_when(&world, "opened", |_| true);

    desktop.send("click 1 key 2");
    desktop.saved_when(&world, "began", |save| save["player"]["slot"] == 1);
    desktop.send("mousemove_relative 100 0 mousemove_relative 0 100 mousemove_relative 0 100 key 3");
    let turned = desktop.saved_when(&world, "chose stone", |save| save["player"]["slot"] == 2);
    assert_eq!(["/player/yaw", "/player/pitch"].map(|angle| number(&turned, angle).round()), [15.0, -30.0]);

    desktop.send("keydown w");
    desktop.saved_when(&world, "walked", |save| number(save, "/player/feet/2") < 0.0);
    desktop.send("keyup w click 3");
    desktop.saved_when(&world, "placed stone", |save| save["blocks"]["stone"].is_array());
}

#[test]
fn with_a_display_but_no_adapter_it_says_so_and_plays_the_demo() {
    let Some(desktop) = Desktop::start() else { return };
    let output = desktop.game("--steps 10").env("WGPU_BACKEND", "none").output().unwrap();
    assert!(output.status.success() && complaint(&output).contains("demo headless"), "{}", complaint(&output));
    assert!(String::from_utf8_lossy(&output.stdout).contains(r#""steps":10"#));
}

#[test]
fn a_host_whose_window_is_paused_goes_on_for_its_guest() {
    let Some(desktop) = Desktop::start() else { return };
    let (_host, url) = crate::together::host(&mut desktop.game("--serve 0 --mobs 0"));
    let guest = game("--headless --steps 200 --join").arg(url).output().unwrap();
    assert!(guest.status.success(), "{}", complaint(&guest));
    let report: Value = serde_json::from_slice(&guest.stdout).unwrap();
    assert!(report["steps"] == 200 && report["players_seen"] == 2, "{report}");
}
