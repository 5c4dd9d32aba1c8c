//! The time of day.

use jostle::glam::FloatExt;

use crate::Game;
use crate::state::{DT, Mode, NIGHT_SECONDS, NIGHTFALL, SUNRISE};

const DAY_SECONDS: f32 = 600.0;

impl Game {
    /// 0 to 1: midnight is 0, sunrise 0.25, noon 0.5 and sunset 0.75.
    pub fn time_of_day(&self) -> f32 {
        self.time_of_day
    }

    pub(crate) fn pass_time(&mut self) {
        let time = match self.mode {
            Mode::Night { seconds_left } => (1.0 + SUNRISE).lerp(NIGHTFALL, seconds_left / NIGHT_SECONDS),
            Mode::Caught { .. } => self.time_of_day,
            Mode::Casual | Mode::Won { .. } => self.time_of_day + DT / DAY_SECONDS,
        };
        self.time_of_day = time.fract();
    }
}
