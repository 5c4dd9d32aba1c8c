//! The recipe for each sound effect.

use std::f32::consts::TAU;

use super::synth::{Band, Clip, Hiss, Tone, decay, record, swell};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Swing,
    Hit,
    Slam,
    Dig,
    Place,
    Refusal,
    Step,
    Breath,
    Splash,
    Creak,
    Bounce,
    Dissolve,
    Moo,
    Growl,
    Fanfare,
    Doom,
}

impl Effect {
    pub fn record(self) -> Clip {
        let (mut hiss, mut tone) = (Hiss::new(), Tone::default());
        let (mut throat, mut mouth) = (Band::default(), Band::default());
        match self {
            Self::Swing => {
                record(0.3, 0.5, |t| hiss.around(500.0 + 2200.0 * swell(t, 0.4), 0.35) * swell(t, 0.3).powi(2))
            }
            Self::Hit => record(0.2, 0.7, |t| {
                tone.sine(70.0 + 260.0 * decay(t, 0.02)) * decay(t, 0.04) + hiss.around(1800.0, 0.8) * decay(t, 0.015)
            }),
            Self::Slam => record(1.6, 1.0, |t| {
                let rumble = hiss.around(70.0 + 900.0 * decay(t, 0.08), 0.9) * 3.0;
                (tone.sine(34.0 + 90.0 * decay(t, 0.06)) + rumble) * decay(t, 0.22)
            }),
            Self::Dig => record(0.18, 0.5, |t| {
                hiss.around(400.0 + 1100.0 * decay(t, 0.05), 0.9) * decay(t, 0.04) * (1.0 + 0.7 * tone.saw(45.0))
            }),
            Self::Place => record(0.12, 0.55, |t| {
                tone.sine(130.0 + 150.0 * decay(t, 0.012)) * decay(t, 0.02) + hiss.around(900.0, 0.7) * decay(t, 0.008)
            }),
            Self::Refusal => {
                record(0.22, 0.2, |t| throat.pass(tone.saw(if t < 0.1 { 196.0 } else { 147.0 }), 500.0, 1.0))
            }
            Self::Step => record(0.12, 0.18, |t| hiss.around(250.0 + 700.0 * decay(t, 0.03), 1.0) * decay(t, 0.025)),
            Self::Breath => record(1.0, 0.12, |t| {
                let (hertz, force) =
                    if t < 0.45 { (1500.0, swell(t, 0.45) * 0.6) } else { (950.0, swell(t - 0.45, 0.55)) };
                hiss.around(hertz, 0.5) * force * force
            }),
            Self::Splash => record(0.6, 0.5, |t| {
                let bubbles = tone.sine(400.0 + 900.0 * (t * 13.0).fract()) * 0.12;
                (hiss.around(800.0 + 2000.0 * decay(t, 0.15), 0.8) + bubbles) * decay(t, 0.11) * (t * 30.0).min(1.0)
            }),
            Self::Creak => {
                record(0.3, 0.35, |t| throat.pass(tone.saw(55.0 + 170.0 * t), 700.0 + 900.0 * t, 0.12) * swell(t, 0.3))
            }
            Self::Bounce => {
                record(0.5, 0.6, |t| tone.sine(110.0 + 300.0 * t + 30.0 * (t * 90.0).sin()) * decay(t, 0.1))
            }
            Self::Dissolve => record(0.8, 0.35, |t| {
                (hiss.around(900.0 + 3000.0 * t, 0.15) + tone.sine(600.0 + 1200.0 * t) * 0.04) * decay(t, 0.18)
            }),
            // The mouth opens from a hum to a vowel, and the pitch sags at the end.
            Self::Moo => record(1.2, 0.6, |t| {
                let cords = tone.saw(98.0 + 34.0 * swell(t, 1.1) + 1.5 * (t * 37.0).sin());
                let open = swell(t - 0.15, 1.05);
                (throat.pass(cords, 240.0 + 190.0 * open, 0.3) + mouth.pass(cords, 780.0, 0.2) * open)
                    * swell(t, 1.2).sqrt()
            }),
            Self::Growl => record(1.0, 0.6, |t| {
                let cords = tone.saw(58.0 + 22.0 * swell(t, 0.8)) + hiss.around(500.0, 1.0) * 1.5;
                let voiced =
                    throat.pass(cords, 300.0 + 200.0 * swell(t, 1.0), 0.4) + mouth.pass(cords, 1000.0, 0.3) * 0.6;
                voiced * (1.0 + 0.7 * (t * 27.0 * TAU).sin()) * swell(t, 1.0)
            }),
            Self::Fanfare => record(2.0, 0.45, |t| {
                let note = ((t / 0.16) as usize).min(3);
                let hertz = [392.0, 523.3, 659.3, 784.0][note];
                throat.pass(tone.saw(hertz), hertz * 1.5, 0.9) * decay(t - note as f32 * 0.16, 0.3)
            }),
            Self::Doom => record(2.5, 0.8, |t| {
                let chord = tone.saw(41.0 + 70.0 * decay(t, 0.6)) + hiss.around(120.0, 0.5) * 3.0;
                throat.pass(chord, 120.0 + 700.0 * decay(t, 0.4), 0.7) * decay(t, 0.6)
            }),
        }
    }

    /// The distance at which it is half as loud, in metres.
    pub fn carry(self) -> f32 {
        match self {
            Self::Slam => 30.0,
            Self::Step | Self::Breath => 4.0,
            _ => 9.0,
        }
    }
}
