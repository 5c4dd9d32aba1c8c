//! A guest's connection, on a desktop or in a browser.

use std::time::Duration;

use ewebsock::{WsEvent, WsMessage, WsReceiver, WsSender};
use voxel_sim::{Client, Farewell, Game, Input, Options};

use crate::{Error, Result};

/// How many steps a host has to answer in, the whole world included: 30 seconds.
const JOINING_STEPS: u32 = 1800;
/// A desktop's socket sends one message between two reads, so a read must be much shorter than a step.
const READ_TIMEOUT: Duration = Duration::from_millis(2);

/// The two ends of a socket. A guest sends only text, since in a browser sending bytes makes ewebsock read the host's
/// as blobs, which may then come out of order.
struct Socket(WsSender, WsReceiver);

/// A guest that is waiting to be let in.
pub struct Joining {
    socket: Option<Socket>,
    options: Options,
    steps: u32,
}

impl Joining {
    /// Starts to connect to the URL that a host gave.
    pub fn start(url: &str, options: Options) -> Result<Self> {
        let url = url.trim();
        if !url.starts_with("ws://") && !url.starts_with("wss://") {
            return Err(Error::Join(format!("the URL must be the host's, such as ws://127.0.0.1:7777/KEY, got {url}")));
        }
        let settings = ewebsock::Options { read_timeout: Some(READ_TIMEOUT), ..Default::default() };
        let (sender, receiver) = ewebsock::connect(url, settings).map_err(|cause| unanswered(&cause))?;
        Ok(Self { socket: Some(Socket(sender, receiver)), options, steps: 0 })
    }

    /// Call it once a step until it gives the guest and the host's world.
    pub fn poll(&mut self) -> Result<Option<(Guest, Game)>> {
        while let Some(Socket(sender, receiver)) = &mut self.socket
            && let Some(event) = receiver.try_recv()
        {
            match event {
                WsEvent::Opened => sender.send(WsMessage::Text(Client::hello())),
                WsEvent::Message(WsMessage::Binary(welcome)) => {
                    let joined = Client::join(&welcome, self.options);
                    let (client, game) = joined.map_err(|cause| Error::Join(cause.to_string()))?;
                    let guest = |socket| Guest { socket, client, is_leaving: false, farewell: None };
                    return Ok(self.socket.take().map(guest).zip(Some(game)));
                }
                WsEvent::Message(WsMessage::Text(farewell)) => {
                    return Err(Error::Join(Farewell::read(&farewell).reason));
                }
                WsEvent::Message(_) => {}
                WsEvent::Error(cause) => return Err(unanswered(&cause)),
                WsEvent::Closed => return Err(unanswered("it hung up")),
            }
        }
        self.steps += 1;
        if self.steps > JOINING_STEPS { Err(unanswered("it has said nothing for 30 seconds")) } else { Ok(None) }
    }
}

/// A browser does not tell a wrong key from an absent host.
fn unanswered(cause: &str) -> Error {
    Error::Join(format!("the host is not there, or the key at the end of the URL is wrong ({cause})"))
}

/// A guest in a host's game.
pub struct Guest {
    socket: Socket,
    client: Client,
    is_leaving: bool,
    farewell: Option<Farewell>,
}

impl Guest {
    /// [`Game::step`] for a guest. `input` is not called while the guest only waits: for a slow host, or to leave.
    pub fn step(&mut self, game: &mut Game, input: impl FnOnce(&Game) -> Input) -> Result<()> {
        self.listen()?;
        if self.farewell.is_some() || self.is_leaving || self.client.is_waiting(game) {
            self.client.wait(game)?;
        } else if let Some(text) = self.client.step(game, &input(game))? {
            self.socket.0.send(WsMessage::Text(text));
        }
        if self.client.has_lost_host() {
            self.lose_host("it has said nothing for 10 seconds");
        }
        Ok(())
    }

    fn listen(&mut self) -> Result<()> {
        while self.farewell.is_none()
            && let Some(event) = self.socket.1.try_recv()
        {
            match event {
                WsEvent::Message(WsMessage::Binary(update)) => self.client.receive(&update)?,
                WsEvent::Message(WsMessage::Text(farewell)) => self.end(Farewell::read(&farewell)),
                WsEvent::Opened | WsEvent::Message(_) => {}
                WsEvent::Error(_) | WsEvent::Closed => self.lose_host("the connection was lost"),
            }
        }
        Ok(())
    }

    fn lose_host(&mut self, how: &str) {
        self.end(Farewell { reason: format!("the host is gone: {how}"), is_fault: true });
    }

    fn end(&mut self, farewell: Farewell) {
        self.socket.0.close();
        self.farewell.get_or_insert(farewell);
    }

    /// Asks to leave. Keep stepping until the farewell, which comes after the answers to every edit.
    pub fn leave(&mut self) {
        if !std::mem::replace(&mut self.is_leaving, true) {
            self.socket.0.send(WsMessage::Text(Client::goodbye()));
        }
    }

    /// Why the guest is out of the game, once it is.
    pub fn farewell(&self) -> Option<&Farewell> {
        self.farewell.as_ref()
    }

    /// As [`Client::largest_correction`].
    pub fn largest_correction(&self) -> f32 {
        self.client.largest_correction()
    }
}
