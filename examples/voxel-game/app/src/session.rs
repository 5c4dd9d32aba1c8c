//! A game being played, by a person or by the bot.

use std::time::Duration;

use voxel_sim::{Bot, Game, Input, Perspective};
use web_time::Instant;

use crate::Result;
use crate::arguments::Arguments;
use crate::saves::Saves;

pub struct Session {
    pub game: Game,
    pub saves: Saves,
    bot: Option<Bot>,
    steps_left: Option<u32>,
    stepping: Duration,
    /// The time that recent steps took.
    pub recent_step_ms: f32,
}

impl Session {
    pub fn new(arguments: &Arguments) -> Result<Self> {
        let mut saves = Saves::new(arguments);
        let mut game = saves.open()?;
        if arguments.third_person {
            game.set_perspective(Perspective::ThirdPerson);
        }
        Ok(Self {
            game,
            saves,
            bot: arguments.demo.then(Bot::default),
            steps_left: arguments.steps,
            stepping: Duration::ZERO,
            recent_step_ms: 0.0,
        })
    }

    /// Steps with the person's input, unless the bot is playing.
    pub fn step(&mut self, input: Input) -> Result<()> {
        let input = self.bot.as_mut().map_or(input, |bot| bot.input(&self.game));
        let began = Instant::now();
        self.game.step(&input)?;
        let took = began.elapsed();
        self.stepping += took;
        let weight = 1.0 / self.game.tally().steps.clamp(1, 30) as f32;
        self.recent_step_ms += (took.as_secs_f32() * 1000.0 - self.recent_step_ms) * weight;
        self.steps_left = self.steps_left.map(|left| left.saturating_sub(1));
        Ok(())
    }

    /// Goes on with a loaded game, seen as the last one was.
    pub fn replace_game(&mut self, mut game: Game) {
        game.set_perspective(self.game.camera(1.0).perspective);
        self.game = game;
    }

    pub fn is_over(&self) -> bool {
        self.steps_left == Some(0) || self.bot.as_ref().is_some_and(Bot::done)
    }

    /// What the bot is doing, if it is playing.
    pub fn demo(&self) -> Option<&'static str> {
        self.bot.as_ref().map(Bot::doing)
    }

    /// The game's counts and the mean time of a step, as a line of JSON.
    pub fn report(&self) -> String {
        let tally = self.game.tally();
        let step_ms = self.stepping.as_secs_f64() * 1000.0 / f64::from(tally.steps.max(1));
        let mut report = serde_json::json!(tally);
        report["step_ms"] = ((step_ms * 1e4).round() / 1e4).into();
        report.to_string()
    }
}
