//! Listening, and the WebSocket handshake, which lets in only those who have the key.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};

use tungstenite::handshake::server::{Callback, ErrorResponse, Request, Response};
use tungstenite::handshake::{HandshakeError, MidHandshake};
use tungstenite::http::StatusCode;
use tungstenite::{ServerHandshake, WebSocket};

use super::MOST_STRANGERS;
use super::connection::{Metered, config};

/// How many steps a handshake may take: 10 seconds.
const HANDSHAKE_STEPS: u32 = 600;

/// The path of the URL: 128 random bits.
#[derive(Clone)]
struct Key(String);

impl Callback for Key {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        if constant_time_eq::constant_time_eq(request.uri().path().as_bytes(), self.0.as_bytes()) {
            return Ok(response);
        }
        let mut refusal = ErrorResponse::new(Some("The key at the end of the URL is wrong.".into()));
        *refusal.status_mut() = StatusCode::FORBIDDEN;
        Err(refusal)
    }
}

pub struct Door {
    listener: TcpListener,
    address: SocketAddr,
    key: Key,
    /// Each with the steps that it has taken, oldest first.
    handshakes: Vec<(MidHandshake<ServerHandshake<Metered, Key>>, u32)>,
}

impl Door {
    pub fn open(address: &str) -> io::Result<Self> {
        let port = address.strip_prefix(':').unwrap_or(address).parse::<u16>();
        let listener = match (port, address.parse::<IpAddr>()) {
            (Ok(port), _) => TcpListener::bind((Ipv4Addr::LOCALHOST, port)),
            (_, Ok(ip)) => TcpListener::bind((ip, 0)),
            _ if address == "localhost" => TcpListener::bind((address, 0)),
            _ if address.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok()) => {
                TcpListener::bind(address)
            }
            _ => Err(io::Error::other("it must be a port up to 65535, or an address such as 0.0.0.0:7777")),
        }?;
        listener.set_nonblocking(true)?;
        let mut bits = [0; 16];
        getrandom::fill(&mut bits).map_err(|cause| io::Error::other(cause.to_string()))?;
        let key = Key(format!("/{:032x}", u128::from_le_bytes(bits)));
        Ok(Self { address: listener.local_addr()?, listener, key, handshakes: Vec::new() })
    }

    pub fn is_on_every_interface(&self) -> bool {
        self.address.ip().is_unspecified()
    }

    pub fn url(&self) -> String {
        let ip = match self.address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            ip => ip,
        };
        format!("ws://{}{}", SocketAddr::new(ip, self.address.port()), self.key.0)
    }

    /// The sockets whose handshakes have ended well in this step. Any other is closed with no word to the player.
    pub fn poll(&mut self) -> Vec<WebSocket<Metered>> {
        let going_on =
            std::mem::take(&mut self.handshakes).into_iter().map(|(mid, steps)| (mid.handshake(), steps + 1));
        let streams = self.listener.incoming().take(MOST_STRANGERS).map_while(Result::ok).flat_map(Metered::new);
        let new =
            streams.map(|stream| (tungstenite::accept_hdr_with_config(stream, self.key.clone(), Some(config())), 0));
        let mut opened = Vec::new();
        for (handshake, steps) in going_on.chain(new) {
            match handshake {
                Ok(socket) => opened.push(socket),
                Err(HandshakeError::Interrupted(mid)) if steps < HANDSHAKE_STEPS => self.handshakes.push((mid, steps)),
                Err(_) => {}
            }
        }
        self.handshakes.drain(..self.handshakes.len().saturating_sub(MOST_STRANGERS));
        opened
    }
}
