//! Shake: the size of a body's change of real velocity from one frame to the next, in units a second.

use jostle::glam::Vec3;

use crate::measure::{mean, quantile};
use crate::scenes::DT;

/// A crowd has 15 seconds to gather before it must be calm.
pub const SETTLING_FRAMES: usize = 900;

#[derive(Default)]
pub struct Shake {
    velocities: Vec<Vec3>,
    changes: Vec<f64>,
    frames: usize,
}

impl Shake {
    pub fn record(&mut self, before: &[Vec3], after: &[Vec3]) {
        let velocities: Vec<Vec3> = before.iter().zip(after).map(|(&from, &to)| (to - from) / DT).collect();
        if self.frames >= SETTLING_FRAMES {
            self.changes
                .extend(self.velocities.iter().zip(&velocities).map(|(old, &new)| f64::from(old.distance(new))));
        }
        (self.velocities, self.frames) = (velocities, self.frames + 1);
    }

    /// None, for a run that was too short.
    pub fn figures(&self) -> Vec<(&'static str, f64)> {
        if self.changes.is_empty() {
            return Vec::new();
        }
        vec![("mean_shake", mean(&self.changes)), ("p99_shake", quantile(&self.changes, 0.99))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steady_motion_is_calm_and_a_zigzag_is_not() {
        let mut shake = Shake::default();
        let at = |frame: usize| [Vec3::X * frame as f32, Vec3::Y * (frame % 2) as f32];
        (0..SETTLING_FRAMES + 10).for_each(|frame| shake.record(&at(frame), &at(frame + 1)));
        let [(_, mean), (_, p99)] = shake.figures()[..] else { panic!("no figures") };
        assert!((mean - 60.0).abs() < 1e-3 && (p99 - 120.0).abs() < 1e-3, "{mean} and {p99}");
    }
}
