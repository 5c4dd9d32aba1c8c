//! Sums the sounds that are playing into stereo. It needs no device.

use std::f32::consts::FRAC_PI_4;

use jostle::glam::Vec3;

use super::music::{Music, Tune};
use super::synth::{CLIP_RATE, Clip};

/// With this many playing, a further effect is dropped: a horde is no louder than a crowd.
const MOST_VOICES: usize = 48;

/// A clip that is playing.
pub struct Voice {
    clip: Clip,
    /// In samples of the clip.
    position: f64,
    pitch: f32,
    gains: [f32; 2],
}

impl Voice {
    /// `pan` runs from -1 at the left to 1 at the right, at equal power.
    pub fn new(clip: &Clip, pitch: f32, volume: f32, pan: f32) -> Self {
        let (right, left) = ((pan + 1.0) * FRAC_PI_4).sin_cos();
        Self { clip: clip.clone(), position: 0.0, pitch, gains: [left * volume, right * volume] }
    }

    /// A sound at `offset` from a listener who faces -z with +x at the right. It is half as loud at `carry` metres.
    pub fn placed(clip: &Clip, pitch: f32, offset: Vec3, carry: f32) -> Self {
        let distance = offset.length();
        // The far ear still hears a little, and a sound at one's feet is in both.
        let pan = 0.85 * offset.x / distance.max(1.5);
        Self::new(clip, pitch, 1.0 / (1.0 + (distance / carry).powi(2)), pan)
    }

    fn next(&mut self, rate: f32) -> Option<f32> {
        let (index, between) = (self.position as usize, self.position.fract() as f32);
        let (from, to) = (self.clip.get(index)?, self.clip.get(index + 1)?);
        self.position += f64::from(self.pitch * CLIP_RATE / rate);
        Some(from + (to - from) * between)
    }
}

pub struct Mixer {
    voices: Vec<Voice>,
    music: Music,
}

impl Mixer {
    pub fn new() -> Self {
        Self { voices: Vec::with_capacity(MOST_VOICES * 2), music: Music::new() }
    }

    pub fn play(&mut self, voice: Voice) {
        if self.voices.len() < MOST_VOICES && voice.gains[0] + voice.gains[1] > 0.02 {
            self.voices.push(voice);
        }
    }

    pub fn set_tune(&mut self, tune: Option<Tune>) {
        self.music.tune = tune;
    }

    /// The next left and right samples, at `rate` a second. They never leave -1 to 1.
    pub fn next(&mut self, rate: f32) -> [f32; 2] {
        self.music.advance(1.0 / rate, &mut self.voices);
        let mut sum = [0.0_f32; 2];
        self.voices.retain_mut(|voice| {
            let Some(sample) = voice.next(rate) else { return false };
            sum = [0, 1].map(|ear| sum[ear] + sample * voice.gains[ear]);
            true
        });
        sum.map(f32::tanh)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::effects::Effect;

    const RATE: f32 = 8_000.0;

    fn listen(mixer: &mut Mixer, seconds: f32, rate: f32) -> Vec<[f32; 2]> {
        (0..(seconds * rate) as usize).map(|_| mixer.next(rate)).collect()
    }

    fn loudness(samples: &[[f32; 2]]) -> [f32; 2] {
        [0, 1].map(|ear| (samples.iter().map(|pair| pair[ear].powi(2)).sum::<f32>() / samples.len() as f32).sqrt())
    }

    fn moo_at(offset: Vec3) -> Mixer {
        let mut mixer = Mixer::new();
        mixer.play(Voice::placed(&Effect::Moo.record(), 1.0, offset, Effect::Moo.carry()));
        mixer
    }

    #[test]
    fn a_sound_is_louder_in_the_nearer_ear_and_fades_with_distance() {
        let heard = |offset| loudness(&listen(&mut moo_at(offset), 1.0, RATE));
        let ([left, right], mirrored) = (heard(Vec3::X * 4.0), heard(Vec3::X * -4.0));
        assert!(right > left * 4.0 && left > 0.0, "{left} {right}");
        assert!((mirrored[0] - right).abs() < 1e-4);
        let ahead = [2.0, 9.0, 30.0].map(|distance| heard(Vec3::NEG_Z * distance));
        assert!(ahead.iter().all(|[left, right]| (left - right).abs() < 1e-4));
        assert!(ahead[0][0] > ahead[1][0] * 1.5 && ahead[1][0] > ahead[2][0] * 3.0, "{ahead:?}");
    }

    #[test]
    fn a_sound_lasts_as_long_at_any_device_rate() {
        for rate in [8_000.0, 44_100.0, 96_000.0] {
            let samples = listen(&mut moo_at(Vec3::ZERO), 1.5, rate);
            let seconds = samples.iter().rposition(|pair| pair[0] != 0.0).unwrap() as f32 / rate;
            assert!((seconds - 1.2).abs() < 0.01, "{seconds} s at {rate} Hz");
        }
    }

    #[test]
    fn five_hundred_slams_at_once_stay_in_range() {
        let (mut mixer, slam) = (Mixer::new(), Effect::Slam.record());
        (0..500).for_each(|_| mixer.play(Voice::new(&slam, 1.0, 1.0, 0.0)));
        assert_eq!(mixer.voices.len(), MOST_VOICES);
        assert!(listen(&mut mixer, 0.5, RATE).as_flattened().iter().all(|sample| sample.abs() <= 1.0));
    }

    #[test]
    fn each_tune_plays_on_in_its_own_way_until_it_is_stopped() {
        let [calm, tense] = [Tune::Calm, Tune::Tense].map(|tune| {
            let mut mixer = Mixer::new();
            mixer.set_tune(Some(tune));
            let played = listen(&mut mixer, 16.0, RATE);
            assert!(played.chunks(RATE as usize * 2).all(|bar| (0.005..0.2).contains(&loudness(bar)[0])), "{tune:?}");
            mixer.set_tune(None);
            assert_eq!(listen(&mut mixer, 8.0, RATE).last(), Some(&[0.0; 2]));
            played
        });
        assert_ne!(calm, tense);
    }
}
