//! A guest's side: it predicts its own player, and takes the host's word for the rest.

use jostle::glam::Vec3;
use jostle_voxel::WalkerPredictor;

use super::copies::Copies;
use super::messages::{self, FromGuest, Hello, MOST_COMMANDS, Move, PlanetView, Update, VERSION, Welcome};
use super::{PATIENCE, WINDOW};
use crate::error::require;
use crate::land::{Cube, Sharing};
use crate::player::require_in_world;
use crate::state::{DT, Link, ME, News, Player, Tally, What};
use crate::{Game, Input, Options, Result, blocks, layer};

/// A correction of more metres than this is a teleport, and is not eased in.
const LONGEST_EASING: f32 = 4.0;

/// Plays in a host's game.
#[derive(Debug)]
pub struct Client {
    predictor: WalkerPredictor,
    copies: Copies,
    inbox: Vec<Update>,
    /// How many of its moves the host has made.
    confirmed: u32,
    silent_steps: u32,
    largest_correction: f32,
}

impl Client {
    /// A guest's first message.
    pub fn hello() -> String {
        messages::to_text(&Hello { version: VERSION })
    }

    /// A guest's last message. The host answers it once it has made every move.
    pub fn goodbye() -> String {
        messages::to_text(&FromGuest::Leave)
    }

    /// The host's world, from its answer to the hello. It must be stepped by [`Client::step`]. Of the options, only
    /// the view radius and the sensitivity count.
    pub fn join(welcome: &[u8], options: Options) -> Result<(Self, Game)> {
        let Welcome { id, seed, blocks, free_blocks, feet, yaw, mut update } = messages::from_bytes(welcome)?;
        let registry = blocks::registry_with(&blocks)?;
        require(registry.blocks().iter().map(|block| &block.name).eq(&blocks), "the host's blocks", "ours", &blocks)?;
        require(yaw.is_finite(), "the look", "finite", yaw)?;
        let mut game = Game::bare(Options { seed, ..options }, registry)?;
        (game.land.sharing, game.building.link) = (Sharing::Guest, Link::default());
        (game.players[ME].id, game.players[ME].look.yaw) = (id, yaw);
        // Where the copies of others are is old news, so it is left to the host to jostle the player.
        game.world.edit_collider(game.players[ME].collider, |hull| hull.mask = layer::WALLS)?;

        // Everything is noted before any chunk is made, so that each is lit once.
        update.events.cells.drain(..).try_for_each(|(cell, voxel)| game.take_cell(cell, voxel))?;
        free_blocks.into_iter().try_for_each(|(id, pose, voxel)| game.add_free_block(id, pose, voxel))?;
        follow_planet(&mut game, update.planet.as_ref())?;
        game.teleport(feet)?;
        let mut client = Self {
            predictor: WalkerPredictor::default(),
            copies: Copies::default(),
            inbox: Vec::new(),
            confirmed: 0,
            silent_steps: 0,
            largest_correction: 0.0,
        };
        client.take_update(&mut game, update)?;
        game.cut_camera();
        Ok((client, game))
    }

    /// Takes one of the host's later messages, for the next step.
    pub fn receive(&mut self, update: &[u8]) -> Result<()> {
        self.inbox.push(messages::from_bytes(update)?);
        self.silent_steps = 0;
        Ok(())
    }

    /// Whether the game is so far ahead of the host that a step would only wait.
    pub fn is_waiting(&self, game: &Game) -> bool {
        game.steps.saturating_sub(self.confirmed) >= WINDOW
    }

    /// Whether the host has been silent for so long that it must be gone.
    pub fn has_lost_host(&self) -> bool {
        self.silent_steps > PATIENCE
    }

    /// The farthest that the host has moved the player from where they were predicted, in metres.
    pub fn largest_correction(&self) -> f32 {
        self.largest_correction
    }

    /// Lets a step's time pass with no move, and takes in what the host has said.
    pub fn wait(&mut self, game: &mut Game) -> Result<()> {
        game.happenings.clear();
        self.silent_steps += 1;
        std::mem::take(&mut self.inbox).into_iter().try_for_each(|update| self.take_update(game, update))
    }

    /// [`Game::step`] for a guest. Returns the message to send, unless it only waited.
    pub fn step(&mut self, game: &mut Game, input: &Input) -> Result<Option<String>> {
        self.wait(game)?;
        if self.is_waiting(game) {
            return Ok(None);
        }
        let (personal, mut commands): (_, Vec<_>) = input.commands.iter().partition(|command| command.is_personal());
        commands.truncate(MOST_COMMANDS);
        let keys = game.begin_step(&Input { commands: personal, ..*input })?;
        self.copies.step(game)?;
        finish_step(game)?;

        let (edit, free_edit) = std::mem::take(&mut game.building.link.unsent);
        let lowers_slam = std::mem::take(&mut game.fighting.has_lowered);
        let Player { ref state, body, look, aim, slot, primary, secondary, .. } = *game.player();
        self.predictor.record(&game.world, body, state, game.steps, keys, DT)?;
        let (yaw, pitch, buttons) = (look.yaw, look.pitch, [primary, secondary]);
        let step =
            Move { keys, yaw, pitch, aim: aim.normalize(), slot, buttons, lowers_slam, commands, edit, free_edit };
        Ok(Some(messages::to_text(&FromGuest::Move(Box::new(step)))))
    }

    fn take_update(&mut self, game: &mut Game, update: Update) -> Result<()> {
        require((0.0..=1.0).contains(&update.time_of_day), "the time of day", "0 to 1", update.time_of_day)?;
        game.time_of_day = update.time_of_day;
        game.follow_mode(update.mode);
        follow_planet(game, update.planet.as_ref())?;
        self.correct_player(game, &update)?;
        update.events.replies.into_iter().try_for_each(|reply| game.take_reply(reply))?;
        update.events.cells.into_iter().try_for_each(|(cell, voxel)| game.take_cell(cell, voxel))?;
        update.events.news.into_iter().try_for_each(|news| take_news(game, news))?;
        self.copies.take_players(game, &update.players)?;
        self.copies.take_mobs(game, update.mobs.iter().map(|mob| mob.shifted(update.origin)), &update.gone)
    }

    fn correct_player(&mut self, game: &mut Game, update: &Update) -> Result<()> {
        require(update.frame.is_normalized(), "the player's frame", "of unit length", update.frame)?;
        if let Some(message) = &update.message {
            game.tell(ME, messages::printable(message));
        }
        let player = &mut game.players[ME];
        // A guest counts its own edits, since the host never hears of those refused at once.
        let Tally { blocks_dug, blocks_placed, edits_refused, .. } = player.tally;
        player.tally = Tally { blocks_dug, blocks_placed, edits_refused, ..update.tally };
        (player.frame, player.is_caught, self.confirmed) = (update.frame, update.is_caught, update.tick);

        let Player { walker, body, state, easing, .. } = player;
        let moved = self.predictor.reconcile(walker, &mut game.world, *body, state, update.tick, &update.walker)?;
        self.largest_correction = self.largest_correction.max(moved.length());
        *easing -= moved;
        if easing.length() > LONGEST_EASING {
            *easing = Vec3::ZERO;
            game.cut_camera();
        }
        Ok(())
    }
}

/// What is left of [`Game::finish_step`] when the mobs, the water and the night are the host's.
fn finish_step(game: &mut Game) -> Result<()> {
    game.advance_blasts()?;
    game.steer_moon()?;
    game.diagnostics = game.world.step(DT)?;
    let feet = game.world.position(game.player().body)?;
    game.players[ME].arrive(feet);
    game.offer_to_stand();
    game.follow_moon()?;
    game.land_slam(ME)?;
    game.follow_with_camera();
    Ok(())
}

fn follow_planet(game: &mut Game, planet: Option<&PlanetView>) -> Result<()> {
    planet.map_or(Ok(()), |planet| require_in_world(planet.centre))?;
    let cube = planet.map(|planet| Cube::under(planet.centre));
    if cube != game.land.cube {
        game.flatten_ground()?;
        cube.map_or(Ok(()), |cube| game.complete_ground(cube))?;
    }
    let Some(planet) = planet else { return Ok(()) };
    game.gravity = planet.gravity;
    game.set_moon_angle(planet.moon_angle)
}

fn take_news(game: &mut Game, news: News) -> Result<()> {
    match news {
        News::Happened(happening) => {
            if let What::Dug(voxel) | What::Placed(voxel) | What::Footstep(voxel) = happening.what {
                game.registry().block(voxel)?;
            }
            game.happenings.push(happening);
            Ok(())
        }
        News::Died(id) => game.dissolve(|mob| mob.id == id),
        News::Wave(pose) => game.copy_wave(pose),
        News::Shockwave { centre, up } => game.send_shockwave(None, centre, up),
        News::FreeBlock(id, block) => game.set_free_block(id, block),
    }
}
