//! Whether a game is played alone, hosted or joined.

use voxel_net::{Guest, Joining};
use voxel_sim::{Game, Input};

use crate::arguments::Arguments;
use crate::saves::Saves;
use crate::{Result, platform};

pub enum Role {
    Alone,
    #[cfg(not(target_arch = "wasm32"))]
    Host(Box<voxel_net::Host>),
    Guest(Box<Guest>),
}

impl Role {
    pub async fn open(arguments: &Arguments, saves: &mut Saves) -> Result<(Self, Game)> {
        if let Some(url) = &arguments.join {
            let mut joining = Joining::start(url, arguments.options())?;
            loop {
                match joining.poll()? {
                    Some((guest, game)) => return Ok((Self::Guest(guest.into()), game)),
                    None if platform::is_interrupted() => return Err("stopped before the host answered".into()),
                    None => platform::wait_a_step().await,
                }
            }
        }
        let game = saves.open()?;
        #[cfg(not(target_arch = "wasm32"))]
        if let Some(address) = &arguments.serve {
            return Self::host(address, game);
        }
        Ok((Self::Alone, game))
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn host(address: &str, mut game: Game) -> Result<(Self, Game)> {
        let host = voxel_net::Host::listen(address, &mut game)?;
        platform::print(&host.url())?;
        if host.is_on_every_interface() {
            platform::say("On other computers, put this computer's address in the URL, before the port.");
        }
        Ok((Self::Host(host.into()), game))
    }

    /// Whether others depend on it, so that it must keep real time and cannot pause.
    pub fn is_shared(&self) -> bool {
        !matches!(self, Self::Alone)
    }

    pub fn step(&mut self, game: &mut Game, input: impl FnOnce(&Game) -> Input) -> Result<()> {
        match self {
            Self::Alone => game.step(&input(game))?,
            #[cfg(not(target_arch = "wasm32"))]
            Self::Host(host) => {
                host.step(game, &input(game))?;
                host.take_notices().iter().for_each(|notice| platform::say(notice));
            }
            Self::Guest(guest) => guest.step(game, input)?,
        }
        Ok(())
    }
}
