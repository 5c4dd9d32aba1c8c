//! One guest as its host sees it: the moves that it has sent, and what it has yet to be told.

use std::collections::VecDeque;

use jostle::glam::{IVec3, Quat};
use jostle_voxel::{Voxel, WalkerInput};

use super::interest::Interest;
use super::messages::{Events, FromGuest, Move, Parting, PlanetView, PlayerView, Update, to_bytes};
use super::{PATIENCE, WINDOW};
use crate::build::Judge;
use crate::input::Button;
use crate::mobs::MobView;
use crate::state::{News, Player};
use crate::{Command, Game, Result};

/// The size that an update aims for, in bytes: 44 kB a second.
const UPDATE_BYTES: usize = 2200;
/// A little more than a mob usually takes.
const MOB_BYTES: usize = 15;
/// However busy the world is, an update has room for this many mobs.
const FEWEST_MOBS: usize = 24;
/// The most sounds and puffs of dust in an update, and the farthest that one is told of, in metres.
const MOST_HAPPENINGS: usize = 16;
const EARSHOT: f32 = 48.0;
/// A guest that has made fewer moves than this may still be opening its window, and is given longer.
const SETTLING_TICKS: u32 = 60;
/// A guest earns moves slightly faster than the host steps, since no two clocks agree.
const MOVES_PER_STEP: f32 = 1.01;
/// For each of this many moves in its queue, a guest makes one more in a step. A short queue smooths out jitter.
const BACKLOG: usize = 6;
/// The steps between one guest's commands that remake the land or the mobs, which hold everyone up.
const REMAKING_STEPS: u32 = 120;

#[derive(Debug)]
pub struct Guest {
    pub id: u32,
    pub parting: Option<Parting>,
    queue: VecDeque<FromGuest>,
    /// How many moves it has made.
    tick: u32,
    /// How many it may make now, so that it is never faster than time.
    credit: f32,
    silent_steps: u32,
    next_remaking: u32,
    judge: Judge,
    events: Events,
    happenings: usize,
    interest: Interest,
}

impl Guest {
    pub fn new(id: u32) -> Result<Self> {
        Ok(Self {
            id,
            parting: None,
            queue: VecDeque::new(),
            tick: 0,
            credit: 0.0,
            silent_steps: 0,
            next_remaking: 0,
            judge: Judge::new()?,
            events: Events::default(),
            happenings: 0,
            interest: Interest::default(),
        })
    }

    pub fn receive(&mut self, text: &str) -> Result<(), Parting> {
        let message = serde_json::from_str(text).map_err(Parting::malformed)?;
        if let FromGuest::Move(step) = &message {
            step.validate().map_err(Parting::malformed)?;
        }
        // A guest waits for the host once a window of moves is unconfirmed, so only a cheat has more.
        if self.queue.len() > WINDOW as usize {
            return Err(Parting::TooFrequent);
        }
        self.queue.push_back(message);
        self.silent_steps = 0;
        Ok(())
    }

    /// Makes the moves that are due in one step of the host.
    pub fn act(&mut self, game: &mut Game, who: usize) -> Result<(), Parting> {
        self.silent_steps += 1;
        if self.silent_steps > PATIENCE * if self.tick < SETTLING_TICKS { 3 } else { 1 } {
            return Err(Parting::Stalled);
        }
        self.credit = (self.credit + MOVES_PER_STEP).min(WINDOW as f32);
        for _ in 0..(1 + self.queue.len() / BACKLOG).min(self.credit as usize) {
            match self.queue.pop_front() {
                Some(FromGuest::Move(step)) => self.make_move(game, who, *step).map_err(Parting::malformed)?,
                Some(FromGuest::Leave) => return Err(Parting::Left),
                None => break,
            }
        }
        Ok(())
    }

    /// As [`Game::begin_step`] does on the guest's own screen, and in the same order.
    fn make_move(&mut self, game: &mut Game, who: usize, step: Move) -> Result<()> {
        (self.tick, self.credit) = (self.tick + 1, self.credit - 1.0);
        step.commands.iter().try_for_each(|&command| self.obey(game, who, command))?;
        game.select(who, step.slot);
        if step.lowers_slam {
            game.lower_slam_of(who);
        }
        let player = &mut game.players[who];
        (player.look.yaw, player.look.pitch, player.aim) = (step.yaw, step.pitch, step.aim);
        let (keys, buttons) =
            if player.is_caught { (WalkerInput::default(), [Button::default(); 2]) } else { (step.keys, step.buttons) };
        [player.primary, player.secondary] = buttons;
        game.walk(who, keys)?;
        if let Some(request) = step.edit {
            self.events.replies.push(self.judge.judge(game, who, self.tick, request)?);
        }
        if let Some(edit) = step.free_edit {
            self.judge.judge_free(game, who, self.tick, edit)?;
        }
        game.wield(who)
    }

    fn obey(&mut self, game: &mut Game, who: usize, command: Command) -> Result<()> {
        if matches!(command, Command::Planet | Command::BeginNight) {
            if game.steps < self.next_remaking {
                game.tell(who, "Wait a moment, and press it again");
                return Ok(());
            }
            self.next_remaking = game.steps + REMAKING_STEPS;
        }
        game.obey(who, command)
    }

    /// Keeps for the next update what concerns this guest, of a step's cells and news.
    pub fn overhear(&mut self, player: &Player, cells: &[(IVec3, Voxel)], news: &[(News, Option<u32>)]) {
        self.events.cells.extend(cells);
        for &(news, _) in news.iter().filter(|(_, predicted_by)| *predicted_by != Some(self.id)) {
            if let News::Happened(happening) = news {
                if self.happenings == MOST_HAPPENINGS || happening.position.distance(player.state.position) > EARSHOT {
                    continue;
                }
                self.happenings += 1;
            }
            self.events.news.push(news);
        }
    }

    /// `mobs` has a view of each of the game's.
    pub fn update(&mut self, game: &mut Game, who: usize, mobs: &[MobView]) -> Result<Update> {
        let message = game.players[who].message.take().map(|(text, _)| text);
        let player = &game.players[who];
        let others = game.players.iter().filter(|other| other.is_present && other.id != self.id);
        self.happenings = 0;
        let mut update = Update {
            tick: self.tick,
            walker: player.walker.save(&game.world, player.body, &player.state)?,
            frame: player.frame,
            is_caught: player.is_caught,
            tally: player.tally,
            message,
            mode: game.mode,
            time_of_day: game.time_of_day,
            planet: game.planet().zip(game.moon()).map(|(planet, moon)| PlanetView {
                centre: planet.centre,
                gravity: planet.gravity,
                moon_angle: moon.angle,
            }),
            events: std::mem::take(&mut self.events),
            players: others.map(view_of).collect(),
            origin: player.cell(),
            mobs: Vec::new(),
            gone: Vec::new(),
        };
        let room = (UPDATE_BYTES.saturating_sub(to_bytes(&update).len()) / MOB_BYTES).max(FEWEST_MOBS);
        (update.mobs, update.gone) = self.interest.choose(game.mobs(), mobs, player.state.position, room);
        update.mobs.iter_mut().for_each(|mob| *mob = mob.shifted(-update.origin));
        Ok(update)
    }
}

fn view_of(player: &Player) -> PlayerView {
    PlayerView {
        id: player.id,
        feet: player.state.position,
        yaw: player.look.yaw,
        pitch: player.look.pitch,
        frame: (player.frame != Quat::IDENTITY).then_some(player.frame),
        flying: player.state.flying,
        sneaking: player.state.sneaking,
        slot: player.slot,
        sword: player.sword.state,
        slam: player.slam.map(Into::into),
    }
}
