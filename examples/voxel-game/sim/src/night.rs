//! Night mode: survive until dawn.

use jostle::glam::{FloatExt, Quat, Vec3};

use crate::player::require_in_world;
use crate::state::{DT, Happening, ME, MORNING, Mob, MobKind, Mode, NIGHT_SECONDS, NIGHTFALL, Player, SUNRISE, What};
use crate::{Game, Result};

/// How many monsters there may be at nightfall and at dawn.
const HORDE: (f32, f32) = (4.0, 24.0);
/// The steps between tries at adding a monster.
const SPAWN_STEPS: u32 = 75;
/// How long the win is shown, in seconds.
const TRIUMPH: f32 = 8.0;

impl Game {
    /// What kind of game is being played.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub(crate) fn begin_night(&mut self) -> Result<()> {
        self.dissolve(|_| true)?;
        (self.mode, self.time_of_day) = (Mode::Night { seconds_left: NIGHT_SECONDS }, NIGHTFALL);
        self.players.iter_mut().for_each(|player| (player.flashlight, player.is_caught) = (true, false));
        let horde = self.horde(NIGHT_SECONDS);
        for _ in 0..horde * 20 {
            if self.mobs().len() < horde {
                self.spawn_monster()?;
            }
        }
        self.tell_everyone("Survive until dawn. E switches the flashlight");
        self.announce_here(What::NightBegan);
        Ok(())
    }

    pub(crate) fn give_up_night(&mut self) -> Result<()> {
        if matches!(self.mode, Mode::Night { .. } | Mode::Caught { .. }) {
            self.end_night(Mode::Casual, MORNING)?;
            self.tell_everyone("A new day");
            self.gather_herd()?;
        }
        Ok(())
    }

    fn end_night(&mut self, mode: Mode, time_of_day: f32) -> Result<()> {
        (self.mode, self.time_of_day) = (mode, time_of_day);
        self.players.iter_mut().for_each(|player| (player.flashlight, player.is_caught) = (false, false));
        self.dissolve(|mob| mob.kind.is_monster())
    }

    /// Takes a host's word of the mode.
    pub(crate) fn follow_mode(&mut self, mode: Mode) {
        let is_night = |mode| matches!(mode, Mode::Night { .. } | Mode::Caught { .. });
        if is_night(mode) != is_night(self.mode) {
            self.players[ME].flashlight = is_night(mode);
        }
        match (std::mem::replace(&mut self.mode, mode), mode) {
            (Mode::Night { .. }, Mode::Won { .. }) => self.announce_here(What::Won),
            (Mode::Casual | Mode::Won { .. } | Mode::Caught { .. }, Mode::Night { .. }) => {
                self.announce_here(What::NightBegan)
            }
            _ => {}
        }
    }

    pub(crate) fn pass_night(&mut self) -> Result<()> {
        if matches!(self.mode, Mode::Night { .. }) && self.catch_players()? {
            return self.lose();
        }
        match self.mode {
            Mode::Casual => {}
            Mode::Won { seconds_ago } if seconds_ago > TRIUMPH => self.mode = Mode::Casual,
            Mode::Won { seconds_ago } => self.mode = Mode::Won { seconds_ago: seconds_ago + DT },
            Mode::Caught { seconds_ago } => self.mode = Mode::Caught { seconds_ago: seconds_ago + DT },
            Mode::Night { seconds_left } => {
                // Counted in whole steps, so that rounding does not add up over the night.
                let seconds_left = ((seconds_left / DT).round() - 1.0) * DT;
                self.mode = Mode::Night { seconds_left };
                if seconds_left <= 0.0 {
                    self.win()?;
                } else if self.steps.is_multiple_of(SPAWN_STEPS) && self.mobs().len() < self.horde(seconds_left) {
                    self.spawn_monster()?;
                }
            }
        }
        Ok(())
    }

    fn horde(&self, seconds_left: f32) -> usize {
        self.options.mobs.unwrap_or(HORDE.1.lerp(HORDE.0, seconds_left / NIGHT_SECONDS).round() as usize)
    }

    fn spawn_monster(&mut self) -> Result<()> {
        let kind = match self.rng.u8(..100) {
            ..55 => MobKind::Normal,
            55..78 => MobKind::Fast,
            78..88 => MobKind::Giant,
            _ => MobKind::Phantom,
        };
        self.spawn_nearby(kind, 18.0, 32.0)
    }

    /// Catches those whom a monster has grabbed, and says whether that leaves nobody free.
    fn catch_players(&mut self) -> Result<bool> {
        for who in 0..self.players.len() {
            if !self.players[who].is_caught && self.is_grabbed(&self.players[who])? {
                self.players[who].is_caught = true;
                self.tell(who, "Caught! You are free at dawn, if anyone lasts that long");
                self.announce(self.players[who].state.position, What::Caught);
            }
        }
        Ok(self.company().iter().all(|player| player.is_caught))
    }

    /// A grab box reaches through a door or a pane, so a monster that walls stop must also have a clear line.
    fn is_grabbed(&self, player: &Player) -> Result<bool> {
        let chest = player.state.position + player.state.up;
        for contact in self.world.contacts_for(player.collider)? {
            let grabs = |mob: &&Mob| mob.body == contact.other.body && mob.kind.is_monster();
            let Some(monster) = self.mobs().iter().find(grabs) else { continue };
            if monster.kind == MobKind::Phantom || self.is_clear(chest, monster.middle())? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn win(&mut self) -> Result<()> {
        self.players.iter_mut().for_each(|player| player.tally.nights_won += 1);
        self.tell_everyone("Dawn! You survived the night");
        self.announce_here(What::Won);
        self.end_night(Mode::Won { seconds_ago: 0.0 }, SUNRISE)
    }

    fn lose(&mut self) -> Result<()> {
        self.mode = Mode::Caught { seconds_ago: 0.0 };
        self.players.iter_mut().for_each(|player| player.tally.nights_lost += 1);
        self.tell_everyone("Caught! R starts a new day");
        self.dissolve(|_| true)?;
        let caught: Vec<_> = self.company().iter().map(|player| (player.state.position, player.rotation())).collect();
        for ((feet, facing), quarter) in caught.into_iter().flat_map(|place| (0..4).map(move |turn| (place, turn))) {
            let turn = Quat::from_rotation_y(quarter as f32 * std::f32::consts::FRAC_PI_2);
            let (spot, up) = (feet + facing * turn * Vec3::NEG_Z * 8.0, (facing * Vec3::Y).round());
            let spot = self.ground_under(spot + up * 20.0, up, 40.0)?.unwrap_or(spot);
            if require_in_world(spot).is_ok() {
                self.spawn(MobKind::Giant, spot)?;
            }
        }
        Ok(())
    }

    /// Each guest announces a turn of the night for itself, when it hears of the new mode.
    pub(crate) fn announce_here(&mut self, what: What) {
        self.happenings.push(Happening { position: self.player().state.position, what });
    }
}
