//! A host's sockets. They are all polled from the step, so there is no thread and no lock.

mod connection;
mod door;

use std::collections::BTreeMap;
use std::time::Duration;

use tungstenite::Message;
use voxel_sim::{DT, Game, Input, Outgoing, Parting, Server};

use crate::{Error, Result};
use connection::Connection;
use door::Door;

/// The most connections that are not guests: yet to say hello, or being seen out. The oldest gives way.
const MOST_STRANGERS: usize = 64;

/// Hosts a game.
pub struct Host {
    door: Door,
    server: Server,
    /// Those who had the key and have yet to say hello, oldest first.
    arriving: Vec<Connection>,
    guests: BTreeMap<u32, Connection>,
    leaving: Vec<Connection>,
    notices: Vec<String>,
}

impl Host {
    /// Listens at a port on loopback, or at an address with or without a port. Port 0, or none, picks a free one.
    pub fn listen(address: &str, game: &mut Game) -> Result<Self> {
        Ok(Self {
            door: Door::open(address).map_err(|cause| Error::Listen { address: address.into(), cause })?,
            server: Server::new(game)?,
            arriving: Vec::new(),
            guests: BTreeMap::new(),
            leaving: Vec::new(),
            notices: Vec::new(),
        })
    }

    /// What guests join, with the key at its end. For a host on every interface it names loopback.
    pub fn url(&self) -> String {
        self.door.url()
    }

    /// Whether it listens on every interface, and so has other addresses than its URL's.
    pub fn is_on_every_interface(&self) -> bool {
        self.door.is_on_every_interface()
    }

    /// Who has come and gone since the last call, and why.
    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    /// [`Game::step`] for a host.
    pub fn step(&mut self, game: &mut Game, input: &Input) -> Result<()> {
        self.arriving.extend(self.door.poll().into_iter().map(Connection::new));
        self.greet(game)?;
        for (&id, connection) in &mut self.guests {
            connection.begin_step();
            loop {
                match connection.receive() {
                    Ok(Some(text)) => self.server.receive(id, &text),
                    Ok(None) => break,
                    Err(parting) => break self.server.dismiss(id, parting),
                }
            }
        }
        let outgoing = self.server.step(game, input)?;
        self.deliver(outgoing);
        Ok(())
    }

    /// Sends every guest the last of the world, and waits up to two seconds for them to have it.
    pub fn close(&mut self, game: &mut Game) -> Result<()> {
        let outgoing = self.server.end(game)?;
        self.deliver(outgoing);
        while !self.leaving.is_empty() {
            std::thread::sleep(Duration::from_secs_f32(DT));
            self.deliver(Vec::new());
        }
        Ok(())
    }

    fn greet(&mut self, game: &mut Game) -> Result<()> {
        for mut connection in std::mem::take(&mut self.arriving) {
            connection.begin_step();
            let admitted = match connection.receive() {
                Ok(Some(hello)) => self.server.admit(game, &hello)?,
                Ok(None) if connection.is_overdue() => Err(Parting::Stalled),
                Ok(None) => {
                    self.arriving.push(connection);
                    continue;
                }
                Err(parting) => Err(parting),
            };
            match admitted {
                Ok((id, welcome)) => {
                    self.notices.push(format!("Player {id} has joined."));
                    if let Err(parting) = connection.welcome(welcome) {
                        self.server.dismiss(id, parting);
                    }
                    self.guests.insert(id, connection);
                }
                Err(parting) => {
                    self.notices.push(format!("A guest was turned away: {parting}."));
                    self.leaving.push(connection.see_out(&parting));
                }
            }
        }
        Ok(())
    }

    fn deliver(&mut self, outgoing: Vec<Outgoing>) {
        for outgoing in outgoing {
            match outgoing {
                Outgoing::Update(id, bytes) => {
                    let sent = self.guests.get_mut(&id).map(|guest| guest.send(Message::Binary(bytes)));
                    if let Some(Err(parting)) = sent {
                        self.server.dismiss(id, parting);
                    }
                }
                Outgoing::Parting(id, parting) => {
                    self.notices.push(match parting {
                        Parting::Left | Parting::HostEnded => format!("Player {id} has left."),
                        _ => format!("Player {id} was dropped: {parting}."),
                    });
                    self.leaving.extend(self.guests.remove(&id).map(|guest| guest.see_out(&parting)));
                }
            }
        }
        self.leaving.retain_mut(Connection::linger);
        for strangers in [&mut self.arriving, &mut self.leaving] {
            strangers.drain(..strangers.len().saturating_sub(MOST_STRANGERS));
        }
    }
}
