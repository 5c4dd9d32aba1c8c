//! Night mode: survive until dawn.

use jostle::Filter;
use jostle::glam::{FloatExt, Quat, Vec3};

use crate::{DT, Game, MobKind, Result, What, clock, layer};

pub(crate) const NIGHT_SECONDS: f32 = 180.0;
/// How many monsters there may be at nightfall and at dawn.
const HORDE: (f32, f32) = (4.0, 24.0);
/// The steps between tries at adding a monster.
const SPAWN_STEPS: u32 = 75;
/// How long the win is shown, in seconds.
const TRIUMPH: f32 = 8.0;

/// What kind of game is being played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// Cows and dragons, and nothing to lose.
    Casual,
    /// Monsters are coming.
    Night {
        /// Until dawn.
        seconds_left: f32,
    },
    /// Dawn has come. It plays as casual mode, and soon becomes it.
    Won {
        /// Since dawn.
        seconds_ago: f32,
    },
    /// The player can only look, until [`Command::Restart`](crate::Command::Restart).
    Caught {
        /// Since the grab.
        seconds_ago: f32,
    },
}

impl Game {
    /// What kind of game is being played.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub(crate) fn begin_night(&mut self) -> Result<()> {
        self.dissolve(|_| true)?;
        (self.mode, self.time_of_day) = (Mode::Night { seconds_left: NIGHT_SECONDS }, clock::NIGHTFALL);
        self.player.flashlight = true;
        let horde = self.horde(NIGHT_SECONDS);
        for _ in 0..horde * 20 {
            if self.mobs().len() < horde {
                self.spawn_monster()?;
            }
        }
        self.say("Survive until dawn. E switches the flashlight");
        self.announce(self.player.state.position, What::NightBegan);
        Ok(())
    }

    pub(crate) fn give_up_night(&mut self) -> Result<()> {
        if matches!(self.mode, Mode::Night { .. } | Mode::Caught { .. }) {
            self.end_night(Mode::Casual, clock::MORNING)?;
            self.say("A new day");
            self.gather_herd()?;
        }
        Ok(())
    }

    fn end_night(&mut self, mode: Mode, time_of_day: f32) -> Result<()> {
        (self.mode, self.time_of_day, self.player.flashlight) = (mode, time_of_day, false);
        self.dissolve(|mob| mob.kind.is_monster())
    }

    pub(crate) fn pass_night(&mut self) -> Result<()> {
        match self.mode {
            Mode::Casual => {}
            Mode::Won { seconds_ago } if seconds_ago > TRIUMPH => self.mode = Mode::Casual,
            Mode::Won { seconds_ago } => self.mode = Mode::Won { seconds_ago: seconds_ago + DT },
            Mode::Caught { seconds_ago } => self.mode = Mode::Caught { seconds_ago: seconds_ago + DT },
            Mode::Night { .. } if self.is_grabbed()? => self.lose()?,
            Mode::Night { seconds_left } => {
                // Counted in whole steps, so that rounding does not add up over the night.
                let seconds_left = ((seconds_left / DT).round() - 1.0) * DT;
                self.mode = Mode::Night { seconds_left };
                if seconds_left <= 0.0 {
                    self.win()?;
                } else if self.tally.steps.is_multiple_of(SPAWN_STEPS) && self.mobs().len() < self.horde(seconds_left) {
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

    /// A grab box reaches through a door or a pane, so a monster that walls stop must also have a clear line.
    fn is_grabbed(&self) -> Result<bool> {
        let chest = self.player.state.position + self.player.state.up;
        for contact in self.world.contacts_for(self.player.collider)? {
            let grabs = |mob: &&crate::Mob| mob.body == contact.other.body && mob.kind.is_monster();
            let Some(monster) = self.mobs().iter().find(grabs) else { continue };
            let line = monster.middle() - chest;
            let walls = Filter::default().mask(layer::WALLS).max_distance(line.length());
            if monster.kind == MobKind::Phantom || self.world.ray(chest, line.normalize_or(Vec3::Y), walls)?.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn win(&mut self) -> Result<()> {
        self.tally.nights_won += 1;
        self.say("Dawn! You survived the night");
        self.announce(self.player.state.position, What::Won);
        self.end_night(Mode::Won { seconds_ago: 0.0 }, clock::SUNRISE)
    }

    fn lose(&mut self) -> Result<()> {
        let (feet, up) = (self.player.state.position, self.player.state.up);
        self.mode = Mode::Caught { seconds_ago: 0.0 };
        self.tally.nights_lost += 1;
        self.say("Caught! R starts a new day");
        self.announce(feet, What::Caught);
        self.dissolve(|_| true)?;
        for quarter in 0..4 {
            let turn = Quat::from_rotation_y(quarter as f32 * std::f32::consts::FRAC_PI_2);
            let spot = feet + self.player.rotation() * turn * Vec3::NEG_Z * 8.0;
            self.spawn(MobKind::Giant, self.ground_under(spot + up * 20.0, up, 40.0)?.unwrap_or(spot))?;
        }
        Ok(())
    }
}
