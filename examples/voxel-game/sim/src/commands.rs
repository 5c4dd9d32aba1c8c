//! What each key does, and the messages that answer it.

use crate::state::{Gravity, ME, MobKind};
use crate::{Command, Game, Result};

/// How long a message is shown, and how long the first key of a pair waits for the second, in steps.
const MESSAGE_STEPS: u32 = 180;

impl Command {
    /// Whether it changes only what one player holds and sees, so that a guest need not ask its host.
    pub(crate) fn is_personal(self) -> bool {
        matches!(self, Self::Select(_) | Self::Scroll(_) | Self::FreePlacing | Self::Flashlight | Self::Perspective(_))
    }
}

impl Game {
    pub(crate) fn obey(&mut self, who: usize, command: Command) -> Result<()> {
        let prefix = self.players[who].prefix.take().filter(|(_, lapses)| self.steps < *lapses);
        match (prefix.map(|(prefix, _)| prefix), command) {
            (_, Command::Select(slot)) => self.select(who, slot),
            (_, Command::Scroll(slots)) => self.scroll(who, slots),
            (_, Command::FreePlacing) => self.switch_free_placing(),
            (_, Command::Summon) => self.await_second_key(who, command, "Summon a dragon: L for small, M for large"),
            (Some(Command::Summon), Command::SmallDragon) => self.summon(who, MobKind::SmallDragon)?,
            (Some(Command::Summon), Command::LargeDragon) => self.summon(who, MobKind::LargeDragon)?,
            (_, Command::Challenge) => self.await_second_key(who, command, "Survive until dawn? Press V to begin"),
            (Some(Command::Challenge), Command::BeginNight) => self.begin_night()?,
            (_, Command::SmallDragon | Command::LargeDragon | Command::BeginNight) => {}
            (_, Command::Restart) => self.give_up_night()?,
            (_, Command::Flashlight) => self.players[who].flashlight ^= true,
            (_, Command::Planet) => self.switch_planet(who)?,
            (_, Command::GravityToCentre) => self.set_gravity(who, Gravity::ToCentre)?,
            (_, Command::GravityDown) => self.set_gravity(who, Gravity::Down)?,
            (_, Command::StandUp) => self.stand_up(who)?,
            (_, Command::Perspective(perspective)) => self.set_perspective(perspective),
        }
        Ok(())
    }

    fn await_second_key(&mut self, who: usize, first: Command, prompt: &str) {
        self.players[who].prefix = Some((first, self.steps + MESSAGE_STEPS));
        self.tell(who, prompt);
    }

    pub(crate) fn tell(&mut self, who: usize, message: impl Into<String>) {
        self.players[who].message = Some((message.into(), self.steps + MESSAGE_STEPS));
    }

    pub(crate) fn tell_everyone(&mut self, message: &str) {
        (0..self.players.len()).for_each(|who| self.tell(who, message));
    }

    /// A short message for the player, for a few seconds.
    pub fn message(&self) -> Option<&str> {
        self.players[ME].message.as_ref().filter(|(_, goes)| self.steps < *goes).map(|(text, _)| text.as_str())
    }
}
