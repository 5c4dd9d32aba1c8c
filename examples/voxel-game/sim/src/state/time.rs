//! The length of a step, the hours of the day, and the mode that they belong to.

/// The length of a step, in seconds.
pub const DT: f32 = 1.0 / 60.0;
pub(crate) const MORNING: f32 = 0.36;
pub(crate) const NIGHTFALL: f32 = 0.8;
pub(crate) const SUNRISE: f32 = 0.25;
pub(crate) const NIGHT_SECONDS: f32 = 180.0;

/// What kind of game is being played.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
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
    /// Every player is caught, and can only look until [`Command::Restart`](crate::Command::Restart).
    Caught {
        /// Since the grab.
        seconds_ago: f32,
    },
}
