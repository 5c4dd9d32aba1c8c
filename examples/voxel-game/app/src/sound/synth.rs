//! The few parts that every sound is made from.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

/// Samples a second in a clip.
pub const CLIP_RATE: f32 = 22_050.0;

/// A mono recording.
pub type Clip = Arc<[f32]>;

/// Records `sample` at each time in seconds, scaled to peak at `peak`, with no click at either end.
pub fn record(seconds: f32, peak: f32, mut sample: impl FnMut(f32) -> f32) -> Clip {
    let raw: Vec<_> = (0..(seconds * CLIP_RATE) as usize)
        .map(|index| index as f32 / CLIP_RATE)
        .map(|time| sample(time) * (time / 0.002).min(1.0) * ((seconds - time) / 0.02).min(1.0))
        .collect();
    let gain = peak / raw.iter().fold(f32::EPSILON, |loudest, sample| sample.abs().max(loudest));
    raw.iter().map(|sample| sample * gain).collect()
}

/// Falls from 1 by half every `half_life` seconds.
pub fn decay(time: f32, half_life: f32) -> f32 {
    (-time / half_life).exp2()
}

/// Rises from 0 to 1 and falls back over `seconds`.
pub fn swell(time: f32, seconds: f32) -> f32 {
    (time / seconds * PI).sin().max(0.0)
}

/// An oscillator whose pitch can glide.
#[derive(Default)]
pub struct Tone {
    phase: f32,
}

impl Tone {
    pub fn saw(&mut self, hertz: f32) -> f32 {
        self.phase = (self.phase + hertz / CLIP_RATE).fract();
        self.phase * 2.0 - 1.0
    }

    pub fn sine(&mut self, hertz: f32) -> f32 {
        (self.saw(hertz) * PI).sin()
    }
}

/// A state-variable band-pass filter, stable below about 4 kHz.
#[derive(Default)]
pub struct Band {
    low: f32,
    band: f32,
}

impl Band {
    /// Keeps what is near `hertz`. A `width` of 1 is broad and 0.1 rings.
    pub fn pass(&mut self, input: f32, hertz: f32, width: f32) -> f32 {
        let step = TAU * hertz / CLIP_RATE;
        self.low += step * self.band;
        self.band += step * (input - self.low - width * self.band);
        self.band * width
    }
}

/// Noise through a band-pass filter.
pub struct Hiss {
    random: fastrand::Rng,
    band: Band,
}

impl Hiss {
    pub fn new() -> Self {
        Self { random: fastrand::Rng::with_seed(1), band: Band::default() }
    }

    pub fn around(&mut self, hertz: f32, width: f32) -> f32 {
        self.band.pass(self.random.f32() * 2.0 - 1.0, hertz, width)
    }
}
