//! A host and its guests as processes, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::{Running, complaint, game, scratch};

fn start(command: &mut Command) -> Running {
    Running(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
}

/// With the URL that it printed first.
pub fn host(command: &mut Command) -> (Running, String) {
    let mut host = start(command);
    let url = BufReader::new(host.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(url.starts_with("ws://127.0.0.1:"), "{url}");
    (host, url)
}

/// Waits until a host has said that a player has joined.
fn await_player(host: &mut Running, id: u32) {
    let mut notices = BufReader::with_capacity(1, host.0.stderr.as_mut().unwrap()).lines();
    assert!(notices.any(|line| line.unwrap() == format!("Player {id} has joined.")));
}

/// Whether it ended well, its report, and what it said.
fn end_of(mut process: Running) -> (bool, Value, String) {
    let said = std::io::read_to_string(process.0.stderr.take().unwrap()).unwrap();
    let printed = std::io::read_to_string(process.0.stdout.take().unwrap()).unwrap();
    (process.0.wait().unwrap().success(), serde_json::from_str(&printed).expect(&said), said)
}

/// The same URL through a proxy that holds everything for 150 ms each way, give or take 50.
fn delayed(url: &str) -> String {
    let (listener, target) = (TcpListener::bind("127.0.0.1:0").unwrap(), url.split('/').nth(2).unwrap().to_owned());
    let url = url.replace(&target, &listener.local_addr().unwrap().to_string());
    thread::spawn(move || {
        for guest in listener.incoming().flatten() {
            let host = TcpStream::connect(&target).unwrap();
            relay(guest.try_clone().unwrap(), host.try_clone().unwrap(), 1);
            relay(host, guest, 2);
        }
    });
    url
}

fn relay(mut from: TcpStream, mut to: TcpStream, seed: u64) {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let (mut rng, mut buffer) = (fastrand::Rng::with_seed(seed), [0; 4096]);
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            sender.send((Instant::now() + Duration::from_millis(rng.u64(100..=200)), buffer[..length].to_vec())).ok();
        }
    });
    thread::spawn(move || {
        to.set_nodelay(true).unwrap();
        for (due, bytes) in receiver {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            to.write_all(&bytes).ok();
        }
        to.shutdown(Shutdown::Write).ok();
    });
}

/// Enough for the bot to walk, fly, build and dig.
const BUILDER: &str = "--headless --demo --steps 720 --join";

#[test]
fn on_a_slow_line_a_lone_guest_keeps_real_time_and_is_never_corrected_by_a_centimetre() {
    let (_host, url) = host(&mut game("--headless --serve 0 --mobs 0"));
    let began = Instant::now();
    let (ended_well, report, said) = end_of(start(game(BUILDER).arg(delayed(&url))));
    assert!(ended_well && report["steps"] == 720 && report["blocks_dug"].as_u64() > Some(0), "{report} {said}");
    assert!(report["largest_correction"].as_f64().unwrap() < 0.01, "{report}");
    assert!(began.elapsed() > Duration::from_secs(11));
}

#[cfg(unix)]
#[test]
fn early_late_and_distant_guests_end_with_the_cells_that_the_host_saves() {
    let world = scratch("shared-world.json");
    std::fs::remove_file(&world).ok();
    let (mut host, url) = host(game("--headless --serve 127.0.0.1:0 --world").arg(&world));
    let early = start(game("--headless --join").arg(delayed(&url)));
    await_player(&mut host, 1);
    let builders = [url.clone(), delayed(&url)].map(|url| start(game(BUILDER).arg(url)));
    let built = builders.map(end_of).map(|(_, report, _)| report["blocks_placed"].as_u64().unwrap());
    let late = start(game("--headless --join").arg(&url));
    await_player(&mut host, 4);
    assert!(Command::new("sh").arg("-c").arg(format!("kill {}", host.0.id())).status().unwrap().success());

    let [host, early, late] = [host, early, late].map(end_of);
    let saved = end_of(start(game("--headless --steps 0 --world").arg(&world)));
    let untouched = end_of(start(&mut game("--headless --steps 0")));
    for (ended_well, report, said) in [&host, &early, &late, &saved] {
        assert!(*ended_well && report["edits_hash"] == host.1["edits_hash"], "{report} {said}");
    }
    assert!(built[0] + built[1] == host.1["blocks_placed"] && host.1["edits_hash"] != untouched.1["edits_hash"]);
    assert!(early.2.contains("the host has ended the game"), "{}", early.2);
    assert!(host.1["players_seen"] == 4 && late.1["players_seen"] == 2 && early.1["players_seen"].as_u64() >= Some(3));
}

#[test]
fn a_guest_says_when_its_key_is_wrong_and_when_its_host_is_gone() {
    let (mut host, url) = host(&mut game("--headless --serve"));
    let stranger = game("--headless --join").arg(format!("{url}0")).output().unwrap();
    assert!(!stranger.status.success() && complaint(&stranger).contains("key"), "{}", complaint(&stranger));

    let guest = start(game("--headless --join").arg(&url));
    await_player(&mut host, 1);
    drop(host);
    let (ended_well, _, said) = end_of(guest);
    assert!(!ended_well && said.contains("the host is gone"), "{said}");
}
