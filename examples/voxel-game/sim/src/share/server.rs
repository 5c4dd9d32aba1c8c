//! The host's side: it lets guests in, steps the world with their moves, and tells them of it.

use super::UPDATE_STEPS;
use super::guest::Guest;
use super::messages::{Hello, Parting, VERSION, Welcome, to_bytes};
use crate::error::require;
use crate::land::Sharing;
use crate::mobs::MobView;
use crate::{Game, Input, Result};

const MOST_GUESTS: usize = 32;

/// Something for a transport to send to the guest with an id.
#[derive(Clone, Debug)]
pub enum Outgoing {
    /// For [`Client::receive`](crate::Client::receive).
    Update(u32, Vec<u8>),
    /// The guest is out of the game. Send it a [`Farewell`](crate::Farewell), and hang up.
    Parting(u32, Parting),
}

/// Shares one game with guests. Whatever a guest sends can cost only that guest its place.
#[derive(Debug)]
pub struct Server {
    guests: Vec<Guest>,
}

impl Server {
    /// From now on the game must be stepped by [`Server::step`].
    pub fn new(game: &mut Game) -> Result<Self> {
        require(game.options.latency_ms == 0, "a host's own latency", "0", game.options.latency_ms)?;
        (game.news, game.land.sharing) = (Some(Vec::new()), Sharing::Host(Vec::new()));
        Ok(Self { guests: Vec::new() })
    }

    /// Answers a [`Client::hello`](crate::Client::hello) with the guest's id and its welcome, or says why not.
    pub fn admit(&mut self, game: &mut Game, hello: &str) -> Result<Result<(u32, Vec<u8>), Parting>> {
        Ok(match serde_json::from_str(hello) {
            Err(cause) => Err(Parting::malformed(cause)),
            Ok(Hello { version }) if version != VERSION => Err(Parting::Version(version)),
            Ok(_) if self.guests.len() == MOST_GUESTS => Err(Parting::Full),
            Ok(_) => Ok(self.welcome(game)?),
        })
    }

    fn welcome(&mut self, game: &mut Game) -> Result<(u32, Vec<u8>)> {
        let who = game.add_guest()?;
        let id = game.players[who].id;
        (0..who).for_each(|other| game.tell(other, format!("Player {id} has joined")));
        let mut guest = Guest::new(id)?;
        let mut update = guest.update(game, who, &mob_views(game))?;
        update.events.cells = game.land.edits().map(|(cell, voxel)| (cell.into(), voxel)).collect();
        self.guests.push(guest);
        let welcome = Welcome {
            id,
            seed: game.options.seed,
            blocks: game.registry().blocks().iter().map(|block| block.name.clone()).collect(),
            free_blocks: game.free_blocks().iter().map(|block| (block.id, block.pose, block.voxel)).collect(),
            feet: game.players[who].state.position,
            yaw: game.players[who].look.yaw,
            update,
        };
        Ok((id, to_bytes(&welcome)))
    }

    /// Takes one of a guest's later messages.
    pub fn receive(&mut self, id: u32, text: &str) {
        if let Some(guest) = self.staying(id) {
            guest.parting = guest.receive(text).err();
        }
    }

    /// Puts a guest out at the next step.
    pub fn dismiss(&mut self, id: u32, parting: Parting) {
        if let Some(guest) = self.staying(id) {
            guest.parting = Some(parting);
        }
    }

    fn staying(&mut self, id: u32) -> Option<&mut Guest> {
        self.guests.iter_mut().find(|guest| guest.id == id && guest.parting.is_none())
    }

    /// [`Game::step`], with the guests in it.
    pub fn step(&mut self, game: &mut Game, input: &Input) -> Result<Vec<Outgoing>> {
        game.happenings.clear();
        game.begin_step(input)?;
        for guest in self.guests.iter_mut().filter(|guest| guest.parting.is_none()) {
            guest.parting = guest.act(game, index_of(game, guest)).err();
        }
        game.finish_step()?;
        self.report(game)
    }

    /// Tells every guest how the world ended, and puts them out.
    pub fn end(&mut self, game: &mut Game) -> Result<Vec<Outgoing>> {
        self.guests.iter_mut().for_each(|guest| _ = guest.parting.get_or_insert(Parting::HostEnded));
        self.report(game)
    }

    fn report(&mut self, game: &mut Game) -> Result<Vec<Outgoing>> {
        let (cells, news) = (game.land.take_untold(), game.news.replace(Vec::new()).unwrap_or_default());
        let (mut outgoing, mut mobs) = (Vec::new(), None);
        for guest in &mut self.guests {
            let who = index_of(game, guest);
            guest.overhear(&game.players[who], &cells, &news);
            // Guests take turns, so that no one step has all the work.
            if guest.parting.is_some() || (game.steps + guest.id).is_multiple_of(UPDATE_STEPS) {
                let mobs = mobs.get_or_insert_with(|| mob_views(game));
                outgoing.push(Outgoing::Update(guest.id, to_bytes(&guest.update(game, who, mobs)?)));
            }
        }
        for guest in self.guests.extract_if(.., |guest| guest.parting.is_some()) {
            game.remove_player(index_of(game, &guest))?;
            game.tell_everyone(&format!("Player {} has left", guest.id));
            outgoing.extend(guest.parting.map(|parting| Outgoing::Parting(guest.id, parting)));
        }
        Ok(outgoing)
    }
}

fn index_of(game: &Game, guest: &Guest) -> usize {
    game.index_of(guest.id).expect("a guest has a player for as long as it is listed")
}

fn mob_views(game: &Game) -> Vec<MobView> {
    game.mobs().iter().map(MobView::of).collect()
}
