//! How a game starts.

use crate::Result;
use crate::error::require;

/// Where a game starts, and in what mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Start {
    /// In a meadow, with cows.
    #[default]
    Casual,
    /// At the start of a night of monsters.
    Night,
    /// In front of every type of block.
    Gallery,
    /// On the cube world, under its moon.
    Planet,
    /// With a small and a large dragon.
    Dragons,
    /// On the shore of a lake.
    Lake,
}

/// How a game starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// Decides the terrain and every chance.
    pub seed: u64,
    /// The place and the mode.
    pub start: Start,
    /// How many cows, or at night how many monsters, up to 5,000. By default a small herd, and a night that worsens.
    pub mobs: Option<usize>,
    /// How long the host takes to answer an edit, in milliseconds, up to 10,000.
    pub latency_ms: u32,
    /// The time of day, as [`Game::time_of_day`](crate::Game::time_of_day) gives it. By default, morning.
    pub time_of_day: Option<f32>,
    /// How many chunks are shown on each side of the player, 1 to 24; default 6.
    pub view_radius: i32,
    /// Degrees turned for each pixel of mouse motion; default 0.15.
    pub sensitivity: f32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: 1,
            start: Start::Casual,
            mobs: None,
            latency_ms: 0,
            time_of_day: None,
            view_radius: 6,
            sensitivity: jostle_voxel::Look::default().sensitivity,
        }
    }
}

impl Options {
    pub(crate) fn validate(&self) -> Result<()> {
        let (mobs, time) = (self.mobs.unwrap_or(0), self.time_of_day.unwrap_or(0.0));
        require(mobs <= 5000, "the number of mobs", "at most 5,000", mobs)?;
        require(self.latency_ms <= 10_000, "the latency", "at most 10,000 ms", self.latency_ms)?;
        require((0.0..=1.0).contains(&time), "the time of day", "0 to 1", time)?;
        require((1..=24).contains(&self.view_radius), "the view radius", "1 to 24 chunks", self.view_radius)?;
        require((0.001..=10.0).contains(&self.sensitivity), "the sensitivity", "0.001 to 10", self.sensitivity)
    }
}
