//! One guest's socket, with limits on what it can cost the host in time and memory.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;

use tungstenite::error::ProtocolError;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Error, Message, WebSocket};
use voxel_sim::{Farewell, Parting};

/// Several times the longest that the game sends.
const LONGEST_MESSAGE: usize = 4096;
/// The bytes that a guest may send for each step, and may save up. A move takes about 300.
const BYTES_PER_STEP: usize = 1024;
const MOST_SAVED_BYTES: usize = 128 * 1024;
/// How many bytes may wait for a guest that is not reading, besides its welcome.
const MOST_UNREAD_BYTES: usize = 2 * 1024 * 1024;
/// How many steps a guest has to say hello in, and to read its farewell in.
const HELLO_STEPS: u32 = 1800;
const FAREWELL_STEPS: u32 = 120;

pub fn config() -> WebSocketConfig {
    let longest = Some(LONGEST_MESSAGE);
    WebSocketConfig { max_message_size: longest, max_frame_size: longest, ..WebSocketConfig::default() }
}

/// A stream that never blocks, and can be read only as far as its allowance. Counting bytes here also covers the pings
/// and empty frames that never become messages.
pub struct Metered {
    stream: TcpStream,
    allowance: usize,
}

impl Metered {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, allowance: MOST_SAVED_BYTES })
    }
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.stream.read(buffer)?;
        self.allowance = self.allowance.checked_sub(read).ok_or(ErrorKind::QuotaExceeded)?;
        Ok(read)
    }
}

impl Write for Metered {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

pub struct Connection {
    socket: WebSocket<Metered>,
    /// Since it opened, or since its farewell.
    steps: u32,
}

impl Connection {
    pub fn new(socket: WebSocket<Metered>) -> Self {
        Self { socket, steps: 0 }
    }

    pub fn begin_step(&mut self) {
        let metered = self.socket.get_mut();
        metered.allowance = (metered.allowance + BYTES_PER_STEP).min(MOST_SAVED_BYTES);
        self.steps = self.steps.saturating_add(1);
    }

    /// Whether it should have said hello by now.
    pub fn is_overdue(&self) -> bool {
        self.steps > HELLO_STEPS
    }

    /// The next message, if it has come.
    pub fn receive(&mut self) -> Result<Option<String>, Parting> {
        loop {
            match self.socket.read() {
                Ok(Message::Text(text)) => return Ok(Some(text)),
                Ok(Message::Binary(_)) => return Err(Parting::malformed("it must be text")),
                Ok(Message::Close(_)) => return Err(Parting::Left),
                Ok(_) => {}
                Err(error) => return parting_for(error).map_or(Ok(None), Err),
            }
        }
    }

    pub fn welcome(&mut self, welcome: Vec<u8>) -> Result<(), Parting> {
        self.socket.set_config(|config| config.max_write_buffer_size = welcome.len() + MOST_UNREAD_BYTES);
        self.send(Message::Binary(welcome))
    }

    /// What the socket cannot take now is kept, and goes with a later message.
    pub fn send(&mut self, message: Message) -> Result<(), Parting> {
        self.socket.send(message).err().and_then(parting_for).map_or(Ok(()), Err)
    }

    /// Says why it is being closed. Then it must [linger](Self::linger).
    pub fn see_out(mut self, parting: &Parting) -> Self {
        // One that cannot be told is closed all the same.
        self.send(Message::Text(Farewell::write(parting))).ok();
        self.socket.close(None).ok();
        Self { steps: 0, ..self }
    }

    /// Says whether to keep it for another step. Closing a socket with bytes unread would reset it, and could cost
    /// the guest its farewell.
    pub fn linger(&mut self) -> bool {
        self.steps += 1;
        self.socket.flush().ok();
        let mut unwanted = (&self.socket.get_ref().stream).take(MOST_SAVED_BYTES as u64);
        let is_open = match io::copy(&mut unwanted, &mut io::sink()) {
            Ok(_) => unwanted.limit() == 0,
            Err(error) => error.kind() == ErrorKind::WouldBlock,
        };
        is_open && self.steps < FAREWELL_STEPS
    }
}

/// None if the socket only has to wait.
fn parting_for(error: Error) -> Option<Parting> {
    Some(match error {
        Error::Io(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => return None,
        Error::Io(error) if error.kind() == ErrorKind::QuotaExceeded => Parting::TooFrequent,
        Error::Capacity(_) => Parting::Oversized,
        Error::WriteBufferFull(_) => Parting::Stalled,
        Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => Parting::Vanished,
        Error::Protocol(_) | Error::Utf8 => Parting::malformed(error),
        _ => Parting::Vanished,
    })
}
