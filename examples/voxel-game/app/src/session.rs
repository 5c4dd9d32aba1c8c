//! A game being played, by a person or by the bot.

use std::time::Duration;

use voxel_sim::{Bot, Farewell, Game, Input, Perspective};
use web_time::Instant;

use crate::arguments::Arguments;
use crate::role::Role;
use crate::saves::Saves;
use crate::{Result, platform};

pub struct Session {
    pub game: Game,
    pub role: Role,
    pub saves: Saves,
    bot: Option<Bot>,
    pub steps_left: Option<u32>,
    stepping: Duration,
    /// The time that recent steps took.
    pub recent_step_ms: f32,
}

impl Session {
    pub async fn open(arguments: &Arguments) -> Result<Self> {
        let mut saves = Saves::new(arguments);
        let (role, mut game) = Role::open(arguments, &mut saves).await?;
        if arguments.third_person {
            game.set_perspective(Perspective::ThirdPerson);
        }
        Ok(Self {
            game,
            role,
            saves,
            bot: arguments.demo.then(Bot::default),
            steps_left: arguments.steps,
            stepping: Duration::ZERO,
            recent_step_ms: 0.0,
        })
    }

    /// Steps with the person's input, unless the bot is playing. A guest may only wait.
    pub fn step(&mut self, input: Input) -> Result<()> {
        if self.is_done()
            && let Role::Guest(guest) = &mut self.role
        {
            guest.leave();
        }
        let (began, before) = (Instant::now(), self.game.tally().steps);
        self.role.step(&mut self.game, |game| self.bot.as_mut().map_or(input, |bot| bot.input(game)))?;
        let took = began.elapsed();
        self.stepping += took;
        let weight = 1.0 / self.game.tally().steps.clamp(1, 30) as f32;
        self.recent_step_ms += (took.as_secs_f32() * 1000.0 - self.recent_step_ms) * weight;
        self.steps_left = self.steps_left.map(|left| left.saturating_sub(self.game.tally().steps - before));
        Ok(())
    }

    /// Goes on with a loaded game, seen as the last one was.
    pub fn replace_game(&mut self, mut game: Game) {
        game.set_perspective(self.game.camera(1.0).perspective);
        self.game = game;
    }

    fn is_done(&self) -> bool {
        self.steps_left == Some(0) || self.bot.as_ref().is_some_and(Bot::done) || platform::is_interrupted()
    }

    /// A guest that is done goes on until the host has answered its last edits.
    pub fn is_over(&self) -> bool {
        if let Role::Guest(guest) = &self.role { guest.farewell().is_some() } else { self.is_done() }
    }

    /// Why a guest is out of the game, unless it asked to leave and did.
    pub fn farewell(&self) -> Option<&Farewell> {
        let Role::Guest(guest) = &self.role else { return None };
        guest.farewell().filter(|farewell| farewell.is_fault || !self.is_done())
    }

    /// What the bot is doing, if it is playing.
    pub fn demo(&self) -> Option<&'static str> {
        self.bot.as_ref().map(Bot::doing)
    }

    /// The game's counts and the mean time of a step, as a line of JSON.
    pub fn report(&self) -> String {
        let tally = self.game.total_tally();
        let rounded = |number: f64| (number * 1e4).round() / 1e4;
        let mut report = serde_json::json!(tally);
        report["step_ms"] = rounded(self.stepping.as_secs_f64() * 1000.0 / f64::from(tally.steps.max(1))).into();
        report["players_seen"] = self.game.players_seen().into();
        report["edits_hash"] = format!("{:016x}", self.game.land().edits_hash()).into();
        if let Role::Guest(guest) = &self.role {
            report["largest_correction"] = rounded(guest.largest_correction().into()).into();
        }
        report.to_string()
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;

    #[test]
    fn a_loaded_game_is_seen_as_the_last_one_was() {
        let arguments = crate::query::parse("third-person&view-radius=1&mobs=0").unwrap();
        let mut session = pollster::block_on(Session::open(&arguments)).unwrap();
        session.game.turn([200.0, 100.0]);
        let before = session.game.camera(1.0);
        session.replace_game(Game::load(&session.game.save(), arguments.options()).unwrap());
        assert_eq!(session.game.camera(1.0), before);
    }
}
