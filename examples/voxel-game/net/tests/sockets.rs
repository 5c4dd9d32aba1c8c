//! A host on a real socket, on loopback, with guests that behave and guests that do not.
#![cfg(not(target_arch = "wasm32"))]

use std::io::Write;
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use tungstenite::Message;
use voxel_net::{Guest, Host, Joining};
use voxel_sim::{Client, Farewell, Game, Input, Options};

fn options() -> Options {
    Options { view_radius: 1, mobs: Some(0), ..Options::default() }
}

/// A host, and one guest that does nothing wrong.
struct Party {
    host: Host,
    game: Game,
    guest: Option<(Guest, Game)>,
}

impl Party {
    fn new() -> Self {
        let mut game = Game::new(options()).unwrap();
        let mut party = Self { host: Host::listen("0", &mut game).unwrap(), game, guest: None };
        party.guest = Some(party.join(&party.host.url()).unwrap());
        party
    }

    fn step(&mut self) {
        self.host.step(&mut self.game, &Input::default()).unwrap();
        if let Some((guest, game)) = &mut self.guest {
            guest.step(game, |_| Input::default()).unwrap();
            assert_eq!(guest.farewell(), None);
        }
        thread::sleep(Duration::from_millis(10));
    }

    fn join(&mut self, url: &str) -> voxel_net::Result<(Guest, Game)> {
        let mut joining = Joining::start(url, options())?;
        loop {
            self.step();
            if let Some(joined) = joining.poll()? {
                return Ok(joined);
            }
        }
    }

    /// Sends messages from a socket of its own, and returns the host's farewell.
    fn farewell_after(&mut self, messages: Vec<Message>) -> Farewell {
        let url = self.host.url();
        let visitor = thread::spawn(move || {
            let (mut socket, _) = tungstenite::connect(url).unwrap();
            messages.into_iter().for_each(|message| socket.write(message).unwrap());
            socket.flush().unwrap();
            loop {
                if let Message::Text(text) = socket.read().unwrap() {
                    return Farewell::read(&text);
                }
            }
        });
        while !visitor.is_finished() {
            self.step();
        }
        visitor.join().unwrap()
    }
}

#[test]
fn it_listens_on_loopback_and_only_the_whole_key_gets_in() {
    let mut party = Party::new();
    let url = party.host.url();
    let (address, key) = url.rsplit_once('/').unwrap();
    assert!(address.starts_with("ws://127.0.0.1:") && key.len() == 32 && !Party::new().host.url().ends_with(key));
    for wrong in [format!("{address}/"), url[..url.len() - 1].into(), format!("{url}0")] {
        let refusal = party.join(&wrong).err().unwrap().to_string();
        assert!(refusal.contains("key") && refusal.contains("403"), "{refusal}");
    }
    assert!(party.join(&url.replace("ws:", "http:")).err().unwrap().to_string().contains("ws://"));
    assert_eq!(party.game.players_seen(), 2);
}

#[test]
fn an_address_is_a_port_or_a_host_or_both() {
    let listen = |address| Host::listen(address, &mut Game::new(options()).unwrap()).map(|host| host.url());
    for address in [":0", "127.0.0.1", "127.0.0.1:0"] {
        assert!(listen(address).unwrap().starts_with("ws://127.0.0.1:"), "{address}");
    }
    for address in ["70000", "", "127.0.0.1:port"] {
        assert!(listen(address).unwrap_err().to_string().contains("must be a port"), "{address}");
    }
}

#[test]
fn a_bad_guest_is_told_why_it_is_out_and_the_good_one_plays_on() {
    let mut party = Party::new();
    let address = party.host.url().split('/').nth(2).unwrap().to_owned();
    let _mute = TcpStream::connect(&address).unwrap();
    TcpStream::connect(&address).unwrap().write_all(b"not a handshake\r\n\r\n").unwrap();

    let after_hello = |messages: Vec<Message>| [vec![Message::Text(Client::hello())], messages].concat();
    for (messages, reason) in [
        (vec![Message::Text(r#"{"version":0}"#.into())], "version 0"),
        (vec![Message::Binary(vec![1, 2, 3])], "malformed"),
        (after_hello(vec![Message::Text("{\u{1b}".into())]), "malformed"),
        (after_hello(vec![Message::Text(" ".repeat(1 << 20))]), "oversized"),
        (after_hello(vec![Message::Pong(vec![0; 100]); 20_000]), "too frequently"),
    ] {
        let farewell = party.farewell_after(messages);
        assert!(farewell.is_fault && farewell.reason.contains(reason), "{farewell:?}");
        assert!(party.host.take_notices().iter().any(|notice| notice.contains(reason)));
    }
    assert_eq!(party.game.other_players().len(), 1);
}

#[test]
fn a_guest_says_whether_its_host_ended_the_game_or_is_gone() {
    for (is_orderly, reason) in [(true, "the host has ended the game"), (false, "the host is gone")] {
        let Party { mut host, mut game, guest } = Party::new();
        let (mut guest, mut copy) = guest.unwrap();
        game.set_block([3, 9, 3], game.registry().voxel("lamp").unwrap()).unwrap();
        if is_orderly {
            host.close(&mut game).unwrap();
        }
        drop(host);
        while guest.farewell().is_none() {
            guest.step(&mut copy, |_| Input::default()).unwrap();
            thread::sleep(Duration::from_millis(10));
        }
        let farewell = guest.farewell().unwrap();
        assert!(farewell.reason.starts_with(reason) && farewell.is_fault != is_orderly, "{farewell:?}");
        assert_eq!(copy.land().edits_hash() == game.land().edits_hash(), is_orderly);
    }
}
